//! Carries the body along a smooth line through its supports, and under every ceiling that its legs set.

use crate::math::{Bounded, Lane, Mask, Spring, Twin, twins};

/// The hips accelerate no harder than this, in leg lengths a second squared: a little less than they would fall.
const HARDEST: f32 = 11.0;
/// From the first speed to the second, in leg lengths a second, they follow more quickly by this share, and gain
/// twice that share of their acceleration.
const WALKING: f32 = 1.8;
const RUNNING: f32 = 3.8;
const RUNNING_VIGOUR: f32 = 0.9;
/// A ceiling that takes this share of that to meet cannot wait.
const URGENT: f32 = 0.6;
/// A ceiling is met over at least this many seconds.
const SHORTEST_APPROACH: f32 = 0.09;
/// A ceiling further off than this, in seconds, leaves the legs free to straighten first.
pub(super) const HORIZON: f32 = 0.45;
/// They come no further than this below their supports. Past that, a foot slides.
const DEEPEST: f32 = 0.45;
/// A ceiling may hold them this far under a floor. Any further, and a swinging foot would pass through its own hip, so
/// the other foot leaves the ground early instead.
const SQUEEZE: f32 = 0.33;
/// However far the root leaps, the hips stay within this many leg lengths of it.
const FURTHEST: f32 = 1.0;

twins! {
    /// The height of the body's own floor in ground space, and its rate.
    pub(super) struct Hips, HipsLanes {
        pub height: f32,
        pub rate: f32,
    }
}

/// One frame's choice of where the hips go.
#[derive(Clone, Copy)]
pub(super) struct Course<L: Lane> {
    from: HipsLanes<L>,
    /// What the line and the distant ceilings ask for, then the least that floors allow, the most that urgent
    /// ceilings do, and the least that is left of floors under those.
    to: HipsLanes<L>,
    least: HipsLanes<L>,
    must: HipsLanes<L>,
    squeezed: HipsLanes<L>,
    /// The lowest of the line and the present ceilings, which is where hips start.
    start: L,
    line: Spring<L>,
    hardest: L,
    dt: L,
}

impl<L: Lane> HipsLanes<L> {
    #[inline(always)]
    fn slow_to(&mut self, other: Self, applies: L::Mask) {
        *self = Hips::choose(applies & other.rate.below(self.rate), &other, self);
    }

    #[inline(always)]
    fn hurry_to(&mut self, other: Self, applies: L::Mask) {
        *self = Hips::choose(applies & other.rate.above(self.rate), &other, self);
    }
}

impl<L: Lane> Course<L> {
    /// Heads for `line`, which is the height of the supports and its rate. `speed` is the root's.
    #[inline(always)]
    pub fn new(from: HipsLanes<L>, line: Spring<L>, speed: L, half_life: f32, dt: L) -> Self {
        // A runner's hips are livelier, and any hips rise briskly from a deep crouch.
        let vigour = ((speed - WALKING) * (1.0 / (RUNNING - WALKING))).within(0.0, 1.0) * RUNNING_VIGOUR + 1.0;
        let crouch = ((line.offset - from.height) * (1.0 / DEEPEST)).eased();
        let half_life = dt.splat(half_life.at_least(1e-6)) / (vigour + crouch);
        let gap =
            Spring { offset: from.height - (line.offset - line.velocity * dt), velocity: from.rate - line.velocity };
        let gap = gap.decayed_in_lanes(half_life, dt);
        Self {
            from,
            to: HipsLanes { height: line.offset + gap.offset.settled(), rate: line.velocity + gap.velocity.settled() },
            least: HipsLanes { rate: dt.splat(f32::MIN), ..from },
            must: HipsLanes { rate: dt.splat(f32::MAX), ..from },
            squeezed: HipsLanes { rate: dt.splat(f32::MIN), ..from },
            start: line.offset,
            line,
            hardest: (vigour * 2.0 - 1.0) * HARDEST,
            dt,
        }
    }

    #[inline(always)]
    pub fn line_rate(&self) -> L {
        self.line.velocity
    }

    /// Goes no higher than the gentlest curve that is at `ceiling` in `seconds`, moving at `rate`.
    #[inline(always)]
    pub fn stay_under(&mut self, applies: L::Mask, ceiling: L, seconds: L, rate: L) {
        self.start = L::select(applies & !seconds.over(0.0), self.start.at_most(ceiling), self.start);
        let height = ceiling.at_least(self.line.offset + self.line.velocity * seconds - DEEPEST);
        let next = self.towards(height, rate, seconds);
        let fall = self.from.height + self.from.rate * seconds - height;
        let can_wait = seconds.over(SHORTEST_APPROACH) & (fall * 2.0).below(self.hardest * URGENT * seconds * seconds);
        self.to.slow_to(next, applies & can_wait);
        self.must.slow_to(next, applies & !can_wait);
    }

    /// Stays above `height` until `seconds` from now, for as long as every ceiling can wait.
    #[inline(always)]
    pub fn stay_over(&mut self, applies: L::Mask, height: L, seconds: L) {
        if applies.any() {
            self.least.hurry_to(self.towards(height, self.line.velocity, seconds), applies);
            self.squeezed.hurry_to(self.towards(height - SQUEEZE, self.line.velocity, seconds), applies);
        }
    }

    /// One frame along the cubic that is at `goal` in `seconds`, moving at `last_rate`.
    #[inline(always)]
    fn towards(&self, goal: L, last_rate: L, seconds: L) -> HipsLanes<L> {
        let (HipsLanes { height, rate }, dt) = (self.from, self.dt);
        let delay = (-seconds + SHORTEST_APPROACH).no_less_than(0.0);
        let seconds = seconds + delay + dt;
        let mean_rate = (goal + last_rate * delay - height) / seconds;
        let (square, cube, u) =
            (mean_rate * 3.0 - rate * 2.0 - last_rate, rate + last_rate - mean_rate * 2.0, dt / seconds);
        HipsLanes {
            height: height + (rate + (square + cube * u) * u) * dt,
            rate: rate + (square * 2.0 + cube * 3.0 * u) * u,
        }
    }

    /// Hips that are in their first frame take their place at once.
    #[inline(always)]
    pub fn finish(self, is_first: L::Mask) -> HipsLanes<L> {
        let (Self { from, mut to, dt, .. }, most) = (self, self.hardest * self.dt);
        to.hurry_to(self.least, !is_first);
        to.slow_to(self.must, !is_first);
        to.hurry_to(self.squeezed, !is_first);
        let rate = to.rate.between(from.rate - most, from.rate + most);
        let limited = HipsLanes { height: from.height + (from.rate + rate) * 0.5 * dt, rate };
        let to = Hips::choose((to.rate - from.rate).magnitude().above(most), &limited, &to);
        HipsLanes {
            height: L::select(is_first, self.start, to.height.within(-FURTHEST, FURTHEST)).settled(),
            rate: to.rate.only_if(!is_first).settled(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_of_a_step_is_followed_in_a_half_life_at_any_frame_rate() {
        let line = Spring { offset: 0.01, velocity: 0.0 };
        let after =
            |hips: Hips, dt: f32| Hips::from_lane(&Course::new(hips.alone(), line, 0.0, 0.1, dt).finish(false), 0);
        for frames in [1, 2, 6, 24] {
            let hips = (0..frames).fold(Hips::default(), |hips, _| after(hips, 0.1 / frames as f32));
            assert!((hips.height - 0.005).abs() < 5e-5, "{frames} {hips:?}");
            assert!((after(hips, 0.0).height - hips.height).abs() < 1e-8);
            assert!((0.0099..=0.01).contains(&after(hips, 1.0).height));
        }
    }
}
