//! Where a crowd's characters are. Each walks its own wide circle, at its own speed and point in the stride.

use std::f32::consts::TAU;

use surefoot::{Quat, Transform, Vec3};

use crate::figure::{Cycle, DT};
use crate::ground::{REACH, surface};

pub struct Walker {
    centre: Vec3,
    /// Negative for one that goes round the other way.
    radius: f32,
    heading: f32,
    speed: f32,
    frames: usize,
    /// Its place among the cycle's poses.
    pub frame: usize,
    pub root: Transform,
}

/// The same crowd every time.
pub fn scatter(count: usize, cycle: &Cycle) -> Vec<Walker> {
    let mut rng = fastrand::Rng::with_seed(1);
    let walker = |_| {
        let radius = 6.0 + 14.0 * rng.f32();
        let [x, z] = [(); 2].map(|()| (2.0 * rng.f32() - 1.0) * (REACH - 2.0 - radius));
        Walker {
            centre: Vec3::new(x, 0.0, z),
            radius: if rng.bool() { radius } else { -radius },
            heading: rng.f32() * TAU,
            speed: cycle.speed * (0.85 + 0.25 * rng.f32()),
            frames: cycle.poses.len(),
            frame: rng.usize(..cycle.poses.len()),
            root: Transform::IDENTITY,
        }
    };
    (0..count).map(walker).collect()
}

impl Walker {
    /// Moves on by a frame. It casts no ray, which would bring the mesh into the cache outside the timing.
    pub fn advance(&mut self) {
        self.frame = (self.frame + 1) % self.frames;
        self.heading = (self.heading + self.speed * DT / self.radius) % TAU;
        let turn = Quat::from_axis_angle(Vec3::Y, self.heading);
        let Vec3 { x, z, .. } = self.centre - turn * Vec3::X * self.radius;
        self.root = Transform::new(Vec3::new(x, surface(x, z).0, z), turn);
    }

    pub fn velocity(&self) -> Vec3 {
        self.root.rotation * Vec3::Z * self.speed
    }
}
