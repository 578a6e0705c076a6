//! Which of the host's clips leads the steps, and how fast it plays.

use super::{Beat, ClipSteps};
use crate::Frame;
use crate::math::{Lane, closed_share};

/// A clip that plays slower than this share of its own rate, or backwards, is only a source of poses.
const SLOWEST_RATE: f32 = 0.1;
/// Faster than this, the host has skipped rather than played.
const FASTEST_RATE: f32 = 8.0;
const RATE_HALF_LIFE: f32 = 0.05;
const HASTE_HALF_LIFE: f32 = 0.3;
/// Clips with steps lead once they have this share of a blend. It is under a half because a walk lifts the feet well
/// before it outweighs an idle.
const LEADING_SHARE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Playback {
    clip: Option<usize>,
    time: f32,
    rate: f32,
    haste: f32,
}

impl Playback {
    /// `speed` is the root's.
    pub fn follow(&mut self, frame: &Frame, speed: f32, clips: &[ClipSteps]) {
        let stepping =
            || frame.clips.iter().filter(|playing| clips.get(playing.clip).is_some_and(ClipSteps::has_steps));
        let total: f32 = frame.clips.iter().map(|playing| playing.weight).sum();
        let leads =
            frame.contacts.is_none() && stepping().map(|playing| playing.weight).sum::<f32>() > LEADING_SHARE * total;
        let Some(leader) = stepping().max_by(|a, b| a.weight.total_cmp(&b.weight)).filter(|_| leads) else {
            self.clip = None;
            return;
        };
        if self.clip != Some(leader.clip) {
            self.rate = 1.0;
        } else if frame.dt > 0.0 {
            let duration = clips[leader.clip].duration;
            let advance = (leader.time - self.time + 0.5 * duration).rem_euclid(duration) - 0.5 * duration;
            if advance.abs() < FASTEST_RATE * frame.dt {
                self.rate = self.rate.mix(advance / frame.dt, closed_share(RATE_HALF_LIFE, frame.dt));
            }
        }
        let haste = clips[leader.clip].haste(speed / self.rate.at_least(SLOWEST_RATE));
        // It changes slowly, so that a foot which has left early is not called back.
        self.haste =
            if self.clip.is_some() { self.haste.mix(haste, closed_share(HASTE_HALF_LIFE, frame.dt)) } else { haste };
        (self.clip, self.time) = (Some(leader.clip), leader.time);
    }

    /// Where the leading clip has this leg, if there is one that knows.
    pub fn beat<'a>(&self, leg: usize, clips: &'a [ClipSteps]) -> Option<Beat<'a>> {
        clips.get(self.clip.filter(|_| self.rate > SLOWEST_RATE)?)?.beat(leg, self.time, self.rate, self.haste)
    }
}
