//! How the root moves from one frame to the next.

use super::rest_axes::RestAxes;
use crate::frame::{Frame, is_travel};
use crate::math::{Quat, Transform, Vec3, smoothed_rate};

const VELOCITY_HALF_LIFE: f32 = 0.04;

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
    pub fn follow(&mut self, frame: &Frame, rest_axes: &RestAxes) {
        let Transform { translation: origin, rotation, .. } = frame.root;
        let (moved, size) = (origin - self.origin, frame.root.transform_vector(rest_axes.up).length() * rest_axes.size);
        if !(self.is_placed && is_travel(moved / size, frame.dt)) {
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
