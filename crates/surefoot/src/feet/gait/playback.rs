//! Which of the host's clips lead the steps, and how fast they play.

use super::{Beat, ClipSteps};
use crate::Frame;
use crate::math::{Lane, closed_share};
use crate::rig::MAX_CLIPS;

/// A clip that plays slower than this share of its own rate, or backwards, is only a source of poses.
const SLOWEST_RATE: f32 = 0.1;
/// Faster than this, the host has skipped rather than played.
const FASTEST_RATE: f32 = 8.0;
const RATE_HALF_LIFE: f32 = 0.03;
const HASTE_HALF_LIFE: f32 = 0.3;
/// Clips with steps lead once they have this share of a blend: while the root stands, and once it moves.
/// Under a root that moves, they lead as soon as they start to fade in.
const LEADING_SHARE: [f32; 2] = [0.3, 0.04];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Playing {
    clip: usize,
    time: f32,
    weight: f32,
    rate: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Playback {
    /// The clips that have steps, the heaviest first.
    playing: [Option<Playing>; MAX_CLIPS],
    leads: bool,
    haste: f32,
}

impl Playback {
    /// `speed` is the root's, or 0 if it stands.
    pub fn follow(&mut self, frame: &Frame, speed: f32, clips: &[ClipSteps]) {
        let (before, led) = (core::mem::take(&mut self.playing), self.leads);
        let with_steps =
            frame.clips.iter().filter_map(|now| Some((now, clips.get(now.clip).filter(|steps| steps.has_steps())?)));
        for (index, (now, steps)) in with_steps.enumerate() {
            let earlier = before.iter().flatten().find(|earlier| earlier.clip == now.clip);
            let rate = earlier.map_or(1.0, |earlier| earlier.rate_on_reaching(now.time, steps.duration, frame.dt));
            self.playing[index] = Some(Playing { clip: now.clip, time: now.time, weight: now.weight, rate });
            if self.playing[0].is_some_and(|heaviest| heaviest.weight < now.weight) {
                self.playing.swap(0, index);
            }
        }
        let total: f32 = frame.clips.iter().map(|playing| playing.weight).sum();
        let stepping: f32 = self.playing.iter().flatten().map(|playing| playing.weight).sum();
        let is_fading_in = stepping > before.iter().flatten().map(|playing| playing.weight).sum();
        let least = if speed <= 0.0 {
            LEADING_SHARE[0]
        } else if is_fading_in {
            0.0
        } else {
            LEADING_SHARE[1]
        };
        self.leads = frame.contacts.is_none() && stepping > least * total;

        if self.leads {
            let own_speed =
                |playing: &Playing| clips[playing.clip].velocity.length() * playing.rate * playing.weight / stepping;
            let haste = haste(speed / self.playing.iter().flatten().map(own_speed).sum::<f32>());
            // It changes slowly, so that a foot which has left early is not called back.
            self.haste = if led { self.haste.mix(haste, closed_share(HASTE_HALF_LIFE, frame.dt)) } else { haste };
        }
    }

    /// Where the clips have this leg, if they know.
    pub fn beat<'a>(&self, leg: usize, clips: &'a [ClipSteps]) -> Option<Beat<'a>> {
        let beat = |playing: &Playing| {
            let steps = clips.get(playing.clip).filter(|_| playing.rate > SLOWEST_RATE)?;
            steps.beat(leg, playing.time, playing.rate, self.haste)
        };
        let leader = self.playing[0].filter(|_| self.leads)?;
        let (mut blend, mut weight) = (beat(&leader)?, leader.weight);
        for other in self.playing[1..].iter().flatten().filter(|other| other.weight > 0.0) {
            weight += other.weight;
            blend = beat(other).map_or(blend, |beat| blend.blended(&beat, other.weight / weight));
        }
        Some(blend)
    }
}

impl Playing {
    fn rate_on_reaching(&self, time: f32, duration: f32, dt: f32) -> f32 {
        let advance = time - self.time;
        let advance = if advance.abs() > 0.5 * duration {
            (advance + 0.5 * duration).rem_euclid(duration) - 0.5 * duration
        } else {
            advance
        };
        if advance.abs() < FASTEST_RATE * dt {
            self.rate.mix(advance / dt, closed_share(RATE_HALF_LIFE, dt))
        } else {
            self.rate
        }
    }
}

/// A root that outruns its clips lengthens each stance, and would pull the hips down to reach both ends of it.
fn haste(speed_ratio: f32) -> f32 {
    ((speed_ratio - 1.05) / 0.3).within(0.0, 1.0)
}
