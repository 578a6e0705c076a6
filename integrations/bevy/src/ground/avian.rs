//! Rays against avian3d's colliders.

use std::cell::Cell;

use avian3d::prelude::{Collider, RigidBody, RigidBodyColliders, Sensor, SpatialQuery, SpatialQueryFilter};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Dir3, Quat, Vec3};
use surefoot::{Hit, Ray};

use super::nearer::nearer;
use crate::bind::Surefoot;
use crate::character::Character;
use crate::placement::Placement;

type Body = AnyOf<(&'static RigidBody, &'static Collider, &'static RigidBodyColliders)>;

#[derive(SystemParam)]
pub(crate) struct Colliders<'w, 's> {
    /// `None` in an app without avian's plugins.
    spatial: Option<SpatialQuery<'w, 's>>,
    solids: Query<'w, 's, &'static Collider, Without<Sensor>>,
    bodies: Query<'w, 's, Body>,
    characters: Query<'w, 's, (), With<Surefoot>>,
    /// The bodies, such as capsules, that have a character as their child.
    carriers: Local<'s, EntityHashSet>,
}

impl Colliders<'_, '_> {
    pub fn find_bodies<'a>(&mut self, characters: impl Iterator<Item = &'a Character>, placement: &Placement) {
        self.carriers.clear();
        for character in characters {
            if let Some(body) = self.body_around(character, placement) {
                self.carriers.insert(body);
            }
        }
    }

    /// The nearest body above a character, if the character is inside it. Otherwise it is riding on that body.
    fn body_around(&self, character: &Character, placement: &Placement) -> Option<Entity> {
        let lineage = placement.lineage(character.model).map(|(entity, _)| entity);
        let mut above = lineage.skip_while(|&entity| !self.characters.contains(entity)).skip(1);
        let (body, (kind, _, colliders)) = above.find_map(|entity| Some((entity, self.bodies.get(entity).ok()?)))?;
        if kind.is_some_and(RigidBody::is_static) {
            return None;
        }
        let (rig, root) = (character.rig(), &character.root);
        let hips = rig.legs().filter_map(|leg| Some(rig.skeleton().model_transform(&[], *leg.first()?).translation));
        let hips = hips.reduce(|sum, hip| sum + hip).map(|sum| sum / rig.legs().len() as f32);
        let hips = hips.unwrap_or(surefoot::Vec3::Y * rig.leg_length());
        let points = [hips, hips * 0.5].map(|point| Vec3::from(root.transform_point(point)));
        let holds = |collider: Entity| {
            let placed = self.placed(collider, placement);
            placed.is_some_and(|(shape, at, turn)| points.iter().any(|&point| shape.contains_point(at, turn, point)))
        };
        (holds(body) || colliders.into_iter().flatten().any(holds)).then_some(body)
    }

    /// A solid collider as it is drawn. Its `Position` can be a physics step ahead of that, or behind.
    fn placed(&self, collider: Entity, placement: &Placement) -> Option<(&Collider, Vec3, Quat)> {
        let (shape, placed) = (self.solids.get(collider).ok()?, placement.world(collider)?);
        Some((shape, placed.translation.into(), placed.rotation.normalize().into()))
    }

    /// No character's colliders count: a capsule is nothing to stand on or lean against, even for others.
    pub fn cast_ray(&self, ray: &Ray, placement: &Placement) -> Option<Hit> {
        let (origin, direction) = (Vec3::from(ray.origin), Dir3::new(ray.direction.into()).ok()?);
        let is_character = |entity: Entity| self.characters.contains(entity) || self.carriers.contains(&entity);
        let cast = |collider: Entity| {
            if placement.lineage(collider).any(|(entity, _)| is_character(entity)) {
                return None;
            }
            let (shape, at, turn) = self.placed(collider, placement)?;
            let (distance, normal) = shape.cast_ray(at, turn, origin, *direction, ray.length, false)?;
            Some(Hit::new(distance, normal.normalize_or(-*direction).into()).with_surface(collider.to_bits()))
        };
        // Avian only finds the candidates.
        let nearest = Cell::new(None);
        let filter = SpatialQueryFilter::from_mask(ray.mask);
        self.spatial.as_ref()?.cast_ray_predicate(origin, direction, ray.length, false, &filter, &|collider| {
            nearest.set(nearer(nearest.get(), cast(collider)));
            false
        });
        nearest.get()
    }
}
