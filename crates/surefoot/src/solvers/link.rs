//! What the solvers work on: a chain's joints and its goal, in the space of the root's parent.
//!
//! There the bones are rigid however the character is scaled. Points are relative to the root joint.

use arrayvec::ArrayVec;

use crate::math::{Lane, Quats, Transforms, Vec3s};
use crate::{Quat, Transform, Vec3};

/// The most joints that a chain can have. Its links lie on the stack, where these take 140 kB.
pub(super) const MAX_JOINTS: usize = 1024;
/// The most joints that a chain can have and still be solved in SIMD lanes.
pub(super) const MAX_JOINTS_IN_LANES: usize = 32;

/// One joint, and the bone from it to the next. The tip has no bone.
#[derive(Clone, Copy)]
pub(super) struct Link<L> {
    /// Relative to its parent, as animated.
    pub local: Transforms<L>,
    /// In the chain's space, as animated.
    pub frame: Transforms<L>,
    /// The local rotation so far.
    pub rotation: Quats<L>,
    pub length: L,
    /// The bone's unit direction so far.
    pub direction: Vec3s<L>,
    /// Free for a solver's own use.
    pub spare: Vec3s<L>,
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

impl<L: Lane> Link<L> {
    #[inline(always)]
    pub fn empty(zero: L) -> Self {
        let (local, none) = (Transform::IDENTITY.splat(zero), Vec3::ZERO.splat(zero));
        Self { local, frame: local, rotation: Quat::IDENTITY.splat(zero), length: zero, direction: none, spare: none }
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

/// Lends `count` links from the stack, without the cost of a deep stack for a short chain.
#[inline(always)]
pub(super) fn with_links<R>(count: usize, work: impl FnOnce(&mut [Link<f32>]) -> R) -> R {
    #[inline(never)]
    fn lend<const CAPACITY: usize, R>(count: usize, work: impl FnOnce(&mut [Link<f32>]) -> R) -> R {
        let mut links = ArrayVec::<_, CAPACITY>::new();
        links.extend(core::iter::repeat_n(Link::empty(0.0), count.min(CAPACITY)));
        work(&mut links)
    }
    match count {
        0..=24 => lend::<24, R>(count, work),
        25..=128 => lend::<128, R>(count, work),
        _ => lend::<MAX_JOINTS, R>(count, work),
    }
}
