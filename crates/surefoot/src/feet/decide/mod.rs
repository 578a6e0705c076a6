//! One character's decisions for one frame: from its animated legs to goals for its hips and ankles.

mod carriage;
mod contacts;
mod riding;

pub(super) use carriage::CarryBody;
pub(super) use riding::FollowRoot;

use super::foot::{Action, Foot, Situation};
use super::ground::Ground;
use super::state::{FeetState, LegState};
use super::{Feet, FeetReport};
use crate::math::Width;
use crate::{Frame, Member, World};

/// One character in one frame.
pub(super) struct Decision<'a> {
    feet: &'a Feet,
    state: &'a mut FeetState,
    frame: &'a Frame,
    ground: Ground<'a>,
}

impl Feet {
    /// Makes one part of a member's decisions, and counts the rays that it casts.
    #[inline(always)]
    pub(super) fn decide<'a, T>(
        &'a self,
        member: &'a mut Member<'_>,
        world: &'a dyn World,
        part: impl FnOnce(&mut Decision<'a>) -> T,
    ) -> T {
        let Member { state, frame, report, .. } = member;
        let ground = Ground {
            world,
            origin: state.feet.root.origin,
            unit: state.feet.root.unit,
            to_world: self.ground_to_world,
            character: state.id,
            mask: self.settings.mask,
            rays: report.rays,
        };
        let mut decision = Decision { feet: self, state: &mut state.feet, frame, ground };
        let answer = part(&mut decision);
        report.rays = decision.ground.rays;
        answer
    }

    pub(super) fn report(&self, state: &FeetState) -> FeetReport {
        let FeetState { root, hips, legs, carrier, .. } = state;
        let (slope, rise) = legs.get(carrier.wrapping_add(1)).unwrap_or(&legs[0]).foot.terrain();
        FeetReport {
            planted: legs.iter().enumerate().map(|(index, leg)| u64::from(leg.is_supported) << index).sum(),
            follows_clip: legs.iter().any(|leg| !leg.is_live),
            slope,
            rise: rise.map(|rise| rise * root.unit),
            support_height: root.origin.dot(self.ground_to_world.y_axis()) + hips.height * root.unit,
        }
    }
}

impl Decision<'_> {
    #[inline(always)]
    fn with_foot(&mut self, index: usize, width: Width, visit: impl FnOnce(&mut Foot, &mut Situation<'_, '_>)) {
        let Self { feet, state, frame, ground } = self;
        let LegState { pose, foot, beat, outlook, weights, .. } = &mut state.legs[index];
        let mut situation = Situation {
            settings: &feet.settings,
            ground,
            root: &state.root,
            pose,
            beat,
            stride: beat.stride(index, &feet.clips).unwrap_or_else(|| &state.cadences[index].stride),
            outlook,
            footing: state.footing,
            weights: *weights,
            hips: state.hips.height,
            may_shuffle: false,
            dt: frame.dt,
            width,
        };
        visit(foot, &mut situation);
    }

    /// `width` is what a swing is planned at.
    pub fn move_feet(&mut self, width: Width) {
        let (count, dt) = (self.state.legs.len(), self.frame.dt);
        if self.state.is_first {
            return (0..count).for_each(|index| self.with_foot(index, width, Foot::start));
        }
        self.state.share_watch();
        // Feet take turns to shuffle: the most restless goes, if enough of the others are down.
        let (mut most_restless, mut planted) = ((0, 0.0), 0_u64);
        for (index, LegState { foot, pose, beat, .. }) in self.state.legs.iter().enumerate() {
            let restlessness = foot.restlessness(&self.state.root, pose, beat.has_step, dt);
            most_restless = if restlessness > most_restless.1 { (index, restlessness) } else { most_restless };
            planted |= u64::from((foot.action == Action::Planted) & beat.planted) << index;
        }
        let lifted = !planted & u64::MAX >> (u64::BITS as usize - count);
        let needed = if 2 * (lifted.count_ones() as usize + 1) <= count { 1.0 } else { 2.0 };
        let shuffler = (most_restless.1 >= needed && dt > 0.0).then_some(most_restless.0);
        // Feet in the air have first call on the frame's rays.
        let mut waiting = u128::from(lifted) | u128::from(planted) << u64::BITS;
        for _ in 0..count {
            let index = (waiting.trailing_zeros() % u64::BITS) as usize;
            waiting &= waiting - 1;
            self.with_foot(index, width, |foot, now| {
                now.may_shuffle = shuffler == Some(index);
                foot.advance(now);
            });
        }
    }

    /// Ends the moves, now that the feet are seated, and notes which have landed or lifted.
    pub fn finish_moves(&mut self, width: Width) {
        for index in 0..self.state.legs.len() {
            if !self.state.is_first {
                let other_foothold = self.state.other_foothold(index);
                self.with_foot(index, width, |foot, now| foot.finish(now, other_foothold));
            }
            let leg = &mut self.state.legs[index];
            let was_supported = core::mem::replace(&mut leg.is_supported, leg.foot.is_supported());
            leg.has_changed = !self.state.is_first & (leg.is_supported != was_supported);
            if leg.has_changed && leg.is_supported {
                self.state.carrier = index;
            }
        }
    }
}
