//! Carries the body along a smooth line through its supports, and under every ceiling that its legs set.

use super::foot::Ceiling;
use crate::math::{Lane, Spring};

/// The hips accelerate no harder than this, in leg lengths a second squared: a little less than they would fall.
const HARDEST: f32 = 11.0;
/// From the first speed to the second, in leg lengths a second, they gain this share of that.
const WALKING: f32 = 1.8;
const RUNNING: f32 = 3.8;
const RUNNING_VIGOUR: f32 = 0.9;
/// A ceiling that takes this share of that to meet cannot wait.
const URGENT: f32 = 0.6;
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
    /// What the line and the distant ceilings ask for, then the least that floors allow, and the most that urgent
    /// ceilings do.
    to: Hips,
    least: Option<Hips>,
    must: Option<Hips>,
    line: Spring<f32>,
    hardest: f32,
    dt: f32,
}

impl Hips {
    fn slower(self, other: Self) -> Self {
        if other.rate < self.rate { other } else { self }
    }

    fn faster(self, other: Self) -> Self {
        if other.rate > self.rate { other } else { self }
    }

    /// Heads for `line`, which is the height of the supports and its rate. `speed` is the root's.
    pub fn follow(self, line: Spring<f32>, speed: f32, half_life: f32, dt: f32) -> Course {
        // A runner's hips are livelier, and any hips rise briskly from a deep crouch.
        let vigour = 1.0 + ((speed - WALKING) / (RUNNING - WALKING)).within(0.0, 1.0) * RUNNING_VIGOUR;
        let half_life = half_life / (vigour + ((line.offset - self.height) / DEEPEST).eased());
        let gap =
            Spring { offset: self.height - (line.offset - line.velocity * dt), velocity: self.rate - line.velocity };
        let gap = gap.decayed(half_life, dt);
        let to = Self { height: line.offset + gap.offset, rate: line.velocity + gap.velocity };
        Course { from: self, to, least: None, must: None, line, hardest: HARDEST * vigour, dt }
    }
}

impl Course {
    /// Goes no higher than the gentlest curve that arrives at `ceiling` in time.
    pub fn stay_under(&mut self, ceiling: Ceiling) {
        if ceiling.seconds > HORIZON {
            return;
        }
        let height = ceiling.height.at_least(self.line.offset + self.line.velocity * ceiling.seconds - DEEPEST);
        let next = self.towards(height, ceiling.rate.unwrap_or(self.line.velocity), ceiling.seconds);
        let fall = self.from.height + self.from.rate * ceiling.seconds - height;
        let can_wait = ceiling.seconds > SHORTEST_APPROACH
            && 2.0 * fall < URGENT * self.hardest * ceiling.seconds * ceiling.seconds;
        if can_wait {
            self.to = self.to.slower(next)
        } else {
            self.must = Some(self.must.map_or(next, |must| must.slower(next)))
        }
    }

    /// Stays above `height` until `seconds` from now, for as long as every ceiling can wait.
    pub fn stay_over(&mut self, height: f32, seconds: f32) {
        let next = self.towards(height, self.line.velocity, seconds);
        self.least = Some(self.least.map_or(next, |least| least.faster(next)));
    }

    /// One frame along the cubic that is at `goal` in `seconds`, moving at `last_rate`.
    fn towards(&self, goal: f32, last_rate: f32, seconds: f32) -> Hips {
        let (Hips { height, rate }, dt) = (self.from, self.dt);
        let delay = (SHORTEST_APPROACH - seconds).at_least(0.0);
        let seconds = seconds + delay + dt;
        let mean_rate = (goal + last_rate * delay - height) / seconds;
        let (square, cube, u) =
            (3.0 * mean_rate - 2.0 * rate - last_rate, rate + last_rate - 2.0 * mean_rate, dt / seconds);
        Hips {
            height: height + (rate + (square + cube * u) * u) * dt,
            rate: rate + (2.0 * square + 3.0 * cube * u) * u,
        }
    }

    pub fn finish(self) -> Hips {
        let (Self { from, mut to, dt, .. }, most) = (self, self.hardest * self.dt);
        to = self.least.map_or(to, |least| to.faster(least));
        to = self.must.map_or(to, |must| to.slower(must));
        if (to.rate - from.rate).abs() > most {
            to.rate = to.rate.within(from.rate - most, from.rate + most);
            to.height = from.height + (from.rate + to.rate) * 0.5 * dt;
        }
        Hips { height: to.height.within(-FURTHEST, FURTHEST), ..to }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_of_a_step_is_followed_in_a_half_life_at_any_frame_rate() {
        let line = Spring { offset: 0.01, velocity: 0.0 };
        let after = |hips: Hips, dt: f32| hips.follow(line, 0.0, 0.1, dt).finish();
        for frames in [1, 2, 6, 24] {
            let hips = (0..frames).fold(Hips::default(), |hips, _| after(hips, 0.1 / frames as f32));
            assert!((hips.height - 0.005).abs() < 5e-5, "{frames} {hips:?}");
            assert!((after(hips, 0.0).height - hips.height).abs() < 1e-8);
            assert!((0.0099..=0.01).contains(&after(hips, 1.0).height));
        }
    }
}
