//! Rotations as three angles: about Y, then about the turned X, then about the twice-turned Z.

use crate::math::scalar::atan2;
use crate::math::{Quat, Vec3};

/// The length of the turned Z axis's shadow on the floor below which Y and Z are one axis, and Z does their work.
const GIMBAL_LOCK: f32 = 4e-6;

pub(super) fn rotation(angles: Vec3) -> Quat {
    if angles == Vec3::ZERO {
        return Quat::IDENTITY;
    }
    about(Vec3::Y, angles.y) * about(Vec3::X, angles.x) * about(Vec3::Z, angles.z)
}

/// Of the two sets of angles that give `rotation`, the one that turns least. An elbow bent by 2 radians is X alone.
pub(super) fn angles(rotation: Quat) -> Vec3 {
    let forward = rotation * Vec3::Z;
    let given = |y: f32| {
        // Taking X and Z from what Y leaves keeps the whole exact, however uncertain Y is.
        let rest = about(Vec3::Y, -y) * rotation;
        let (z_axis, x_row) = (rest * Vec3::Z, rest.inverse() * Vec3::X);
        Vec3::new(atan2(-z_axis.y, z_axis.z), y, atan2(-x_row.y, x_row.x))
    };
    if forward.across(Vec3::Y).length() < GIMBAL_LOCK {
        return given(0.0);
    }
    let [near, far] = [1.0, -1.0].map(|sign| given(atan2(sign * forward.x, sign * forward.z)));
    let size = |angles: Vec3| angles.x.abs() + angles.y.abs() + angles.z.abs();
    if size(far) < size(near) { far } else { near }
}

pub(super) fn about(axis: Vec3, angle: f32) -> Quat {
    Quat::from_axis_angle(axis, angle)
}

/// The angle about the unit vector `axis` from one vector to another, from -π to π.
pub(super) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    atan2(from.cross(to).dot(axis), from.across(axis).dot(to))
}

/// How far `rotation` turns about Y, leaving out its swing, from -π to π.
pub(super) fn twist(rotation: Quat) -> f32 {
    2.0 * if rotation.w < 0.0 { atan2(-rotation.y, -rotation.w) } else { atan2(rotation.y, rotation.w) }
}

/// The same turn on the other side of the body.
pub(super) fn mirrored(angles: Vec3) -> Vec3 {
    Vec3::new(angles.x, 0.0 - angles.y, 0.0 - angles.z)
}

/// The rotation that takes -Y to the unit vector `bone`, and X as near to `hinge` as that allows.
pub(super) fn along(bone: Vec3, hinge: Vec3) -> Quat {
    let x = hinge.across(bone).normalize_or(bone.any_perpendicular());
    Quat::from_axes(x, -bone, bone.cross(x))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};

    #[test]
    fn angles_round_trip_even_in_gimbal_lock() {
        let mut rng = fastrand::Rng::with_seed(1);
        for nudge in [0.0, 1e-6, 1e-5, 1e-3, 1.0] {
            for _ in 0..500 {
                let wild = random_direction(&mut rng) * 3.0;
                let locked = rotation(Vec3 { x: core::f32::consts::FRAC_PI_2 + nudge, ..wild });
                for turn in [locked, random_rotation(&mut rng)] {
                    assert!(rotation(angles(turn)).angle_to(turn) < 1e-5, "{turn:?}");
                }
            }
        }
    }

    #[test]
    fn deep_bend_stays_one_angle() {
        let bend = Vec3::X * -2.4;
        assert!(angles(rotation(bend)).distance(bend) < 1e-5);
    }
}
