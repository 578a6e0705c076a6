//! A door with a lever handle.

use std::f32::consts::FRAC_PI_2;

use surefoot::{Goal, Grip, Quat, Transform, Vec3};

use super::block::block;
use crate::draw::{Color, Shape};

const WIDTH: f32 = 0.74;
const HEIGHT: f32 = 2.0;
/// The middle of the lever, from the foot of the hinge.
const LEVER: Vec3 = Vec3::new(0.62, 1.05, -0.1);
const LEVER_RADIUS: f32 = 0.015;
const WOOD: Color = [0.45, 0.27, 0.13, 1.0];
const STEEL: Color = [0.75, 0.76, 0.8, 1.0];

/// It opens away from someone who faces its +Z, with its hinge on their right.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    /// At the foot of the hinge, while it is shut.
    hinge: Transform,
    seconds: f32,
    /// The share of its swing that it has made, and the one that it is bound for.
    share: f32,
    goal: f32,
}

impl Door {
    /// A shut door, whose swing takes this many seconds.
    pub fn new(hinge: Transform, seconds: f32) -> Self {
        Self { hinge, seconds, share: 0.0, goal: 0.0 }
    }

    /// Starts to open it, or to close it.
    pub fn swing(&mut self) {
        self.goal = 1.0 - self.goal;
    }

    /// Whether it is on its way.
    pub fn is_swinging(&self) -> bool {
        self.share != self.goal
    }

    /// Moves on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        let step = dt / self.seconds;
        self.share = self.goal.clamp(self.share - step, self.share + step);
    }

    fn place(&self) -> Transform {
        let angle = FRAC_PI_2 * self.share * self.share * (3.0 - 2.0 * self.share);
        self.hinge * Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::Y, -angle))
    }

    /// The goal for a palm on its lever, in world space.
    pub fn handle(&self) -> Goal {
        let normal = Vec3::new(0.0, 0.94, -0.34);
        let goal = Goal::palm_on(LEVER + normal * LEVER_RADIUS, normal, Vec3::Z);
        goal.with_grip(Grip::Bar(LEVER_RADIUS)).transformed(&self.place())
    }

    /// Its panel, its lever and its posts.
    pub fn shapes(&self) -> Vec<Shape> {
        let (place, Vec3 { x, y, z }, half) = (self.place(), LEVER, 0.85 * LEVER_RADIUS);
        let post = |x: f32| block(&self.hinge, [[x, 0.0, -0.03], [x + 0.06, HEIGHT, 0.06]], WOOD);
        vec![
            block(&place, [[0.0, 0.01, 0.0], [WIDTH, HEIGHT, 0.035]], WOOD),
            block(&place, [[x - 0.07, y - half, z - half], [x + 0.08, y + half, z + half]], STEEL),
            block(&place, [[x + 0.06, y - half, z], [x + 0.08, y + half, 0.0]], STEEL),
            post(-0.1),
            post(WIDTH + 0.3),
        ]
    }
}
