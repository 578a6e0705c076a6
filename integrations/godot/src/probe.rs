//! Casting one character's rays. A node is quicker than a query, which answers with a dictionary.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CollisionObject3D, RayCast3D};
use godot::prelude::*;
use surefoot::{Ray, Vec3};

use crate::convert::{vec3, vector3};
use crate::direct::Direct;

/// Godot copies the exceptions for each ray, so only so many other characters are remembered.
const MOST_STRANGERS: usize = 8;

#[derive(Clone)]
pub struct Probe {
    pub node: Gd<RayCast3D>,
    /// The oldest is first.
    strangers: Rc<RefCell<VecDeque<Rid>>>,
}

/// Where a ray met a collider, in world space.
pub struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
    pub collider: u64,
}

impl Probe {
    pub fn new() -> Self {
        let mut node = RayCast3D::new_alloc();
        node.set_enabled(false);
        node.set_as_top_level(true);
        node.set_visible(false);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        Self { node, strangers: Rc::default() }
    }

    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid()
    }

    /// From now on, it passes through these alone.
    pub fn pass_own(&mut self, colliders: impl Iterator<Item = Gd<CollisionObject3D>>) {
        self.node.clear_exceptions();
        self.strangers.borrow_mut().clear();
        colliders.for_each(|own| self.node.add_exception(&own));
    }

    pub fn pass_stranger(&self, body: Rid) {
        let (mut node, mut strangers) = (self.node.clone(), self.strangers.borrow_mut());
        if strangers.len() == MOST_STRANGERS
            && let Some(oldest) = strangers.pop_front()
        {
            node.remove_exception_rid(oldest);
        }
        strangers.push_back(body);
        node.add_exception_rid(body);
    }

    pub fn cast(&self, ray: &Ray) -> Option<Contact> {
        let node = Direct::new(&self.node)?;
        node.set_position(vector3(ray.origin));
        node.set_target_position(vector3(ray.direction * ray.length));
        node.set_collision_mask(ray.mask.into());
        node.force_raycast_update();
        node.is_colliding().then(|| Contact {
            point: vec3(node.get_collision_point()),
            normal: vec3(node.get_collision_normal()),
            collider: node.collider_id(),
        })
    }
}
