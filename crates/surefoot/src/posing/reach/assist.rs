//! What a rig asks of the body besides reaching: help for an arm that it solves itself, and hips that move.

use super::BodyReach;
use super::task::PartTarget;
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::grip::Anchor;
use crate::posing::parts::{Limb, Pins};
use crate::skeleton::Side;
use crate::solvers::Target;

/// Moving the hips straightens a leg no further than this share of its length, or than it was. A knee would snap.
const STRAIGHTEST: f32 = 0.97;

impl BodyReach {
    /// The trunk starts to help at this share of a limb's length, so that the limb does not lock.
    pub(crate) const EASY_REACH: f32 = 0.99;

    /// A goal that only the trunk answers, by bringing the shoulder within reach of `wrist`, in model space.
    pub(super) fn lean_goal(&self, pose: &[Transform], side: Side, wrist: Vec3) -> Option<PartTarget> {
        let goal = self.goal(pose, side.arm().end(), &Target::new(wrist))?;
        Some(PartTarget { moves_limb: false, ..goal })
    }

    /// Shifts the hips and turns them about themselves, in model space, while the feet stay. They drop if they must.
    pub(crate) fn move_hips(&self, pose: &mut [Transform], shift: Vec3, turn: Quat) {
        let anatomy = &*self.anatomy;
        let anchors = anatomy.anchors(pose, Pins::FEET);
        let legs = [Limb::LeftLeg, Limb::RightLeg].map(|leg| {
            let joints = anatomy.limb(leg)?;
            Some((joints, Anchor::measure(anatomy, joints, pose), anchors[leg as usize]?))
        });
        let (hips, turn) = (anatomy.hips_frame(pose).translation, anatomy.turn_from_model(turn));
        let moved = hips + anatomy.from_model.transform_vector(shift);
        let motion = Transform::new(moved - turn * hips, turn);
        let drop = legs.iter().flatten().fold(0.0, |drop: f32, (_, Anchor { bones, .. }, anchor)| {
            let longest = bones.root.distance(anchor.translation).at_least(STRAIGHTEST * bones.length());
            let line = motion.transform_point(bones.root) - anchor.translation;
            drop.at_least(line.y - (longest * longest - line.x * line.x - line.z * line.z).at_least(0.0).root())
        });
        anatomy.carry(pose, anatomy.hips, &Transform { translation: motion.translation - Vec3::Y * drop, ..motion });
        for (joints, grip, anchor) in legs.iter().flatten() {
            grip.bend(anatomy, joints, pose, anchor.translation, Some(anchor.rotation));
        }
    }
}
