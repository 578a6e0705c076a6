//! The steps that the host's clips foretell.

use super::clip_steps::ClipSteps;
use super::stride::{Stride, Timing};
use crate::frame::{self, ClipIndex, Frame, MAX_CLIPS};
use crate::math::{Bounded, Lane, Vec3, closed_share};

/// A clip that plays slower than this share of its own rate, either way, is only a source of poses.
const SLOWEST_RATE: f32 = 0.1;
const RATE_HALF_LIFE: f32 = 0.017;
/// Clips with steps lead once they have this share of a blend.
const LEADING_SHARE: f32 = 0.19;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Playing {
    clip: ClipIndex,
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

    fn moving<'a>(&self, clips: &'a [ClipSteps]) -> impl Iterator<Item = (&Playing, &'a ClipSteps)> {
        let moving = self.all().iter().filter(|playing| playing.rate.abs() > SLOWEST_RATE && playing.weight > 0.0);
        moving.filter_map(|playing| Some((playing, playing.clip.pick(clips)?)))
    }

    /// Moves on to `frame`. Returns how its clips travel, if those with steps lead.
    pub fn follow(&mut self, frame: &Frame, clips: &[ClipSteps]) -> Option<Gait> {
        let before = *self;
        self.count = 0;
        for now in frame.clips() {
            let Some(steps) = now.clip.pick(clips).filter(|steps| steps.has_steps()) else { continue };
            let earlier = before.all().iter().find(|earlier| earlier.clip == now.clip);
            let rate = earlier.map_or(1.0, |earlier| earlier.rate_on_reaching(now, steps.duration, frame.dt));
            let (place, weight) = (usize::from(self.count), frame.share_of(now));
            let time = if steps.is_take() { now.time_within(steps.duration) } else { now.time };
            self.playing[place] = Playing { clip: now.clip, time, weight, rate };
            self.count += 1;
            if self.playing[0].weight < weight {
                self.playing.swap(0, place);
            }
        }
        let is_take = self.moving(clips).next().is_some_and(|(_, leader)| leader.is_take());
        let mut gait = Gait { is_take, ..Gait::default() };
        for (playing, steps) in self.moving(clips) {
            // Over the frame that has just passed, as the root's own move is.
            let velocity = steps.velocity_between([playing.time - playing.rate * frame.dt, playing.time]);
            gait.velocity += velocity * (playing.rate * playing.weight);
            gait.share += playing.weight;
            gait.own_step_time += steps.step_time() * playing.weight;
            gait.own_speed += steps.velocity.length() * playing.weight;
        }
        (gait.share > LEADING_SHARE).then(|| Gait { own_step_time: gait.own_step_time / gait.share, ..gait })
    }

    /// Whether any clip with steps has a part in the pose.
    pub fn is_playing(&self) -> bool {
        self.all().iter().any(|playing| playing.weight > 0.0 && playing.rate.abs() > SLOWEST_RATE)
    }

    /// One leg's stance that is under way or to come, blended over the clips.
    pub(in crate::feet) fn phase(&self, leg: usize, clips: &[ClipSteps], standing: Stride) -> Option<super::StepPhase> {
        let (leader, steps) = self.moving(clips).next()?;
        if steps.is_take() {
            return steps.passing_beat(leg, leader.time, leader.rate, standing);
        }
        let mut timing = self.blend(steps.present_stance(leg, leader.time, leader.rate)?, leg, clips);
        if timing.lift_off() <= 0.0 {
            timing = self.blend(steps.stance_near(leg, leader.time, leader.rate, timing.next_middle())?, leg, clips);
        }
        Some(timing.phase(timing.landing <= 0.0))
    }

    /// The leader's stance, with the nearest of each other cycle mixed in.
    fn blend(&self, leading: Timing, leg: usize, clips: &[ClipSteps]) -> Timing {
        let (mut blend, middle) = (leading, leading.landing + 0.5 * leading.stride.stance_time);
        let mut playing = self.moving(clips);
        let mut weight = playing.next().map_or(0.0, |(leader, _)| leader.weight);
        for (other, steps) in playing.filter(|(_, steps)| !steps.is_take()) {
            if let Some(timing) = steps.stance_near(leg, other.time, other.rate, middle) {
                weight += other.weight;
                blend = blend.lerp(&timing, other.weight / weight);
            }
        }
        blend
    }
}

impl Playing {
    fn rate_on_reaching(&self, now: &frame::Playing, duration: f32, dt: f32) -> f32 {
        let follow = |advance: f32| self.rate.mix(advance / dt, closed_share(RATE_HALF_LIFE, dt)).settled();
        now.advance(self.time, duration, 0.0, dt).map_or(self.rate, follow)
    }
}

/// How the animation as a whole travels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Gait {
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
