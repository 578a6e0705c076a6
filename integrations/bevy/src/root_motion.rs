//! Moving a character by the travel of its clips.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use crate::character::Character;
use crate::pace::Paced;
use crate::placement::{Placement, to_runtime};

/// Takes the travel out of this character's clips, and moves its entity by that. To warp it, give the character's
/// [state](Character::state_mut) a [`Warp`](surefoot::Warp).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Whether the plugin moves the entity. Default true.
    pub moves_entity: bool,
    /// How far this frame's clips move it, in world space.
    pub translation: Vec3,
    /// How they turn it about its own origin, in world space.
    pub rotation: Quat,
}

impl RootMotion {
    /// Leaves the moving to a controller of yours. Run that between [`Read`](crate::SurefootSystems::Read) and
    /// [`Step`](crate::SurefootSystems::Step).
    pub fn for_controller() -> Self {
        Self { moves_entity: false, ..Self::default() }
    }
}

impl Default for RootMotion {
    fn default() -> Self {
        Self { moves_entity: true, translation: Vec3::ZERO, rotation: Quat::IDENTITY }
    }
}

pub(crate) fn take_root_motion(
    mut characters: Query<(Entity, &mut Character, &mut RootMotion, Has<Paced>)>,
    mut transforms: ParamSet<(Placement, Query<&mut Transform>)>,
    mut whole: Local<Vec<surefoot::Transform>>,
) {
    for (entity, character, mut motion, is_paced) in &mut characters {
        let Character { kind, state, pose, animated, entities, frame, pace, root, .. } = character.into_inner();
        let Some(frame) = frame else { continue };
        whole.clone_from(pose);
        let moved = kind.rig.take_root_motion(state, pose, frame);
        // A paced cycle plays faster than it should travel.
        let share = if is_paced { pace.speed() / pace.rate() } else { 1.0 };
        (motion.translation, motion.rotation) = ((moved.translation * share).into(), moved.rotation.into());

        // The joints are in place for good, or a root bone that no other clip moves would stay where this one left it.
        for (index, local) in pose.iter().enumerate().filter(|(index, local)| **local != whole[*index]) {
            animated[index] = *local;
            let mut joints = transforms.p1();
            if let Some(mut joint) = entities[index].and_then(|joint| joints.get_mut(joint).ok()) {
                (joint.translation, joint.rotation) = (local.translation.into(), local.rotation.into());
            }
        }
        let Some(own) = transforms.p0().world(entity).filter(|_| motion.moves_entity) else { continue };
        // The model may be a child that stands off its entity's origin.
        let arm = own.translation - root.translation;
        let shift = moved.translation * share + (moved.rotation * arm - arm);
        if let Ok(mut local) = transforms.p1().get_mut(entity) {
            let to_parent = to_runtime(&local) * own.inverse();
            let turn = to_parent.rotation * moved.rotation * to_parent.rotation.inverse();
            local.translation += Vec3::from(to_parent.transform_vector(shift));
            local.rotation = (Quat::from(turn) * local.rotation).normalize();
        }
    }
}

/// Whoever has moved them since they were read.
pub(crate) fn follow_roots(mut characters: Query<&mut Character, With<RootMotion>>, placement: Placement) {
    for mut character in &mut characters {
        if let Some(root) = placement.world(character.model) {
            (character.root, character.frame) = (root, character.frame.take().map(|frame| frame.with_root(root)));
        }
    }
}
