//! What one character's feet remember.

use super::body::{BodyPlacement, LegPlacement, LegPose};
use super::foot::Foot;
use super::gait::{Cadence, Gait, Playback, StepPhase, StrideFit};
use super::ground::Ground;
use super::pace::{Pace, Terrain};
use super::root::Root;
use super::settings::FeetMode;
use crate::math::{Affine, Lane, Quat, Spring, Vec3};
use crate::prefetch::prefetch;

/// How much of a foot's adjustment, and of its lock, is applied. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Weights {
    pub foot: f32,
    pub lock: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self { foot: 1.0, lock: 1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LegState {
    pub weights: Weights,
    pub pose: LegPose,
    pub cadence: Cadence,
    pub phase: StepPhase,
    pub foot: Foot,
    pub placement: LegPlacement,
    /// Whether the foot was planted before the last step.
    pub was_planted: bool,
}

/// What is remembered of the body as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Locomotion {
    pub playback: Playback,
    pub gait: Gait,
    /// The gait is the clips', rather than learnt from the poses.
    pub follows_clip: bool,
    pub fit: StrideFit,
    /// The velocity that the clips suit and the one that the root has, both smoothed alike, in body space.
    pub kept_up: [Vec3; 2],
    /// How far the legs should be turned from the root's heading, in radians.
    pub legs_turn: Spring<f32>,
    pub is_airborne: bool,
    /// The height to which the animation's floor is moved for the body.
    pub height: Spring<f32>,
    /// The gradient that the body is turned to, in body space.
    pub lean: Spring<Vec3>,
    /// How far the left hip is raised over the right, as a gradient.
    pub roll: Spring<f32>,
    pub terrain: Terrain,
    pub pace: Pace,
}

impl Locomotion {
    /// The turn of the hips under the trunk, in body space. The hip that rises also comes forward.
    #[inline]
    pub fn hips_turn(&self, weight: f32) -> Quat {
        let half = 0.5 * self.roll.offset * weight;
        Quat::new(half * half, -half, half, 1.0).normalize()
    }
}

#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FeetState {
    pub mode: FeetMode,
    /// The last frame can be carried on from.
    pub(super) is_placed: bool,
    pub(super) root: Root,
    pub(super) body_from_model: Affine,
    /// How far the legs are turned in this frame, in radians.
    pub(super) legs_turned: f32,
    /// That turn together with any that the pose's own travel has, in model space.
    pub(super) turn_in_model: Quat,
    /// The cosine of the trunk's lean.
    pub(super) upright: f32,
    /// Its shortest axis as a share of its longest.
    pub(super) evenness: f32,
    pub(super) locomotion: Locomotion,
    pub(super) placement: BodyPlacement,
    pub(super) legs: Vec<LegState>,
    pub(super) ground: Ground,
}

impl FeetState {
    /// Sets one leg's weights for the next step, as they are.
    pub fn set_weights(&mut self, leg: usize, weight: f32, lock: f32) {
        if let Some(leg) = self.legs.get_mut(leg) {
            leg.weights = Weights { foot: weight.within(0.0, 1.0), lock: lock.within(0.0, 1.0) };
        }
    }

    /// The hips move as far as the heaviest foot needs.
    pub(super) fn weight(&self) -> f32 {
        self.legs.iter().map(|leg| leg.weights.foot).fold(0.0, f32::at_least)
    }

    pub fn has_weight(&self) -> bool {
        self.weight() > 0.0
    }

    pub fn forget_place(&mut self) {
        self.is_placed = false;
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.legs[..]);
    }
}

impl Clone for FeetState {
    fn clone(&self) -> Self {
        Self { legs: self.legs.clone(), ground: self.ground.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut legs = core::mem::take(&mut self.legs);
        legs.clone_from(&source.legs);
        *self = Self { legs, ground: source.ground.clone(), ..*source };
    }
}
