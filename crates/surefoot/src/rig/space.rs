//! The space that hands and gaze work in.
//!
//! *Near space* has the world's axes and units, and its origin at the present root. It follows the character, so
//! precision is the same anywhere in the world.

use super::Frame;
use crate::math::{Affine, closed_share};
use crate::{Quat, Skeleton, Transform, Vec3};

/// A root that moves further in a frame than one size, and this many sizes a second, has been teleported.
const FASTEST: f32 = 12.0;
const VELOCITY_HALF_LIFE: f32 = 0.04;

/// A character's axes at rest in model space, and the length that its defaults are shares of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bearings {
    pub up: Vec3,
    pub facing: Vec3,
    pub size: f32,
}

/// How the root moved in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Motion {
    origin: Vec3,
    rotation: Quat,
    pub moved: Vec3,
    pub turned: Quat,
    /// Smoothed, unless the host gave it.
    pub velocity: Vec3,
    /// There was no last frame to carry on from, so everything takes its place at once.
    pub is_first: bool,
    pub is_placed: bool,
}

impl Motion {
    pub fn follow(&mut self, frame: &Frame, bearings: &Bearings) {
        let Transform { translation: origin, rotation, .. } = frame.root;
        let (moved, size) = (origin - self.origin, frame.root.transform_vector(bearings.up).length() * bearings.size);
        if !(self.is_placed && moved.length() <= size * (1.0 + FASTEST * frame.dt)) {
            let velocity = frame.velocity.unwrap_or_default();
            *self = Self { origin, rotation, velocity, is_first: true, is_placed: true, ..Self::default() };
            return;
        }
        let velocity = match frame.velocity {
            Some(velocity) => velocity,
            None => smoothed_rate(self.velocity, moved, VELOCITY_HALF_LIFE, frame.dt),
        };
        let turned = rotation * self.rotation.inverse();
        *self = Self { origin, rotation, moved, turned, velocity, is_first: false, is_placed: true };
    }
}

/// `rate`, brought towards that of moving by `moved` in `dt`.
pub(crate) fn smoothed_rate(rate: Vec3, moved: Vec3, half_life: f32, dt: f32) -> Vec3 {
    if dt > 1e-6 { rate.lerp(moved / dt, closed_share(half_life, dt)) } else { rate }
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

/// The rotation that takes Z to `ahead`, and Y as near to `above` as it can.
pub(crate) fn pointing(ahead: Vec3, above: Vec3) -> Quat {
    let z = ahead.normalize_or(Vec3::Z);
    let y = above.across(z).normalize_or(z.any_perpendicular());
    Quat::from_axes(y.cross(z), y, z)
}

/// An orientation in the space that `by` leads to. Under a mirror, its Y and Z axes are the ones that are kept.
pub(crate) fn reoriented(by: &Affine, orientation: Quat) -> Quat {
    pointing(by.transform_vector(orientation * Vec3::Z), by.transform_vector(orientation * Vec3::Y))
}

/// The angle about the unit vector `axis` from one direction to another, from -π to π.
pub(crate) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (from.across(axis), to.across(axis));
    crate::math::scalar::atan2(from.cross(to).dot(axis), from.dot(to))
}

/// `turn`, cut short at `max_angle`.
pub(crate) fn limited(turn: Quat, max_angle: f32) -> Quat {
    let angle = Quat::IDENTITY.angle_to(turn);
    if angle > max_angle { Quat::IDENTITY.slerp(turn, max_angle / angle) } else { turn }
}

/// The greater of `value` and 0, with the corner rounded over `band` on each side.
pub(crate) fn soft_excess(value: f32, band: f32) -> f32 {
    match value {
        _ if value >= band => value,
        _ if value <= -band => 0.0,
        _ => (value + band) * (value + band) / (4.0 * band),
    }
}
