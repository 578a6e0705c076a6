//! Smoothing that starts without a jolt.

use core::ops::{Add, Mul, Sub};

use super::scalar::remaining_after;
use super::vector::Vec3;

/// Three lags in a row are half way home after this many time constants.
const HALF_WAY: f32 = 2.674_06;
/// The top speed of an [`Ease`], in gaps a half-life.
pub(crate) const TOP_SPEED: f32 = 0.724;

/// The half-life for a frame that leaves `left` seconds. Given in every frame, it brings an [`Ease`] to rest on time,
/// on much the curve that a person's reach has.
pub(crate) fn half_life_to_arrive(left: f32, dt: f32) -> f32 {
    if left > 0.0 { 0.25 * HALF_WAY * (left + 0.5 * dt) } else { 0.0 }
}

/// A number or a vector.
pub(crate) trait Smooth:
    Copy + Default + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
    fn size(self) -> f32;
}

impl Smooth for f32 {
    fn size(self) -> f32 {
        self.abs()
    }
}

impl Smooth for Vec3 {
    fn size(self) -> f32 {
        self.length()
    }
}

/// A value that follows a goal through three lags in a row. Unlike a spring it starts with no acceleration, and it
/// never passes a goal, however often that changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ease<T>([T; 3]);

impl<T: Smooth> Ease<T> {
    pub fn at(value: T) -> Self {
        Self([value; 3])
    }

    /// A value that has this velocity, while it is eased with this half-life.
    pub fn moving(value: T, velocity: T, half_life: f32) -> Self {
        let ahead = value + velocity * (half_life / HALF_WAY);
        Self([ahead, ahead, value])
    }

    pub fn value(&self) -> T {
        self.0[2]
    }

    /// The first lag, which is well ahead of the value.
    pub fn lead(&self) -> T {
        self.0[0]
    }

    /// How far it would go at its present speed in one time constant.
    pub fn pace(&self) -> f32 {
        (self.0[1] - self.0[2]).size()
    }

    pub fn is_at(&self, goal: T) -> bool {
        self.0 == [goal; 3]
    }

    /// Moves the value and keeps its motion.
    pub fn shift(&mut self, by: T) {
        self.0 = self.0.map(|stage| stage + by);
    }

    /// Joins the motions of two by a function that is linear, but for a constant.
    pub fn zip(self, other: Self, join: impl Fn(T, T) -> T) -> Self {
        Self([0, 1, 2].map(|stage| join(self.0[stage], other.0[stage])))
    }

    /// From rest, half of the way takes `half_life` seconds, for any `dt`. Within `near` of the goal, it arrives.
    pub fn approach(&mut self, goal: T, near: f32, half_life: f32, dt: f32) {
        if self.is_at(goal) || dt <= 0.0 {
            return;
        }
        let time = HALF_WAY * dt / half_life;
        let left = remaining_after(time * core::f32::consts::LOG2_E);
        let [a, b, c] = self.0.map(|stage| stage - goal);
        let gaps = [a, b + a * time, c + b * time + a * (0.5 * time * time)].map(|gap| gap * left);
        // No half-life, or an endless frame, leaves gaps that are not numbers. Those arrive too.
        let is_far = time < 60.0 && gaps.iter().any(|gap| gap.size() > near);
        self.0 = if is_far { gaps.map(|gap| goal + gap) } else { [goal; 3] };
    }

    /// Approaches zero.
    pub fn decay(&mut self, near: f32, half_life: f32, dt: f32) {
        self.approach(T::default(), near, half_life, dt);
    }
}

impl Ease<f32> {
    /// As `approach`, for a weight. It arrives at once if `is_sudden`.
    pub fn fade(&mut self, goal: f32, is_sudden: bool, half_life: f32, dt: f32) -> f32 {
        if is_sudden {
            *self = Self::at(goal);
        }
        self.approach(goal, 1e-4, half_life, dt);
        self.value()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_is_done_after_a_half_life_at_any_rate_and_the_goal_is_never_passed() {
        for frames in [1, 2, 6, 24] {
            let mut ease = Ease::at(0.0);
            (0..frames).for_each(|_| ease.approach(1.0, 1e-4, 0.1, 0.1 / frames as f32));
            assert!((ease.value() - 0.5).abs() < 1e-4);
        }
        let (mut rng, mut ease) = (fastrand::Rng::with_seed(1), Ease::at(0.0));
        for _ in 0..10_000 {
            let (goal, half_life) = (f32::from(rng.bool()), [0.0, 0.01, 0.2][rng.usize(..3)]);
            let dt = [0.0, 0.004, 0.07, 1.0, 3e38][rng.usize(..5)];
            assert!((0.0..=1.0).contains(&ease.fade(goal, false, half_life, dt)));
        }
    }
}
