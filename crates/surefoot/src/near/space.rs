//! One character's axes and joints in near space.

use super::motion::Motion;
use super::rest_axes::RestAxes;
use crate::frame::Frame;
use crate::math::{Affine, Transform, Vec3};
use crate::skeleton::Skeleton;

/// One character in one frame.
#[derive(Clone, Copy)]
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
    /// A joint that will not move, and its place, so that the joints above it need not be gone through again.
    fixed: Option<(usize, Affine)>,
}

impl<'a> Space<'a> {
    pub fn new(skeleton: &'a Skeleton, rest_axes: &RestAxes, frame: &Frame, motion: Motion) -> Self {
        let from_model = Affine { origin: Vec3::ZERO, ..Affine::from_transform(&frame.root) };
        let tall = from_model.transform_vector(rest_axes.up);
        let up = tall.normalize_or(Vec3::Y);
        let forward = from_model.transform_vector(rest_axes.facing).across(up).normalize_or(up.any_perpendicular());
        let (origin, size) = (frame.root.translation, tall.length() * rest_axes.size);
        Self { skeleton, from_model, origin, up, forward, size, motion, dt: frame.dt, fixed: None }
    }

    /// The same space, quicker to use for as long as no joint that comes before `first` in the skeleton is moved.
    pub fn fixed_before(&self, pose: &[Transform], first: usize) -> Self {
        let parent = self.skeleton.joints().get(first).and_then(|joint| joint.parent);
        Self { fixed: parent.map(|parent| (parent, self.joint(pose, parent))), ..*self }
    }

    pub fn joint(&self, pose: &[Transform], joint: usize) -> Affine {
        match self.fixed {
            Some((fixed, place)) if fixed == joint && !pose.is_empty() => place,
            Some((fixed, place)) if !pose.is_empty() && self.skeleton.is_under(joint, fixed) => {
                place * self.through(pose, fixed + 1, joint)
            }
            _ => self.from_model * self.skeleton.model_affine(pose, joint),
        }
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

    /// The origin of the same.
    pub fn origin_through(&self, pose: &[Transform], top: usize, joint: usize) -> Vec3 {
        let line = self.skeleton.lineage(joint).skip(1).take_while(|&index| index >= top);
        line.fold(pose[joint].translation, |below, index| pose[index].transform_point(below))
    }
}
