//! FABRIK without limits: pull the chain by its tip onto the target, then by its root back into place.
//!
//! Aristidou and Lasenby, "FABRIK: A fast, iterative solver for the Inverse Kinematics problem", 2011.

use super::arc;
use super::link::{Goal, Link, unit_or_else};
use super::shape::{Effort, Shape, chord_of};
use crate::math::{Lane, Mask, Quats, Vec3s};
use crate::{Quat, Vec3};

/// Finds the bones' directions. Returns a swing that they have all still to take, and how many iterations ran.
/// Swinging the target the other way spares turning every bone.
#[inline(always)]
pub(super) fn solve<L: Lane>(
    bones: &mut [Link<L>],
    shape: &Shape<L>,
    goal: &Goal<L>,
    effort: &Effort,
) -> (Quats<L>, L) {
    let (has_pole, bent) = (goal.has_pole(), !shape.must_be_straight());
    let (mut active, mut swing) = (bent & !has_pole, Quat::IDENTITY.splat(shape.length));
    if !effort.textbook && active.any() {
        shape.curl(bones);
        swing = Quats::select(active, shape.approach(bones), swing);
    }
    if (has_pole & bent).any() {
        arc::lay(bones, shape, shape.swing(goal.pole) * shape.side, has_pole & bent);
    }
    shape.straighten_if_needed(bones);

    let mut iterations = shape.length.splat(1.0);
    for iteration in 1..=effort.max_iterations {
        if !active.any() {
            break;
        }
        iterations = L::select(active, iterations.splat(iteration as f32), iterations);
        let target = swing.inverse() * (shape.aim * shape.reach);
        let chord = iterate(bones, target, active);
        if effort.textbook {
            active = active & chord.distance(target).above(shape.length * effort.tolerance);
        } else {
            let chord = shape.fit_span(bones, chord, active);
            swing = Quats::select(active, (shape.home(swing * chord) * swing).normalize(), swing);
            active = active & (chord.length() - shape.reach).magnitude().above(shape.length * (effort.tolerance * 0.5));
        }
    }
    (swing, iterations)
}

/// Returns the new chord of the `active` lanes.
#[inline(always)]
fn iterate<L: Lane>(bones: &mut [Link<L>], target: Vec3s<L>, active: L::Mask) -> Vec3s<L> {
    pull_by_tip(bones, target);
    let mut joint = Vec3::ZERO.splat(target.x);
    for bone in bones {
        bone.direction = Vec3s::select(active, along_or_kept(bone.end - joint, bone), bone.direction);
        joint += bone.direction * bone.length;
    }
    joint
}

/// The backward half of an iteration, which sets each bone's `end`.
#[inline(always)]
pub(super) fn pull_by_tip<L: Lane>(bones: &mut [Link<L>], target: Vec3s<L>) {
    let (mut before, mut after) = (chord_of(bones), target);
    for bone in bones[1..].iter_mut().rev() {
        bone.end = after;
        before -= bone.direction * bone.length;
        after -= along_or_kept(after - before, bone) * bone.length;
    }
    bones[0].end = after;
}

#[inline(always)]
fn along_or_kept<L: Lane>(line: Vec3s<L>, bone: &Link<L>) -> Vec3s<L> {
    unit_or_else(
        line,
        #[inline(always)]
        || bone.direction,
    )
}
