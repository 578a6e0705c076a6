//! What full-body reach remembers, so that a frame can carry on from the last one's answer.

use super::linear::MOST_ROWS;
use super::trunk::{MOST_HINGES, Trunk};
use crate::math::{Lane, Quat, Transform, Vec3};

/// A trunk that is this near to the animated pose, in radians or leg lengths, is back in it.
const UPRIGHT: f32 = 1e-5;
/// An answer that is this near to its start does not replace it, so that a still scene gives a still pose.
const STILL: f32 = 3e-5;
/// The seconds in which one way of solving gives way to the other.
const HANDOVER: f32 = 0.2;
/// The seconds between checks that a target which is being missed is really out of reach.
const CHECKS: f32 = 0.25;

/// How far the trunk is from the animated pose, and the forces that hold it there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lean {
    /// The vector part of each hinge's turn, in its parent's space.
    turns: [Vec3; MOST_HINGES],
    /// Of the hips, in character space.
    travel: Vec3,
    pub forces: [f32; MOST_ROWS],
}

impl Lean {
    /// `start` is each hinge's animated transform, and `above` the place of the hips' parent.
    pub fn measure(&mut self, trunk: &Trunk, pose: &[Transform], start: &[Transform], above: &Transform) {
        for ((turn, joint), start) in self.turns.iter_mut().zip(trunk.joints()).zip(start) {
            let whole = pose[joint].rotation * start.rotation.inverse();
            *turn = if whole.w < 0.0 { -whole.vector() } else { whole.vector() };
        }
        self.travel = above.transform_vector(pose[trunk.hips()].translation - start[0].translation);
        let size: f32 = self.turns.iter().chain([&self.travel]).map(|turn| turn.dot(*turn)).sum();
        if !(UPRIGHT * UPRIGHT..f32::INFINITY).contains(&size) {
            *self = Self::default();
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let mut pairs = self.turns.iter().zip(&other.turns).chain([(&self.travel, &other.travel)]);
        pairs.all(|(&ours, &theirs)| (ours - theirs).dot(ours - theirs) < STILL * STILL)
    }

    pub fn mix(&self, other: &Self, share: f32) -> Self {
        Self {
            turns: core::array::from_fn(|hinge| self.turns[hinge].lerp(other.turns[hinge], share)),
            travel: self.travel.lerp(other.travel, share),
            forces: core::array::from_fn(|slot| self.forces[slot].mix(other.forces[slot], share)),
        }
    }

    /// `pose` is the animated one.
    pub fn apply(&self, trunk: &Trunk, pose: &mut [Transform], above: &Transform) {
        for (&turn, joint) in self.turns.iter().zip(trunk.joints()).filter(|&(&turn, _)| turn != Vec3::ZERO) {
            let turn = Quat::from_parts(turn, (1.0 - turn.dot(turn)).at_least(0.0).root());
            pose[joint].rotation = (turn * pose[joint].rotation).normalize();
        }
        pose[trunk.hips()].translation += above.inverse().transform_vector(self.travel);
    }
}

/// One character's solves, from frame to frame.
///
/// Carrying on from the last answer is quick. But a body can be caught on the wrong side of a limit, so then the solves
/// go back to starting afresh from the animated pose. The default only starts afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Leaning {
    /// From 0, where the solve starts afresh, to 1, where it carries on. Between, it does both.
    pub(super) trust: f32,
    /// Whether the last solve found cause to start afresh.
    pub(super) is_awkward: bool,
    /// Seconds since the last check. At 0 one is due.
    pub(super) unchecked: f32,
    /// It is kept so that a pause, which solves from it again, does not move the pose.
    pub(super) start: Lean,
    pub(super) answer: Lean,
}

impl Leaning {
    /// For a trunk that has no target, and is known to be in the animated pose.
    pub fn upright() -> Self {
        Self { trust: 1.0, ..Self::default() }
    }

    /// Makes the last solve's answer the next one's start, unless no time has passed.
    pub fn move_on(&mut self, dt: f32) {
        if dt > 0.0 {
            self.trust = (self.trust + if self.is_awkward { -dt } else { dt } / HANDOVER).within(0.0, 1.0);
            self.unchecked = if self.unchecked + dt < CHECKS { self.unchecked + dt } else { 0.0 };
            let answer = core::mem::take(&mut self.answer);
            if !answer.is_like(&self.start) || answer == Lean::default() {
                self.start = answer;
            }
        }
    }
}
