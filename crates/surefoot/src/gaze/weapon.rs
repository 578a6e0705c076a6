//! What is aimed.

use crate::math::{Transform, Vec3};
use crate::near::Space;

/// Something that a character carries and aims. Give it to [`State::set_weapon`](crate::State::set_weapon).
/// It need not be a joint of the skeleton, only fixed to one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Weapon {
    pub(crate) joint: usize,
    /// These are in the joint's space.
    pub(super) muzzle: Vec3,
    pub(super) forward: Vec3,
}

impl Weapon {
    /// The weapon goes with the joint of this index, such as a hand. `muzzle` is in that joint's space, and its +Z
    /// points along the barrel.
    pub fn new(joint: usize, muzzle: Transform) -> Self {
        Self { joint, muzzle: muzzle.translation, forward: muzzle.transform_vector(Vec3::Z) }
    }

    pub(crate) fn is_usable(&self, joints: usize) -> bool {
        self.joint < joints && self.muzzle.is_finite() && self.forward.length().is_normal()
    }

    /// The same line from its point nearest the joint, which moves least as the weapon turns.
    pub(crate) fn at_breech(self) -> Self {
        Self { muzzle: self.muzzle.across(self.forward.normalize_or(Vec3::Z)), ..self }
    }

    /// Where its line starts and which way it goes, in near space.
    pub(crate) fn line(&self, space: &Space<'_>, pose: &[Transform]) -> (Vec3, Vec3) {
        let joint = space.joint(pose, self.joint);
        (joint.transform_point(self.muzzle), joint.transform_vector(self.forward).normalize_or(space.forward))
    }
}
