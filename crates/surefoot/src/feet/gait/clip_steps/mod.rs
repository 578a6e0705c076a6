//! The steps of a clip, and where a leg is in them at any time.

mod find;

use super::stride::{Stride, Timing};
use crate::Vec3;

/// A shorter break in a contact than this, in seconds, is a stumble in the keys.
const SHORTEST_SWING: f32 = 0.09;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
struct Step {
    lift_off: f32,
    /// For how long before that the foot has only been dawdling.
    dawdle: f32,
    stride: Stride,
}

/// The steps of a looping, in-place clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct ClipSteps {
    pub duration: f32,
    /// In body space.
    pub velocity: Vec3,
    /// It is no cycle, but moves its feet over the floor, as a lunge or a captured take does.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "core::ops::Not::not"))]
    pub has_footwork: bool,
    /// For each leg, in order of time.
    legs: Vec<Vec<Step>>,
}

impl ClipSteps {
    pub fn has_steps(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Why steps that were read from a file cannot be used, if they cannot.
    #[cfg(feature = "json")]
    pub fn fault(&self, legs: usize) -> Option<&'static str> {
        let is_timed = |step: &Step| {
            (0.0..=self.duration).contains(&step.lift_off)
                && step.stride.swing_time > 0.0
                && step.stride.stance_time > 0.0
        };
        if self.has_steps() && self.legs.len() != legs {
            Some("are for another number of legs")
        } else if !self
            .legs
            .iter()
            .all(|steps| steps.iter().all(is_timed) && steps.is_sorted_by_key(|step| step.lift_off))
        {
            Some("have times that are out of order or outside the clip")
        } else {
            None
        }
    }

    /// The seconds from one foot's landing to the next foot's, at the clip's own rate.
    pub fn step_time(&self) -> f32 {
        self.duration / (2 * self.legs.first().map_or(1, Vec::len).max(1)) as f32
    }

    /// The stance of one leg whose middle is nearest to `near` seconds after `time`, if that leg has any.
    pub(super) fn stance_near(&self, leg: usize, time: f32, near: f32) -> Option<Timing> {
        let steps = self.legs.get(leg)?;
        let timing = |(index, step): (usize, &Step)| {
            let Stride { swing_time, stance_time, .. } = step.stride;
            let landing = step.lift_off + swing_time - time;
            let landing = landing + nearest_whole((near - landing - 0.5 * stance_time) / self.duration) * self.duration;
            (landing, (landing + 0.5 * stance_time - near).abs(), index)
        };
        let (landing, _, index) = steps.iter().enumerate().map(timing).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let next = &steps[(index + 1) % steps.len()];
        Some(Timing {
            landing,
            last_landing: landing,
            dawdle: next.dawdle,
            next_swing: next.stride.swing_time,
            stride: steps[index].stride,
        })
    }

    /// The stance of one leg that is under way at `time`, or else the one to come.
    pub(super) fn present_stance(&self, leg: usize, time: f32) -> Option<Timing> {
        let nearest = self.stance_near(leg, time, 0.0)?;
        let lift_off = nearest.landing + nearest.stride.stance_time;
        if lift_off > 0.0 {
            return Some(nearest);
        }
        self.stance_near(leg, time, lift_off + nearest.next_swing + 0.5 * nearest.stride.stance_time)
    }
}

/// Without the platform's `round`, which is a call on older processors.
pub(in crate::feet) fn nearest_whole(value: f32) -> f32 {
    (value + if value < 0.0 { -0.5 } else { 0.5 }) as i32 as f32
}
