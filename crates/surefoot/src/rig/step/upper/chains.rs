//! The rig's chains, each at the point in the step where nothing will undo it.

use super::{ChainOrder, UpperStep};
use crate::rig::state::{Effector, Weight};
use crate::solvers::Chain;

impl UpperStep<'_> {
    fn order_of(&self, index: usize, chain: &Chain) -> ChainOrder {
        let (rig, state) = (self.rig, &*self.state);
        let Some(&root) = chain.joints().first() else { return ChainOrder::BeforeHands };
        let aimers = [rig.gaze_joint(), state.controls.weapon.map(|weapon| weapon.joint)];
        let anchor = state.controls.goal(Effector::Chain(index)).and_then(|goal| goal.joint());
        let mut riders =
            rig.skeleton.joints()[root].parent.into_iter().chain(anchor.or(state.chains[index].held_joint()));
        match () {
            () if aimers.into_iter().flatten().any(|aimer| rig.skeleton.is_under(aimer, root)) => ChainOrder::BeforeAim,
            () if riders.any(|joint| rig.arm_that_carries(joint).is_some()) => ChainOrder::AfterHands,
            () => ChainOrder::BeforeHands,
        }
    }

    pub(super) fn chains(&mut self, order: ChainOrder) {
        for (index, chain) in self.rig.chains.iter().enumerate() {
            let has_goal = self.state.controls.goal(Effector::Chain(index)).is_some();
            if !(has_goal || self.state.chains[index].is_awake()) || self.order_of(index, chain) != order {
                continue;
            }
            let (state, half_life) = (&mut *self.state, self.rig.resolved.fade_half_life);
            let weight = state.faded_weight(Weight::Chain(index));
            let (follower, goal) = (&mut state.chains[index], state.controls.goal(Effector::Chain(index)));
            let smoothed = follower.step(goal, &self.space, self.pose, half_life).filter(|_| weight > 0.0);
            let (Some(smoothed), &[root, .., tip]) = (smoothed, chain.joints()) else { continue };
            state.journal.keep(chain.written_joints(), self.pose);
            let target = self.in_model(&smoothed, [root, chain.joints()[chain.joints().len() / 2], tip]);
            let reach = chain.solve(self.pose, &target.with_weight(smoothed.weight * weight));
            if has_goal {
                self.report.add_reach(Effector::Chain(index), reach);
            }
        }
    }
}
