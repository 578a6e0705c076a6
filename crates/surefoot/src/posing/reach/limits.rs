//! The humanoid's joint limits, by part.

use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::anatomy::Anatomy;
use crate::posing::parts::Limb;
use crate::skeleton::Part;
use crate::solvers::{Interior, JointLimit, LimitShape};

/// Reach turns no finger.
const BODY_PARTS: usize = Part::RightHand as usize + 1;
/// In radians: how far inside its limit a part is [clear](Limits::is_clear) of it.
pub(super) const CLEAR_OF_LIMIT: f32 = 0.12;

#[derive(Clone, Debug)]
pub(super) struct Limits {
    limits: [Option<JointLimit>; BODY_PARTS],
    interiors: [Option<Interior>; BODY_PARTS],
}

/// Each part's animated rotation. One that was past its limit may stay that far out, so that nothing snaps.
pub(super) struct Slack([Quat; BODY_PARTS]);

impl Limits {
    pub fn new(anatomy: &Anatomy) -> Self {
        let by_joint = anatomy.humanoid.limits(&anatomy.skeleton);
        let mut limits: [_; BODY_PARTS] = core::array::from_fn(|index| {
            by_joint.iter().find(|(joint, _)| Some(*joint) == anatomy.joint(Part::ALL[index])).map(|&(_, limit)| limit)
        });
        // A limit is on the turn from the parent joint, which for these is not the limb.
        for joints in anatomy.limbs().filter(|joints| !joints.is_attached) {
            limits[joints.limb.end() as usize] = None;
        }
        let interiors = core::array::from_fn(|index| {
            limits[index]?
                .interior(anatomy.skeleton.joints()[anatomy.joint(Part::ALL[index])?].rest.rotation, CLEAR_OF_LIMIT)
        });
        Self { limits, interiors }
    }

    pub fn of(&self, part: Part) -> Option<&JointLimit> {
        self.limits.get(part as usize)?.as_ref()
    }

    /// Whether a part with this local rotation is known to be well inside its limit.
    pub fn is_clear(&self, part: Part, rotation: Quat) -> bool {
        matches!(self.interiors.get(part as usize), Some(Some(interior)) if interior.contains(rotation))
    }

    /// The middle of a part's cone in its parent joint's space, and its half angle.
    pub fn cone(&self, anatomy: &Anatomy, part: Part) -> Option<(Vec3, f32)> {
        let (limit, rest) = (self.of(part)?, anatomy.skeleton.joints()[anatomy.joint(part)?].rest.rotation);
        let LimitShape::Cone { axis, swing, .. } = limit.shape else { return None };
        Some((rest * limit.neutral * limit.axes * axis, swing))
    }

    /// The allowed local rotation that is nearest to this one and the angle to it, if it is not allowed itself.
    fn excess(&self, anatomy: &Anatomy, part: Part, rotation: Quat) -> Option<(Quat, f32)> {
        let limit = self.of(part).filter(|_| !self.is_clear(part, rotation))?;
        let allowed = limit.clamp(anatomy.skeleton.joints()[anatomy.joint(part)?].rest.rotation, rotation);
        (allowed != rotation).then(|| (allowed, allowed.angle_to(rotation)))
    }

    /// Whether the part had to be turned back.
    pub fn enforce(&self, anatomy: &Anatomy, pose: &mut [Transform], part: Part, slack: &Slack) -> bool {
        let Some(rotation) = anatomy.joint(part).map(|joint| &mut pose[joint].rotation) else { return false };
        let Some((allowed, excess)) = self.excess(anatomy, part, *rotation) else { return false };
        // The bend of a knee or elbow is bounded by its limb's shortest span instead.
        let is_middle = Limb::of(part).is_some_and(|limb| limb.parts()[1] == part);
        let animated = self.excess(anatomy, part, slack.0[part as usize]).filter(|_| !is_middle);
        let slack = animated.map_or(0.0, |(_, excess)| excess);
        if excess > slack {
            *rotation = allowed.slerp(*rotation, slack / excess.at_least(1e-9));
        }
        excess > slack
    }
}

impl Slack {
    pub fn of(anatomy: &Anatomy, pose: &[Transform]) -> Self {
        let rotation =
            |index: usize| anatomy.joint(Part::ALL[index]).map_or(Quat::IDENTITY, |joint| pose[joint].rotation);
        Self(core::array::from_fn(rotation))
    }
}
