//! The stages of a solve: the trunk leans, and then the limbs and the head follow.

use arrayvec::ArrayVec;

use super::BodyReach;
use super::demands::Demands;
use super::lean::Leaning;
use super::limits::Slack;
use super::task::{GOALS, PartTarget, Task};
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::anatomy::LimbJoints;
use crate::posing::grip::Anchor;
use crate::skeleton::Part;

/// A pin that is this near, in leg lengths, is held.
const HELD: f32 = 4e-6;
/// The shares of the trunk's turn that a free arm and the head undo, so that one hangs and the other looks ahead.
const ARM_HANGS: f32 = 0.8;
const HEAD_STAYS: f32 = 0.4;
/// How often a limb's swivel may give way to its root's limit.
const SWIVEL_TRIES: usize = 4;

impl BodyReach {
    /// Moves the trunk until every limb can do the rest. Gives whether it moved.
    pub(super) fn lean(&self, pose: &mut [Transform], task: &Task, slack: &Slack, leaning: &mut Leaning) -> bool {
        let start = self.trunk.hinges_in(pose);
        if !self.relax(pose, &Demands::new(self, pose, task), &start, slack, leaning) {
            return false;
        }
        self.enforce_trunk(pose, slack);
        let end = self.trunk.hinges_in(pose);
        let holds_at = |pose: &mut [Transform], share: f32| {
            for (joint, (start, end)) in self.trunk.joints().zip(start.iter().zip(&end)) {
                pose[joint] = Transform { scale: start.scale, ..start.lerp(end, share) };
            }
            self.make_room(pose, task)
        };
        // Pins that pull against each other can leave no room. Then the trunk goes only as far as they allow.
        if !self.make_room(pose, task) {
            let mut share = if holds_at(pose, 0.0) { 0.0 } else { 1.0 };
            for halving in 1..10 {
                let further = share + 1.0 / (1 << halving) as f32;
                share = if further < 1.0 && holds_at(pose, further) { further } else { share };
            }
            holds_at(pose, share);
        }
        true
    }

    /// Shifts the hips by what is left over, so that every pin is exactly in reach. Gives whether that worked.
    fn make_room(&self, pose: &mut [Transform], task: &Task) -> bool {
        let ring = |joints: &LimbJoints| {
            let goal = task.goals[joints.limb as usize].filter(|goal| goal.weight.is_none())?;
            let bones = joints.bones(&self.anatomy, pose);
            Some((goal.position - bones.root, bones.span(core::f32::consts::PI), bones.length()))
        };
        let rings: ArrayVec<_, 4> = self.anatomy.limbs().filter_map(ring).collect();
        let mut shift = Vec3::ZERO;
        let has_room = (0..64).any(|_| {
            let mut worst = 0.0;
            for &(centre, shortest, longest) in &rings {
                let distance = shift.distance(centre);
                let excess = distance - distance.within(shortest, longest);
                shift += (centre - shift).normalize_or(Vec3::Y) * excess;
                worst = excess.abs().at_least(worst);
            }
            worst <= HELD
        });
        self.anatomy.shift_hips(pose, shift);
        has_room
    }

    pub(super) fn follow_with_limbs(&self, pose: &mut [Transform], task: &Task, slack: &Slack, has_moved: bool) {
        let anatomy = &*self.anatomy;
        for joints in anatomy.limbs() {
            let Some(grip) = &task.grips[joints.limb as usize] else { continue };
            let goal = task.goals[joints.limb as usize].as_ref().filter(|goal| goal.moves_limb);
            if has_moved && goal.is_none_or(|goal| goal.say() < 1.0) {
                let (upper, share) = (joints.limb.parts()[0], if joints.limb.is_leg() { 1.0 } else { ARM_HANGS });
                anatomy.set_attitude(pose, upper, anatomy.attitude(pose, upper).slerp(grip.bones.upper, share));
                self.limits.enforce(anatomy, pose, upper, slack);
                grip.place_end(anatomy, joints, pose, None);
            }
            match goal {
                Some(goal) if goal.weight.is_some() => self.reach_with(joints, pose, goal, grip, slack),
                Some(pin) => {
                    grip.bend(anatomy, joints, pose, pin.position, pin.attitude);
                    if self.swivel_into_limit(joints, pose, pin.position, slack) {
                        grip.place_end(anatomy, joints, pose, pin.attitude);
                    }
                }
                None => {}
            }
        }
    }

    fn reach_with(&self, joints: &LimbJoints, pose: &mut [Transform], goal: &PartTarget, grip: &Anchor, slack: &Slack) {
        let (anatomy, [upper, _, end], say) = (&*self.anatomy, joints.limb.parts(), goal.say());
        let free = Anchor::measure(anatomy, joints, pose);
        let wanted = free.bones.tip.lerp(goal.position, say) - free.bones.root;
        let shortest = grip.bones.span(joints.limb.deepest_bend()).at_most(grip.bones.root.distance(grip.bones.tip));
        let tip = free.bones.root + wanted.normalize_or(free.bones.axis()) * wanted.length().at_least(shortest);
        // A foot stays level, and a hand goes with its arm.
        let attitude = goal.attitude.or(joints.limb.is_leg().then_some(grip.end)).map(|held| free.end.slerp(held, say));
        let grip = if say < 1.0 { free.rolled_towards(grip, say) } else { *grip };
        grip.bend(anatomy, joints, pose, tip, attitude);
        if let Some(pole) = goal.pole {
            joints.face(anatomy, pose, pole, goal.weight.unwrap_or(1.0));
        }
        self.swivel_into_limit(joints, pose, tip, slack);
        self.limits.enforce(anatomy, pose, upper, slack);
        grip.place_end(anatomy, joints, pose, attitude);
        self.limits.enforce(anatomy, pose, end, slack);
    }

    /// Turning the root back to its limit, and the tip back to its place, leaves a change of swivel. Gives whether
    /// there was any.
    fn swivel_into_limit(&self, joints: &LimbJoints, pose: &mut [Transform], tip: Vec3, slack: &Slack) -> bool {
        for tries in 0..SWIVEL_TRIES {
            if !self.limits.enforce(&self.anatomy, pose, joints.limb.parts()[0], slack) {
                return tries > 0;
            }
            joints.swing_to(&self.anatomy, pose, tip);
        }
        true
    }

    /// `before` is the head's animated attitude, if the trunk has moved since.
    pub(super) fn follow_with_head(&self, pose: &mut [Transform], task: &Task, slack: &Slack, before: Option<Quat>) {
        let (anatomy, goal) = (&*self.anatomy, task.goals[GOALS - 1].filter(|goal| goal.part == Part::Head));
        let now = anatomy.attitude(pose, Part::Head);
        let steadied = before.map(|before| now.slerp(before, HEAD_STAYS));
        let asked = goal.and_then(|goal| Some(steadied.unwrap_or(now).slerp(goal.attitude?, goal.say())));
        let Some(wanted) = asked.or(steadied) else { return };
        // The neck takes half, unless that would pull the head off its target.
        let neck_share = 0.5 * (1.0 - goal.map_or(0.0, |goal| goal.say()));
        let neck = Quat::IDENTITY.slerp(wanted * now.inverse(), neck_share) * anatomy.attitude(pose, Part::Neck);
        for (part, attitude) in [(Part::Neck, neck), (Part::Head, wanted)] {
            let carries = |joint: usize| anatomy.limbs().any(|limb| anatomy.skeleton.is_under(limb.upper, joint));
            if !anatomy.joint(part).is_some_and(carries) {
                anatomy.set_attitude(pose, part, attitude);
                self.limits.enforce(anatomy, pose, part, slack);
            }
        }
    }
}
