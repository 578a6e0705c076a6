//! One frame of a group's feet: read the legs, plan, and bend them.

use arrayvec::ArrayVec;

use super::Feet;
use super::bend::BendLegs;
use super::kernel::LaneKernel;
use super::plan::Plan;
use super::read::ReadLegs;
use super::walker::Walker;
use crate::math::{Affine, MAX_LANES, Width};
use crate::skeleton::Skeleton;
use crate::world::World;

impl Feet {
    /// There are no more `walkers` than the widest lanes hold.
    pub fn step(&self, skeleton: &Skeleton, width: Width, walkers: &mut [Walker<'_>], world: &dyn World) {
        for walker in walkers.iter_mut() {
            // The root that the feet follow is under the legs, and faces as they do.
            let (placed, Walker { state, frame, .. }) = (self.turn_legs(skeleton, walker), walker);
            let root = placed.map_or(frame.root, |placed| frame.root * placed);
            let from_root = state.root.follow(&root, &self.body.to_model, self.ground_to_world);
            state.body_from_model =
                placed.map_or(from_root, |placed| from_root * Affine::from_transform(&placed.inverse()));
        }
        ReadLegs(&self.body).run_all(width, walkers);
        let mut plans = ArrayVec::<_, MAX_LANES>::new();
        plans.extend(walkers.iter_mut().map(|walker| Plan::new(self, walker, world)));
        Plan::run(&mut plans);
        drop(plans);
        BendLegs { body: &self.body, soft_reach: self.settings.soft_reach }.run_all(width, walkers);
    }
}
