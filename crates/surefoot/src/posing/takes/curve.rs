//! Smooth curves through a value for each frame, with no lag.

use core::ops::Range;

use crate::math::{Lane, Quat, Vec3};

/// The weight of a value that a curve must pass through, beside a weight of 1 for one that it may ease towards.
pub(super) const HELD: f32 = 2000.0;
/// Each round finds more of the values that a cover must pass through. Few are left after this many.
const COVER_ROUNDS: usize = 4;

pub(super) trait Sample: Copy {
    fn numbers(self) -> [f32; 4];
    fn from_numbers(numbers: [f32; 4]) -> Self;
}

impl Sample for f32 {
    fn numbers(self) -> [f32; 4] {
        [self, 0.0, 0.0, 0.0]
    }
    fn from_numbers([x, ..]: [f32; 4]) -> Self {
        x
    }
}

impl Sample for Vec3 {
    fn numbers(self) -> [f32; 4] {
        [self.x, self.y, self.z, 0.0]
    }
    fn from_numbers([x, y, z, _]: [f32; 4]) -> Self {
        Self::new(x, y, z)
    }
}

impl Sample for Quat {
    fn numbers(self) -> [f32; 4] {
        self.to_array()
    }
    fn from_numbers(numbers: [f32; 4]) -> Self {
        Self::from(numbers).normalize()
    }
}

/// Whittaker's smoother: the curve that best trades its distance from each value, by that value's weight, against its
/// own bending. At a weight of 1 it takes about `frames` to follow a change. Weights must be above 0.
pub(super) fn fit<T: Sample>(count: usize, frames: f32, correction: impl Fn(usize) -> (T, f32)) -> Vec<T> {
    let square = f64::from(frames) * f64::from(frames);
    let stiffness = square * square;
    let bends_at = |middle: usize| if middle >= 1 && middle + 1 < count { stiffness } else { 0.0 };
    // The system has five diagonals, and is solved as L D Lᵀ. Each row holds its two entries of L, and its unknowns.
    let mut rows: Vec<([f64; 2], [f64; 4])> = Vec::with_capacity(count);
    let mut above = [([0.0; 2], [0.0; 4], 0.0); 2];
    for index in 0..count {
        let ((value, weight), [(near, near_sum, near_pivot), (far, far_sum, far_pivot)]) = (correction(index), above);
        let (before, here, after) = (bends_at(index.saturating_sub(1)), bends_at(index), bends_at(index + 1));
        let diagonal = f64::from(weight) + before + 4.0 * here + after;
        let pivot = diagonal - near[0] * near[0] * near_pivot - far[1] * far[1] * far_pivot;
        let factors = [(-2.0 * (here + after) - near[0] * near[1] * near_pivot) / pivot, after / pivot];
        let pull = value.numbers().map(|number| f64::from(number) * f64::from(weight));
        let sum: [f64; 4] = core::array::from_fn(|axis| pull[axis] - near[0] * near_sum[axis] - far[1] * far_sum[axis]);
        rows.push((factors, sum.map(|number| number / pivot)));
        above = [(factors, sum, pivot), above[0]];
    }
    let mut below = [[0.0; 4]; 2];
    for (factors, row) in rows.iter_mut().rev() {
        *row = core::array::from_fn(|axis| row[axis] - factors[0] * below[0][axis] - factors[1] * below[1][axis]);
        below = [*row, below[0]];
    }
    rows.into_iter().map(|(_, row)| T::from_numbers(row.map(|number| number as f32))).collect()
}

pub(super) fn smoothed<T: Sample>(values: &[T], frames: f32) -> Vec<T> {
    fit(values.len(), frames, |index| (values[index], 1.0))
}

/// A low, smooth curve that is nowhere under 0 or under `needs`.
pub(super) fn cover(needs: &[f32], frames: f32) -> Vec<f32> {
    let (mut curve, mut is_held) = (vec![0.0; needs.len()], vec![false; needs.len()]);
    for _ in 0..COVER_ROUNDS {
        let excess = |index: usize| needs.get(index).map_or(f32::MIN, |need| need - curve[index]);
        // Holding only the peaks lets the curve span what lies between them.
        let is_peak = |&index: &usize| {
            excess(index) > 0.0 && excess(index) >= excess(index.wrapping_sub(1)) && excess(index) >= excess(index + 1)
        };
        if (0..needs.len()).filter(is_peak).map(|index| is_held[index] = true).count() == 0 {
            break;
        }
        curve = fit(needs.len(), frames, |index| if is_held[index] { (needs[index], HELD) } else { (0.0, 1.0) });
        curve.iter_mut().for_each(|value| *value = value.at_least(0.0));
    }
    curve.into_iter().zip(needs).map(|(value, &need)| need.at_least(value)).collect()
}

pub(super) fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let mut end = 0;
    let run = |chunk: &[bool]| {
        end += chunk.len();
        chunk[0].then_some(end - chunk.len()..end)
    };
    flags.chunk_by(|a, b| a == b).filter_map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn straight_line_of_any_length_is_kept_whatever_the_weights() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..40 {
            let weights: Vec<f32> = (0..count).map(|_| 1e-3 + rng.f32() * HELD * f32::from(rng.bool())).collect();
            let curve = fit(count, 1.0 + 30.0 * rng.f32(), |index| (2.0 - index as f32, weights[index]));
            assert!(curve.iter().enumerate().all(|(index, value)| (value - 2.0 + index as f32).abs() < 1e-3));
        }
    }

    #[test]
    fn cover_clears_a_spike_without_a_corner_and_comes_back_to_nothing() {
        let needs: Vec<f32> = (0..200).map(|index| if index == 100 { 1.0 } else { -0.5 }).collect();
        let curve = cover(&needs, 8.0);
        assert!(curve[100] >= 1.0 && curve[0] < 1e-3 && curve[199] < 1e-3);
        assert!(curve.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 0.06));
    }
}
