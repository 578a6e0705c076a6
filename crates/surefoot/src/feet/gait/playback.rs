//! The steps that the host's clips foretell.

use super::clip_steps::nearest_whole;
use super::stride::Timing;
use super::{ClipSteps, Gait};
use crate::Frame;
use crate::frame::MAX_CLIPS;
use crate::math::{Bounded, Lane, closed_share};

/// A clip that plays slower than this share of its own rate, or backwards, is only a source of poses.
const SLOWEST_RATE: f32 = 0.1;
/// Faster than this, the host has skipped rather than played.
const FASTEST_RATE: f32 = 8.0;
const RATE_HALF_LIFE: f32 = 0.017;
/// Clips with steps lead once they have this share of a blend.
const LEADING_SHARE: f32 = 0.19;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Playing {
    clip: u32,
    time: f32,
    /// Its share of the pose.
    weight: f32,
    rate: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Playback {
    /// The first `count` are the clips that have steps, the heaviest first.
    playing: [Playing; MAX_CLIPS],
    count: u8,
}

impl Playback {
    fn all(&self) -> &[Playing] {
        self.playing.get(..usize::from(self.count)).unwrap_or_default()
    }

    fn forwards<'a>(&self, clips: &'a [ClipSteps]) -> impl Iterator<Item = (&Playing, &'a ClipSteps)> {
        let forwards = self.all().iter().filter(|playing| playing.rate > SLOWEST_RATE && playing.weight > 0.0);
        forwards.filter_map(|playing| Some((playing, clips.get(playing.clip as usize)?)))
    }

    /// Moves on to `frame`. Returns how its clips travel, if those with steps lead.
    pub fn follow(&mut self, frame: &Frame, clips: &[ClipSteps]) -> Option<Gait> {
        let (before, total) = (*self, frame.clips().iter().map(|now| now.weight.at_least(0.0)).sum::<f32>());
        self.count = 0;
        for now in frame.clips() {
            let Some(steps) = clips.get(now.clip as usize).filter(|steps| steps.has_steps()) else { continue };
            let earlier = before.all().iter().find(|earlier| earlier.clip == now.clip);
            let rate = earlier.map_or(1.0, |earlier| earlier.rate_on_reaching(now.time, steps.duration, frame.dt));
            let (place, weight) = (usize::from(self.count), (now.weight / total).within(0.0, 1.0));
            self.playing[place] = Playing { clip: now.clip, time: now.time, weight, rate };
            self.count += 1;
            if self.playing[0].weight < weight {
                self.playing.swap(0, place);
            }
        }
        let mut gait = Gait::default();
        for (playing, steps) in self.forwards(clips) {
            gait.velocity += steps.velocity * (playing.rate * playing.weight);
            gait.share += playing.weight;
            gait.own_step_time += steps.step_time() * playing.weight;
            gait.own_speed += steps.velocity.length() * playing.weight;
        }
        (gait.share > LEADING_SHARE).then(|| Gait { own_step_time: gait.own_step_time / gait.share, ..gait })
    }

    /// Whether any clip with steps has a part in the pose.
    pub fn is_playing(&self) -> bool {
        self.all().iter().any(|playing| playing.weight > 0.0 && playing.rate > SLOWEST_RATE)
    }

    /// One leg's stance that is under way or to come, blended over the clips.
    pub(in crate::feet) fn beat(&self, leg: usize, clips: &[ClipSteps]) -> Option<super::Beat> {
        let (leader, steps) = self.forwards(clips).next()?;
        let first = steps.present_stance(leg, leader.time)?.paced(1.0 / leader.rate);
        let mut timing = self.blend(first, leg, clips);
        if timing.lift_off() <= 0.0 {
            let next = timing.lift_off() + timing.next_swing + 0.5 * timing.stride.stance_time;
            timing = self.blend(
                steps.stance_near(leg, leader.time, next * leader.rate)?.paced(1.0 / leader.rate),
                leg,
                clips,
            );
        }
        Some(timing.beat(timing.landing <= 0.0))
    }

    /// The leader's stance, with the nearest of each other clip mixed in.
    fn blend(&self, leading: Timing, leg: usize, clips: &[ClipSteps]) -> Timing {
        let (mut blend, middle) = (leading, leading.landing + 0.5 * leading.stride.stance_time);
        let mut playing = self.forwards(clips);
        let mut weight = playing.next().map_or(0.0, |(leader, _)| leader.weight);
        for (other, steps) in playing {
            if let Some(timing) = steps.stance_near(leg, other.time, middle * other.rate) {
                weight += other.weight;
                blend = blend.lerp(&timing.paced(1.0 / other.rate), other.weight / weight);
            }
        }
        blend
    }
}

/// Whether most of the pose is of clips with footwork of their own, which the root is taken to follow.
pub(in crate::feet) fn has_footwork(frame: &Frame, clips: &[ClipSteps]) -> bool {
    let vote = |clip: u32| if clips.get(clip as usize).is_some_and(|steps| steps.has_footwork) { 1.0 } else { -1.0 };
    frame.clips().iter().map(|playing| vote(playing.clip) * playing.weight.at_least(0.0)).sum::<f32>() > 0.0
}

impl Playing {
    fn rate_on_reaching(&self, time: f32, duration: f32, dt: f32) -> f32 {
        let advance = time - self.time;
        let advance = advance - nearest_whole(advance / duration) * duration;
        if advance.abs() < FASTEST_RATE * dt {
            self.rate.mix(advance / dt, closed_share(RATE_HALF_LIFE, dt)).settled()
        } else {
            self.rate
        }
    }
}
