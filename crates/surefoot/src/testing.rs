//! Seeded random values for property tests.

use crate::{Quat, Vec3};

pub(crate) fn random_direction(rng: &mut fastrand::Rng) -> Vec3 {
    loop {
        let point = Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0));
        if (0.1..1.0).contains(&point.length()) {
            return point / point.length();
        }
    }
}

pub(crate) fn random_rotation(rng: &mut fastrand::Rng) -> Quat {
    Quat::from_axis_angle(random_direction(rng), rng.f32() * core::f32::consts::TAU)
}
