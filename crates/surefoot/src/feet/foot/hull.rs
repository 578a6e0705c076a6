//! The smoothest curve that clears a row of heights and starts and ends at rest.
//!
//! It is a clamped beam under tension, pushed up from below. Tension alone would give the upper convex hull;
//! stiffness rounds its corners.

use crate::math::Lane;

/// The heights between the two fixed ends.
pub(super) const INNER: usize = 23;
/// Against a stiffness of 1, between neighbouring heights. Corners are rounded over about three of them.
const TENSION: f64 = 0.12;
/// Near enough, in leg lengths.
const TOLERANCE: f32 = 0.001;
const MOST_ROUNDS: usize = 40;

/// How the beam bends everywhere for a unit push at each point.
static RESPONSE: [[f32; INNER]; INNER] = response();

pub(super) fn smooth_hull(needed: &[f32; INNER]) -> [f32; INNER] {
    let (mut heights, mut pushes) = ([0.0; INNER], [0.0; INNER]);
    for round in 0..MOST_ROUNDS {
        // The last rounds only push, so that an unfinished answer errs upwards.
        let may_ease = round < MOST_ROUNDS - 8;
        let mut worst = (0, 0.0_f32);
        for index in 0..INNER {
            let most_eased = if may_ease { -pushes[index] * RESPONSE[index][index] } else { 0.0 };
            let change = (needed[index] - heights[index]).at_least(most_eased);
            if change.abs() > worst.1.abs() {
                worst = (index, change);
            }
        }
        let (index, change) = worst;
        if change.abs() < TOLERANCE {
            break;
        }
        let push = change / RESPONSE[index][index];
        pushes[index] += push;
        for (height, response) in heights.iter_mut().zip(RESPONSE[index]) {
            *height += push * response;
        }
    }
    heights
}

/// The inverse of the beam's stiffness matrix, by Gauss-Jordan elimination.
const fn response() -> [[f32; INNER]; INNER] {
    let mut rows = [[0.0_f64; 2 * INNER]; INNER];
    let mut cell = 0;
    while cell < INNER * INNER {
        let (row, column) = (cell / INNER, cell % INNER);
        rows[row][column] = match row.abs_diff(column) {
            0 if row == 0 || row == INNER - 1 => 7.0 + 2.0 * TENSION,
            0 => 6.0 + 2.0 * TENSION,
            1 => -4.0 - TENSION,
            2 => 1.0,
            _ => 0.0,
        };
        rows[row][INNER + row] = 1.0;
        cell += 1;
    }
    cell = 0;
    while cell < INNER * INNER {
        let (pivot, row) = (cell / INNER, cell % INNER);
        let share = if row == pivot { 0.0 } else { rows[row][pivot] / rows[pivot][pivot] };
        let mut column = 0;
        while column < 2 * INNER {
            rows[row][column] -= share * rows[pivot][column];
            column += 1;
        }
        cell += 1;
    }
    let mut inverse = [[0.0; INNER]; INNER];
    cell = 0;
    while cell < INNER * INNER {
        let (row, column) = (cell / INNER, cell % INNER);
        inverse[row][column] = (rows[row][INNER + column] / rows[row][row]) as f32;
        cell += 1;
    }
    inverse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clears_every_height_without_soaring() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let mut needed = [-1.0; INNER];
            for _ in 0..rng.usize(1..8) {
                needed[rng.usize(4..INNER - 4)] = rng.f32() * 0.3;
            }
            let (heights, highest) = (smooth_hull(&needed), needed.into_iter().fold(0.0, f32::at_least));
            assert!(heights.iter().zip(needed).all(|(height, needed)| *height > needed - 0.003), "{needed:?}");
            assert!(heights.iter().all(|&height| height < 1.7 * highest + 0.003), "{needed:?} {heights:?}");
        }
    }
}
