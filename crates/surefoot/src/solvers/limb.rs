//! The limb solver: two bones, with any twist joints riding along.
//!
//! It finds the pose that [`TwoBone`](super::TwoBone) does. It needs only the two joints' rotations, so its turns are
//! of any length until the end, which saves most of the square roots.

use super::link::{ChainTarget, Link, Outcome, per_root, unit_or, unit_or_else, unit_turn};
use super::pole::swing_to_pole;
use super::two_bone::{NEARLY_STRAIGHT, SAME_REACH, soft_reach};
use crate::math::{Lane, Mask, Quats, Vec3, Vec3s};

/// A bone's turn with a smaller scalar part is nearly half a turn, or else the bone has hardly any length.
const DOUBTFUL_TURN: f32 = 1e-6;
/// A middle joint that is this far from the line, in limb lengths, has a side that rounding cannot change.
const CLEARLY_BENT: f32 = 0.02;

/// Turns the first joint and the joint `mid`.
#[inline(always)]
pub(super) fn solve<L: Lane>(links: &mut [Link<L>], mid: usize, goal: &ChainTarget<L>, softness: f32) -> Outcome<L> {
    let (zero, one) = (goal.target.x.splat(0.0), goal.target.x.splat(1.0));
    let (upper, tip) = (links[mid].frame.translation, links[links.len() - 1].frame.translation);
    let lower = tip - upper;
    let (upper_length, lower_length, span) = (upper.length(), lower.length(), tip.length());
    let (length, excess, wanted) = (upper_length + lower_length, upper_length - lower_length, goal.target.length());
    let axis = unit_or_else(
        tip,
        #[inline(always)]
        || goal.natural_side.normalize_or(Vec3::Z.splat(zero)).any_perpendicular(),
    );
    let mut reach = wanted.at_most(length);
    if softness > 0.0 {
        reach = soft_reach(wanted / length, span / length, zero + softness) * length;
    }
    let reach = reach.at_least(excess.magnitude().at_least(length * 1e-6));

    // The middle joint goes `along` the animated line, and `radius` from it.
    let offset = upper.across(axis);
    let along = (reach + excess * length / reach) * 0.5;
    let radius = ((upper_length - along) * (upper_length + along)).at_least(zero).root();
    let radius = L::select((reach - span).magnitude().below(length * SAME_REACH), offset.length(), radius);
    let side = side(axis, offset, goal.natural_side, radius, length);

    let (hinge, out, per_area) = (side.cross(axis), side * radius, one / (length * length));
    let upper_turn = turn(upper, axis * along + out, per_area, hinge);
    let lower_turn = turn(lower, axis * (reach - along) - out, per_area, hinge);
    let aim = unit_or(goal.target, axis);
    let swing = swing_to_pole(axis, side, aim, goal.pole);
    links[0].rotation = unit_turn(swing * (upper_turn * links[0].local.rotation));
    let (parent, bend) = (&links[mid - 1].frame, upper_turn.inverse() * lower_turn);
    let mut at_mid = Quats::from_parts(parent.rotation.inverse() * bend.vector(), bend.w);
    if parent.scale.x.at_most(parent.scale.y).at_most(parent.scale.z).below(zero).any() {
        at_mid = at_mid.mirrored(parent.scale);
    }
    links[mid].rotation = unit_turn(at_mid * links[mid].local.rotation);
    Outcome { nearest: excess.magnitude(), length, reach, iterations: one }
}

/// The unit direction across `axis` in which the middle joint will lie. It is `offset` from that line now.
#[inline(always)]
fn side<L: Lane>(axis: Vec3s<L>, offset: Vec3s<L>, natural_side: Vec3s<L>, radius: L, length: L) -> Vec3s<L> {
    let (bent, zero) = (offset.length(), length.splat(0.0));
    let doubt = radius.at_most(length * NEARLY_STRAIGHT).at_least(length * CLEARLY_BENT) - bent;
    let is_in_doubt = !doubt.below(zero);
    if !is_in_doubt.any() {
        return offset * per_root(offset.dot(offset));
    }
    let natural = unit_or_else(
        natural_side.across(axis),
        #[inline(always)]
        || axis.any_perpendicular(),
    );
    let doubt = doubt.at_most((radius - bent).at_least(length * 1e-5));
    unit_or(Vec3s::select(is_in_doubt, (offset + natural * doubt).across(axis), offset), natural)
}

/// The shortest turn between two places of one bone, of any length. `per_area` brings that length near 1.
#[inline(always)]
fn turn<L: Lane>(from: Vec3s<L>, to: Vec3s<L>, per_area: L, hinge: Vec3s<L>) -> Quats<L> {
    let halfway = from + to;
    let turn = Quats::from_parts((from * per_area).cross(halfway), halfway.dot(halfway) * (per_area * 0.5));
    let is_doubtful = turn.w.below(per_area.splat(DOUBTFUL_TURN));
    if !is_doubtful.any() {
        return turn;
    }
    let from = from.normalize_or(hinge);
    Quats::select(is_doubtful, Quats::from_arc_or_about(from, to.normalize_or(from), hinge), turn)
}
