//! An arm or a leg as a direction, a swivel and an extension.

use super::anatomy::{Anatomy, LimbJoints};
use super::angles::{about, angle_about, twist};
use crate::math::{Lane, Quat, Transform, Vec3, angle_between, scalar};

/// A limb bent by less than this, in radians, is straight, and takes its swivel from its upper bone.
const STRAIGHT: f32 = 1e-5;

/// An arm or a leg. The first three fields fix where its joints are, and the twists complete their rotations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LimbControls {
    /// From the shoulder or hip to the wrist or ankle, in model space. Of any length.
    pub direction: Vec3,
    /// Radians about that line. At 0 a hanging limb has its knee forward or its elbow back; more turns either outward.
    pub swivel: f32,
    /// From 0, fully bent, to 100, straight, evenly in the joint's angle. A limb folded past its limit is below 0.
    pub extension: f32,
    /// The off-hinge rotation: radians about the upper bone, from the plane of the bend to the joint's own hinge.
    pub upper_twist: f32,
    /// Radians about the lower bone, from the plane of the bend.
    pub lower_twist: f32,
}

impl LimbControls {
    pub(super) fn is_finite(&self) -> bool {
        let angles = [self.swivel, self.extension, self.upper_twist, self.lower_twist];
        self.direction.length().is_finite() && angles.iter().all(|value| value.is_finite())
    }
}

impl LimbJoints {
    pub fn controls(&self, anatomy: &Anatomy, pose: &[Transform]) -> LimbControls {
        // Attitudes give a bone's direction more precisely than positions do, which counts when nearly straight.
        let (bones, [upper_length, lower_length]) = (self.bones(anatomy, pose), self.lengths());
        let [upper, lower] = [bones.upper, bones.lower].map(|attitude| attitude * -Vec3::Y);
        let (bend, axis) =
            (angle_between(upper, lower), (upper * upper_length + lower * lower_length).normalize_or(upper));
        let hinge =
            if bend < STRAIGHT { bones.upper * Vec3::X } else { upper.cross(lower - upper) * self.limb.bend_sign() };
        let frame = self.limb.unswivelled(anatomy.carrier(pose, self.limb.parts()[0]), axis);
        let roll = angle_about(axis, frame * Vec3::X, hinge);
        let [plain_upper, plain_lower] = self.untwisted(about(axis, roll) * frame, bend);
        LimbControls {
            direction: anatomy.to_model.transform_vector(axis) / anatomy.leg_length(),
            swivel: roll * self.outward_roll(),
            extension: 100.0 * (1.0 - bend / self.limb.deepest_bend()),
            upper_twist: twist(plain_upper.inverse() * bones.upper),
            lower_twist: twist(plain_lower.inverse() * bones.lower),
        }
    }

    /// Turns the two bones. The hand or foot is left to the caller.
    pub fn set_controls(&self, anatomy: &Anatomy, pose: &mut [Transform], controls: &LimbControls) {
        let [upper, lower, _] = self.limb.parts();
        let asked = anatomy.from_model.transform_vector(controls.direction) * anatomy.leg_length();
        let axis = asked.normalize_or(self.bones(anatomy, pose).axis());
        let frame = self.limb.unswivelled(anatomy.carrier(pose, upper), axis);
        let bend = ((1.0 - controls.extension / 100.0) * self.limb.deepest_bend()).within(0.0, core::f32::consts::PI);
        let plain = self.untwisted(about(axis, controls.swivel * self.outward_roll()) * frame, bend);
        anatomy.set_attitude(pose, upper, plain[0] * about(Vec3::Y, controls.upper_twist));
        anatomy.set_attitude(pose, lower, plain[1] * about(Vec3::Y, controls.lower_twist));
    }

    /// The attitudes of the two bones, once a limb that lay `straight` has bent about its X axis and kept its line.
    fn untwisted(&self, straight: Quat, bend: f32) -> [Quat; 2] {
        let ([upper, lower], (sin, cos)) = (self.lengths(), scalar::sin_cos(bend));
        let lead = scalar::atan2(lower * sin, upper + lower * cos);
        [-lead, bend - lead].map(|angle| straight * about(Vec3::X, angle * self.limb.bend_sign()))
    }

    /// The sign of the turn about the limb's line that takes its knee or elbow outward.
    fn outward_roll(&self) -> f32 {
        -self.limb.bend_sign() * self.limb.side().outward().x
    }
}
