//! When each foot lands and lifts, and what its steps look like.

mod cadence;
mod clip_steps;
mod playback;
mod recorder;
mod stride;

pub(super) use cadence::Cadence;
pub(super) use clip_steps::ClipSteps;
pub(super) use playback::Playback;
pub(super) use stride::{Footprint, Outline, Stretch, Stride};

use crate::math::Lane;

/// Where one leg is in its steps. Times are real seconds from now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beat<'a> {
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
    /// The swing that is under way or to come.
    pub stride: &'a Stride,
    /// The leg at the end of the present stance.
    pub leaving: &'a Stretch,
    /// Real seconds for each of the stride's.
    pub pace: f32,
}

impl<'a> Beat<'a> {
    fn swinging(stride: &'a Stride, elapsed: f32, pace: f32) -> Self {
        let phase = (elapsed / stride.swing_time).within(0.0, 1.0);
        let to_landing = (1.0 - phase) * stride.swing_time * pace;
        Self {
            planted: false,
            has_step: true,
            phase,
            to_lift_off: 0.0,
            stance_time: stride.stance_time * pace,
            to_landing,
            stride,
            leaving: &stride.leaving,
            pace,
        }
    }

    fn planted(present: &'a Stride, next: &'a Stride, elapsed: f32, pace: f32) -> Self {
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
            stride: next,
            leaving: &present.leaving,
            pace,
        }
    }

    /// The same stance, ended `seconds` sooner.
    fn leaving_early(self, seconds: f32) -> Self {
        match self.to_lift_off - seconds {
            to_lift_off if to_lift_off >= 0.0 => Self { to_lift_off, ..self },
            _ => Self { planted: false, phase: 0.0, to_lift_off: 0.0, ..self },
        }
    }

    fn with_no_step(self) -> Self {
        Self { has_step: false, ..self }
    }

    /// Seconds until the middle of the next stance.
    pub fn until_next_support(&self) -> f32 {
        self.to_landing + 0.5 * self.stance_time
    }
}
