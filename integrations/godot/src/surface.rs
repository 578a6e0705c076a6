//! What a ray has hit, and where that is.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{AnimatableBody3D, CharacterBody3D, PhysicsBody3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use surefoot::{Transform, Vec3};

use crate::convert::transform;
use crate::scene::place_of;

/// Scenery that has begun to move is another surface, so that a foot that is already on it asks again. No node's
/// instance id has this bit.
const MOVED: u64 = 1 << 63;

thread_local! {
    /// For each piece of scenery that has been hit, where it has always been, or `None` once it has moved.
    static SCENERY: RefCell<BTreeMap<u64, Option<Transform>>> = const { RefCell::new(BTreeMap::new()) };
}

#[derive(Clone, Copy, Default)]
pub struct Surface {
    /// As the runtime knows it.
    pub id: u64,
    /// Where it is drawn, if it can move. Feet grip such a surface even when their clip means them to slide.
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
        let (id, is_scenery) = (id & !MOVED, is_scenery(&node));
        let is_moved_scenery = is_scenery && has_moved(id, drawn);
        Some(Self {
            id: if is_moved_scenery { id | MOVED } else { id },
            place: (is_moved_scenery || !is_scenery).then_some(drawn),
            lag: (to != from).then(|| to * from.inverse()),
            character: node.try_cast::<CharacterBody3D>().ok().map(|body| body.get_rid()),
        })
    }
}

/// Whether Godot takes it to stay put, as it does a CSG shape or a grid map.
fn is_scenery(node: &Gd<Node3D>) -> bool {
    fn is<T: Inherits<Node3D>>(node: &Gd<Node3D>) -> bool {
        node.clone().try_cast::<T>().is_ok()
    }
    !is::<PhysicsBody3D>(node) || (is::<StaticBody3D>(node) && !is::<AnimatableBody3D>(node))
}

fn has_moved(id: u64, place: Transform) -> bool {
    SCENERY.with_borrow_mut(|scenery| {
        // Often enough to forget old levels, and seldom enough to cost nothing.
        if scenery.len().is_power_of_two() && !scenery.contains_key(&id) {
            scenery.retain(|&id, _| collider(id).is_some());
        }
        let first = scenery.entry(id).or_insert(Some(place));
        first.take_if(|first| *first != place);
        first.is_none()
    })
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
    Gd::try_from_instance_id(InstanceId::try_from_i64((surface & !MOVED) as i64)?).ok()
}
