//! FABRIK without limits: pull the chain by its tip onto the target, then by its root back into place.
//!
//! Aristidou and Lasenby, "FABRIK: A fast, iterative solver for the Inverse Kinematics problem", 2011.

use super::arc;
use super::link::{ChainTarget, Link, rarely, unit_turn};
use super::shape::{Effort, Shape, chord_of};
use crate::math::{Lane, Mask, Quat, Quats, Vec3, Vec3s};

/// Finds the bones' directions. Returns a swing that they have all still to take, and how many iterations ran.
/// Swinging the target the other way spares turning every bone.
#[inline(always)]
pub(super) fn solve<L: Lane>(
    bones: &mut [Link<L>],
    shape: &Shape<L>,
    goal: &ChainTarget<L>,
    effort: &Effort,
) -> (Quats<L>, L) {
    let (has_pole, bent) = (goal.has_pole(), !shape.must_be_straight());
    let (mut active, mut swing) = (bent & !has_pole, Quat::IDENTITY.splat(shape.length));
    let has_start = !effort.textbook && active.any();
    if has_start {
        shape.curl(bones);
    }
    let mut chord = chord_of(bones);
    if has_start {
        swing = Quats::select(active, shape.approach(chord), swing);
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
        chord = iterate(bones, chord, target, active);
        if effort.textbook {
            active = active & chord.distance(target).above(shape.length * effort.tolerance);
        } else {
            chord = shape.fit_span(bones, chord, active);
            swing = Quats::select(active, unit_turn(shape.home(swing * chord) * swing), swing);
            active = active & (chord.length() - shape.reach).magnitude().above(shape.length * (effort.tolerance * 0.5));
        }
    }
    (swing, iterations)
}

/// Takes the `chord`, and returns the new one for the `active` lanes.
#[inline(always)]
fn iterate<L: Lane>(bones: &mut [Link<L>], chord: Vec3s<L>, target: Vec3s<L>, active: L::Mask) -> Vec3s<L> {
    pull_by_tip(bones, chord, target);
    let mut joint = Vec3::ZERO.splat(target.x);
    let mut step = joint;
    for bone in bones {
        // The last step comes in last, as each bone must wait for it.
        let (line, direction) = (bone.end - joint - step, &mut bone.direction);
        joint += step;
        let unit;
        (unit, step) = along_or_kept(line, *direction, bone.length);
        *direction = Vec3s::select(active, unit, *direction);
    }
    joint + step
}

/// The backward half of an iteration, which sets each bone's `end`.
#[inline(always)]
pub(super) fn pull_by_tip<L: Lane>(bones: &mut [Link<L>], chord: Vec3s<L>, target: Vec3s<L>) {
    let (mut before, mut after, mut step) = (chord, target, Vec3::ZERO.splat(target.x));
    for bone in bones[1..].iter_mut().rev() {
        before -= bone.direction * bone.length;
        let line = after - before - step;
        after -= step;
        (bone.end, step) = (after, along_or_kept(line, bone.direction, bone.length).1);
    }
    bones[0].end = after - step;
}

/// The unit direction of `line`, or `kept` if it has none; and that times `length`.
#[inline(always)]
fn along_or_kept<L: Lane>(line: Vec3s<L>, kept: Vec3s<L>, length: L) -> (Vec3s<L>, Vec3s<L>) {
    let squared = line.dot(line);
    let (root, per_squared) = (squared.root(), squared.splat(1.0) / squared);
    let (unit, step, has_length) =
        (line * per_squared * root, line * length * per_squared * root, squared.above(squared.splat(1e-30)));
    if !(!has_length).any() {
        return (unit, step);
    }
    rarely();
    (Vec3s::select(has_length, unit, kept), Vec3s::select(has_length, step, kept * length))
}
