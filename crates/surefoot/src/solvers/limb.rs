//! The limb solver: two bones, with any twist joints riding along.

use super::TwoBone;
use super::link::{Goal, Link, Outcome, turn_joint};
use crate::math::{Lane, Mask, Quats};

/// Turns the first joint and the joint `mid`.
#[inline(always)]
pub(super) fn solve<L: Lane>(links: &mut [Link<L>], mid: usize, goal: &Goal<L>, soft_reach: f32) -> Outcome<L> {
    let zero = goal.target.x.splat(0.0);
    let upper = links[mid].frame.translation;
    let lower = links[links.len() - 1].frame.translation - upper;
    let limb = TwoBone { upper, lower, natural_side: goal.natural_side, bends_one_way: false };
    let mut bend = limb.solve(goal.target, zero + soft_reach);
    let at_mid = bend.upper.inverse() * bend.lower;
    let has_pole = goal.has_pole();
    if has_pole.any() {
        bend.upper = Quats::select(has_pole, bend.facing(goal.pole).upper, bend.upper);
    }
    turn_joint(links, 0, bend.upper);
    turn_joint(links, mid, at_mid);
    let (upper, lower) = (upper.length(), lower.length());
    Outcome {
        nearest: (upper - lower).magnitude(),
        length: upper + lower,
        reach: bend.tip.length(),
        iterations: zero + 1.0,
    }
}
