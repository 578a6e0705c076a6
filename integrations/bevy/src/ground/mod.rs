//! What characters stand on and touch: marked meshes, and avian3d's colliders.

#[cfg(feature = "avian3d")]
mod avian;
mod meshes;
mod nearer;

pub use self::meshes::Ground;
pub(crate) use self::meshes::{Meshes, place_meshes};

use bevy_ecs::prelude::*;
use surefoot::{Hit, Ray, Transform};

use self::nearer::nearer;
use crate::placement::Placement;
use crate::step::Crowd;

struct Level<'a, 'w, 's, Colliders> {
    meshes: &'a Meshes,
    cast_at_colliders: Colliders,
    placement: &'a Placement<'w, 's>,
}

impl<Colliders: Fn(&Ray) -> Option<Hit>> surefoot::World for Level<'_, '_, '_, Colliders> {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        nearer(self.meshes.cast_ray(ray), (self.cast_at_colliders)(ray))
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.placement.world(Entity::try_from_bits(surface)?)
    }
}

pub(crate) fn step_on_ground(
    mut crowd: Crowd,
    meshes: Res<Meshes>,
    placement: Placement,
    #[cfg(feature = "avian3d")] mut colliders: avian::Colliders,
) {
    #[cfg(feature = "avian3d")]
    colliders.find_bodies(crowd.iter(), &placement);
    #[cfg(feature = "avian3d")]
    let cast_at_colliders = |ray: &Ray| colliders.cast_ray(ray, &placement);
    #[cfg(not(feature = "avian3d"))]
    let cast_at_colliders = |_: &Ray| None;
    crowd.step(&Level { meshes: &meshes, cast_at_colliders, placement: &placement });
}
