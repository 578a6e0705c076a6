//! When each foot bears weight, and when and where it will next land.

mod cadence;
mod clip_steps;
mod fit;
mod playback;
mod stride;

pub(super) use cadence::{Cadence, seems_to_bear};
pub(super) use clip_steps::ClipSteps;
pub(super) use fit::StrideFit;
pub(super) use playback::Playback;
pub(super) use stride::Stride;

use super::body::LegPose;
use crate::Vec3;

/// A blend of clips lands within this many seconds of when their steps say.
const LEEWAY: f32 = 0.05;
/// A foot that its clips put down bears weight once it is this near the floor, in leg lengths.
const DOWN: f32 = 0.23;

/// Where one leg is in its steps. Times are real seconds from now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Beat {
    /// The animation has its weight on this foot.
    pub bears: bool,
    /// Whether the rest is foreseen. It is not for a foot that stands, or is lifted for a kick.
    pub has_rhythm: bool,
    /// Negative once it is due.
    pub to_landing: f32,
    /// Until the foot has done pushing.
    pub to_lift_off: f32,
    /// Until it lands again, while it bears weight.
    pub to_next_landing: f32,
    /// The animation has it bear weight, but it has lifted off early.
    pub is_released: bool,
    /// The step that is under way.
    pub stride: Stride,
}

impl Beat {
    pub fn released(self) -> Self {
        let to_landing = if self.to_landing < 0.0 { self.to_next_landing } else { self.to_landing };
        Self { bears: false, is_released: true, to_landing, to_lift_off: 0.0, ..self }
    }

    /// Whether it is nearer to lifting off than to landing.
    pub fn is_past_mid_stance(&self) -> bool {
        self.has_rhythm && !(-0.5 * self.stride.stance_time..0.5 * self.stride.swing_time).contains(&self.to_landing)
    }

    /// Whether a foot bears weight, if this is what its clips foretell. Near a change, the pose has the last word.
    pub fn confirmed(&self, pose: &LegPose, bore: bool, seems_to: bool) -> bool {
        let is_due = self.to_landing <= if bore { 0.0 } else { -LEEWAY };
        is_due && pose.gap < DOWN
            || seems_to && (bore && self.stride.swing_time - self.to_landing < LEEWAY || self.to_landing < LEEWAY)
    }
}

/// How the animation as a whole travels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gait {
    /// The velocity of the root that it suits, in body space.
    pub velocity: Vec3,
    /// The share of the pose that is of clips with steps.
    pub share: f32,
    /// The seconds from one foot's landing to the next foot's, and the speed, with the clips at their own rate.
    pub own_step_time: f32,
    pub own_speed: f32,
    /// The leading clip is no cycle, so its pace may change at any moment.
    pub is_take: bool,
}
