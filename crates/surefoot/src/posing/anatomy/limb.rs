//! The joints of an arm or a leg.

use crate::math::{Quat, Transform, Vec3};
use crate::posing::parts::Limb;

#[derive(Clone, Debug)]
pub(in crate::posing) struct LimbJoints {
    pub limb: Limb,
    pub upper: usize,
    pub lower: usize,
    /// The hand or foot.
    pub end: Option<usize>,
    /// Whether the end hangs from the lower bone. One that does not is put there after every change.
    pub is_attached: bool,
    /// The root, the middle and the tip at rest.
    pub rest: [Vec3; 3],
    /// The joints whose translations make up its length.
    pub links: Vec<usize>,
}

/// A limb in one pose.
#[derive(Clone, Copy)]
pub(in crate::posing) struct Bones {
    pub root: Vec3,
    pub middle: Vec3,
    pub tip: Vec3,
    /// The attitudes of the two bones.
    pub upper: Quat,
    pub lower: Quat,
}

impl Bones {
    pub fn lengths(&self) -> [f32; 2] {
        [self.root.distance(self.middle), self.middle.distance(self.tip)]
    }

    pub fn tip_frame(&self) -> Transform {
        Transform::new(self.tip, self.lower)
    }
}

impl LimbJoints {
    /// Of the two bones, at rest.
    pub fn lengths(&self) -> [f32; 2] {
        [self.rest[0].distance(self.rest[1]), self.rest[1].distance(self.rest[2])]
    }

    pub fn length(&self) -> f32 {
        self.lengths().iter().sum()
    }

    pub fn lengthen(&self, pose: &mut [Transform], factor: f32) {
        self.links.iter().for_each(|&joint| pose[joint].translation = pose[joint].translation * factor);
    }

    /// The share by which both bones are longer than at rest. Clips whose bones merely differ from the rest have none.
    pub fn stretch(&self, bones: &Bones) -> f32 {
        let [upper, lower] = [0, 1].map(|bone| bones.lengths()[bone] / self.lengths()[bone] - 1.0);
        if upper > 1e-4 && (upper - lower).abs() < 1e-3 { upper } else { 0.0 }
    }
}
