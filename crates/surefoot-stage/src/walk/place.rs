//! A position and a heading on the level.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use surefoot::{Quat, Transform, Vec3};

/// Where a character stands, seen from above, and which way it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    /// World X and Z.
    pub position: DVec2,
    /// Radians about +Y, by which model space is turned.
    pub heading: f64,
}

impl Place {
    /// That of an upright root.
    pub fn of(root: &Transform) -> Self {
        Self { position: level(root.translation), heading: bearing(level(root.rotation * Vec3::Z)) }
    }

    /// The root transform of a character at this place, with its origin at `height`.
    pub fn root(&self, height: f32) -> Transform {
        let turn = Quat::from_axis_angle(Vec3::Y, wrapped(self.heading) as f32);
        Transform::new(raised(self.position, height), turn)
    }

    /// Where `inner`, which is relative to this place, is in the world.
    pub(super) fn then(&self, inner: Self) -> Self {
        Self { position: self.position + turned(inner.position, self.heading), heading: self.heading + inner.heading }
    }

    pub(super) fn inverse(&self) -> Self {
        Self { position: -turned(self.position, -self.heading), heading: -self.heading }
    }
}

/// A point or a vector seen from above.
pub(super) fn level(vector: Vec3) -> DVec2 {
    DVec2::new(vector.x.into(), vector.z.into())
}

pub(super) fn raised(position: DVec2, height: f32) -> Vec3 {
    Vec3::new(position.x as f32, height, position.y as f32)
}

/// The turn about +Y that takes +Z to `direction`.
pub(super) fn bearing(direction: DVec2) -> f64 {
    direction.x.atan2(direction.y)
}

pub(super) fn turned(vector: DVec2, angle: f64) -> DVec2 {
    DVec2::from_angle(-angle).rotate(vector)
}

/// The same turn, between -π and π.
pub(super) fn wrapped(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}
