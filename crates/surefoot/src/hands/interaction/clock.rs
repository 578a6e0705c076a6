//! How long a hand has until it must arrive.

use crate::frame::Frame;
use crate::math::Lane;

/// A countdown in seconds, or in the time of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Clock {
    /// In seconds, after the present frame.
    pub left: f32,
    cue: Option<Cue>,
}

/// A moment of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Cue {
    clip: u32,
    time: f32,
    /// Once the clip has been seen: its time then, and how far ahead of that the moment was.
    seen: Option<[f32; 2]>,
}

/// The seconds that are left while a clip has not started.
const UNKNOWN: f32 = 1e6;

impl Clock {
    pub fn after(seconds: f32) -> Self {
        Self { left: seconds, cue: None }
    }

    pub fn at_clip(clip: usize, time: f32) -> Self {
        Self { left: UNKNOWN, cue: Some(Cue { clip: u32::try_from(clip).unwrap_or(u32::MAX), time, seen: None }) }
    }

    pub fn is_sound(&self) -> bool {
        (0.0..f32::INFINITY).contains(&self.cue.map_or(self.left, |cue| cue.time))
    }

    pub fn clip(&self) -> Option<usize> {
        self.cue.map(|cue| cue.clip as usize)
    }

    /// `duration` is that of its clip. If the clip stops, the count goes on in seconds.
    pub fn tick(&mut self, frame: &Frame, duration: f32) {
        let playing = frame.clips().iter().chain(frame.layers()).filter(|playing| playing.weight > 0.0);
        let now = playing.filter(|playing| playing.clip.get() == self.clip()).map(|playing| playing.time).next();
        let Some((cue, now)) = self.cue.as_mut().zip(now) else {
            return self.left -= frame.dt;
        };
        let cycle = duration.at_least(1e-3);
        let [before, ahead] = cue.seen.unwrap_or_else(|| {
            // A moment that passed during this very frame is due now, not a cycle later.
            let ahead = (cue.time - now + frame.dt).rem_euclid(cycle) - frame.dt;
            [now - frame.dt, ahead + frame.dt]
        });
        let played = (now - before + 0.5 * cycle).rem_euclid(cycle) - 0.5 * cycle;
        cue.seen = Some([now, ahead - played]);
        if played > 0.0 {
            self.left = ((ahead - played) * frame.dt / played).at_most(UNKNOWN);
        }
    }
}
