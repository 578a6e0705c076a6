//! Making rotations from directions, and measuring them.

use super::affine::Affine;
use super::quat::Quat;
use super::scalar::{atan2, nearest_whole};
use super::vector::Vec3;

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
    atan2(from.cross(to).dot(axis), from.dot(to))
}

/// The angle by which `turn` twists about the unit vector `axis`, from -π to π.
pub(crate) fn twist(turn: Quat, axis: Vec3) -> f32 {
    2.0 * atan2(turn.vector().dot(axis) * 1.0_f32.copysign(turn.w), turn.w.abs())
}

/// The same turn, from -π to π.
pub(crate) fn wrapped(angle: f32) -> f32 {
    angle - nearest_whole(angle / core::f32::consts::TAU) * core::f32::consts::TAU
}

/// `turn`, cut short at `max_angle`.
pub(crate) fn limited(turn: Quat, max_angle: f32) -> Quat {
    // An angle is less than its tangent, so most turns need no angle.
    if turn.vector().length() < 0.5 * max_angle * turn.w.abs() {
        return turn;
    }
    let angle = Quat::IDENTITY.angle_to(turn);
    if angle > max_angle { Quat::IDENTITY.slerp(turn, max_angle / angle) } else { turn }
}

/// The axis of a turn, times its angle.
pub(crate) fn rotation_vector(turn: Quat) -> Vec3 {
    let (axis, sine) = (if turn.w < 0.0 { -turn.vector() } else { turn.vector() }, turn.vector().length());
    if sine > 0.0 { axis * (2.0 * atan2(sine, turn.w.abs()) / sine) } else { Vec3::ZERO }
}

/// The turn that has this [`rotation_vector`].
pub(crate) fn turn_of(vector: Vec3) -> Quat {
    Quat::from_axis_angle(vector.normalize_or(Vec3::Y), vector.length())
}

/// The angle between two vectors, from 0 to π.
pub(crate) fn angle_between(a: Vec3, b: Vec3) -> f32 {
    atan2(a.cross(b).length(), a.dot(b))
}
