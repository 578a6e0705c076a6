//! Godot's physics space as the runtime's world.

use std::cell::RefCell;
use std::collections::BTreeMap;

use surefoot::{Hit, Ray, Transform, World};

use crate::probe::{Contact, Probe};
use crate::surface::Surface;

/// A ray passes through at most this many characters that it has not met before.
const MOST_PASSED: usize = 4;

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
