//! When each foot lands and lifts, and what its steps look like.

mod cadence;
mod clip_steps;
mod playback;
mod recorder;
mod stride;

pub(super) use cadence::Cadence;
pub(super) use clip_steps::ClipSteps;
pub(super) use playback::{Playback, Smoothing};
pub(super) use stride::{Footprint, Outline, Outlines, Stride};

use crate::Vec3;
use crate::math::Lane;

/// Clips whose feet land within this many seconds of each other are keeping step.
const IN_STEP: f32 = 0.15;

/// Where one leg is in its steps. Times are real seconds from now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Beat {
    /// The animation has its weight on this foot.
    pub planted: bool,
    /// Whether a step is under way or to come. A foot that stands, or is lifted for a kick, has none.
    pub has_step: bool,
    /// How much of the present swing or stance has passed, from 0 to 1.
    pub phase: f32,
    pub to_lift_off: f32,
    pub to_landing: f32,
    /// How long a stance lasts.
    pub stance_time: f32,
    /// The stride's anchor, or a blend of several.
    pub anchor: Vec3,
    /// How long the stride's swing lasts.
    pub stride_time: f32,
    /// `None` if the stride is the one that the leg's cadence holds.
    pub source: Option<Source>,
}

/// A clip, and two of one leg's steps in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Source {
    clip: u32,
    /// The one whose swing or stance is under way, and the one whose swing is under way or to come.
    present: u32,
    coming: u32,
}

impl Beat {
    /// The swing that is under way or to come, if it is a clip's.
    #[inline]
    pub fn stride<'a>(&self, leg: usize, clips: &'a [ClipSteps]) -> Option<&'a Stride> {
        self.source.and_then(|source| clips.get(source.clip as usize)?.stride(leg, source.coming))
    }

    /// The stride that the present swing or stance is part of, if it is a clip's.
    #[inline]
    pub fn present_stride<'a>(&self, leg: usize, clips: &'a [ClipSteps]) -> Option<&'a Stride> {
        self.source.and_then(|source| clips.get(source.clip as usize)?.stride(leg, source.present))
    }

    /// `pace` is the real seconds for each of the stride's.
    fn swinging(stride: &Stride, elapsed: f32, pace: f32) -> Self {
        let phase = (elapsed / stride.swing_time).within(0.0, 1.0);
        let to_landing = (1.0 - phase) * stride.swing_time * pace;
        Self {
            planted: false,
            has_step: true,
            phase,
            to_lift_off: 0.0,
            stance_time: stride.stance_time * pace,
            anchor: stride.anchor,
            to_landing,
            stride_time: stride.swing_time * pace,
            source: None,
        }
    }

    fn planted(present: &Stride, next: &Stride, elapsed: f32, pace: f32) -> Self {
        let phase = (elapsed / present.stance_time).within(0.0, 1.0);
        let to_lift_off = (1.0 - phase) * present.stance_time * pace;
        let to_landing = to_lift_off + next.swing_time * pace;
        Self {
            planted: true,
            has_step: true,
            phase,
            to_lift_off,
            to_landing,
            stance_time: next.stance_time * pace,
            anchor: next.anchor,
            stride_time: next.swing_time * pace,
            source: None,
        }
    }

    /// The same stance, ended `seconds` sooner.
    fn leaving_early(self, seconds: f32) -> Self {
        match self.to_lift_off - seconds {
            to_lift_off if to_lift_off >= 0.0 => Self { to_lift_off, ..self },
            _ => Self { planted: false, phase: 0.0, to_lift_off: 0.0, ..self },
        }
    }

    /// `share` of the way to `other`, if the two keep step. A run lifts its foot sooner than a walk that lands with it.
    fn blended(self, other: &Self, share: f32) -> Self {
        if (self.to_landing - other.to_landing).abs() > IN_STEP {
            return self;
        }
        let swing_time = self.swing_time().mix(other.swing_time(), share);
        let (stance_time, anchor) =
            (self.stance_time.mix(other.stance_time, share), self.anchor.lerp(other.anchor, share));
        let to_lift_off = self.to_landing - swing_time;
        let planted = to_lift_off > 0.0;
        let phase =
            (if planted { 1.0 - to_lift_off / stance_time } else { -to_lift_off / swing_time }).within(0.0, 1.0);
        Self { planted, phase, to_lift_off: to_lift_off.at_least(0.0), stance_time, anchor, ..self }
    }

    fn swing_time(&self) -> f32 {
        if self.planted { self.to_landing - self.to_lift_off } else { self.stride_time.at_least(self.to_landing) }
    }

    fn with_no_step(self) -> Self {
        Self { has_step: false, ..self }
    }

    /// Seconds until the middle of the next stance.
    pub fn until_next_support(&self) -> f32 {
        self.to_landing + 0.5 * self.stance_time
    }
}
