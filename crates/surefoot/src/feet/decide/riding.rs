//! Follows the root, and brings everything that is remembered into this frame's ground space.

use super::Decision;
use crate::feet::Feet;
use crate::feet::foot::Footing;
use crate::feet::place::{Carry, yaw_between};
use crate::feet::root::Passage;
use crate::feet::stage::Stage;
use crate::math::{Lane, load, load_made, store};
use crate::{Member, Quat, World};

pub(in crate::feet) struct FollowRoot<'a> {
    pub feet: &'a Feet,
    pub world: &'a dyn World,
}

impl Stage for FollowRoot<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, members: &mut [Member<'_>]) {
        let Self { feet, world } = *self;
        let mut root = load(zero, members, |member| &member.state.feet.root);
        let given = load(zero, members, |member| &member.frame.root);
        let body_from_model = root.follow(&given, &feet.body.to_model, feet.ground_to_world);
        store(&body_from_model, members, |member| &mut member.state.feet.body_from_model);
        store(&root, members, |member| &mut member.state.feet.root);

        let passage = load_made(zero, &mut *members, |member| feet.decide(member, world, Decision::ride_surfaces));
        root.measure(&passage, feet.ground_to_world);
        store(&root, members, |member| &mut member.state.feet.root);
    }
}

impl Decision<'_> {
    fn ride_surfaces(&mut self) -> Passage {
        let Self { state, frame, ground, .. } = self;
        state.is_first = !(core::mem::replace(&mut state.is_placed, true) && state.root.has_travelled(frame.dt));
        let mut passage = Passage {
            velocity: frame.velocity.unwrap_or_default(),
            has_velocity: frame.velocity.is_some().into(),
            is_first: state.is_first.into(),
            dt: frame.dt,
            ..Passage::default()
        };
        if state.is_first {
            (state.hips, state.lean, state.lag, state.playback) = Default::default();
            return passage;
        }
        let mut carrier: Option<Carry> = None;
        for (index, leg) in state.legs.iter_mut().enumerate() {
            leg.foot.stay_behind(state.root.moved);
            if let Some(carry) = ground.follow(&mut leg.foot.surface)
                && state.root.keeps_up_with(&carry, frame.dt)
            {
                leg.foot.carry(&carry);
                carrier = if index == state.carrier { Some(carry) } else { carrier };
            }
        }
        if let Some(carrier) = carrier {
            passage.carried = carrier.travel(-state.root.moved);
            passage.carried_round = yaw_between(Quat::IDENTITY, carrier.turn);
        }
        // In the air the hips go with the root; on the ground they ignore its steps.
        if state.footing != Footing::Airborne {
            state.hips.height += passage.carried.y - state.root.moved.y;
        }
        passage
    }
}
