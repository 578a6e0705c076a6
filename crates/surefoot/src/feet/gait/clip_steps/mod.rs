//! The steps of a clip, and where a leg is in them at any time.

mod find;

use super::stride::Stride;
use super::{Beat, Source};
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

    #[inline]
    pub(super) fn stride(&self, leg: usize, step: u32) -> Option<&Stride> {
        Some(&self.legs.get(leg)?.get(step as usize)?.stride)
    }

    /// Where a leg is in its steps at `time`, if it has any. This is the clip at index `clip`, and each of its seconds
    /// takes `pace` real ones.
    /// `haste`, from 0 to 1, is how much of a foot's dawdling at the end of its stance goes to the swing instead.
    #[inline(always)]
    pub(super) fn beat(&self, clip: u32, leg: usize, time: f32, pace: f32, haste: f32) -> Option<Beat> {
        let steps = self.legs.get(leg).filter(|steps| !steps.is_empty())?;
        let time = if (0.0..self.duration).contains(&time) { time } else { time.rem_euclid(self.duration) };
        let after = steps.partition_point(|step| step.lift_off <= time);
        let (present, following) =
            (if after == 0 { steps.len() } else { after } - 1, if after == steps.len() { 0 } else { after });
        let (step, next) = (&steps[present], &steps[following]);
        let since_lift_off = if after == 0 { time + self.duration } else { time } - step.lift_off;
        let since_landing = since_lift_off - step.stride.swing_time;
        if since_landing > step.stride.stance_time + SHORTEST_SWING {
            // This is by the seam of a take that does not loop.
            return None;
        }
        let early = next.dawdle * haste;
        let beat = if since_landing < 0.0 {
            Beat::swinging(&step.stride, since_lift_off, pace)
        } else {
            Beat::planted(&step.stride, &next.stride, since_landing, pace).leaving_early(early * pace)
        };
        let coming = if since_landing < 0.0 { present } else { following };
        let source = Some(Source { clip, present: present as u32, coming: coming as u32 });
        Some(Beat { stance_time: beat.stance_time - 0.7 * early * pace, source, ..beat })
    }
}
