//! Arriving somewhere at a set time, from any state.

use core::ops::{Add, Mul, Sub};

use crate::math::{Lane, Spring};

/// The state after `dt` on the cubic that leads `from` one state `to` another in `seconds`. Laid afresh in every
/// frame, it is the same curve for as long as the goal holds.
#[inline]
pub(super) fn glide<T>(from: Spring<T>, to: Spring<T>, seconds: f32, dt: f32) -> Spring<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let (share, mean) = ((dt / seconds).at_most(1.0), (to.offset - from.offset) * (1.0 / seconds));
    let (square, cube) = (mean * 3.0 - from.velocity * 2.0 - to.velocity, from.velocity + to.velocity - mean * 2.0);
    Spring {
        offset: from.offset + (from.velocity + (square + cube * share) * share) * (share * seconds),
        velocity: from.velocity + (square * 2.0 + cube * (3.0 * share)) * share,
    }
}

/// The state after `dt` on the way `from` one state to the `next`, with a velocity that changes by at most `most`.
#[inline]
pub(super) fn no_harder_than<T>(from: Spring<T>, next: Spring<T>, most: f32, dt: f32, size: fn(T) -> f32) -> Spring<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let gained = ((next.offset - from.offset) * (1.0 / dt.at_least(1e-9)) - from.velocity) * 2.0;
    if size(gained) <= most {
        return next;
    }
    let gained = gained * (most / size(gained));
    Spring { offset: from.offset + (from.velocity + gained * 0.5) * dt, velocity: from.velocity + gained }
}

#[inline]
pub(super) fn at_rest<T: Default>(offset: T) -> Spring<T> {
    Spring { offset, velocity: T::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_arrives_on_time_by_the_same_way_at_any_frame_rate() {
        let (from, to) = (Spring { offset: 1.0, velocity: 3.0 }, Spring { offset: -2.0, velocity: 0.5 });
        for frames in [2, 6, 96] {
            let dt = 0.4 / frames as f32;
            let after = |count| (0..count).fold(from, |state, frame| glide(state, to, 0.4 - frame as f32 * dt, dt));
            assert!((after(frames / 2).offset - glide(from, to, 0.4, 0.2).offset).abs() < 1e-4);
            assert!(
                (after(frames).offset - to.offset).abs() < 1e-4 && (after(frames).velocity - to.velocity).abs() < 1e-2
            );
        }
    }
}
