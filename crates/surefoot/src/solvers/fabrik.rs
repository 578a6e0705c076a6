//! FABRIK without limits: pull the chain by its tip onto the target, then by its root back into place.
//!
//! Aristidou and Lasenby, "FABRIK: A fast, iterative solver for the Inverse Kinematics problem", 2011.

use super::arc;
use super::link::{Goal, Link};
use super::shape::{Effort, Shape, chord_of};
use crate::Vec3;
use crate::math::{Lane, Mask, Vec3s};

/// Finds the bones' directions, and returns how many iterations that took.
#[inline(always)]
pub(super) fn solve<L: Lane>(bones: &mut [Link<L>], shape: &Shape<L>, goal: &Goal<L>, effort: &Effort) -> L {
    let (has_pole, bent) = (goal.has_pole(), !shape.must_be_straight());
    let mut active = bent & !has_pole;
    if !effort.textbook && active.any() {
        shape.curl(bones);
        shape.approach(bones);
    }
    if (has_pole & bent).any() {
        arc::lay(bones, shape, shape.swing(goal.pole) * shape.side, has_pole & bent);
    }
    shape.straighten_if_needed(bones);

    let target = shape.aim * shape.reach;
    let near_enough = shape.length * if effort.textbook { effort.tolerance } else { effort.tolerance * 0.5 };
    let mut iterations = shape.length.splat(1.0);
    for iteration in 1..=effort.max_iterations {
        if !active.any() {
            break;
        }
        iterations = L::select(active, iterations.splat(iteration as f32), iterations);
        iterate(bones, target, active);
        if !effort.textbook {
            shape.finish(bones, active);
        }
        active = active & chord_of(bones).distance(target).above(near_enough);
    }
    iterations
}

#[inline(always)]
fn iterate<L: Lane>(bones: &mut [Link<L>], target: Vec3s<L>, active: L::Mask) {
    pull_by_tip(bones, target);
    let mut joint = Vec3::ZERO.splat(target.x);
    for bone in bones {
        bone.direction = Vec3s::select(active, (bone.end - joint).normalize_or(bone.direction), bone.direction);
        joint += bone.direction * bone.length;
    }
}

/// The backward half of an iteration, which sets each bone's `end`.
#[inline(always)]
pub(super) fn pull_by_tip<L: Lane>(bones: &mut [Link<L>], target: Vec3s<L>) {
    let (mut before, mut after) = (chord_of(bones), target);
    for bone in bones.iter_mut().rev() {
        bone.end = after;
        before -= bone.direction * bone.length;
        after -= (after - before).normalize_or(bone.direction) * bone.length;
    }
}
