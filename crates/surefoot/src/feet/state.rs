//! What one character's feet remember.

use super::FeetMode;
use super::body::{BodyGoal, LegGoal, LegPose};
use super::foot::{Foot, Footing};
use super::gait::{Cadence, Playback};
use super::hips::Hips;
use super::root::Root;
use crate::Vec3;
use crate::math::Spring;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LegState {
    pub pose: LegPose,
    pub goal: LegGoal,
    pub foot: Foot,
    /// Whether the cadence saw the last frame. It rests while a clip leads.
    pub is_live: bool,
    pub cadence: Cadence,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct FeetState {
    pub mode: FeetMode,
    /// The last frame can be carried on from.
    pub(super) is_placed: bool,
    pub(super) root: Root,
    pub(super) playback: Playback,
    pub(super) footing: Footing,
    /// The cosine of the trunk's lean.
    pub(super) upright: f32,
    pub(super) hips: Hips,
    /// The gradient that a creature's body follows, in body space.
    pub(super) lean: Spring<Vec3>,
    /// The leg that landed last, whose surface carries the body.
    pub(super) carrier: usize,
    pub(super) goal: BodyGoal,
    pub(super) legs: Vec<LegState>,
}

impl FeetState {
    pub fn forget_place(&mut self) {
        self.is_placed = false;
    }
}

impl Clone for FeetState {
    fn clone(&self) -> Self {
        Self { legs: self.legs.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut legs = core::mem::take(&mut self.legs);
        legs.clone_from(&source.legs);
        *self = Self { legs, ..*source };
    }
}
