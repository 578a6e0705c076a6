//! How a pole turns a chain about the line to its target.

use super::link::{per_root, rarely};
use crate::math::{Lane, Mask, Quats, Vec3s};

/// The sine of the angle from the target's line within which a pole loses its say: on the side that the chain already
/// bends to, and on the other. The second is wide so that a target crossing the line does not flip the chain.
const POLE_FADE: [f32; 2] = [0.02, 0.15];
/// Two directions whose dot product is within this of -1 leave a reflection between them too little precision.
const NEARLY_OPPOSITE: f32 = 1e-2;

/// The turn about the unit vector `axis` that takes `side`, a unit vector across it, towards `pole`.
/// A pole of no length gives no turn.
#[inline(always)]
pub(super) fn turn_to_pole<L: Lane>(axis: Vec3s<L>, side: Vec3s<L>, pole: Vec3s<L>) -> Quats<L> {
    let (zero, one) = (pole.x.splat(0.0), pole.x.splat(1.0));
    let across = pole.normalize_or(axis).across(axis);
    let off_line = across.length();
    let shrink = one / off_line.at_least(one * 1e-6);
    let (cos, sin) = (across.dot(side) * shrink, side.cross(across).dot(axis) * shrink);
    let opposed = (-cos).at_least(zero);
    let fade = one.splat(POLE_FADE[0]).mix(one.splat(POLE_FADE[1]), opposed * opposed);
    let say = (off_line / fade * 2.0 - 1.0).eased();

    let (half_sin, half_cos) = half_angle(sin, cos);
    let share = say / (half_sin * half_sin + half_cos * half_cos).root();
    Quats::from_parts(axis * (half_sin * share), half_cos * share + (one - say)).normalize()
}

/// The shortest swing of the unit vector `axis` onto `aim`, with the turn that takes `side` to the pole, if there is
/// one. It is of any length, and is quicker while the pole has its whole say and the swing is not half a turn.
#[inline(always)]
pub(super) fn swing_to_pole<L: Lane>(axis: Vec3s<L>, side: Vec3s<L>, aim: Vec3s<L>, pole: Vec3s<L>) -> Quats<L> {
    let (zero, halfway) = (axis.x.splat(0.0), axis + aim);
    let mut swing = Quats::from_parts(axis.cross(halfway), halfway.dot(halfway) * 0.5);
    let (mut is_awkward, has_pole) = (swing.w.below(zero + NEARLY_OPPOSITE), pole.dot(pole).above(zero));
    if has_pole.any() {
        let across = pole.across(aim);
        let squared = across.dot(across);
        // To what lies across the aim, swinging back is a reflection.
        let back = (across - halfway * (across.dot(axis) / swing.w)) * per_root(squared);
        let (half_sin, half_cos) = half_angle(back.dot(axis.cross(side)), back.dot(side));
        swing = Quats::select(has_pole, swing * Quats::from_parts(axis * half_sin, half_cos), swing);
        is_awkward = is_awkward | (has_pole & !squared.above(pole.dot(pole) * (POLE_FADE[1] * POLE_FADE[1]) + 1e-30));
    }
    if !is_awkward.any() {
        return swing;
    }
    rarely();
    let plain = Quats::from_arc_or_about(axis, aim, side.cross(axis));
    Quats::select(is_awkward, plain * turn_to_pole(axis, side, plain.inverse() * pole), swing)
}

/// The sine and the cosine of half an angle, both times one factor.
#[inline(always)]
fn half_angle<L: Lane>(sin: L, cos: L) -> (L, L) {
    // Each form is precise on its own half of the circle. A chain that lies in the pole's plane always goes round the
    // same way, whatever the rounding.
    let one = sin.splat(1.0);
    let way = L::select(sin.below(one * -1e-3), -one, one);
    let behind = cos.below(sin.splat(0.0));
    (L::select(behind, (one - cos) * way, sin), L::select(behind, sin * way, cos + 1.0))
}
