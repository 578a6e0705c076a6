//! The humanoid's joint limits, by part.

use crate::math::Lane;
use crate::posing::Limb;
use crate::posing::anatomy::Anatomy;
use crate::solvers::LimitShape;
use crate::{JointLimit, Part, Quat, Transform, Vec3};

/// Reach turns no finger.
const BODY_PARTS: usize = Part::RightHand as usize + 1;

#[derive(Clone, Debug)]
pub(super) struct Limits([Option<JointLimit>; BODY_PARTS]);

/// How far past its limit each part was animated, in radians. It may stay that far out, so that nothing snaps.
pub(super) struct Slack([f32; BODY_PARTS]);

impl Limits {
    pub fn new(anatomy: &Anatomy) -> Self {
        let by_joint = anatomy.humanoid.limits(&anatomy.skeleton);
        let mut limits = core::array::from_fn(|index| {
            by_joint.iter().find(|(joint, _)| Some(*joint) == anatomy.joint(Part::ALL[index])).map(|&(_, limit)| limit)
        });
        // A limit is on the turn from the parent joint, which for these is not the limb.
        for joints in anatomy.limbs().filter(|joints| !joints.is_attached) {
            limits[joints.limb.end() as usize] = None;
        }
        Self(limits)
    }

    pub fn of(&self, part: Part) -> Option<&JointLimit> {
        self.0.get(part as usize)?.as_ref()
    }

    /// The middle of a part's cone in its parent joint's space, and its half angle.
    pub fn cone(&self, anatomy: &Anatomy, part: Part) -> Option<(Vec3, f32)> {
        let (limit, rest) = (self.of(part)?, anatomy.skeleton.joints()[anatomy.joint(part)?].rest.rotation);
        let LimitShape::Cone { axis, swing, .. } = limit.shape else { return None };
        Some((rest * limit.neutral * limit.axes * axis, swing))
    }

    /// A part's joint, and the allowed local rotation nearest to the one that it has.
    fn allowed(&self, anatomy: &Anatomy, pose: &[Transform], part: Part) -> Option<(usize, Quat)> {
        let joint = anatomy.joint(part)?;
        Some((joint, self.of(part)?.clamp(anatomy.skeleton.joints()[joint].rest.rotation, pose[joint].rotation)))
    }

    pub fn slack(&self, anatomy: &Anatomy, pose: &[Transform]) -> Slack {
        Slack(core::array::from_fn(|index| {
            // The bend of a knee or elbow is bounded by its limb's shortest span instead.
            let is_middle = Limb::of(Part::ALL[index]).is_some_and(|limb| limb.parts()[1] == Part::ALL[index]);
            let allowed = if is_middle { None } else { self.allowed(anatomy, pose, Part::ALL[index]) };
            allowed
                .filter(|&(joint, allowed)| allowed != pose[joint].rotation)
                .map_or(0.0, |(joint, allowed)| allowed.angle_to(pose[joint].rotation))
        }))
    }

    /// Whether the part had to be turned back.
    pub fn enforce(&self, anatomy: &Anatomy, pose: &mut [Transform], part: Part, slack: &Slack) -> bool {
        let Some((joint, allowed)) = self.allowed(anatomy, pose, part) else { return false };
        let (rotation, slack) = (pose[joint].rotation, slack.0[part as usize]);
        let is_out = allowed != rotation && allowed.angle_to(rotation) > slack;
        if is_out {
            pose[joint].rotation = allowed.slerp(rotation, slack / allowed.angle_to(rotation).at_least(1e-9));
        }
        is_out
    }
}
