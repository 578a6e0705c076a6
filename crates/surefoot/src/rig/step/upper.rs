//! The behaviours that run after the feet, for one character.

use arrayvec::ArrayVec;

use super::{Event, EventKind, Member, Report};
use crate::gaze::Effort;
use crate::hands::{Arm, Errand, Hand, Spot};
use crate::math::scalar::atan2;
use crate::math::{Lane, reoriented};
use crate::near::{Follower, Sought, Space};
use crate::posing::Pins;
use crate::rig::state::REACHERS;
use crate::{Chain, Effector, FeetMode, Part, Quat, Reach, Rig, Side, State, Target, Transform, Vec3, Weight, World};

/// A part within this many sizes of its target has reached it.
const TOLERANCE: f32 = 2e-3;

/// One character in one frame.
struct Turn<'a> {
    rig: &'a Rig,
    space: Space<'a>,
    state: &'a mut State,
    pose: &'a mut [Transform],
    report: &'a mut Report,
}

impl Rig {
    pub(super) fn looks_for_walls(&self, state: &State) -> bool {
        let looks = |side: usize| state.upper.wants_walls[side] && self.arms[side].is_some();
        state.feet.mode != FeetMode::Cheap && (looks(0) || looks(1))
    }

    /// Whether full-body reach, a chain or an aimed weapon has a use for this arm, so that it leaves walls alone.
    fn is_busy(&self, arm: &Arm, side: Side, state: &State) -> bool {
        let is_on_arm = |joint: usize| self.skeleton.is_under(joint, arm.top());
        let has_goal = |effector, weight| state.controls.goal(effector).is_some() && state.faded_weight(weight) > 0.0;
        let has_chain = |(index, chain): (usize, &Chain)| {
            has_goal(Effector::Chain(index), Weight::Chain(index)) && chain.joints().iter().copied().any(is_on_arm)
        };
        has_goal(Effector::Reach(REACHERS[side as usize]), Weight::Reach)
            || (has_goal(Effector::Gaze, Weight::Gaze) && self.gaze_joint().is_some_and(is_on_arm))
            || self.chains.iter().enumerate().any(has_chain)
    }

    #[inline]
    pub(super) fn step_upper(&self, member: &mut Member<'_>, world: &dyn World) {
        let state = &mut *member.state;
        let runs = state.upper.is_awake || self.looks_for_walls(state) || state.controls.goals().next().is_some();
        let has_run = core::mem::replace(&mut state.upper.has_run, runs);
        if runs {
            self.run_upper(member, world);
        } else if has_run {
            state.upper.hands.iter_mut().for_each(Hand::look_away);
        }
    }

    fn run_upper(&self, Member { state, pose, frame, report }: &mut Member<'_>, world: &dyn World) {
        let space = Space::new(&self.skeleton, &self.survey.bearings, frame, state.motion);
        let mut turn = Turn { rig: self, space, state, pose, report };

        turn.reach(if frame.airborne { Pins::NONE } else { Pins::FEET });
        turn.foresee_walls(world);
        turn.gaze();
        turn.chains();
        turn.hands(world);

        let upper = &mut state.upper;
        upper.is_awake = upper.gaze.is_awake()
            || upper.hands.iter().any(Hand::is_awake)
            || upper.reach.iter().chain(&state.chains).any(Follower::is_awake);
    }
}

impl Turn<'_> {
    fn reach(&mut self, pins: Pins) {
        let Self { rig, space, state, pose, report } = self;
        let Some((reach, humanoid)) = rig.survey.reach.as_ref().zip(rig.humanoid()) else { return };
        let mut targets = ArrayVec::<(Part, Target), { REACHERS.len() }>::new();
        for (index, part) in REACHERS.into_iter().enumerate() {
            let (follower, goal) = (&mut state.upper.reach[index], state.controls.goal(Effector::Reach(part)));
            let Some(sought) = follower.step(goal, space, pose, rig.settings.hands.half_life) else { continue };
            let weight = sought.weight * state.faded_weight(Weight::Reach) * state.faded_weight(Weight::ReachOf(part));
            // A limb's parts are listed from its root, so the two before its end are its upper and lower bones.
            let joints = [2, 1, 0].map(|back| humanoid.joint(Part::ALL[part as usize - back]).unwrap_or(0));
            targets.extend((weight > 0.0).then(|| (part, in_model(&sought, joints, space, pose).with_weight(weight))));
        }
        if targets.is_empty() {
            return;
        }
        state.journal.keep(reach.written_joints(), pose);
        for (part, miss) in reach.solve(pose, &targets, pins).misses() {
            if state.controls.goal(Effector::Reach(part)).is_some() {
                let is_whole = targets.iter().any(|(ours, target)| *ours == part && target.weight() == 1.0);
                let out_by = if is_whole { miss } else { 0.0 };
                report.add_reach(Effector::Reach(part), Reach::measured(miss, TOLERANCE * rig.leg_length(), out_by, 1));
            }
        }
    }

    /// The gaze needs to know whether the hands are braced. With no last frame to tell it, they have a rehearsal.
    fn foresee_walls(&mut self, world: &dyn World) {
        if !self.space.motion.is_first || self.state.controls.goal(Effector::Gaze).is_none() {
            return;
        }
        let (kept, hands) = (self.state.journal.mark(), self.state.upper.hands);
        for side in Side::BOTH {
            self.hand(side, world);
        }
        self.state.journal.rewind(kept, self.pose);
        self.report.forget_reaches_of_hands();
        for (hand, before) in self.state.upper.hands.iter_mut().zip(hands) {
            hand.contact = before.contact;
        }
    }

    fn gaze(&mut self) {
        let Self { rig, space, state, pose, report } = self;
        let (weight, goal) = (state.faded_weight(Weight::Gaze), state.controls.goal(Effector::Gaze));
        let Some(gaze) = rig.gaze.as_ref().filter(|_| goal.is_some() || state.upper.gaze.is_awake()) else { return };
        if weight == 0.0 {
            return state.upper.gaze = Default::default();
        }
        state.journal.keep(gaze.written_joints(), pose);
        let effort = Effort { weight, braced: state.upper.hands[0].braced.at_least(state.upper.hands[1].braced) };
        if gaze.step(&mut state.upper.gaze, goal, effort, space, pose) {
            let (origin, direction) = gaze.line_of_sight(space, pose);
            let line = goal.map(|goal| goal.near(space, pose).position - origin);
            report.gaze_error = line.map(|line| atan2(line.cross(direction).length(), line.dot(direction)));
        }
    }

    fn chains(&mut self) {
        let Self { rig, space, state, pose, report } = self;
        for (index, chain) in rig.chains.iter().enumerate() {
            let weight = state.faded_weight(Weight::Chain(index));
            let (follower, goal) = (&mut state.chains[index], state.controls.goal(Effector::Chain(index)));
            let sought = follower.step(goal, space, pose, rig.settings.fade_half_life).filter(|_| weight > 0.0);
            let (Some(sought), &[root, .., tip]) = (sought, chain.joints()) else { continue };
            let middle = chain.joints()[chain.joints().len() / 2];
            state.journal.keep(chain.written_joints(), pose);
            let reach = chain
                .solve(pose, &in_model(&sought, [root, middle, tip], space, pose).with_weight(sought.weight * weight));
            if goal.is_some() {
                report.add_reach(Effector::Chain(index), reach);
            }
        }
    }

    /// A hand that holds on to the other arm goes second, so that it is not a frame late.
    fn hands(&mut self, world: &dyn World) {
        let held = self.state.controls.goal(Effector::Hand(Side::Left)).and_then(|goal| goal.joint);
        let held = held.or(self.state.upper.hands[Side::Left as usize].held_joint());
        let right_arm = self.rig.arms[Side::Right as usize].as_ref();
        let right_leads = held.zip(right_arm).is_some_and(|(joint, arm)| self.rig.skeleton.is_under(joint, arm.top()));
        for side in if right_leads { [Side::Right, Side::Left] } else { Side::BOTH } {
            let before = self.state.upper.hands[side as usize].contact;
            self.hand(side, world);
            self.tell_touch(side, before);
        }
    }

    fn hand(&mut self, side: Side, world: &dyn World) {
        let Self { rig, space, state, pose, report } = self;
        let Some(arm) = &rig.arms[side as usize] else { return };
        let errand = Errand {
            settings: &rig.settings.hands,
            goal: state.controls.goal(Effector::Hand(side)),
            weight: state.faded_weight(Weight::Hands) * state.faded_weight(Weight::Hand(side)),
            walls: state.faded_weight(Weight::Walls(side)),
            may_look: state.feet.mode != FeetMode::Cheap && !rig.is_busy(arm, side, state),
            world,
            character: state.id,
        };
        let hand = &mut state.upper.hands[side as usize];
        if errand.weight == 0.0 {
            return *hand = Hand::default();
        }
        report.rays += arm.step(hand, &errand, space, pose, |pose| state.journal.keep(arm.written_joints(), pose));
        if let Some(goal) = errand.goal {
            let (distance, out_by) = arm.miss(goal.near(space, pose).position, space, pose);
            let unit = space.size / rig.leg_length();
            let reach = Reach::measured(distance / unit, TOLERANCE * rig.leg_length(), out_by / unit, 1);
            report.add_reach(Effector::Hand(side), reach);
        }
    }

    fn tell_touch(&mut self, side: Side, before: Option<Spot>) {
        let now = self.state.upper.hands[side as usize].contact;
        self.report.touching[side as usize] = now.is_some();
        let (kind, spot, origin) = match (before, now) {
            (None, Some(spot)) => (EventKind::HandTouched(side), spot, self.space.origin),
            (Some(spot), None) => (EventKind::HandReleased(side), spot, self.space.origin - self.space.motion.moved),
            _ => return,
        };
        self.report.add_event(Event {
            kind,
            position: origin + spot.point,
            normal: spot.normal,
            surface: spot.surface,
        });
    }
}

/// A target for a line of joints. An orientation or a pole that is fading is blended with what the pose has.
fn in_model(sought: &Sought, [root, middle, tip]: [usize; 3], space: &Space<'_>, pose: &[Transform]) -> Target {
    let (to_model, animated) = (space.from_model.inverse(), |joint| space.skeleton.model_transform(pose, joint));
    let mut target = Target::new(to_model.transform_point(sought.position));
    if let Some((orientation, weight)) = sought.orientation {
        target = target.with_orientation(animated(tip).rotation.slerp(reoriented(&to_model, orientation), weight));
    }
    if let Some((pole, weight)) = sought.pole {
        let [root, middle, tip] = [root, middle, tip].map(|joint| animated(joint).translation);
        let line = |end: Vec3| (end - root).normalize_or(Vec3::Y);
        let own = root + Quat::from_arc(line(tip), line(target.position())) * (middle - root);
        target = target.with_pole(own.lerp(to_model.transform_point(pole), weight));
    }
    target
}
