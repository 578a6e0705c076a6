//! Smoothing that does not depend on the frame rate.

use core::ops::{Add, Mul, Sub};

use super::bounds::Bounded;
use super::ease::Smooth;
use super::lane::Lane;
use super::scalar::remaining_after;
use super::vector::Vec3;

/// A critically damped spring that starts at rest is half way home after this many time constants.
const HALF_WAY: f32 = 1.678_347;

/// The share of a gap that closes in `dt`, when half of it closes in `half_life`.
#[inline(always)]
pub(crate) fn closed_share<L: Lane>(half_life: f32, dt: L) -> L {
    if half_life > 0.0 { remaining_after(dt * (1.0 / half_life)).rest() } else { dt.splat(1.0) }
}

/// `rate`, brought towards that of moving by `moved` in `dt`.
pub(crate) fn smoothed_rate(rate: Vec3, moved: Vec3, half_life: f32, dt: f32) -> Vec3 {
    if dt > 1e-6 { rate.lerp(moved / dt, closed_share(half_life, dt)) } else { rate }
}

/// A difference and its rate of change, which die away without overshoot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Spring<T> {
    pub offset: T,
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    /// From rest, half of the offset is gone after `half_life` seconds. Exact for any `dt`.
    #[inline]
    pub fn decayed(self, half_life: f32, dt: f32) -> Self {
        if half_life > 0.0 { self.decayed_in_lanes(half_life, dt) } else { Self::default() }
    }

    /// As `decayed`, with the offset coming to rest at `goal`.
    #[inline]
    pub fn towards(self, goal: T, half_life: f32, dt: f32) -> Self {
        let gap = Self { offset: self.offset - goal, ..self }.decayed(half_life, dt);
        Self { offset: goal + gap.offset, ..gap }
    }
}

impl<T: Smooth> Spring<T> {
    /// At rest, once it nearly is. What dies away would otherwise become subnormal, and slow.
    #[inline]
    pub fn settled(self) -> Self {
        let settled = |value: T| if value.size() < 1e-7 { T::default() } else { value };
        Self { offset: settled(self.offset), velocity: settled(self.velocity) }
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Spring<T> {
    /// As `decayed`, for a `half_life` above 0.
    #[inline(always)]
    pub fn decayed_in_lanes<L: Lane>(self, half_life: L, dt: L) -> Self
    where
        T: Mul<L, Output = T>,
    {
        Decay::new(half_life, dt).of(self)
    }
}

/// What some time does to any spring of one half-life, which is above 0.
#[derive(Clone, Copy)]
pub(crate) struct Decay<L> {
    rate: L,
    dt: L,
    left: L,
}

impl<L: Lane> Decay<L> {
    #[inline(always)]
    pub fn new(half_life: L, dt: L) -> Self {
        let rate = dt.splat(HALF_WAY) / half_life;
        Self { rate, dt, left: remaining_after(rate * dt * core::f32::consts::LOG2_E) }
    }

    #[inline(always)]
    pub fn of<T>(self, Spring { offset, velocity }: Spring<T>) -> Spring<T>
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<L, Output = T>,
    {
        let (Self { rate, dt, left }, drift) = (self, velocity + offset * self.rate);
        Spring { offset: (offset + drift * dt) * left, velocity: (velocity - drift * (rate * dt)) * left }
    }

    /// With the offset coming to rest at `goal`.
    #[inline(always)]
    pub fn towards<T>(self, spring: Spring<T>, goal: T) -> Spring<T>
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<L, Output = T>,
    {
        let gap = self.of(Spring { offset: spring.offset - goal, ..spring });
        Spring { offset: goal + gap.offset, ..gap }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_is_done_after_a_half_life_at_any_rate() {
        for frames in [1, 2, 6, 24] {
            let step = |spring: Spring<f32>, _| spring.decayed(0.1, 0.1 / frames as f32);
            let spring = (0..frames).fold(Spring { offset: 1.0, velocity: 0.0 }, step);
            assert!((spring.offset - 0.5).abs() < 1e-4);
            assert_eq!(spring.decayed(0.1, 0.0), spring);
            assert!((0.0..1e-3).contains(&spring.decayed(0.1, 1.0).offset));
        }
    }
}
