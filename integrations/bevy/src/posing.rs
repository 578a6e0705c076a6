//! Poses and moves, laid over the animation before the step.

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_log::warn_once;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use surefoot::Transform;

use crate::assets::{MoveAsset, PoseAsset};
use crate::character::Character;

/// Holds a humanoid in a pose. The feet, gaze and hands still adjust it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Posed {
    /// It takes effect once it has loaded.
    pub pose: Handle<PoseAsset>,
    /// From 0, the animation, to 1, the default.
    pub weight: f32,
}

impl Posed {
    /// The pose at full weight.
    pub fn new(pose: Handle<PoseAsset>) -> Self {
        Self { pose, weight: 1.0 }
    }

    /// The same, at another [`weight`](Self::weight).
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// Plays a move on a humanoid, over its animation and any [`Posed`]. It holds the last pose until it is removed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovePlayer {
    /// Its clock starts once it has loaded.
    pub motion: Handle<MoveAsset>,
    /// Seconds into the move. Default 0.
    pub time: f32,
    /// Default 1. At 0, the game sets the time itself.
    pub speed: f32,
    /// Whether it starts again at its end. Default false.
    pub repeats: bool,
    /// From 0, the animation, to 1, the default.
    pub weight: f32,
    is_finished: bool,
}

impl MovePlayer {
    /// Plays the move once, at full weight.
    pub fn new(motion: Handle<MoveAsset>) -> Self {
        Self { motion, time: 0.0, speed: 1.0, repeats: false, weight: 1.0, is_finished: false }
    }

    /// The same, at another [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same, for ever or once.
    pub fn with_repeats(self, repeats: bool) -> Self {
        Self { repeats, ..self }
    }

    /// Whether it has played to its end and does not repeat.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn advance(&mut self, dt: f32, duration: f32) {
        let time = Some(self.time + dt * self.speed).filter(|time| time.is_finite()).unwrap_or(0.0);
        self.is_finished = !self.repeats && if self.speed < 0.0 { time <= 0.0 } else { time >= duration };
        self.time = if self.repeats && duration > 0.0 { time.rem_euclid(duration) } else { time.clamp(0.0, duration) };
    }
}

pub(crate) fn apply_posing(
    mut characters: Query<(&mut Character, Option<&Posed>, Option<&mut MovePlayer>)>,
    (poses, moves): (Res<Assets<PoseAsset>>, Res<Assets<MoveAsset>>),
    time: Res<Time>,
    mut layer: Local<Vec<Transform>>,
) {
    for (character, posed, player) in &mut characters {
        let Character { kind, pose: joints, performance, .. } = character.into_inner();
        (performance.share, performance.move_time) = (0.0, None);
        let Some(puppet) = &kind.puppet else {
            if posed.is_some() || player.is_some() {
                warn_once!("poses and moves need a humanoid with hips and two legs; name its parts in a rig file");
            }
            continue;
        };
        if let Some((pose, weight)) = posed.and_then(|posed| Some((poses.get(&posed.pose)?, posed.weight))) {
            performance.share = lay_over(joints, weight, &mut layer, |layer| puppet.apply(&pose.0, layer));
        }
        if let Some((motion, mut player)) = player.and_then(|player| Some((moves.get(&player.motion)?, player))) {
            let fitted = performance.fit(puppet, &motion.0);
            player.advance(time.delta_secs(), fitted.duration());
            let share = lay_over(joints, player.weight, &mut layer, |layer| fitted.sample(player.time, layer));
            performance.share += share * (1.0 - performance.share);
            performance.move_time = (share > 0.0).then_some(player.time);
        }
    }
}

/// Blends `joints` towards what `write` makes of them, and gives the weight that it used.
fn lay_over(
    joints: &mut [Transform],
    weight: f32,
    layer: &mut Vec<Transform>,
    write: impl FnOnce(&mut [Transform]),
) -> f32 {
    if weight >= 1.0 {
        write(joints);
        return 1.0;
    }
    if weight > 0.0 {
        joints.clone_into(layer);
        write(layer);
        for (joint, over) in joints.iter_mut().zip(&*layer).filter(|(joint, over)| **joint != **over) {
            *joint = joint.lerp(over, weight);
        }
        return weight;
    }
    0.0
}
