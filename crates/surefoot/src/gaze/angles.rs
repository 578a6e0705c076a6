//! Directions as a yaw and a pitch. A pair is kept in a vector's `x` and `y`, so that it can be smoothed like one.

use crate::math::scalar::{atan2, sin_cos};
use crate::math::{Quat, Vec3};
use crate::near::Space;

/// The yaw about the character's up from its facing, and the pitch above the level, of a direction in near space.
pub(super) fn angles_of(direction: Vec3, space: &Space<'_>) -> Vec3 {
    let (left, ahead) = (direction.dot(space.up.cross(space.forward)), direction.dot(space.forward));
    Vec3::new(atan2(left, ahead), atan2(direction.dot(space.up), (left * left + ahead * ahead).sqrt()), 0.0)
}

pub(super) fn direction_of(angles: Vec3, space: &Space<'_>) -> Vec3 {
    let ((left, ahead), (rise, run)) = (sin_cos(angles.x), sin_cos(angles.y));
    (space.forward * ahead + space.up.cross(space.forward) * left) * run + space.up * rise
}

/// The turn that adds `change` to the angles of a direction that has `from`. It adds no roll.
pub(super) fn turn_by(change: Vec3, from: Vec3, space: &Space<'_>) -> Quat {
    let (left, ahead) = sin_cos(from.x);
    let right = space.forward * left - space.up.cross(space.forward) * ahead;
    Quat::from_axis_angle(space.up, change.x) * Quat::from_axis_angle(right, change.y)
}

/// The same angles, with a yaw from -π to π.
pub(super) fn wrapped(angles: Vec3) -> Vec3 {
    Vec3 { x: crate::math::wrapped(angles.x), ..angles }
}
