//! What moves the hips and the spine: offsets, full-body reach, help for the hands, and impulses.

use arrayvec::ArrayVec;

use super::{Pull, UpperStep};
use crate::hands::Kick;
use crate::math::{Lane, Vec3, turn_of};
use crate::offsets::{Need, Offset, Offsets};
use crate::posing::{BodyReach, Leaning};
use crate::rig::state::{Effector, REACHERS};
use crate::skeleton::{Part, Side};
use crate::solvers::Target;

/// The share of a recoil's turn that the spine takes from the wrist.
const RECOIL_IN_SPINE: f32 = 0.25;
/// How far a recoil drives the hand back, in leg lengths for each radian.
const RECOIL_TRAVEL: f32 = 0.2;
/// The share of a bow that the arms undo, so that they hang.
const ARMS_HANG: f32 = 0.65;

type Targets = ArrayVec<(Part, Target), { REACHERS.len() }>;

impl UpperStep<'_> {
    pub(super) fn apply_offsets(&mut self) {
        if self.state.upper.posture.is_awake() {
            let (half_life, size) = (self.rig.resolved.fade_half_life, self.rig.leg_length());
            let offsets = self.state.upper.posture.step(half_life, size, &self.space);
            self.offset(&offsets);
        }
    }

    fn offset(&mut self, offsets: &Offsets) {
        self.keep_body();
        self.rig.trunk.apply(offsets, self.rig.measured.body_reach.as_ref(), &self.space, self.pose);
    }

    /// Helps the hands that interactions have sent beyond their reach.
    pub(super) fn stoop(&mut self) {
        let needs: ArrayVec<_, 2> = Side::BOTH.into_iter().filter_map(|side| self.need(side)).collect();
        if needs.is_empty() {
            return;
        }
        let (offsets, bow) =
            self.rig.trunk.stoop(&needs, self.state.upper.activity.speed() * self.space.size, &self.space, self.pose);
        self.offset(&offsets);
        for arm in self.rig.arms.iter().flatten() {
            arm.swing(turn_of(bow * -ARMS_HANG), &self.space, self.pose);
        }
    }

    fn need(&mut self, side: Side) -> Option<Need> {
        let arm = self.rig.arms[side as usize].as_ref().filter(|_| self.rig.measured.body_reach.is_some())?;
        let input = self.state.upper.hands[side as usize].progress.is_awake().then(|| self.input(side))?;
        arm.need(&mut self.state.upper.hands[side as usize], &input, &self.space, self.pose)
    }

    /// The hands that hold on to the world are in the same solve, so that it does not pull them off.
    pub(super) fn solve_full_body(&mut self) {
        let Some(reach) = &self.rig.measured.body_reach else { return };
        let targets = self.reach_targets();
        let leaning = &mut self.state.upper.leaning;
        if targets.is_empty() {
            return *leaning = Leaning::upright();
        } else if self.space.motion.is_first {
            *leaning = Leaning::default();
        } else {
            leaning.move_on(self.space.dt);
        }
        let to_model = self.space.from_model.inverse();
        let wrists = Side::BOTH.map(|side| Some(to_model.transform_point(self.wrist_to_hold(side)?)));
        self.keep_body();
        let report = reach.solve_and_lean(self.pose, &targets, wrists, self.pins, &mut self.state.upper.leaning);
        for (part, miss) in report.misses() {
            if let Some(index) = REACHERS.iter().position(|&reacher| reacher == part) {
                self.pulls[index].miss = miss;
            }
        }
    }

    fn reach_targets(&mut self) -> Targets {
        let mut targets = Targets::new();
        let Some(humanoid) = self.rig.humanoid() else { return targets };
        for (index, part) in REACHERS.into_iter().enumerate() {
            let (state, half_life) = (&mut *self.state, self.rig.resolved.hands.half_life);
            let (follower, goal) =
                (&mut state.upper.reach_followers[index], state.controls.goal(Effector::Reach(part)));
            let Some(smoothed) = follower.step(goal, &self.space, self.pose, half_life) else { continue };
            let weight = smoothed.weight * state.reach_weight(part);
            // A limb's parts are listed from its root, so the two before its end are its upper and lower bones.
            let joints = [2, 1, 0].map(|back| humanoid.joint(Part::ALL[part as usize - back]).unwrap_or(0));
            self.pulls[index].weight = weight;
            targets.extend((weight > 0.0).then(|| (part, self.in_model(&smoothed, joints).with_weight(weight))));
        }
        targets
    }

    pub(super) fn apply_impulses(&mut self) {
        if !self.state.upper.impulses.is_awake() {
            return;
        }
        let (mut offsets, recoil) = self.state.upper.impulses.step(self.rig.humanoid(), &self.space, self.pose);
        offsets.chest = offsets.chest + self.apply_recoil(recoil);
        self.hits = offsets.hands;
        let (targets, wrists) = (self.reached_hands(), Side::BOTH.map(|side| self.wrist_to_hold(side)));
        self.offset(&offsets);

        // A hand that holds on to the world stops the body, once its arm has no more to give.
        let is_taut = |side: Side, wrist: &Vec3| {
            let arm = self.rig.arms[side as usize].as_ref();
            arm.is_some_and(|arm| arm.stretch_to(*wrist, &self.space, self.pose) > BodyReach::EASY_REACH)
        };
        let to_model = self.space.from_model.inverse();
        let wrists = Side::BOTH.map(|side| wrists[side as usize].filter(|wrist| is_taut(side, wrist)));
        if let Some(reach) =
            self.rig.measured.body_reach.as_ref().filter(|_| !targets.is_empty() || wrists != [None; 2])
        {
            let wrists = wrists.map(|wrist| wrist.map(|wrist| to_model.transform_point(wrist)));
            reach.solve_and_lean(self.pose, &targets, wrists, self.pins, &mut Leaning::default());
        }
    }

    /// The hands that full-body reach has placed, as targets that keep them there.
    fn reached_hands(&self) -> Targets {
        let hands = REACHERS.into_iter().zip(self.pulls).take(2).filter(|(_, pull)| pull.weight > 0.0);
        let target = |(part, Pull { weight, .. })| {
            let place = self.rig.skeleton.model_transform(self.pose, self.rig.humanoid()?.joint(part)?);
            Some((part, Target::new(place.translation).with_orientation(place.rotation).with_weight(weight)))
        };
        hands.filter_map(target).collect()
    }

    fn wrist_to_hold(&self, side: Side) -> Option<Vec3> {
        let (arm, hand) = (self.rig.arms[side as usize].as_ref()?, &self.state.upper.hands[side as usize]);
        arm.wrist_to_hold(hand, &self.input(side), BodyReach::EASY_REACH, &self.space, self.pose)
    }

    /// Gives the hand that carries the weapon its part of the kick, and returns the chest's.
    fn apply_recoil(&mut self, angle: f32) -> Offset {
        let aimer = self.rig.gaze.as_ref().map(|gaze| gaze.aimer());
        let weapon =
            self.state.controls.weapon.or(aimer.filter(|aimer| self.rig.arm_that_carries(aimer.joint).is_some()));
        let Some(weapon) = weapon.filter(|_| angle != 0.0) else { return Offset::default() };
        let carrier = self.rig.arm_that_carries(weapon.joint);
        let barrel = self.barrel.unwrap_or_else(|| self.previewed_barrel(weapon));
        let turn = barrel.cross(self.space.up).normalize_or(self.space.forward.cross(self.space.up)) * angle;
        let Some(side) = carrier else { return Offset { shift: Vec3::ZERO, turn } };
        let holds = self.holds();
        let freedom = self.rig.trunk.spine().iter().fold(1.0, |least, &joint| holds.freedom(joint).at_most(least));
        let in_spine = RECOIL_IN_SPINE * freedom * f32::from(!self.rig.trunk.spine().is_empty());
        let Kick { shift, turn: aim } = &mut self.kicks[side as usize];
        *shift = barrel * (-RECOIL_TRAVEL * self.space.size * angle.abs().at_most(1.0));
        *aim = turn_of(turn * (1.0 - in_spine)) * *aim;
        Offset { shift: Vec3::ZERO, turn: turn * in_spine }
    }
}
