//! Angles in degrees. They go through the runtime's own trigonometry, so every platform builds the same bits.

use surefoot::{Quat, Vec3};

/// A turn about +X: what points up tips forwards, and what points forwards tips down.
pub(super) fn pitch(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::X, degrees.to_radians())
}

/// A turn about +Y, towards the figure's left.
pub(super) fn yaw(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, degrees.to_radians())
}

/// A turn about +Z, which raises the figure's left side.
pub(super) fn roll(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Z, degrees.to_radians())
}

/// A cosine with a period of 1.
pub(super) fn wave(cycles: f32) -> f32 {
    (pitch(360.0 * cycles) * Vec3::Y).y
}

/// The angle of a slope that gains `rise` over `run`.
pub(super) fn slope(rise: f32, run: f32) -> f32 {
    let direction = Vec3::new(run, rise, 0.0).normalize_or(Vec3::X);
    Quat::from_arc(Vec3::X, direction).angle_to(Quat::IDENTITY).to_degrees().copysign(rise)
}

/// The same point on the figure's other side.
pub(super) fn mirror_point(point: Vec3) -> Vec3 {
    Vec3::new(-point.x, point.y, point.z)
}

/// The same turn on the figure's other side.
pub(super) fn mirror_turn(turn: Quat) -> Quat {
    Quat::new(turn.x, -turn.y, -turn.z, turn.w)
}
