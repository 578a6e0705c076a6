//! Finds the least effort by which the trunk meets a set of demands.
//!
//! Each round treats the trunk as linear, and finds the force behind each demand by projected Gauss-Seidel, as a
//! physics engine does. The number of rounds is fixed and nothing is searched for, so a target that moves smoothly
//! gives a pose that does.

use arrayvec::ArrayVec;

use super::BodyReach;
use super::demands::{Demands, MOST_ROWS};
use super::trunk::{Give, Hinge, MOST_HINGES, Places, TRAVEL};
use crate::math::{Lane, rotation_vector};
use crate::posing::angles::{about, twist};
use crate::{Quat, Transform, Vec3};

const ROUNDS: usize = 20;
const SWEEPS: usize = 4;
/// In radians or leg lengths. The linear model is not trusted further in one round.
const LONGEST_STEP: f32 = 0.25;
/// Hinges in a row each turn the others' levers too. Below 2, the trunk swings between rounds under a hard pull.
const DAMPING: f32 = 2.5;
/// The hinges, and then the hips' position.
const MOTORS: usize = MOST_HINGES + 1;

/// A demand that one measure of the trunk stays in a range.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub value: f32,
    pub range: [f32; 2],
    /// How far it yields under a force of 1.
    pub softness: f32,
    /// The most force that it can use. A row with none is unused.
    pub strength: f32,
    /// How quickly its direction changes as the trunk travels, per leg length.
    pub curvature: f32,
    /// How much each motor lowers the value, in that motor's own axes.
    pub pulls: [Vec3; MOTORS],
    /// From each hinge to where the row acts.
    pub levers: [f32; MOTORS],
}

impl Row {
    pub fn new(value: f32, range: [f32; 2], softness: f32, strength: f32) -> Self {
        Self { value, range, softness, strength, curvature: 0.0, pulls: [Vec3::ZERO; MOTORS], levers: [0.0; MOTORS] }
    }
}

/// Three ways of moving, for one round.
struct Motor {
    origin: Vec3,
    /// From character space to its own axes.
    into_own: Quat,
    /// How far it has come from the animated pose.
    strain: Vec3,
    give: Give,
    /// The axes along which its joint limit is near, with the room that is left each way.
    stops: ArrayVec<(Vec3, f32, f32), 3>,
    mobility: Vec3,
    /// The step that the forces ask for, and the one that it can take.
    wish: Vec3,
    step: Vec3,
}

impl Motor {
    fn new(origin: Vec3, axes: Quat, strain: Vec3, give: Give) -> Self {
        let (into_own, zero) = (axes.inverse(), Vec3::ZERO);
        Self {
            origin,
            into_own,
            strain: into_own * strain,
            give,
            stops: ArrayVec::new(),
            mobility: zero,
            wish: zero,
            step: zero,
        }
    }

    fn push(&mut self, force: Vec3) {
        self.wish += force.scaled(self.mobility);
        let (least, most) = (self.give.least - self.strain, self.give.most - self.strain);
        let bounded = |wish: f32, least: f32, most: f32| wish.within(least, most).within(-LONGEST_STEP, LONGEST_STEP);
        let Vec3 { x, y, z } = self.wish;
        self.step = Vec3::new(bounded(x, least.x, most.x), bounded(y, least.y, most.y), bounded(z, least.z, most.z));
        for &(axis, least, most) in &self.stops {
            let along = self.step.dot(axis);
            self.step += axis * (along.within(least, most) - along);
        }
    }
}

/// The trunk as it stands in one round.
pub(super) struct Linear {
    /// The hinges, and then the hips' position.
    motors: ArrayVec<Motor, MOTORS>,
}

impl Linear {
    /// Adds to `row` that its value falls as `point`, which the hinges in `carriers` move, goes along `force`.
    pub fn pull(&self, row: &mut Row, carriers: u8, point: Vec3, force: Vec3) {
        let travel = self.motors.len() - 1;
        for (index, motor) in self.carrying(carriers) {
            row.pulls[index] += motor.into_own * (point - motor.origin).cross(force);
            row.levers[index] += point.distance(motor.origin) * force.length();
        }
        row.pulls[travel] += self.motors[travel].into_own * force;
    }

    /// Adds to `row` that its value falls as the hinges in `carriers` turn about `axis`.
    pub fn turn(&self, row: &mut Row, carriers: u8, axis: Vec3) {
        for (index, motor) in self.carrying(carriers) {
            row.pulls[index] += motor.into_own * axis;
            row.levers[index] += 1.0;
        }
    }

    fn carrying(&self, carriers: u8) -> impl Iterator<Item = (usize, &Motor)> {
        self.motors.iter().enumerate().filter(move |(index, _)| carriers >> index & 1 != 0)
    }

    /// Starts each motor from its spring and the last round's forces. A force's lever turns as the motor does, which a
    /// linear model misses, so each is damped by as much as that could matter.
    fn start(&mut self, rows: &[Row], forces: &[f32]) {
        let travel = self.motors.len() - 1;
        for (index, motor) in self.motors.iter_mut().enumerate() {
            let (mut total, mut damping) = (-motor.strain.scaled(motor.give.stiffness), 0.0);
            for (row, force) in rows.iter().zip(forces) {
                total += row.pulls[index] * *force;
                damping += force.abs() * if index == travel { row.curvature } else { row.levers[index] };
            }
            motor.mobility =
                motor.give.stiffness.to_array().map(|stiffness| 1.0 / (stiffness + DAMPING * damping)).into();
            motor.push(total);
        }
    }

    fn balance(&mut self, rows: &[Row], forces: &mut [f32]) {
        let mut mobilities = [0.0; MOST_ROWS];
        for (row, mobility) in rows.iter().zip(&mut mobilities) {
            *mobility =
                self.motors.iter().zip(row.pulls).map(|(motor, pull)| pull.scaled(motor.mobility).dot(pull)).sum();
        }
        for _ in 0..SWEEPS {
            for ((row, force), mobility) in rows.iter().zip(&mut *forces).zip(mobilities) {
                let gain: f32 = self.motors.iter().zip(row.pulls).map(|(motor, pull)| motor.step.dot(pull)).sum();
                let unforced = row.value - gain + mobility * *force;
                let excess = unforced - unforced.within(row.range[0], row.range[1]);
                let needed = (excess / (mobility + row.softness + 1e-6)).within(-row.strength, row.strength);
                let change = needed - core::mem::replace(force, needed);
                if change != 0.0 {
                    let pulled = self.motors.iter_mut().zip(row.pulls).filter(|(_, pull)| *pull != Vec3::ZERO);
                    pulled.for_each(|(motor, pull)| motor.push(pull * change));
                }
            }
        }
    }
}

impl BodyReach {
    /// Whether the trunk had to move. `start` is each hinge's animated transform.
    pub(super) fn relax(&self, pose: &mut [Transform], demands: &Demands, start: &[Transform]) -> bool {
        let above = demands.above;
        let heading = about(Vec3::Y, twist(self.anatomy.hips_frame(pose).rotation));
        let mut forces = [0.0; MOST_ROWS];
        for round in 0..ROUNDS {
            let places = self.trunk.places(pose, above);
            let hinges = self.trunk.hinges.iter().zip(start);
            let mut motors: ArrayVec<_, MOTORS> =
                hinges.map(|(hinge, start)| self.motor(hinge, pose, start, &places)).collect();
            let travelled = above.transform_vector(pose[self.anatomy.hips].translation - start[0].translation);
            motors.push(Motor::new(Vec3::ZERO, heading, travelled, TRAVEL));
            let mut linear = Linear { motors };
            let rows = demands.rows(&linear, &places);
            if round == 0 && rows.iter().all(|row| row.value == row.value.within(row.range[0], row.range[1])) {
                return false;
            }
            linear.start(&rows, &forces);
            linear.balance(&rows, &mut forces);
            self.take_steps(pose, &linear, &places, &above);
        }
        true
    }

    fn motor(&self, hinge: &Hinge, pose: &[Transform], start: &Transform, places: &Places) -> Motor {
        let (place, parent, local) = (places.of(hinge.node), places.parent(hinge.node), pose[hinge.joint].rotation);
        let outward = |axis: Vec3| parent.rotation * Quat::from_parts(axis, 0.0).mirrored(parent.scale).vector();
        let strain = outward(rotation_vector(local * start.rotation.inverse()));
        let mut motor = Motor::new(place.translation, self.anatomy.attitude_of(hinge.part, place), strain, hinge.give);
        if let Some(limit) = self.limits.of(hinge.part) {
            let freedoms = limit.freedoms(self.anatomy.skeleton.joints()[hinge.joint].rest.rotation, local);
            let near = freedoms.iter().filter(|way| way.max.at_most(-way.min) < 2.0 * LONGEST_STEP);
            motor.stops = near.map(|way| (motor.into_own * outward(way.axis), way.min, way.max)).collect();
        }
        motor
    }

    fn take_steps(&self, pose: &mut [Transform], linear: &Linear, places: &Places, above: &Transform) {
        for (index, motor) in linear.motors.iter().enumerate().filter(|(_, motor)| motor.step != Vec3::ZERO) {
            let step = motor.into_own.inverse() * motor.step;
            match self.trunk.hinges.get(index) {
                Some(hinge) => {
                    let turn = places.parent(hinge.node).localize_turn(Quat::from_parts(step * 0.5, 1.0));
                    pose[hinge.joint].rotation = (turn * pose[hinge.joint].rotation).normalize();
                }
                None => pose[self.anatomy.hips].translation += above.inverse().transform_vector(step),
            }
        }
    }
}
