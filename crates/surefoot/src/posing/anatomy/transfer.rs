//! Between a skeleton's joints and a portable pose.

use super::Anatomy;
use super::limb::LimbJoints;
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::parts::PARTS;
use crate::posing::pose::{Posture, tidy};
use crate::skeleton::Part;

/// The least share of its length that a negative stretch leaves a limb.
const SHORTEST_LIMB: f32 = 0.1;

impl Anatomy {
    /// Joints that `pose` is too short for are at rest.
    pub fn capture(&self, pose: &[Transform]) -> Posture {
        self.capture_about(pose, &self.pivot(pose))
    }

    /// As `capture`, for a pivot that the skeleton may have no joint to show.
    pub fn capture_about(&self, pose: &[Transform], pivot: &Transform) -> Posture {
        let mut posture = Posture::NEUTRAL;
        posture.set_pivot(pivot);
        posture.offset = tidy(self.offset(pose, &posture.pivot()));
        let mut attitudes = core::array::from_fn(|index| self.attitude(pose, Part::ALL[index]));
        for joints in self.limbs() {
            posture.stretch[joints.limb as usize] = joints.stretch(&joints.bones(self, pose));
            let swing = even_to_own(joints, &attitudes).inverse();
            self.swing_limb(joints, swing, &mut attitudes);
        }
        posture.set_attitudes(&attitudes);
        posture
    }

    /// Writes every driven joint. `pose` must be long enough.
    pub fn apply(&self, posture: &Posture, pose: &mut [Transform]) {
        let links = self.limbs().flat_map(|joints| &joints.links);
        self.driven.iter().chain(links).for_each(|&joint| pose[joint] = self.skeleton.joints()[joint].rest);
        let mut attitudes = self.without_missing_ends(posture).attitudes();
        for joints in self.limbs() {
            joints.lengthen(pose, (1.0 + posture.stretch[joints.limb as usize]).at_least(SHORTEST_LIMB));
            self.swing_limb(joints, even_to_own(joints, &attitudes), &mut attitudes);
        }
        if let Some(root) = self.root.filter(|_| posture.pivot != Vec3::ZERO) {
            self.carry(pose, root, &posture.pivot());
        }
        for &(part, _) in &self.order {
            self.set_attitude(pose, part, attitudes[self.stands_for(part) as usize]);
        }
        let seat = posture.pivot().transform_point(self.seat + posture.offset);
        self.set_position(pose, self.hips, seat - self.hips_frame(pose).rotation * self.hips_to_seat);
        self.limbs().for_each(|joints| joints.attach_end(self, pose));
    }

    /// How the root joint has moved from rest.
    pub fn pivot(&self, pose: &[Transform]) -> Transform {
        let Some(root) = self.root else { return Transform::IDENTITY };
        let [now, rest] = [pose, &[]].map(|pose| self.place(pose, root));
        let turn = (now.rotation * rest.rotation.inverse()).normalize();
        Transform::new(now.translation - turn * rest.translation, turn)
    }

    pub fn offset(&self, pose: &[Transform], pivot: &Transform) -> Vec3 {
        pivot.inverse().transform_point(self.hips_frame(pose).transform_point(self.hips_to_seat)) - self.seat
    }

    /// Fingers and toes must not follow the turn of a wrist or ankle that the character lacks.
    fn without_missing_ends(&self, posture: &Posture) -> Posture {
        let mut posture = *posture;
        for joints in self.limbs().filter(|joints| joints.end.is_none()) {
            posture.angles[joints.limb.end() as usize] = Vec3::ZERO;
        }
        posture
    }

    /// The last joint of a short spine or neck also does the turning of the parts that it lacks.
    fn stands_for(&self, part: Part) -> Part {
        let lacks = |parts: &[Part]| parts.iter().all(|&part| self.joint(part).is_none());
        match part {
            Part::Spine if lacks(&[Part::Chest, Part::UpperChest]) => Part::UpperChest,
            Part::Chest if lacks(&[Part::UpperChest]) => Part::UpperChest,
            Part::Neck if lacks(&[Part::Head]) => Part::Head,
            _ => part,
        }
    }

    /// A hand goes with its arm, so that a straight wrist stays straight. A foot keeps its angle to the floor.
    fn swing_limb(&self, joints: &LimbJoints, swing: Quat, attitudes: &mut [Quat; PARTS]) {
        let parts = joints.limb.parts();
        let carried: &[Part] = if joints.limb.is_leg() { &[] } else { joints.limb.side().fingers() };
        let count = if joints.limb.is_leg() && joints.end.is_some() { 2 } else { 3 };
        for &part in parts[..count].iter().chain(carried) {
            attitudes[part as usize] = swing * attitudes[part as usize];
        }
    }
}

/// A pose's angles are those of a figure whose upper and lower bones are equally long. This is the swing that makes a
/// limb of other proportions, bent as much, point the same way from root to tip.
fn even_to_own(joints: &LimbJoints, attitudes: &[Quat; PARTS]) -> Quat {
    let [upper, lower, _] = joints.limb.parts().map(|part| attitudes[part as usize] * -Vec3::Y);
    let [upper_length, lower_length] = joints.lengths();
    let own = (upper * upper_length + lower * lower_length).normalize_or(upper);
    Quat::from_arc(own, (upper + lower).normalize_or(own))
}
