//! The weapon and the gaze, which share the spine with each other and with whatever has been placed already.

use super::UpperStep;
use crate::gaze::{Attention, Effort, Gaze, Weapon};
use crate::math::{Lane, Quat, Vec3, limited};
use crate::near::Goal;
use crate::rig::state::{Effector, Weight};
use crate::skeleton::Side;

/// The furthest that a wrist turns to finish what the spine could not, in radians.
const WRIST_RANGE: f32 = 1.5;

impl UpperStep<'_> {
    pub(super) fn aim(&mut self) {
        let (weight, state) = (self.state.faded_weight(Weight::Aim), &mut *self.state);
        let goal = state.controls.goal(Effector::Aim).copied().filter(|_| state.controls.weapon.is_some());
        // A weapon that has been put away is still what turns back.
        state.upper.weapon = state.controls.weapon.unwrap_or(state.upper.weapon);
        let (weapon, mut attention) = (state.upper.weapon, state.upper.aim);
        if weight == 0.0 || !weapon.is_usable(self.space.skeleton.joints().len()) {
            attention = Attention::default();
        } else if goal.is_some() || attention.is_awake() {
            self.keep_body();
            let effort = Effort { aimer: weapon.at_breech(), weight, braced: 0.0 };
            self.point(&self.rig.aim, &mut attention, goal, effort, 1.0, |_| 1.0);
        }
        self.state.upper.aim = attention;
    }

    pub(super) fn gaze(&mut self) {
        let (weight, goal, mut attention) =
            (self.state.faded_weight(Weight::Gaze), self.gaze_goal(), self.state.upper.gaze);
        let Some(gaze) = self.rig.gaze.as_ref().filter(|_| goal.is_some() || attention.is_awake()) else { return };
        if weight == 0.0 {
            return self.state.upper.gaze = Attention::default();
        }
        self.keep_body();
        let braced = self.braced();
        let (skeleton, upper) = (self.space.skeleton, &self.state.upper);
        let (weapon, aiming) = (upper.weapon.joint, upper.aim.presence() * self.state.faded_weight(Weight::Aim));
        let beside_weapon = |joint: usize| 1.0 - aiming * f32::from(aiming > 0.0 && skeleton.is_under(weapon, joint));
        let effort = Effort { aimer: gaze.aimer(), weight, braced };
        // The gaze's own joints are the user's choice, so the wrist helps only where a target has tied them.
        let carrier = self.rig.arm_that_carries(effort.aimer.joint);
        let wrist = carrier.map_or(0.0, |side| self.hand_follower(side).presence() * self.hand_weight(side));
        self.point(gaze, &mut attention, goal, effort, wrist, beside_weapon);
        self.state.upper.gaze = attention;
    }

    /// The objects that the hands are going to, or else the gaze's own target.
    fn gaze_goal(&self) -> Option<Goal> {
        let object = |side: Side| {
            let is_drawn = self.state.upper.hands[side as usize].progress.draws_gaze();
            self.state.controls.goal(Effector::Hand(side)).copied().filter(|_| is_drawn)
        };
        match Side::BOTH.map(object) {
            [Some(left), Some(right)] if left.joint == right.joint => {
                Some(Goal { position: left.position.lerp(right.position, 0.5), ..left })
            }
            [left, right] => right.or(left).or(self.state.controls.goal(Effector::Gaze).copied()),
        }
    }

    /// Turns a line of joints to a goal, and leaves this share of what they lack to the `wrist` that carries the aimer.
    /// The hands are solved later, so those that carry the aimer or the goal are previewed.
    fn point(
        &mut self,
        gaze: &Gaze,
        attention: &mut Attention,
        goal: Option<Goal>,
        effort: Effort,
        wrist: f32,
        freedom: impl Fn(usize) -> f32,
    ) {
        let carrier = self.rig.arm_that_carries(effort.aimer.joint);
        let bearer = goal.and_then(|goal| self.rig.arm_that_carries(goal.joint()?));
        let previewed = Side::BOTH.map(|side| [carrier, bearer].contains(&Some(side)).then(|| self.preview(side))?);
        let holds = self.holds();
        let freedom = |joint: usize| freedom(joint) * holds.freedom(joint);
        let wanted = gaze.step(attention, goal.as_ref(), &effort, &freedom, &self.space, self.pose);
        if let Some((side, wanted)) = carrier.zip(wanted) {
            self.finish_with_wrist(side, effort.aimer, wanted, wrist);
        }
        for (arm, preview) in self.rig.arms.iter().zip(previewed).filter_map(|(arm, done)| arm.as_ref().zip(done)) {
            arm.take_back(&preview, self.pose);
        }
    }

    /// The way that a weapon which is not being aimed will point.
    pub(super) fn previewed_barrel(&mut self, weapon: Weapon) -> Vec3 {
        let side = self.rig.arm_that_carries(weapon.joint);
        let preview = side.and_then(|side| self.rig.arms[side as usize].as_ref().zip(self.preview(side)));
        let barrel = weapon.line(&self.space, self.pose).1;
        preview.inspect(|(arm, preview)| arm.take_back(preview, self.pose));
        barrel
    }

    fn finish_with_wrist(&mut self, side: Side, aimer: Weapon, wanted: Vec3, share: f32) {
        let Some(arm) = &self.rig.arms[side as usize] else { return };
        let (wrist, palm) = (self.space.joint(self.pose, arm.hand()).origin, arm.near_palm(&self.space, self.pose));
        let pivot = wrist.lerp(palm.translation, self.hand_follower(side).presence() * self.hand_weight(side));
        let (origin, barrel) = aimer.line(&self.space, self.pose);
        // The turn moves the start of the line, and so changes the turn.
        let lack = (0..3).fold(Quat::IDENTITY, |turn, _| {
            Quat::from_arc(barrel, (wanted - pivot - turn * (origin - pivot)).normalize_or(barrel))
        });
        let turn = Quat::IDENTITY.nlerp(limited(lack, WRIST_RANGE), share);
        self.kicks[side as usize].turn = turn;
        self.barrel = self.barrel.or(Some(turn * barrel));
    }

    /// How far the hands are out to a wall. With no last frame to tell it, they look now.
    fn braced(&mut self) -> f32 {
        let braced = Side::BOTH.map(|side| {
            let mut hand = self.state.upper.hands[side as usize];
            if let Some(arm) = self.rig.arms[side as usize].as_ref().filter(|_| self.space.motion.is_first) {
                self.report.rays += arm.find_wall(&mut hand, &self.input(side), &self.space, self.pose).1;
            }
            hand.braced
        });
        braced[0].at_least(braced[1])
    }
}
