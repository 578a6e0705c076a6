//! How a pole turns a chain about the line to its target.

use crate::math::{Lane, Quats, Vec3s};

/// The sine of the angle from the target's line within which a pole loses its say: on the side that the chain already
/// bends to, and on the other. The second is wide so that a target crossing the line does not flip the chain.
const POLE_FADE: [f32; 2] = [0.02, 0.15];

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

    // Each form of the half angle is precise on its own half of the circle. A chain that lies in the pole's plane
    // always goes round the same way, whatever the rounding.
    let way = L::select(sin.below(one * -1e-3), -one, one);
    let behind = cos.below(zero);
    let (half_sin, half_cos) = (L::select(behind, (one - cos) * way, sin), L::select(behind, sin * way, cos + 1.0));
    let share = say / (half_sin * half_sin + half_cos * half_cos).root();
    Quats::from_parts(axis * (half_sin * share), half_cos * share + (one - say)).normalize()
}
