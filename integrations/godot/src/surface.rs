//! What a ray has hit, and where that is.

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use surefoot::{Transform, Vec3};

use crate::convert::transform;
use crate::scene::place_of;

#[derive(Clone, Copy, Default)]
pub struct Surface {
    /// Where it is drawn.
    pub place: Option<Transform>,
    /// From where the physics has it to where it is drawn, if they differ.
    pub lag: Option<Transform>,
    pub character: Option<Rid>,
}

impl Surface {
    pub fn read(id: u64) -> Option<Self> {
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
