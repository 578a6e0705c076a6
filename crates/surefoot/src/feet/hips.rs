//! Carries the body along a smooth line through its supports, and under every ceiling that its legs set.

use super::foot::Ceiling;
use crate::math::{Lane, Spring};

/// The hips accelerate no harder than this, in leg lengths a second squared: a little less than they would fall.
const HARDEST: f32 = 11.0;
/// From the first speed to the second, in leg lengths a second, they gain this share of that.
const WALKING: f32 = 1.8;
const RUNNING: f32 = 3.8;
const RUNNING_VIGOUR: f32 = 0.9;
/// A ceiling is met over at least this many seconds.
const SHORTEST_APPROACH: f32 = 0.09;
/// A ceiling further off than this, in seconds, leaves the legs free to straighten first.
const HORIZON: f32 = 0.45;
/// They come no further than this below their supports. Past that, a foot slides.
const DEEPEST: f32 = 0.45;
/// However far the root leaps, the hips stay within this many leg lengths of it.
const FURTHEST: f32 = 1.0;

/// The height of the body's own floor in ground space, and its rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Hips {
    pub height: f32,
    pub rate: f32,
}

/// One frame's choice of where the hips go.
#[derive(Clone, Copy)]
pub(super) struct Course {
    from: Hips,
    to: Hips,
    line: Spring<f32>,
    hardest: f32,
    dt: f32,
}

impl Hips {
    /// Heads for `line`, which is the height of the supports and its rate. `speed` is the root's.
    pub fn follow(self, line: Spring<f32>, speed: f32, half_life: f32, dt: f32) -> Course {
        // A runner's hips are livelier, and any hips rise briskly from a deep crouch.
        let vigour = 1.0 + ((speed - WALKING) / (RUNNING - WALKING)).within(0.0, 1.0) * RUNNING_VIGOUR;
        let half_life = half_life / (vigour + ((line.offset - self.height) / DEEPEST).eased());
        let gap =
            Spring { offset: self.height - (line.offset - line.velocity * dt), velocity: self.rate - line.velocity };
        let gap = gap.decayed(half_life, dt);
        let to = Self { height: line.offset + gap.offset, rate: line.velocity + gap.velocity };
        Course { from: self, to, line, hardest: HARDEST * vigour, dt }
    }
}

impl Course {
    /// Goes no higher than the gentlest curve that arrives at `ceiling` in time.
    pub fn stay_under(&mut self, ceiling: Ceiling) {
        if ceiling.seconds > HORIZON {
            return;
        }
        let (Hips { height, rate }, dt) = (self.from, self.dt);
        let last_rate = ceiling.rate.unwrap_or(self.line.velocity);
        let seconds = ceiling.seconds.at_least(SHORTEST_APPROACH) + dt;
        let lowest = self.line.offset + self.line.velocity * ceiling.seconds - DEEPEST;
        let mean_rate =
            (ceiling.height.at_least(lowest) + last_rate * (seconds - dt - ceiling.seconds) - height) / seconds;
        let (square, cube, u) =
            (3.0 * mean_rate - 2.0 * rate - last_rate, rate + last_rate - 2.0 * mean_rate, dt / seconds);
        let next = Hips {
            height: height + (rate + (square + cube * u) * u) * dt,
            rate: rate + (2.0 * square + 3.0 * cube * u) * u,
        };
        if next.rate < self.to.rate {
            self.to = next;
        }
    }

    pub fn finish(self) -> Hips {
        let (Self { from, mut to, dt, .. }, most) = (self, self.hardest * self.dt);
        if (to.rate - from.rate).abs() > most {
            to.rate = to.rate.within(from.rate - most, from.rate + most);
            to.height = from.height + (from.rate + to.rate) * 0.5 * dt;
        }
        Hips { height: to.height.within(-FURTHEST, FURTHEST), ..to }
    }
}
