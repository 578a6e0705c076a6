//! What the solvers work on: a chain's joints and its goal, in the space of the root's parent.
//!
//! There the bones are rigid however the character is scaled. Points are relative to the root joint.

use crate::math::{Affines, Lane, Mask, Quat, Quats, Transforms, Vec3, Vec3s};

/// One joint, and the bone from it to the next. The tip has no bone.
#[derive(Clone, Copy)]
pub(super) struct Link<L> {
    /// Relative to its parent, as animated.
    pub local: Transforms<L>,
    /// In the chain's space, as animated.
    pub frame: Transforms<L>,
    /// The local rotation so far, of length 1 if a solver has written it.
    pub rotation: Quats<L>,
    /// The bone as it is animated. Once its `length` is measured, this is its unit direction.
    pub animated: Vec3s<L>,
    pub length: L,
    /// The bone's unit direction so far.
    pub direction: Vec3s<L>,
    /// Where the backward half of a FABRIK iteration left the bone's far end.
    pub end: Vec3s<L>,
}

/// What is asked of a chain.
#[derive(Clone, Copy)]
pub(super) struct ChainTarget<L> {
    pub target: Vec3s<L>,
    /// Of no length where there is none.
    pub pole: Vec3s<L>,
    /// Roughly where the middle of the straight chain goes as it bends. Of any length.
    pub natural_side: Vec3s<L>,
}

/// What a solver found, beside the links' rotations.
#[derive(Clone, Copy)]
pub(super) struct Outcome<L> {
    /// The least and the greatest distance from root to tip that the bones allow.
    pub nearest: L,
    pub length: L,
    /// The distance that the chain was to span, after soft reach.
    pub reach: L,
    pub iterations: L,
}

impl<L: Lane> ChainTarget<L> {
    #[inline(always)]
    pub fn has_pole(&self) -> L::Mask {
        self.pole.dot(self.pole).above(self.pole.x.splat(0.0))
    }
}

impl<L: Lane> Link<L> {
    #[inline(always)]
    pub fn empty(zero: L) -> Self {
        let none = Vec3::ZERO.splat(zero);
        let local = Transforms { translation: none, rotation: Quats::from_parts(none, zero), scale: none };
        Self { local, frame: local, rotation: local.rotation, animated: none, length: zero, direction: none, end: none }
    }
}

/// One over the square root. This way the root and the quotient do not wait for each other.
#[inline(always)]
pub(super) fn per_root<L: Lane>(squared: L) -> L {
    squared.root() * (squared.splat(1.0) / squared)
}

/// The rotation that `turn` stands for. It is not finite if that has no length, which the end of a solve notices.
#[inline(always)]
pub(super) fn unit_turn<L: Lane>(turn: Quats<L>) -> Quats<L> {
    turn.times(per_root(turn.dot(turn)))
}

/// As `normalize_or`, but the `fallback` is worked out only if a lane needs it. It must be `#[inline(always)]`.
#[inline(always)]
pub(super) fn unit_or_else<L: Lane>(vector: Vec3s<L>, fallback: impl FnOnce() -> Vec3s<L>) -> Vec3s<L> {
    let squared = vector.dot(vector);
    let unit = vector * per_root(squared);
    let has_length = squared.above(squared.splat(1e-30));
    if !(!has_length).any() {
        return unit;
    }
    rarely();
    Vec3s::select(has_length, unit, fallback())
}

/// The same, with a fallback that is at hand.
#[inline(always)]
pub(super) fn unit_or<L: Lane>(vector: Vec3s<L>, fallback: Vec3s<L>) -> Vec3s<L> {
    unit_or_else(
        vector,
        #[inline(always)]
        || fallback,
    )
}

/// The shortest turn between two unit vectors, of any length. If they are opposite, it is about what `hinge` gives.
/// That must be `#[inline(always)]`.
#[inline(always)]
pub(super) fn rough_arc<L: Lane>(from: Vec3s<L>, to: Vec3s<L>, hinge: impl FnOnce() -> Vec3s<L>) -> Quats<L> {
    let halfway = from + to;
    let arc = Quats::from_parts(from.cross(halfway), halfway.dot(halfway) * 0.5);
    let is_opposite = arc.w.below(arc.w.splat(1e-4));
    if !is_opposite.any() {
        return arc;
    }
    rarely();
    Quats::select(is_opposite, Quats::from_arc_or_about(from, to, hinge()), arc)
}

/// Marks the branch that calls it as one that is seldom taken.
#[cold]
#[inline(always)]
pub(super) fn rarely() {}

/// Where the links' rotations put the tip. It is exact under any scale.
#[inline(always)]
pub(super) fn tip_of<L: Lane>(links: &[Link<L>]) -> Vec3s<L> {
    let mut tip = Vec3::ZERO.splat(links[0].length);
    for index in (1..links.len()).rev() {
        let parent = &links[index - 1];
        let (joint, below) =
            (Transforms { rotation: parent.rotation, ..parent.local }, tip + links[index].local.translation);
        // A matrix is more work, but less of it waits for the joint below.
        tip = if links.len() > 3 {
            Affines::from_transform(&joint).transform_vector(below)
        } else {
            joint.transform_vector(below)
        };
    }
    tip
}

/// The turn about a vector by its length, in radians.
pub(super) fn turn_by(turn: Vec3) -> Quat {
    Quat::from_axis_angle(turn.normalize_or(Vec3::X), turn.length())
}
