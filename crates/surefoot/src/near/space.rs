//! One character's axes and joints in near space.

use super::Motion;
use crate::math::Affine;
use crate::{Frame, Skeleton, Transform, Vec3};

/// A character's axes at rest in model space, and the length that its defaults are shares of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bearings {
    pub up: Vec3,
    pub facing: Vec3,
    pub size: f32,
}

/// One character in one frame.
pub(crate) struct Space<'a> {
    pub skeleton: &'a Skeleton,
    pub from_model: Affine,
    /// The root, in world space.
    pub origin: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The character's size in world units.
    pub size: f32,
    pub motion: Motion,
    pub dt: f32,
}

impl<'a> Space<'a> {
    pub fn new(skeleton: &'a Skeleton, bearings: &Bearings, frame: &Frame, motion: Motion) -> Self {
        let from_model = Affine { origin: Vec3::ZERO, ..Affine::from_transform(&frame.root) };
        let tall = from_model.transform_vector(bearings.up);
        let up = tall.normalize_or(Vec3::Y);
        let forward = from_model.transform_vector(bearings.facing).across(up).normalize_or(up.any_perpendicular());
        let (origin, size) = (frame.root.translation, tall.length() * bearings.size);
        Self { skeleton, from_model, origin, up, forward, size, motion, dt: frame.dt }
    }

    pub fn joint(&self, pose: &[Transform], joint: usize) -> Affine {
        self.from_model * self.skeleton.model_affine(pose, joint)
    }

    /// The space that a joint's local transform is in.
    pub fn above(&self, pose: &[Transform], joint: usize) -> Affine {
        self.skeleton.joints()[joint].parent.map_or(self.from_model, |parent| self.joint(pose, parent))
    }

    /// `joint` in the space that the local transform of its ancestor `top` is in. Its own local transform is included.
    pub fn through(&self, pose: &[Transform], top: usize, joint: usize) -> Affine {
        let line = self.skeleton.lineage(joint).skip(1).take_while(|&index| index >= top);
        line.fold(Affine::from_transform(&pose[joint]), |below, index| Affine::from_transform(&pose[index]) * below)
    }
}
