//! Reading the legs of a group of characters in lanes.

use super::body::{Body, descend};
use super::kernel::LaneKernel;
use super::walker::Walker;
use crate::math::{Bounded, Lane, load, store};

/// Moves every walker's record of its legs on to its new pose.
pub(super) struct ReadLegs<'a>(pub &'a Body);

impl LaneKernel for ReadLegs<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, walkers: &mut [Walker<'_>]) {
        let model = load(zero, walkers, |walker| &walker.state.body_from_model);
        let trunk = descend(model, &self.0.trunk, walkers);
        let upright = trunk.transform_vector(self.0.trunk_up.splat(zero)).y;
        let [x, y, z] = [trunk.x.length(), trunk.y.length(), trunk.z.length()];
        let evenness = x.at_most(y).at_most(z) / x.at_least(y).at_least(z).no_less_than(1e-30);
        for (lane, walker) in walkers.iter_mut().enumerate() {
            (walker.state.upright, walker.state.evenness) = (upright.lane(lane), evenness.lane(lane));
        }
        for (index, leg) in self.0.legs.iter().enumerate() {
            let mut pose = load(zero, walkers, |walker| &walker.state.legs[index].pose);
            pose.follow(leg, &model, &trunk, walkers);
            store(&pose, walkers, |walker| &mut walker.state.legs[index].pose);
        }
    }
}
