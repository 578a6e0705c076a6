//! Both arms.

use super::UpperStep;
use crate::feet::FeetMode;
use crate::hands::{Arm, Hand, HandInput, Preview, WallContact};
use crate::near::{Follower, Space};
use crate::rig::Rig;
use crate::rig::state::{Effector, REACHERS, Weight};
use crate::rig::step::report::{Event, EventKind};
use crate::skeleton::Side;
use crate::solvers::Chain;

impl Rig {
    /// The arm whose hand is this joint, or carries it.
    pub(super) fn arm_that_carries(&self, joint: usize) -> Option<Side> {
        let carries = |side: &Side| {
            self.arms[*side as usize].as_ref().is_some_and(|arm| self.skeleton.is_under(joint, arm.hand()))
        };
        Side::BOTH.into_iter().find(carries)
    }
}

impl<'a> UpperStep<'a> {
    pub(super) fn hand_weight(&self, side: Side) -> f32 {
        self.state.faded_weight(Weight::Hands) * self.state.faded_weight(Weight::Hand(side))
    }

    /// What a hand follows, before it has been stepped in this frame.
    pub(super) fn hand_follower(&self, side: Side) -> Follower {
        let hand = &self.state.upper.hands[side as usize];
        hand.foreseen(self.state.controls.goal(Effector::Hand(side)), &self.space)
    }

    pub(super) fn input(&self, side: Side) -> HandInput<'a> {
        HandInput {
            settings: &self.rig.resolved.hands,
            goal: self.state.controls.goal(Effector::Hand(side)).copied(),
            weight: self.hand_weight(side),
            walls: self.state.faded_weight(Weight::Walls(side)),
            may_look: self.state.feet.mode != FeetMode::Cheap && !self.is_arm_taken(side),
            is_in_use: self.state.upper.activity.is_using_arms(),
            is_armed: self.state.controls.weapon.and_then(|weapon| self.rig.arm_that_carries(weapon.joint))
                == Some(side),
            hit: self.hits[side as usize],
            kick: self.kicks[side as usize],
            world: self.world,
            character: self.state.id,
        }
    }

    /// Whether full-body reach, a chain or a weapon has a use for this arm, so that it leaves walls alone.
    fn is_arm_taken(&self, side: Side) -> bool {
        let (rig, state) = (self.rig, &*self.state);
        let Some(arm) = &rig.arms[side as usize] else { return true };
        let hand = REACHERS[side as usize];
        let is_on_arm = |joint: usize| rig.skeleton.is_under(joint, arm.top());
        let has_goal = |effector, weight| state.controls.goal(effector).is_some() && state.faded_weight(weight) > 0.0;
        let has_chain = |(index, chain): (usize, &Chain)| {
            has_goal(Effector::Chain(index), Weight::Chain(index)) && chain.joints().iter().copied().any(is_on_arm)
        };
        state.controls.weapon.is_some_and(|weapon| is_on_arm(weapon.joint))
            || (state.controls.goal(Effector::Reach(hand)).is_some() && state.reach_weight(hand) > 0.0)
            || (has_goal(Effector::Gaze, Weight::Gaze) && rig.gaze_joint().is_some_and(is_on_arm))
            || rig.chains.iter().enumerate().any(has_chain)
    }

    /// Puts a hand where its target will have it, until that is taken back.
    pub(super) fn preview(&mut self, side: Side) -> Option<Preview> {
        let (arm, hand) = (self.rig.arms[side as usize].as_ref()?, &self.state.upper.hands[side as usize]);
        arm.preview(hand, &self.input(side), &self.space, self.pose)
    }

    /// A hand that holds on to the other arm goes second, so that it is not a frame late.
    fn order_of_hands(&self) -> [Side; 2] {
        let held = self.state.controls.goal(Effector::Hand(Side::Left)).and_then(|goal| goal.joint());
        let held = held.or(self.state.upper.hands[Side::Left as usize].held_joint());
        let right_arm = self.rig.arms[Side::Right as usize].as_ref();
        let right_leads = held.zip(right_arm).is_some_and(|(joint, arm)| self.rig.skeleton.is_under(joint, arm.top()));
        if right_leads { [Side::Right, Side::Left] } else { Side::BOTH }
    }

    fn space_of_arms(&self) -> Space<'a> {
        let first = self.rig.arms.iter().flatten().map(Arm::top).min();
        self.space.fixed_before(self.pose, first.unwrap_or_default())
    }

    /// The hands as they would be stepped on the present pose, which is left as it is.
    pub(super) fn previewed_hands(&mut self) -> [Hand; 2] {
        let (space, mut hands) = (self.space_of_arms(), self.state.upper.hands);
        let previews = self.order_of_hands().map(|side| {
            let arm = self.rig.arms[side as usize].as_ref()?;
            Some((arm, arm.rehearse(&mut hands[side as usize], &self.input(side), &space, self.pose)))
        });
        previews.iter().rev().flatten().for_each(|(arm, preview)| arm.take_back(preview, self.pose));
        hands
    }

    pub(super) fn hands(&mut self) {
        let space = self.space_of_arms();
        for side in self.order_of_hands() {
            let Some(arm) = &self.rig.arms[side as usize] else { continue };
            let (input, state) = (self.input(side), &mut *self.state);
            let (hand, journal) = (&mut state.upper.hands[side as usize], &mut state.journal);
            let before = hand.contact;
            self.report.rays +=
                arm.step(hand, &input, &space, self.pose, |pose| journal.keep(arm.written_joints(), pose));
            self.tell_touch(side, before);
        }
    }

    fn tell_touch(&mut self, side: Side, before: Option<WallContact>) {
        let now = self.state.upper.hands[side as usize].contact;
        self.report.touching[side as usize] = now.is_some();
        let (kind, contact, origin) = match (before, now) {
            (None, Some(contact)) => (EventKind::HandTouched(side), contact, self.space.origin),
            (Some(contact), None) => {
                (EventKind::HandReleased(side), contact, self.space.origin - self.space.motion.moved)
            }
            _ => return,
        };
        self.report.add_event(Event {
            kind,
            position: origin + contact.point,
            normal: contact.normal,
            surface: contact.surface,
        });
    }
}
