//! What one character's feet remember.

use super::FeetMode;
use super::body::{BodyGoal, LegGoal, LegPose, Stretch};
use super::foot::{Foot, Footing, Outlook};
use super::gait::{Beat, Cadence, ClipSteps, Playback, Stride};
use super::hips::Hips;
use super::lag::Lag;
use super::root::Root;
use crate::Vec3;
use crate::math::{Affine, Lane, Spring};
use crate::prefetch::prefetch_front;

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
#[repr(C)]
pub(super) struct LegState {
    // What every frame uses comes first, so that it shares cache lines.
    pub weights: Weights,
    pub is_supported: bool,
    /// The foot landed or lifted in the last step.
    pub has_changed: bool,
    /// Whether the cadence saw the last frame. It rests while a clip leads.
    pub is_live: bool,
    pub beat: Beat,
    pub pose: LegPose,
    pub outlook: Outlook,
    pub goal: LegGoal,
    pub foot: Foot,
}

impl LegState {
    #[inline]
    pub fn prefetch(&self) {
        prefetch_front(self, core::mem::offset_of!(Self, foot));
    }
}

#[derive(Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FeetState {
    pub mode: FeetMode,
    /// The last frame can be carried on from.
    pub(super) is_placed: bool,
    /// The last step had no frame to carry on from.
    pub(super) is_first: bool,
    pub(super) root: Root,
    pub(super) body_from_model: Affine,
    pub(super) playback: Playback,
    pub(super) footing: Footing,
    /// The cosine of the trunk's lean.
    pub(super) upright: f32,
    pub(super) hips: Hips,
    pub(super) lag: Lag,
    /// The gradient that a creature's body follows, in body space.
    pub(super) lean: Spring<Vec3>,
    /// The leg that landed last, whose surface carries the body.
    pub(super) carrier: usize,
    pub(super) goal: BodyGoal,
    /// One for each leg. They are large and rest while a clip leads, so they are kept out of the way.
    pub(super) cadences: Vec<Cadence>,
    pub(super) legs: Vec<LegState>,
}

impl FeetState {
    /// Sets one leg's weights for the next step, as they are. With every foot at 0, the pose is not touched.
    pub fn set_weights(&mut self, leg: usize, weight: f32, lock: f32) {
        if let Some(leg) = self.legs.get_mut(leg) {
            leg.weights = Weights { foot: weight.within(0.0, 1.0), lock: lock.within(0.0, 1.0) };
        }
    }

    /// The hips move as far as the heaviest foot needs.
    pub(super) fn weight(&self) -> f32 {
        self.legs.iter().map(|leg| leg.weights.foot).fold(0.0, f32::at_least)
    }

    /// The swing that is under way or to come for one leg.
    #[inline(always)]
    pub(super) fn stride<'a>(&'a self, leg: usize, clips: &'a [ClipSteps]) -> &'a Stride {
        self.legs[leg].beat.stride(leg, clips).unwrap_or_else(|| &self.cadences[leg].stride)
    }

    /// One leg at the end of its present stance.
    #[inline(always)]
    pub(super) fn leaving<'a>(&'a self, leg: usize, clips: &'a [ClipSteps]) -> &'a Stretch {
        &self.legs[leg].beat.present_stride(leg, clips).unwrap_or_else(|| &self.cadences[leg].stride).leaving
    }

    /// On two legs, the height at which the other foot stands during this leg's swing.
    #[inline(always)]
    pub(super) fn other_foothold(&self, leg: usize) -> Option<f32> {
        let [first, second] = &self.legs[..] else { return None };
        let (own, other) = if leg == 0 { (first, second) } else { (second, first) };
        other.foot.foothold_height(other.beat.to_landing < own.beat.to_landing)
    }

    /// A surface that can move, and that one foot has met, may slide under any of them.
    #[inline]
    pub(super) fn share_watch(&mut self) {
        let longest = self.legs.iter().map(|leg| leg.foot.watch_for).fold(0.0, f32::at_least);
        if longest > 0.0 {
            self.legs.iter_mut().for_each(|leg| leg.foot.watch_for = longest);
        }
    }

    pub fn forget_place(&mut self) {
        self.is_placed = false;
    }
}

impl Clone for FeetState {
    fn clone(&self) -> Self {
        Self { cadences: self.cadences.clone(), legs: self.legs.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { mut cadences, mut legs, .. } = core::mem::take(self);
        cadences.clone_from(&source.cadences);
        legs.clone_from(&source.legs);
        *self = Self { cadences, legs, ..*source };
    }
}
