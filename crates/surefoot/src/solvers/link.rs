//! What the solvers work on: a chain's joints and its goal, in the space of the root's parent.
//!
//! There the bones are rigid however the character is scaled. Points are relative to the root joint.

use crate::math::{Lane, Quats, Transforms, Vec3s};
use crate::{Quat, Transform, Vec3};

/// One joint, and the bone from it to the next. The tip has no bone.
#[derive(Clone, Copy)]
pub(super) struct Link<L> {
    /// Relative to its parent, as animated.
    pub local: Transforms<L>,
    /// In the chain's space, as animated.
    pub frame: Transforms<L>,
    /// The local rotation so far.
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
pub(super) struct Goal<L> {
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

impl<L: Lane> Goal<L> {
    #[inline(always)]
    pub fn has_pole(&self) -> L::Mask {
        self.pole.dot(self.pole).above(self.pole.x.splat(0.0))
    }
}

impl<L: Lane> Link<L> {
    #[inline(always)]
    pub fn empty(zero: L) -> Self {
        let (local, none) = (Transform::IDENTITY.splat(zero), Vec3::ZERO.splat(zero));
        Self {
            local,
            frame: local,
            rotation: Quat::IDENTITY.splat(zero),
            animated: none,
            length: zero,
            direction: none,
            end: none,
        }
    }
}

/// Turns a joint further, by a `turn` given in the chain's space as it was animated.
#[inline(always)]
pub(super) fn turn_joint<L: Lane>(links: &mut [Link<L>], index: usize, turn: Quats<L>) {
    let turn = if index == 0 { turn } else { links[index - 1].frame.localize_turn(turn) };
    links[index].rotation = turn * links[index].local.rotation;
}

/// Where the links' rotations put the tip. It is exact under any scale.
#[inline(always)]
pub(super) fn tip_of<L: Lane>(links: &[Link<L>]) -> Vec3s<L> {
    let mut tip = Vec3::ZERO.splat(links[0].length);
    for index in (1..links.len()).rev() {
        let parent = &links[index - 1];
        tip = parent.rotation * (tip + links[index].local.translation).scaled(parent.local.scale);
    }
    tip
}

/// The turn about a vector by its length, in radians.
pub(super) fn turn_by(turn: Vec3) -> Quat {
    Quat::from_axis_angle(turn.normalize_or(Vec3::X), turn.length())
}
