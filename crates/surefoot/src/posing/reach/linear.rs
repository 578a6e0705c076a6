//! The trunk as a linear system, for one round: the force behind each demand is found by projected Gauss-Seidel, as a
//! physics engine does. The motors' numbers lie side by side, so that the loops over them become SIMD.

use arrayvec::ArrayVec;

use super::task::GOALS;
use super::trunk::{Give, MOST_HINGES, MOTORS, Numbers, TRAVEL_MOTOR};
use crate::math::{Affine, Lane, Transform, Vec3};

const SWEEPS: usize = 4;
/// Hinges in a row each turn the others' levers too. Below 2, the trunk swings between rounds under a hard pull.
const DAMPING: f32 = 2.5;

/// Three for each limb and for the trunk's target, and two for balance.
pub(super) const MOST_ROWS: usize = 3 * GOALS + 2;

/// A vector for each motor.
#[derive(Clone, Copy, Default)]
struct Vectors([Numbers; 3]);

impl Vectors {
    #[inline(always)]
    fn get(&self, motor: usize) -> Vec3 {
        Vec3::new(self.0[0][motor], self.0[1][motor], self.0[2][motor])
    }

    #[inline(always)]
    fn set(&mut self, motor: usize, Vec3 { x, y, z }: Vec3) {
        (self.0[0][motor], self.0[1][motor], self.0[2][motor]) = (x, y, z);
    }
}

#[inline(always)]
fn each(number: impl Fn(usize) -> f32) -> Numbers {
    core::array::from_fn(number)
}

#[inline(always)]
fn sum([a, b, c, d, e, f, g, h]: Numbers) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// A demand that one measure of the trunk stays in a range.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The place of its force, which is the same in every round and frame.
    slot: usize,
    value: f32,
    range: [f32; 2],
    /// How far it yields under a force of 1.
    softness: f32,
    /// The most force that it can use.
    strength: f32,
    /// How much each motor lowers the value, in that motor's own axes.
    pulls: Vectors,
    /// From each hinge to where the row acts. For the travel, it is the row's curvature.
    levers: Numbers,
}

impl Row {
    pub fn new(slot: usize, value: f32, range: [f32; 2], softness: f32, strength: f32) -> Self {
        Self { slot, value, range, softness, strength, pulls: Vectors::default(), levers: Numbers::default() }
    }

    /// Says how quickly its direction changes as the trunk travels, per leg length.
    pub fn set_curvature(&mut self, curvature: f32) {
        self.levers[TRAVEL_MOTOR] = curvature;
    }

    pub fn is_met(&self) -> bool {
        (self.range[0]..=self.range[1]).contains(&self.value)
    }
}

/// An axis along which a motor's joint limit is near, with the room that is left each way.
struct Stop {
    motor: usize,
    axis: Vec3,
    room: [f32; 2],
}

/// All but the origins and the axes are in each motor's own axes. A motor that is not placed has no room to move.
#[derive(Default)]
pub(super) struct Linear {
    origins: Vectors,
    axes: [Vectors; 3],
    stiffness: Vectors,
    /// What draws it back to the animated pose.
    spring: Vectors,
    /// The bounds of the step.
    least: Vectors,
    most: Vectors,
    stops: ArrayVec<Stop, { 3 * MOST_HINGES }>,
    mobility: Vectors,
    /// The step that the forces ask for, and the one that it can take.
    wish: Vectors,
    step: Vectors,
}

impl Linear {
    /// `strain` is how far the motor has come from the animated pose. Its step will be no longer than `longest`.
    pub fn place(&mut self, motor: usize, frame: &Transform, strain: Vec3, give: &Give, longest: f32) {
        let frame = Affine::from_transform(frame);
        self.origins.set(motor, frame.origin);
        self.axes.iter_mut().zip(frame.axes()).for_each(|(axes, axis)| axes.set(motor, axis));
        let strain = self.in_own_axes(motor, strain);
        let room = |bound: Vec3| Vec3::from((bound - strain).to_array().map(|room| room.within(-longest, longest)));
        self.stiffness.set(motor, give.stiffness);
        self.spring.set(motor, -strain.scaled(give.stiffness));
        self.least.set(motor, room(give.least));
        self.most.set(motor, room(give.most));
    }

    pub fn add_stop(&mut self, motor: usize, axis: Vec3, room: [f32; 2]) {
        let _ = self.stops.try_push(Stop { motor, axis: self.in_own_axes(motor, axis), room });
    }

    #[inline(always)]
    fn in_own_axes(&self, motor: usize, vector: Vec3) -> Vec3 {
        let [x, y, z] = &self.axes;
        Vec3::new(x.get(motor).dot(vector), y.get(motor).dot(vector), z.get(motor).dot(vector))
    }

    /// Adds to `row` that its value falls as `point`, which the `carriers` move, goes along `force`.
    #[inline(never)]
    pub fn pull(&self, row: &mut Row, carriers: &Numbers, point: Vec3, force: Vec3) {
        let size = force.length();
        for (motor, &share) in carriers.iter().enumerate() {
            let lever = (point - self.origins.get(motor)) * share;
            row.pulls.set(motor, row.pulls.get(motor) + self.in_own_axes(motor, lever.cross(force)));
            row.levers[motor] += lever.length() * size;
        }
        row.pulls.set(TRAVEL_MOTOR, row.pulls.get(TRAVEL_MOTOR) + self.in_own_axes(TRAVEL_MOTOR, force));
    }

    /// Adds to `row` that its value falls as the `carriers` turn about `axis`.
    pub fn turn(&self, row: &mut Row, carriers: &Numbers, axis: Vec3) {
        for (motor, &share) in carriers.iter().enumerate() {
            row.pulls.set(motor, row.pulls.get(motor) + self.in_own_axes(motor, axis * share));
            row.levers[motor] += share;
        }
    }

    /// Finds the step, and the rows' forces, starting from those of the last round. Any other force becomes 0.
    pub fn solve(&mut self, rows: &[Row], forces: &mut [f32; MOST_ROWS]) {
        let before = core::mem::take(forces);
        rows.iter().for_each(|row| forces[row.slot] = before[row.slot]);
        self.start(rows, forces);
        let mut mobilities = [0.0; MOST_ROWS];
        for (Row { pulls, .. }, mobility) in rows.iter().zip(&mut mobilities) {
            *mobility = sum(each(|motor| pulls.get(motor).scaled(self.mobility.get(motor)).dot(pulls.get(motor))));
        }
        for _ in 0..SWEEPS {
            for (row, &mobility) in rows.iter().zip(&mobilities) {
                let (force, compliance) = (&mut forces[row.slot], 1.0 / (mobility + row.softness + 1e-6));
                let unforced = row.value + mobility * *force - self.gain(row);
                let excess = unforced - unforced.within(row.range[0], row.range[1]);
                let needed = (excess * compliance).within(-row.strength, row.strength);
                let change = needed - core::mem::replace(force, needed);
                if change != 0.0 {
                    self.push(&row.pulls, change);
                }
            }
        }
    }

    /// Starts each motor from its spring and the last round's forces. A force's lever turns as the motor does, which a
    /// linear model misses, so each is damped by as much as that could matter.
    fn start(&mut self, rows: &[Row], forces: &[f32; MOST_ROWS]) {
        let (mut total, mut damping) = (self.spring, [1e-9; MOTORS]);
        for (row, force) in rows.iter().map(|row| (row, forces[row.slot])).filter(|&(_, force)| force != 0.0) {
            total.0.iter_mut().zip(&row.pulls.0).for_each(|(total, pulls)| {
                *total = each(|motor| total[motor] + pulls[motor] * force);
            });
            damping = each(|motor| damping[motor] + force.abs() * row.levers[motor]);
        }
        for (mobility, stiffness) in self.mobility.0.iter_mut().zip(&self.stiffness.0) {
            *mobility = each(|motor| 1.0 / (stiffness[motor] + DAMPING * damping[motor]));
        }
        self.push(&total, 1.0);
    }

    /// How much the step lowers a row's value.
    #[inline(never)]
    fn gain(&self, row: &Row) -> f32 {
        sum(each(|motor| self.step.get(motor).dot(row.pulls.get(motor))))
    }

    #[inline(never)]
    fn push(&mut self, pulls: &Vectors, force: f32) {
        for (way, pulls) in pulls.0.iter().enumerate() {
            let wish = each(|motor| self.wish.0[way][motor] + pulls[motor] * self.mobility.0[way][motor] * force);
            self.step.0[way] = each(|motor| wish[motor].within(self.least.0[way][motor], self.most.0[way][motor]));
            self.wish.0[way] = wish;
        }
        for &Stop { motor, axis, room: [least, most] } in &self.stops {
            let (step, along) = (self.step.get(motor), self.step.get(motor).dot(axis));
            if along < least || along > most {
                self.step.set(motor, step + axis * (along.within(least, most) - along));
            }
        }
    }

    /// In character space.
    pub fn step(&self, motor: usize) -> Vec3 {
        let ([x, y, z], step) = (&self.axes, self.step.get(motor));
        x.get(motor) * step.x + y.get(motor) * step.y + z.get(motor) * step.z
    }

    /// The furthest that any motor steps, in radians or leg lengths.
    pub fn longest_step(&self) -> f32 {
        each(|motor| self.step.get(motor).dot(self.step.get(motor))).into_iter().fold(0.0, f32::at_least).root()
    }
}
