//! What has a target, and so must not be carried off by a joint that turns for something else.

use arrayvec::ArrayVec;

use super::{Pull, UpperStep};
use crate::near::Follower;
use crate::rig::state::{Effector, REACHERS, Weight};
use crate::skeleton::{Side, Skeleton};

/// A rig may have any number of chains. The first few that are in use are enough to tie the spine.
const ROOM: usize = 16;

struct Hold {
    joint: usize,
    /// The joint that its target goes with.
    anchor: Option<usize>,
    weight: f32,
}

pub(super) struct Holds<'a> {
    skeleton: &'a Skeleton,
    holds: ArrayVec<Hold, ROOM>,
}

impl Holds<'_> {
    /// How much of its turn a joint may make, from 0 to 1.
    pub fn freedom(&self, joint: usize) -> f32 {
        let carries = |other: usize| self.skeleton.is_under(other, joint);
        let is_moved = |hold: &&Hold| hold.joint != joint && carries(hold.joint) && !hold.anchor.is_some_and(carries);
        self.holds.iter().filter(is_moved).map(|hold| 1.0 - hold.weight).product()
    }
}

impl<'a> UpperStep<'a> {
    pub(super) fn holds(&self) -> Holds<'a> {
        let (rig, state) = (self.rig, &*self.state);
        let hold = |joint: Option<usize>, follower: &Follower, weight: f32| {
            Some(Hold { joint: joint.filter(|_| weight > 0.0)?, anchor: follower.held_joint(), weight })
        };
        let reached = REACHERS.iter().zip(&state.upper.reach_followers).zip(self.pulls).map(
            |((&part, follower), Pull { weight, .. })| {
                hold(rig.humanoid().and_then(|humanoid| humanoid.joint(part)), follower, weight)
            },
        );
        let hands = Side::BOTH.into_iter().map(|side| {
            let (follower, hand) = (self.hand_follower(side), rig.palm(side).map(|(hand, _)| hand));
            hold(hand, &follower, follower.presence() * self.hand_weight(side))
        });
        let chains = rig.chains.iter().enumerate().map(|(index, chain)| {
            let follower = state.chains[index].foreseen(state.controls.goal(Effector::Chain(index)), &self.space);
            let weight = follower.presence() * state.faded_weight(Weight::Chain(index));
            hold(chain.joints().last().copied(), &follower, weight)
        });
        Holds { skeleton: &rig.skeleton, holds: reached.chain(hands).chain(chains).flatten().take(ROOM).collect() }
    }
}
