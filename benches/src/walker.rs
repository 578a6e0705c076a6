//! A character that walks its own wide circle on the hills, at its own speed and point in the stride.

use std::f32::consts::TAU;

use surefoot::{Frame, Quat, Transform, Vec3};

use crate::actor::Actor;
use crate::figure::{Cycle, DT};
use crate::ground::{REACH, surface};

pub struct Walker<'a> {
    cycle: &'a Cycle,
    centre: Vec3,
    /// Negative for one that goes round the other way.
    radius: f32,
    heading: f32,
    speed: f32,
    /// Its place among the cycle's poses.
    frame: usize,
    root: Transform,
}

impl<'a> Walker<'a> {
    pub fn new(cycle: &'a Cycle, rng: &mut fastrand::Rng) -> Self {
        let radius = 6.0 + 14.0 * rng.f32();
        let [x, z] = [(); 2].map(|()| (2.0 * rng.f32() - 1.0) * (REACH - 2.0 - radius));
        Self {
            cycle,
            centre: Vec3::new(x, 0.0, z),
            radius: if rng.bool() { radius } else { -radius },
            heading: rng.f32() * TAU,
            speed: cycle.speed * (0.85 + 0.25 * rng.f32()),
            frame: rng.usize(..cycle.poses.len()),
            root: Transform::IDENTITY,
        }
    }
}

impl Actor for Walker<'_> {
    fn advance(&mut self, pose: &mut [Transform]) -> Frame {
        self.frame = (self.frame + 1) % self.cycle.poses.len();
        self.heading = (self.heading + self.speed * DT / self.radius) % TAU;
        let turn = Quat::from_axis_angle(Vec3::Y, self.heading);
        let Vec3 { x, z, .. } = self.centre - turn * Vec3::X * self.radius;
        self.root = Transform::new(Vec3::new(x, surface(x, z).0, z), turn);
        pose.copy_from_slice(&self.cycle.poses[self.frame]);
        let frame = Frame::new(self.root, DT).with_clip(self.cycle.clip, self.frame as f32 * DT);
        frame.with_velocity(turn * Vec3::Z * self.speed)
    }

    fn root(&self) -> Transform {
        self.root
    }
}
