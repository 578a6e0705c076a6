//! One rigged character, and the copying of its pose from and to its joints' entities.

use std::sync::Arc;

use bevy_animation::AnimationClip;
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use surefoot::posing::{OrientedBox, Puppet};
use surefoot::{Effector, Error, Frame, Line, Pace, Part, Report, Rig, Scope, State};

use crate::controls::{Locomotion, Weights};
use crate::kind::Kind;
use crate::performance::Performance;
use crate::placement::Placement;
use crate::target::Target;

/// A character whose rig is ready. The plugin adds it beside [`Surefoot`](crate::Surefoot), so `On<Add, Character>`
/// tells when. It is replaced when the rig is, and removed with the scene.
#[derive(Component, Debug)]
pub struct Character {
    pub(crate) kind: Arc<Kind>,
    /// The entity whose space is model space, and where it is in this frame.
    pub(crate) model: Entity,
    pub(crate) root: surefoot::Transform,
    /// Each joint's entity. One that is despawned or moved to another parent is let go, with all below it.
    pub(crate) entities: Vec<Option<Entity>>,
    /// The joint whose `AnimatedBy` leads to the player.
    pub(crate) lead: Option<Entity>,
    pub(crate) animated: Vec<surefoot::Transform>,
    pub(crate) pose: Vec<surefoot::Transform>,
    pub(crate) state: State,
    /// What the coming step is given. The step takes it.
    pub(crate) frame: Option<Frame>,
    pub(crate) report: Report,
    /// The advice that the clips of this frame were played by.
    pub(crate) pace: Pace,
    pub(crate) lines: Vec<Line>,
    /// The effectors whose targets came from entities in the last frame.
    pub(crate) aimed: Vec<Effector>,
    /// What each hand was sent to, and whether the weapon came from an entity in the last frame.
    pub(crate) objects: [Option<Target>; 2],
    pub(crate) is_armed: bool,
    pub(crate) performance: Performance,
    /// What the state has been given so far.
    pub(crate) weights: Weights,
}

impl Character {
    pub(crate) fn new(kind: Arc<Kind>, model: Entity, entities: Vec<Option<Entity>>, lead: Option<Entity>) -> Self {
        let pose = kind.rig.skeleton().rest_pose();
        Self {
            model,
            root: surefoot::Transform::IDENTITY,
            entities,
            lead,
            animated: pose.clone(),
            pose,
            state: kind.start.clone(),
            frame: None,
            report: Report::default(),
            pace: Pace::default(),
            lines: Vec::new(),
            aimed: Vec::new(),
            objects: [None; 2],
            is_armed: false,
            performance: Performance::default(),
            weights: Weights::default(),
            kind,
        }
    }

    /// Keeps the state that it had under another rig, if that fits, but for starting values that the rigs differ in.
    pub(crate) fn carrying_on_from(mut self, old: Option<&Self>) -> Self {
        let rig = &self.kind.rig;
        let Some((old, mut state)) = old.and_then(|old| Some((old, rig.load_state(&old.save_state()).ok()?))) else {
            return self;
        };
        for parameter in rig.parameters().iter().filter(|parameter| parameter.scope() == Scope::Character) {
            let start = rig.get_for(&self.kind.start, parameter.name());
            if start != old.rig().get_for(&old.kind.start, parameter.name()) {
                // A rig takes its own values.
                let _ = start.and_then(|start| rig.set_for(&mut state, parameter.name(), start));
            }
        }
        old.weights.pass_on(&Weights::default(), &self.kind.start, &mut state);
        (self.state, self.weights, self.aimed) = (state, old.weights, old.aimed.clone());
        (self.objects, self.is_armed) = (old.objects, old.is_armed);
        self
    }

    /// The rig, which it shares with all of its kind.
    pub fn rig(&self) -> &Rig {
        &self.kind.rig
    }

    /// The index by which the rig, and a [`Warp`](surefoot::Warp), know a clip of the character's graph.
    pub fn find_clip(&self, clip: impl Into<AssetId<AnimationClip>>) -> Option<usize> {
        let id = clip.into();
        self.kind.clips.iter().position(|known| known.id == id)
    }

    /// What the last step did.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The last step's advice for the stairs or the slope ahead. Multiply the speed that the controller wants by its
    /// [`speed`](Pace::speed). [`Paced`](crate::Paced) takes its rate.
    pub fn pace(&self) -> Pace {
        self.report.feet().pace()
    }

    /// What it remembers between frames. Clone it for rollback.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// For a teleport, an impulse, an offset, a weight that [`Weights`] lacks, a target that is no entity, or rollback.
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// Changes one of its own weights or targets by [name](Rig::parameters), such as `feet.0.lock`.
    pub fn set(&mut self, name: &str, value: impl Into<surefoot::Value>) -> Result<(), Error> {
        self.kind.rig.set_for(&mut self.state, name, value)
    }

    /// Its state as bytes, for a saved game or the network.
    pub fn save_state(&self) -> Vec<u8> {
        self.rig().save_state(&self.state)
    }

    /// Goes back to a [saved](Self::save_state) state. After an error nothing has changed.
    ///
    /// A state knows the ground by its entity. If that has been spawned anew, follow this with [`State::teleport`].
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.state = self.rig().load_state(bytes)?;
        Ok(())
    }

    /// The entity of a joint, by its index in the rig's skeleton.
    pub fn joint(&self, index: usize) -> Option<Entity> {
        *self.entities.get(index)?
    }

    /// The entity that plays a part of a humanoid.
    pub fn part(&self, part: Part) -> Option<Entity> {
        self.joint(self.rig().humanoid()?.joint(part)?)
    }

    /// Each joint of the rig's skeleton relative to its parent, as the last step left it.
    pub fn pose(&self) -> &[surefoot::Transform] {
        &self.pose
    }

    /// What captures and edits its poses. `None` unless it is a humanoid with hips and two legs.
    pub fn puppet(&self) -> Option<&Puppet> {
        self.kind.puppet.as_ref()
    }

    /// The box of each part of a humanoid, in world space, as the last step left it.
    pub fn hurt_boxes(&self) -> impl Iterator<Item = (Part, OrientedBox)> {
        let boxes = self.puppet().into_iter().flat_map(|puppet| puppet.hurt_boxes(&self.pose));
        boxes.map(|(part, shape)| (part, shape.transformed(&self.root)))
    }

    /// The name and the world-space box of each that the move of its [`MovePlayer`](crate::MovePlayer) has active.
    pub fn active_boxes(&self) -> impl Iterator<Item = (&str, OrientedBox)> {
        self.performance.active_boxes(&self.pose).map(|(name, shape)| (name, shape.transformed(&self.root)))
    }

    /// What the last step saw and planned, while it has [`DebugLines`](crate::DebugLines).
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub(crate) fn travels_in(&self, clip: AssetId<AnimationClip>) -> bool {
        let velocity = self.find_clip(clip).and_then(|index| self.rig().clip_velocity(index));
        velocity.is_some_and(|velocity| velocity.length() > 0.0)
    }

    /// The entity at the top of the first leg.
    pub(crate) fn hip(&self) -> Option<Entity> {
        self.joint(*self.rig().legs().next()?.first()?)
    }

    /// The entity of each joint that the step changed, with its animated and its adjusted transform.
    fn changes(&self) -> impl Iterator<Item = (Entity, &surefoot::Transform, &surefoot::Transform)> {
        let joints = self.entities.iter().zip(self.animated.iter().zip(&self.pose));
        joints.filter_map(|(entity, (animated, adjusted))| {
            // NaN is the host's to clear: it equals nothing, so it would never be taken back.
            (animated != adjusted && adjusted.is_finite()).then_some(((*entity)?, animated, adjusted))
        })
    }
}

/// Bevy does not rewrite what no clip animates, so that would be adjusted again on top of the last frame.
/// Whatever the game has set in the meantime stands.
pub(crate) fn restore_joints(characters: Query<&Character>, mut transforms: Query<&mut Transform>) {
    fn restore<T: PartialEq>(now: &mut T, adjusted: impl Into<T>, animated: impl Into<T>) {
        if *now == adjusted.into() {
            *now = animated.into();
        }
    }
    for (entity, animated, adjusted) in characters.iter().flat_map(Character::changes) {
        let Ok(joint) = transforms.get_mut(entity).map(Mut::into_inner) else { continue };
        restore(&mut joint.translation, adjusted.translation, animated.translation);
        restore(&mut joint.rotation, adjusted.rotation, animated.rotation);
        restore(&mut joint.scale, adjusted.scale, animated.scale);
    }
}

pub(crate) fn read_joints(mut characters: Query<(Entity, &mut Character)>, placement: Placement, time: Res<Time>) {
    characters.par_iter_mut().for_each(|(entity, character)| {
        let Character { kind, model, root, entities, animated, pose, state, frame, report, pace, .. } =
            character.into_inner();
        for (index, joint) in kind.rig.skeleton().joints().iter().enumerate() {
            let parent = joint.parent.map_or(Some(*model), |parent| entities[parent]);
            match entities[index].zip(parent).and_then(|(joint, parent)| placement.local(joint, parent)) {
                Some(local) => animated[index] = local,
                None => entities[index] = None,
            }
        }
        pose.copy_from_slice(animated);
        state.set_id(entity.to_bits());
        *pace = std::mem::take(report).feet().pace();
        *frame = placement.world(*model).map(|placed| {
            *root = placed;
            Frame::new(placed, time.delta_secs())
        });
    });
}

pub(crate) fn write_joints(characters: Query<&Character>, mut transforms: Query<&mut Transform>) {
    for (entity, _, &surefoot::Transform { translation, rotation, scale }) in
        characters.iter().flat_map(Character::changes)
    {
        if let Ok(mut joint) = transforms.get_mut(entity) {
            *joint = Transform { translation: translation.into(), rotation: rotation.into(), scale: scale.into() };
        }
    }
}

pub(crate) fn read_controls(mut characters: Query<(&mut Character, Option<&Weights>, Option<&Locomotion>)>) {
    for (character, weights, locomotion) in &mut characters {
        let Character { kind, state, frame, weights: applied, .. } = character.into_inner();
        let weights = weights.copied().unwrap_or_default();
        weights.pass_on(applied, &kind.start, state);
        *applied = weights;
        if let Some(locomotion) = locomotion {
            *frame = frame.take().map(|frame| locomotion.add_to(frame));
        }
    }
}
