//! Which of the host's clips lead the steps, and how fast they play.

use super::{Beat, ClipSteps};
use crate::Frame;
use crate::frame::MAX_CLIPS;
use crate::math::{Bounded, Lane, closed_share};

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
    clip: u32,
    time: f32,
    weight: f32,
    rate: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Playback {
    /// The first `count` are the clips that have steps, the heaviest first.
    playing: [Playing; MAX_CLIPS],
    count: u8,
    leads: bool,
    haste: f32,
}

/// The shares of their gaps that rates and haste close in one frame. A crowd's frames are nearly always alike.
pub(in crate::feet) struct Smoothing {
    dt: f32,
    rate: f32,
    haste: f32,
}

impl Smoothing {
    pub const PAUSED: Self = Self { dt: 0.0, rate: 0.0, haste: 0.0 };

    #[inline]
    fn set_dt(&mut self, dt: f32) {
        if dt != self.dt {
            *self = Self { dt, rate: closed_share(RATE_HALF_LIFE, dt), haste: closed_share(HASTE_HALF_LIFE, dt) };
        }
    }
}

impl Playback {
    #[inline]
    fn playing(&self) -> &[Playing] {
        self.playing.get(..usize::from(self.count)).unwrap_or_default()
    }

    /// `speed` is the root's, or 0 if it stands.
    pub fn follow(&mut self, frame: &Frame, speed: f32, clips: &[ClipSteps], smoothing: &mut Smoothing) {
        smoothing.set_dt(frame.dt);
        let before = *self;
        let (mut total, mut stepping, mut own_speed) = (0.0, 0.0, 0.0);
        self.count = 0;
        for now in frame.clips() {
            total += now.weight;
            let Some(steps) = clips.get(now.clip as usize).filter(|steps| steps.has_steps()) else { continue };
            let earlier = before.playing().iter().find(|earlier| earlier.clip == now.clip);
            let rate = earlier.map_or(1.0, |earlier| earlier.rate_on_reaching(now.time, steps.duration, smoothing));
            let place = usize::from(self.count);
            self.playing[place] = Playing { clip: now.clip, time: now.time, weight: now.weight, rate };
            self.count += 1;
            if self.playing[0].weight < now.weight {
                self.playing.swap(0, place);
            }
            stepping += now.weight;
            own_speed += steps.velocity.length() * rate * now.weight;
        }
        let is_fading_in = stepping > before.playing().iter().map(|playing| playing.weight).sum();
        let least = if speed <= 0.0 {
            LEADING_SHARE[0]
        } else if is_fading_in {
            0.0
        } else {
            LEADING_SHARE[1]
        };
        self.leads = frame.contacts.is_none() && stepping > least * total;

        if self.leads {
            let haste = haste(speed * stepping / own_speed);
            // It changes slowly, so that a foot which has left early is not called back.
            self.haste = if before.leads { self.haste.mix(haste, smoothing.haste).settled() } else { haste };
        }
    }

    /// Where the clips have this leg, if they know.
    #[inline(always)]
    pub fn beat(&self, leg: usize, clips: &[ClipSteps]) -> Option<Beat> {
        let (leader, others) = self.playing().split_first().filter(|_| self.leads)?;
        let beat = leader.beat(leg, clips, self.haste)?;
        Some(if others.is_empty() { beat } else { self.blend(beat, leg, clips) })
    }

    fn blend(&self, mut blend: Beat, leg: usize, clips: &[ClipSteps]) -> Beat {
        let mut weight = self.playing[0].weight;
        for other in self.playing()[1..].iter().filter(|other| other.weight > 0.0) {
            weight += other.weight;
            blend =
                other.beat(leg, clips, self.haste).map_or(blend, |beat| blend.blended(&beat, other.weight / weight));
        }
        blend
    }
}

impl Playing {
    #[inline(always)]
    fn beat(&self, leg: usize, clips: &[ClipSteps], haste: f32) -> Option<Beat> {
        let steps = clips.get(self.clip as usize).filter(|_| self.rate > SLOWEST_RATE)?;
        steps.beat(self.clip, leg, self.time, 1.0 / self.rate, haste)
    }

    fn rate_on_reaching(&self, time: f32, duration: f32, smoothing: &Smoothing) -> f32 {
        let (advance, dt) = (time - self.time, smoothing.dt);
        let advance = if advance.abs() > 0.5 * duration {
            (advance + 0.5 * duration).rem_euclid(duration) - 0.5 * duration
        } else {
            advance
        };
        if advance.abs() < FASTEST_RATE * dt {
            self.rate.mix(advance / dt, smoothing.rate).settled()
        } else {
            self.rate
        }
    }
}

/// A root that outruns its clips lengthens each stance, and would pull the hips down to reach both ends of it.
fn haste(speed_ratio: f32) -> f32 {
    ((speed_ratio - 1.05) / 0.3).within(0.0, 1.0)
}
