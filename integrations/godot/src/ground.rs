//! Godot's physics space as the runtime's world.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use surefoot::{Hit, Ray, Transform, Vec3, World};

use crate::convert::transform;
use crate::probe::{Contact, Probe};
use crate::scene::place_of;

/// A ray passes through at most this many characters that it has not met before.
const MOST_PASSED: usize = 4;

#[derive(Clone, Copy, Default)]
struct Surface {
    /// Where it is drawn.
    place: Option<Transform>,
    /// From where the physics has it to there, if they differ.
    lag: Option<Transform>,
    character: Option<Rid>,
}

impl Surface {
    fn read(id: u64) -> Option<Self> {
        let mut node = collider(id)?;
        let drawn = transform(place_of(&mut node)?);
        let solid = solid_place(&node).map(transform)?;
        let [to, from] = [drawn, solid].map(|place| place.with_scale(Vec3::ONE));
        Some(Self {
            place: Some(drawn),
            lag: (to != from).then(|| to * from.inverse()),
            character: node.try_cast::<CharacterBody3D>().ok().map(|body| body.get_rid()),
        })
    }
}

/// Where rays meet a collider. A moving body is a tick further on there than its node is.
fn solid_place(node: &Gd<Node3D>) -> Option<Transform3D> {
    match node.clone().try_cast::<PhysicsBody3D>() {
        Ok(body) => PhysicsServer3D::singleton().body_get_state(body.get_rid(), BodyState::TRANSFORM).try_to().ok(),
        Err(node) => Some(node.get_global_transform()),
    }
}

/// The node of a surface's id, unless it has been freed.
pub fn collider(surface: u64) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(surface as i64)?).ok()
}

/// The world during one step. A ray's character is the index of its probe.
pub struct Ground {
    probes: Vec<Probe>,
    surfaces: RefCell<BTreeMap<u64, Surface>>,
}

impl Ground {
    pub fn new(probes: Vec<Probe>) -> Self {
        Self { probes, surfaces: RefCell::default() }
    }

    fn surface(&self, id: u64) -> Surface {
        *self.surfaces.borrow_mut().entry(id).or_insert_with(|| Surface::read(id).unwrap_or_default())
    }
}

impl World for Ground {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let probe = self.probes.get(ray.character as usize).filter(|_| ray.length > 0.0)?;
        for _ in 0..=MOST_PASSED {
            let Contact { point, normal, collider } = probe.cast(ray)?;
            let surface = self.surface(collider);
            // A capsule is not the shape of the character in it, and so nothing to stand or lean on.
            if let Some(body) = surface.character {
                probe.pass_stranger(body);
                continue;
            }
            let drawn = surface.lag.and_then(|lag| ray.hit_plane(lag.transform_point(point), lag.rotation * normal));
            return Some(drawn.unwrap_or(Hit::new(point.distance(ray.origin), normal)).with_surface(collider));
        }
        None
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.surface(surface).place
    }
}
