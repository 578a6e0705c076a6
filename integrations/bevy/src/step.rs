//! Stepping the characters, and telling what happened.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use surefoot::{EventKind, Member};

use crate::character::Character;

/// The characters in one task: a multiple of every SIMD width, and worth far more than starting a task costs.
const BATCH: usize = 32;

/// A foot has landed or lifted, or a hand has touched or left a wall or an object.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The entity that has the [`Character`].
    pub character: Entity,
    /// What happened. A footstep is [`EventKind::FootPlanted`].
    pub kind: EventKind,
    /// Where on the surface, in world space.
    pub position: Vec3,
    /// Out of the surface, in world space and of length 1.
    pub normal: Vec3,
    /// The collider or the mesh. `None` for a foot that found no ground, and for an interaction.
    pub surface: Option<Entity>,
}

/// Records this character's rays, footholds and targets in [`Character::lines`], and draws them as gizmos.
/// It moves exactly as before, but is stepped apart from its crowd.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLines {
    /// Whether its hurt boxes, and a move's active boxes, are drawn too. Default false.
    pub boxes: bool,
}

impl DebugLines {
    /// See [`boxes`](Self::boxes).
    pub fn with_boxes(self, boxes: bool) -> Self {
        Self { boxes }
    }
}

/// Steps the characters in a [world](surefoot::World) of your own, such as another physics engine's.
///
/// Use it in a system between [`SurefootSystems::Read`](crate::SurefootSystems::Read) and
/// [`Step`](crate::SurefootSystems::Step). A character is stepped once a frame, so the plugin then only writes its joints.
#[derive(SystemParam)]
pub struct Crowd<'w, 's> {
    characters: Query<'w, 's, (&'static mut Character, Has<DebugLines>)>,
}

impl Crowd<'_, '_> {
    /// Steps those that share a rig together, on Bevy's compute threads. A ray's `character` is the bits of the
    /// character's entity, and a hit's `surface` should be those of the entity that was hit.
    pub fn step(&mut self, world: &(dyn surefoot::World + Sync)) {
        let mut waiting = Vec::new();
        for (character, has_lines) in self.characters.iter_mut().filter(|(character, _)| character.frame.is_some()) {
            let character = character.into_inner();
            character.lines.clear();
            if has_lines { step_with_lines(character, world) } else { waiting.push(character) }
        }
        waiting.sort_by_key(|character| Arc::as_ptr(&character.kind));
        let is_small = waiting.len() <= BATCH;
        let batches = waiting.chunk_by_mut(|a, b| Arc::ptr_eq(&a.kind, &b.kind)).flat_map(|kin| kin.chunks_mut(BATCH));
        if is_small {
            batches.for_each(|batch| step_together(batch, world));
        } else {
            ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
                batches.for_each(|batch| scope.spawn(async move { step_together(batch, world) }));
            });
        }
    }

    #[cfg(feature = "avian3d")]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Character> {
        self.characters.iter().map(|(character, _)| character)
    }
}

fn step_together(batch: &mut [&mut Character], world: &dyn surefoot::World) {
    let Some(kind) = batch.first().map(|first| first.kind.clone()) else { return };
    let members = batch.iter_mut().filter_map(|Character { state, pose, frame, report, .. }| {
        Some(Member::new(state, pose, frame.take()?, report))
    });
    kind.rig.step_crowd(members, world);
}

fn step_with_lines(character: &mut Character, world: &dyn surefoot::World) {
    let Character { kind, state, pose, frame, report, lines, .. } = character;
    if let Some(frame) = frame.take() {
        *report = kind.rig.step_with_lines(state, pose, &frame, world, |line| lines.push(line));
    }
}

pub(crate) fn send_contacts(characters: Query<(Entity, &Character)>, mut contacts: MessageWriter<Contact>) {
    for (entity, character) in &characters {
        contacts.write_batch(character.report.events().iter().map(|event| Contact {
            character: entity,
            kind: event.kind,
            position: event.position.into(),
            normal: event.normal.into(),
            surface: Entity::try_from_bits(event.surface),
        }));
    }
}
