//! The steps of a clip, and where a leg is in them at any time.

mod cycle;
mod take;
mod track;

use super::stride::{Stride, Timing};
use crate::clip::Clip;
use crate::feet::body::Body;
use crate::math::Vec3;
use crate::math::scalar::nearest_whole;
use crate::skeleton::Skeleton;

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

impl Step {
    fn landing(&self) -> f32 {
        self.lift_off + self.stride.swing_time
    }

    fn timing(&self, landing: f32, dawdle: f32, next_swing: f32) -> Timing {
        Timing { landing, last_landing: landing, dawdle, next_swing, stride: self.stride }
    }
}

/// The steps of a clip that is in place: a cycle, a take, or an idle, which has none.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct ClipSteps {
    pub duration: f32,
    /// A cycle's, in body space.
    pub velocity: Vec3,
    /// A take's, at even times.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "Vec::is_empty"))]
    velocities: Vec<Vec3>,
    /// For each leg, in order of time.
    legs: Vec<Vec<Step>>,
}

impl ClipSteps {
    pub fn find(clip: &Clip, skeleton: &Skeleton, body: &Body) -> Self {
        let tracks = track::play(clip, skeleton, body);
        let travels = clip.root_motion().is_some() && tracks.iter().any(|track| !track.poses.is_empty());
        match Self::of_cycle(clip, body, &tracks) {
            Some(cycle) => cycle,
            None if travels || tracks.iter().any(track::Track::has_footwork) => Self::of_take(clip, body, &tracks),
            None => Self { duration: clip.duration(), ..Self::default() },
        }
    }

    pub fn has_steps(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Why steps that were read from a file cannot be used, if they cannot.
    #[cfg(feature = "json")]
    pub fn fault(&self, legs: usize) -> Option<&'static str> {
        let is_timed = |step: &Step| {
            (0.0..=self.duration).contains(&step.lift_off)
                && (step.stride.swing_time > 0.0 || self.is_take() && step.stride.swing_time == 0.0)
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

    /// The stance of one leg of a cycle whose middle is nearest to `near` seconds after `time`, if it plays at `rate`.
    pub(super) fn stance_near(&self, leg: usize, time: f32, rate: f32, near: f32) -> Option<Timing> {
        let near = near * rate;
        let steps = self.legs.get(leg)?;
        let timing = |(index, step): (usize, &Step)| {
            let (landing, stance_time) = (step.landing() - time, step.stride.stance_time);
            let landing = landing + nearest_whole((near - landing - 0.5 * stance_time) / self.duration) * self.duration;
            (landing, (landing + 0.5 * stance_time - near).abs(), index)
        };
        let (landing, _, index) = steps.iter().enumerate().map(timing).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let next = &steps[(index + 1) % steps.len()];
        Some(steps[index].timing(landing, next.dawdle, next.stride.swing_time).played_at(rate))
    }

    /// The stance that is under way at `time`, or else the one to come.
    pub(super) fn present_stance(&self, leg: usize, time: f32, rate: f32) -> Option<Timing> {
        let nearest = self.stance_near(leg, time, rate, 0.0)?;
        if nearest.lift_off() > 0.0 { Some(nearest) } else { self.stance_near(leg, time, rate, nearest.next_middle()) }
    }
}
