//! Takes the jitter out of a capture, and leaves its strikes as sharp as they were.
//!
//! What is quicker than a body moves is dropped only where it is no stronger than the joint's own noise.

use super::curve::{Sample, smoothed};
use super::sampled::SampledClip;
use crate::math::{Lane, quantile};

/// In seconds. It halves motion of 7 Hz.
const QUICK: f32 = 0.023;
/// Quick motion is kept once its power is this many times that of the noise.
const CLEAR_SIGNAL: f32 = 4.0;
/// The power of the fourth differences of noise whose own power is 1.
const FOURTH_DIFFERENCES: f32 = 70.0;

pub(super) fn calm(sampled: &mut SampledClip) {
    let frames = sampled.frames_in(QUICK);
    for joint in &mut sampled.joints {
        calm_channel(&mut joint.translation.0, frames);
        calm_channel(&mut joint.rotation.0, frames);
    }
}

/// The power of the noise in these values. Motion hardly shows in their fourth differences, and the median leaves out
/// the moments when it does.
pub(super) fn noise<T: Sample>(values: &[T]) -> f32 {
    let roughness = |five: &[T]| {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|index| five[index].numbers());
        power(|axis| (a[axis] - c[axis]) + (e[axis] - c[axis]) - 4.0 * ((b[axis] - c[axis]) + (d[axis] - c[axis])))
    };
    quantile(values.windows(5).map(roughness), 0.5).unwrap_or(0.0) / FOURTH_DIFFERENCES
}

fn calm_channel<T: Sample>(values: &mut [T], frames: f32) {
    let noise = noise(values);
    if noise <= 0.0 {
        return;
    }
    let slow = smoothed(values, frames);
    let quick = |(value, slow): (&T, &T)| power(|axis| value.numbers()[axis] - slow.numbers()[axis]);
    let quick: Vec<f32> = values.iter().zip(&slow).map(quick).collect();
    let reach = frames as usize + 1;
    for (frame, (value, slow)) in values.iter_mut().zip(slow).enumerate() {
        let nearby = &quick[frame.saturating_sub(reach)..quick.len().min(frame + reach + 1)];
        let kept = (1.0 - CLEAR_SIGNAL * noise * nearby.len() as f32 / nearby.iter().sum::<f32>()).at_least(0.0);
        *value = T::from_numbers(core::array::from_fn(|axis| slow.numbers()[axis].mix(value.numbers()[axis], kept)));
    }
}

fn power(number: impl Fn(usize) -> f32) -> f32 {
    (0..4).map(|axis| number(axis) * number(axis)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_goes_and_a_strike_keeps_its_peak() {
        let mut rng = fastrand::Rng::with_seed(2);
        let strike = |frame: usize| (0.3 - 0.06 * (frame as f32 - 200.0).abs()).at_least(0.0);
        let mut values: Vec<f32> = (0..400).map(|frame| strike(frame) + 0.01 * (rng.f32() - 0.5)).collect();
        let before = noise(&values);
        calm_channel(&mut values, QUICK * 120.0);
        assert!(noise(&values) < 0.05 * before);
        assert!((190..210).all(|frame| (values[frame] - strike(frame)).abs() < 0.008));
    }
}
