//! A game's character controller.

use std::f32::consts::{PI, TAU};

use surefoot::{Pace, Quat, Ray, Transform, Vec3, World};

use super::yard::Yard;
use crate::mannequin::{JUMP_LANDING, JUMP_TAKE_OFF};

const GRAVITY: f32 = 9.81;
/// In metres a second squared.
const ACCELERATION: f32 = 5.0;
/// In radians a second, standing and moving.
const TURN_RATE: [f32; 2] = [2.5, 4.0];
/// The highest step that it walks up or down.
const STEP: f32 = 0.35;
/// How high a floating capsule rides, and how stiff its spring is.
const RIDE_HEIGHT: f32 = 0.15;
const RIDE_RATE: f32 = 14.0;
/// The rays that feel for walls: how many go round, and how high, which clears any stairs within a body's radius.
const FEELERS: u32 = 12;
const FEELER_HEIGHT: f32 = 0.6;

/// The ways in which games keep a character on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Controller {
    /// It snaps to the ground beneath it.
    #[default]
    Stepping,
    /// It rides above the ground on a spring.
    Floating,
    /// It walks on invisible ramps over the stairs.
    Ramped,
    /// It snaps, but it and the platform move only 64 times a second.
    Ticking,
}

/// What the player asks for in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// The way to face, in radians from +Z towards +X.
    pub heading: f32,
    /// In metres a second.
    pub speed: f32,
    /// The way to travel, in radians from the facing: π walks backwards.
    pub drift: f32,
    /// Whether to jump now, if on the ground.
    pub jump: bool,
}

/// Where a character is, and how it moves.
#[derive(Clone, Debug)]
pub struct Motor {
    controller: Controller,
    /// On the ground, or in the air.
    pub position: Vec3,
    /// In radians from +Z towards +X.
    pub heading: f32,
    /// Level, relative to the character's facing, and before the feet's advice slows it.
    pub travel: Vec3,
    /// The feet's advice. Set it after each of the rig's steps.
    pub pace: Pace,
    /// Seconds since it left the ground, while it is in the air.
    pub airborne: Option<f32>,
    /// The share of its travel that it makes. It follows the advice as quickly as it can brake.
    speed_share: f32,
    climb: f32,
    /// The height of a floating root, and its rate.
    ride: (f32, f32),
    carrier: Option<(u64, Transform)>,
    radius: f32,
}

impl Motor {
    /// Standing on the highest ground under `position`.
    pub fn new(controller: Controller, position: Vec3, heading: f32, yard: &Yard) -> Self {
        let mut motor = Self {
            controller,
            position,
            heading,
            travel: Vec3::ZERO,
            airborne: None,
            pace: Pace::default(),
            speed_share: 1.0,
            climb: 0.0,
            ride: (0.0, 0.0),
            carrier: None,
            radius: 0.0,
        };
        motor.settle(motor.ground(yard), 100.0);
        motor.ride.0 = motor.position.y;
        motor
    }

    /// The same, kept this far from walls and sliding along them. Default 0, at which it stops dead against them.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// From model space to world space.
    pub fn root(&self) -> Transform {
        let height = if self.controller == Controller::Floating { self.ride.0 + RIDE_HEIGHT } else { self.position.y };
        Transform::new(Vec3 { y: height, ..self.position }, Quat::from_axis_angle(Vec3::Y, self.heading))
    }

    /// Level, over the surface that carries it.
    pub fn velocity(&self) -> Vec3 {
        self.root().rotation * self.travel * self.speed_share
    }

    /// Moves on by `dt`.
    pub fn advance(&mut self, input: &Input, yard: &Yard, dt: f32) {
        let ground = self.ground(yard);
        self.ride_carrier(ground);
        if self.airborne.is_none() {
            self.steer(input, dt);
        }
        let mut next = self.position + self.velocity() * dt;
        if self.radius > 0.0 {
            next = self.clear_of_walls(ground, next);
        }
        let is_blocked = height_under(ground, next + Vec3::Y * 2.0, 2.0 - STEP).is_some();
        (self.position, self.travel) = if is_blocked { (self.position, Vec3::ZERO) } else { (next, self.travel) };

        if let Some(seconds) = self.airborne {
            self.fly(ground, seconds, dt);
        } else if input.jump || !self.settle(ground, STEP) {
            self.climb = if input.jump { 0.5 * GRAVITY * (JUMP_LANDING - JUMP_TAKE_OFF) } else { 0.0 };
            (self.airborne, self.carrier) = (Some(0.0), None);
        }
        let (gap, rate) = (self.ride.0 - self.position.y, self.ride.1);
        let rate = rate - (RIDE_RATE * RIDE_RATE * gap + 1.4 * RIDE_RATE * rate) * dt.min(0.5 / RIDE_RATE);
        self.ride = (self.ride.0 + rate * dt, rate);
    }

    /// Whether it is on its way down.
    pub fn is_falling(&self) -> bool {
        self.airborne.is_some() && self.climb <= 0.0
    }

    fn ground<'a>(&self, yard: &'a Yard) -> &'a dyn World {
        if self.controller == Controller::Ramped { &yard.ramped } else { &yard.world }
    }

    fn steer(&mut self, input: &Input, dt: f32) {
        let most = TURN_RATE[usize::from(self.travel.length() > 0.1)] * dt;
        let turn = (input.heading - self.heading + PI).rem_euclid(TAU) - PI;
        self.heading += (turn * 10.0 * dt).clamp(-most, most);
        let change = Quat::from_axis_angle(Vec3::Y, input.drift) * Vec3::Z * input.speed - self.travel;
        self.travel += change * (ACCELERATION * dt / change.length().max(1e-6)).min(1.0);
        let most_change = ACCELERATION * dt / self.travel.length().max(1e-6);
        self.speed_share = self.pace.speed().clamp(self.speed_share - most_change, self.speed_share + most_change);
    }

    /// Pushes `place` out of any wall within the radius, and drops the travel into that wall.
    fn clear_of_walls(&mut self, ground: &dyn World, mut place: Vec3) -> Vec3 {
        for feeler in 0..FEELERS {
            let way = Quat::from_axis_angle(Vec3::Y, TAU * feeler as f32 / FEELERS as f32) * Vec3::Z;
            let ray = Ray::new(place + Vec3::Y * FEELER_HEIGHT, way, self.radius / (PI / FEELERS as f32).cos());
            let Some(hit) = ground.cast_ray(&ray).filter(|hit| hit.normal.y.abs() < 0.5) else { continue };
            let into = Vec3 { y: 0.0, ..hit.normal * hit.normal.dot(way).signum() }.normalize_or(way);
            let depth = self.radius - hit.distance * into.dot(way);
            if depth > 0.0 {
                let own = Quat::from_axis_angle(Vec3::Y, -self.heading) * into;
                (place, self.travel) = (place - into * depth, self.travel - own * self.travel.dot(own).max(0.0));
            }
        }
        place
    }

    fn ride_carrier(&mut self, ground: &dyn World) {
        let Some((surface, before)) = self.carrier else { return };
        let Some(now) = ground.surface_transform(surface) else { return };
        let moved = now * before.inverse();
        self.position = moved.transform_point(self.position);
        self.heading += 2.0 * (moved.rotation.y / moved.rotation.w).atan();
    }

    fn fly(&mut self, ground: &dyn World, seconds: f32, dt: f32) {
        let rise = (self.climb - 0.5 * GRAVITY * dt) * dt;
        self.climb -= GRAVITY * dt;
        let before = self.position.y;
        self.position.y += rise;
        self.airborne = Some(seconds + dt).filter(|_| !self.settle(ground, 0.0));
        self.ride.0 += self.position.y - before;
    }

    /// Snaps to ground that is at most a step above, or `below` beneath. Returns whether there was any.
    fn settle(&mut self, ground: &dyn World, below: f32) -> bool {
        let Some((height, surface)) = height_under(ground, self.position + Vec3::Y * STEP, STEP + below) else {
            return false;
        };
        self.position.y = height;
        self.carrier = ground.surface_transform(surface).map(|place| (surface, place));
        true
    }
}

fn height_under(ground: &dyn World, point: Vec3, depth: f32) -> Option<(f32, u64)> {
    ground.cast_ray(&Ray::new(point, -Vec3::Y, depth)).map(|hit| (point.y - hit.distance, hit.surface))
}
