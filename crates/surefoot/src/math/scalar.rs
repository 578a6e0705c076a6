//! Functions of one number that give the same bits on every platform, as the standard library's do not.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI};

use super::bounds::Bounded;
use super::lane::{Lane, Mask};

/// The sine and cosine of an angle in radians.
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    // A sum this large has no room for a fraction, and holds the nearest whole number in its lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let quarters = f64::from(angle) * core::f64::consts::FRAC_2_PI + ROUNDER;
    let x = (f64::from(angle) - (quarters - ROUNDER) * core::f64::consts::FRAC_PI_2) as f32;
    let xx = x * x;
    let sin = x + x * xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0))));
    let cos = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40_320.0))));
    match quarters.to_bits() & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The angle of the point (x, y), from -π to π; 0 at the origin.
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    let (small, large) = (y.abs().at_most(x.abs()), y.abs().at_least(x.abs()));
    if large == 0.0 {
        return 0.0;
    }
    // Folding about π/8 keeps the series short.
    let (base, t) =
        if small > 0.414 * large { (FRAC_PI_4, (small - large) / (small + large)) } else { (0.0, small / large) };
    // In pairs, so that the terms need not wait for each other.
    let (t2, t4) = (t * t, (t * t) * (t * t));
    let pair = |odd: f32| 1.0 / odd - t2 * (1.0 / (odd + 2.0));
    let angle = base + t * ((pair(1.0) + pair(5.0) * t4) + (pair(9.0) + pair(13.0) * t4) * (t4 * t4));
    let angle = if y.abs() > x.abs() { FRAC_PI_2 - angle } else { angle };
    let angle = if x < 0.0 { PI - angle } else { angle };
    if y < 0.0 { -angle } else { angle }
}

/// What is left of a decaying value after `halvings` half-lives: 2 to the power of `-halvings`.
#[inline(always)]
pub(crate) fn remaining_after<L: Lane>(halvings: L) -> L {
    let (mut left, mut power) = (halvings.within(0.0, 126.0), halvings.splat(1.0));
    // The nearest whole number is taken off one bit at a time. There is seldom one above 7.
    if L::WIDTH == 1 {
        // The same, with no branch: a half rounds down.
        let whole = 127 - (127.5 - f64::from(left.lane(0))) as u32;
        (left, power) = (left - whole as f32, left.splat(f32::from_bits((127 - whole) << 23)));
    } else if left.over(0.5).any() {
        for bit in (0..if left.over(7.5).any() { 7 } else { 3 }).rev() {
            let (whole, is_set) = (1_u32 << bit, left.over((1_u32 << bit) as f32 - 0.5));
            left = L::select(is_set, left - whole as f32, left);
            power = L::select(is_set, power * f32::from_bits((127 - whole) << 23), power);
        }
    }
    let x = -left * LN_2;
    let tail = ((x * (1.0 / 720.0) + 1.0 / 120.0) * x + 1.0 / 24.0) * x + 1.0 / 6.0;
    (((tail * x + 0.5) * x + 1.0) * x + 1.0) * power
}

/// Without the platform's `round`, which is a call on older processors.
pub(crate) fn nearest_whole(value: f32) -> f32 {
    (value + if value < 0.0 { -0.5 } else { 0.5 }) as i32 as f32
}

/// The greater of `value` and 0, with the corner rounded over `band` on each side.
pub(crate) fn soft_excess(value: f32, band: f32) -> f32 {
    match value {
        _ if value >= band => value,
        _ if value <= -band => 0.0,
        _ => (value + band) * (value + band) / (4.0 * band),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polynomials_match_double_precision() {
        for step in -2000..2000 {
            let angle = step as f32 * 0.01;
            let (sin, cos) = sin_cos(angle);
            let exact = f64::from(angle);
            assert!((f64::from(sin) - exact.sin()).abs() < 2e-7 && (f64::from(cos) - exact.cos()).abs() < 2e-7);
            assert!((f64::from(atan2(sin, cos)) - f64::from(sin).atan2(f64::from(cos))).abs() < 5e-7, "{angle}");
            assert!((f64::from(remaining_after(angle.abs())) / (-exact.abs()).exp2() - 1.0).abs() < 5e-7);
        }
    }
}
