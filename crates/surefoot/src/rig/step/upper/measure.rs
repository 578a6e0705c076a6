//! The report, measured on the pose that the host gets.

use super::{Pull, UpperStep};
use crate::gaze::Weapon;
use crate::hands::Outcome;
use crate::math::scalar::atan2;
use crate::math::{Lane, Transform, Vec3};
use crate::rig::state::{Effector, REACHERS};
use crate::rig::step::report::{Event, EventKind};
use crate::skeleton::Side;
use crate::solvers::{Reach, ReachStatus};

/// A part within this many leg lengths of its target has reached it.
const TOLERANCE: f32 = 2e-3;
/// Where two hands hold a load: how far under the shoulders, and before them, in leg lengths.
const LOAD: [f32; 2] = [0.36, 0.4];

impl UpperStep<'_> {
    pub(super) fn measure(&mut self) {
        let (upper, gaze) = (&self.state.upper, self.rig.gaze.as_ref().map(|gaze| gaze.aimer()));
        let [gaze, aim] =
            [(Effector::Gaze, gaze, &upper.gaze), (Effector::Aim, self.state.controls.weapon, &upper.aim)].map(
                |(effector, aimer, attention)| self.angle_off(effector, aimer.filter(|_| attention.has_target())?),
            );
        (self.report.gaze_error, self.report.aim_error) = (gaze, aim);
        self.measure_chains();
        self.measure_reach();
        let arrivals = Side::BOTH.map(|side| self.measure_hand(side));
        if let [Some(left), Some(right)] = arrivals
            && self.state.upper.hands.iter().all(|hand| hand.progress.is_carrying())
        {
            self.share_load([left, right]);
        }
    }

    fn goal_point(&self, effector: Effector) -> Option<Vec3> {
        Some(self.state.controls.goal(effector)?.near(&self.space, self.pose).position)
    }

    fn angle_off(&self, effector: Effector, aimer: Weapon) -> Option<f32> {
        let (origin, direction) = aimer.line(&self.space, self.pose);
        let line = self.goal_point(effector)? - origin;
        Some(atan2(line.cross(direction).length(), line.dot(direction)))
    }

    /// From a joint to an effector's target, in model units.
    fn distance(&self, effector: Effector, joint: usize) -> Option<f32> {
        let line = self.goal_point(effector)? - self.space.joint(self.pose, joint).origin;
        Some(self.space.from_model.inverse().transform_vector(line).length())
    }

    fn measure_chains(&mut self) {
        for (index, chain) in self.rig.chains.iter().enumerate() {
            let effector = Effector::Chain(index);
            let distance = chain.joints().last().and_then(|&tip| self.distance(effector, tip));
            let Some((reach, distance)) = self.report.reach_mut(effector).zip(distance) else { continue };
            // A chain has a tolerance of its own.
            if reach.reached() && distance > reach.distance + 0.1 * TOLERANCE * self.rig.leg_length() {
                reach.status = ReachStatus::HeldBack;
            }
            reach.distance = if reach.status == ReachStatus::BadInput { reach.distance } else { distance };
        }
    }

    fn measure_reach(&mut self) {
        for (part, Pull { weight, miss }) in REACHERS.into_iter().zip(self.pulls).filter(|(_, pull)| pull.weight > 0.0)
        {
            let Some(end) = self.rig.measured.body_reach.as_ref().and_then(|reach| reach.locate(self.pose, part))
            else {
                continue;
            };
            let Some(goal) = self.goal_point(Effector::Reach(part)) else { continue };
            let distance = self.space.from_model.inverse().transform_point(goal).distance(end);
            let out_by = if weight == 1.0 { miss.at_most(distance) } else { 0.0 };
            let reach = Reach::measured(distance, TOLERANCE * self.rig.leg_length(), out_by, 1);
            self.report.add_reach(Effector::Reach(part), reach);
        }
    }

    /// Returns the palm in near space, if it has just arrived on an object.
    fn measure_hand(&mut self, side: Side) -> Option<Transform> {
        let (effector, arm) = (Effector::Hand(side), self.rig.arms[side as usize].as_ref());
        let point = self.goal_point(effector).filter(|_| !self.state.upper.hands[side as usize].progress.is_carrying());
        let miss = arm.zip(point).map(|(arm, point)| arm.miss(point, &self.space, self.pose));
        if let Some((distance, out_by)) = miss.filter(|_| self.hand_weight(side) > 0.0) {
            let world_per_model = self.space.size / self.rig.leg_length();
            let reach = Reach::measured(
                distance / world_per_model,
                TOLERANCE * self.rig.leg_length(),
                out_by / world_per_model,
                1,
            );
            self.report.add_reach(effector, reach);
        }
        let progress = &mut self.state.upper.hands[side as usize].progress;
        let has_let_go = progress.take_let_go();
        let outcome = progress.settle(miss.map_or(f32::MAX, |(distance, _)| distance / self.space.size));
        if !progress.is_active() && outcome.is_some() {
            self.state.clear_target(effector);
        }
        let kind = outcome.map(|outcome| match outcome {
            Outcome::Arrived => EventKind::HandArrived(side),
            Outcome::LostReach => EventKind::HandLostReach(side),
        });
        let mut palm = Transform::IDENTITY;
        for kind in has_let_go.then_some(EventKind::HandLetGo(side)).into_iter().chain(kind) {
            palm = arm.map_or(palm, |arm| arm.near_palm(&self.space, self.pose));
            let (position, normal) = (self.space.origin + palm.translation, palm.rotation * -Vec3::Z);
            self.report.add_event(Event { kind, position, normal, surface: 0 });
        }
        (outcome == Some(Outcome::Arrived)).then_some(palm)
    }

    /// Both palms go the same way, so that they keep their distance.
    fn share_load(&mut self, palms: [Transform; 2]) {
        let space = &self.space;
        let shoulders = self.rig.arms.iter().flatten().map(|arm| space.joint(&[], arm.shoulder()).origin * 0.5);
        let place = shoulders.fold((space.forward * LOAD[1] - space.up * LOAD[0]) * space.size, |sum, half| sum + half);
        let shift = place - palms[0].translation.lerp(palms[1].translation, 0.5);
        for (hand, palm) in self.state.upper.hands.iter_mut().zip(palms) {
            hand.progress.share_load(palm, shift, self.rig.resolved.hands.half_life, space);
        }
    }
}
