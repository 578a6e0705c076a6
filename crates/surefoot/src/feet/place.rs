//! A piece of floor that a foot rides on.

use crate::math::Lane;
use crate::{Quat, Vec3};

/// The cosine of the steepest tilt that slopes are worked out for. Walls would divide by zero.
const STEEPEST: f32 = 0.2;

/// A point with a tilt and a heading, in ground space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Place {
    pub point: Vec3,
    /// Takes body space's axes to it.
    pub turn: Quat,
}

impl Place {
    /// Faces `heading`, a turn about Y, on a plane that climbs by `gradient` for each unit along X and Z.
    pub fn on_slope(point: Vec3, heading: Quat, gradient: Vec3) -> Self {
        let normal = Vec3::new(-gradient.x, 1.0, -gradient.z).normalize_or(Vec3::Y);
        Self { point, turn: Quat::from_arc_or_about(Vec3::Y, normal, Vec3::X) * heading }
    }

    /// How much its plane climbs for each unit along X and Z.
    pub fn gradient(&self) -> Vec3 {
        gradient_of(self.turn * Vec3::Y)
    }

    /// Its turn about Y, without the tilt.
    pub fn heading(&self) -> Quat {
        Quat::new(0.0, self.turn.y, 0.0, self.turn.w).normalize()
    }

    pub fn carry(&mut self, by: &Carry) {
        *self = Self { point: by.point(self.point), turn: (by.turn * self.turn).normalize() };
    }
}

/// How a surface has moved since the last frame, in ground space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Carry {
    pub turn: Quat,
    pub pivot: Vec3,
    pub shift: Vec3,
}

impl Carry {
    /// How far it moves a point.
    pub fn travel(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.turn * arm - arm + self.shift
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        point + self.travel(point)
    }
}

pub(super) fn gradient_of(normal: Vec3) -> Vec3 {
    level(normal) / -normal.y.at_least(STEEPEST)
}

/// A vector without its height.
pub(super) fn level(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}

/// The level direction to the left of a level direction.
pub(super) fn left_of(direction: Vec3) -> Vec3 {
    Vec3::new(direction.z, 0.0, -direction.x)
}

/// A turn about Y of about `angle` radians: within 5% up to a radian, and never more than half a turn.
pub(super) fn yaw(angle: f32) -> Quat {
    Quat::new(0.0, angle * 0.5, 0.0, 1.0 - angle * angle * (1.0 / 12.0)).normalize()
}

/// About the angle of the turn about Y from one heading to another: twice the sine of half of it.
pub(super) fn yaw_between(from: Quat, to: Quat) -> f32 {
    let sine = from.w * to.y - from.y * to.w;
    if from.w * to.w + from.y * to.y < 0.0 { -2.0 * sine } else { 2.0 * sine }
}
