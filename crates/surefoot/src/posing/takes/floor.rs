//! Where the floor of a take is, and how fast it runs under one that is in place.

use super::curve::runs;
use super::figure::Figure;
use super::pad::FEET;
use super::sampled::SampledClip;
use super::trace::{STILL, Touch, Traces};
use crate::math::{Lane, Quat, Transform, Vec3, quantile};

/// A foot within this of the usual lowest is on the ground, for telling the ground's speed.
const LOW: f32 = 0.03;
/// In legs a second. Slower ground is no treadmill.
const SLOWEST_GROUND: f32 = 0.1;
/// A steeper floor, by its rise over its run, is a ramp or stairs, and is meant.
const STEEPEST: f32 = 0.18;
/// A tilt shows only over footprints that are spread further than this. Over fewer, it is the feet that differ.
const SPREAD: f32 = 0.3;
/// Footprints count for half at each of these distances from the floor, which is fitted again with each in turn.
const TOLERANCES: [f32; 6] = [1.0, 0.3, 0.1, 0.05, 0.03, 0.03];
/// Most footprints are within this of a true floor. Those on steps are not.
const EVEN: f32 = 0.04;
/// Still feet that are higher than this, with skin and without, dangle, unless they take this many steps up there.
const DANGLING: [f32; 2] = [0.05, 0.16];
const FEWEST_STEPS: usize = 4;
/// Seconds for which a foot must be still to leave a footprint.
const SHORTEST_PRINT: f32 = 0.08;

#[derive(Clone, Copy, Default)]
pub(super) struct Floor {
    /// A point of it, among the footprints.
    pub middle: Vec3,
    /// The rise along X and along Z.
    pub slope: Vec3,
}

impl Floor {
    /// The plane that the still feet stand on. With none, it is the character's own.
    pub fn find(figure: &Figure, sampled: &SampledClip, traces: &Traces, ground: Vec3) -> Self {
        let (mut prints, mut steps) = (Vec::new(), 0);
        for foot in FEET {
            let is_still: Vec<bool> = traces[foot].iter().map(|it| it.speed < STILL + 0.3 * ground.length()).collect();
            for run in runs(&is_still).into_iter().filter(|run| run.len() as f32 >= sampled.frames_in(SHORTEST_PRINT)) {
                let print = |touch: &Touch| Vec3 { y: bearing_height(figure, foot, touch), ..touch.spot };
                prints.extend(traces[foot][run].iter().map(print));
                steps += 1;
            }
        }
        let Some(low) = quantile(prints.iter().map(|print| print.y), 0.2) else { return Self::default() };
        let level = Self { middle: Vec3::Y * low, slope: Vec3::ZERO };
        let tilted = TOLERANCES.iter().fold(level, |floor, &tolerance| floor.refitted(&prints, tolerance));
        let miss = quantile(prints.iter().map(|&print| tilted.height_of(print).abs()), 0.7).unwrap_or(0.0);
        let floor = if tilted.slope.length() < STEEPEST && miss < EVEN { tilted } else { level };
        let dangles = floor.middle.y > DANGLING[usize::from(figure.pads[FEET[0]].is_bare)] && steps < FEWEST_STEPS;
        if dangles { Self::default() } else { floor }
    }

    fn height_of(&self, point: Vec3) -> f32 {
        point.y - self.middle.y - self.slope.dot(point - self.middle)
    }

    /// By least squares, in which prints far from this floor count for little.
    fn refitted(&self, prints: &[Vec3], tolerance: f32) -> Self {
        let weight = |print: Vec3| {
            let miss = self.height_of(print) / tolerance;
            f64::from(1.0 / (1.0 + miss * miss * miss * miss))
        };
        let total: f64 = prints.iter().map(|&print| weight(print)).sum();
        let mean = |of: &dyn Fn(Vec3) -> f32| {
            (prints.iter().map(|&print| weight(print) * f64::from(of(print))).sum::<f64>() / total) as f32
        };
        let middle = Vec3::new(mean(&|print| print.x), mean(&|print| print.y), mean(&|print| print.z));
        let moment = |a: Vec3, b: Vec3| mean(&|print| (print - middle).dot(a) * (print - middle).dot(b));
        let [xx, zz] = [Vec3::X, Vec3::Z].map(|axis| moment(axis, axis));
        let [xz, xy, zy] = [(Vec3::X, Vec3::Z), (Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y)].map(|(a, b)| moment(a, b));
        let (xx, zz) = (xx + SPREAD * SPREAD, zz + SPREAD * SPREAD);
        let slope = Vec3::new(xy * zz - zy * xz, 0.0, zy * xx - xy * xz) / (xx * zz - xz * xz);
        if middle.is_finite() && slope.is_finite() { Self { middle, slope } } else { *self }
    }

    /// What lays it level, at a height of 0.
    pub fn levelling(&self) -> Transform {
        let turn = Quat::from_arc((Vec3::Y - self.slope).normalize_or(Vec3::Y), Vec3::Y);
        Transform::new(self.middle.across(Vec3::Y) - turn * self.middle, turn)
    }
}

/// The toes of a capture flap through the floor, so a bare foot stands on its ball and heel.
pub(super) fn bearing_height(figure: &Figure, pad: usize, touch: &Touch) -> f32 {
    if figure.pads[pad].is_bare { touch.ball } else { touch.spot.y }
}

/// The velocity at which the still feet all creep, as they do in a capture from inertial sensors.
pub(super) fn drift(sampled: &SampledClip, traces: &Traces) -> Vec3 {
    let still = FEET.into_iter().flat_map(|foot| &traces[foot]).filter(|touch| touch.speed < STILL);
    level_median(&still.map(|touch| touch.slip / sampled.dt).collect::<Vec<_>>())
}

fn level_median(vectors: &[Vec3]) -> Vec3 {
    let median = |axis: Vec3| axis * quantile(vectors.iter().map(|own| own.dot(axis)), 0.5).unwrap_or(0.0);
    median(Vec3::X) + median(Vec3::Z)
}

/// The velocity of the ground under a take that walks in place, and otherwise none. `hips` is their path.
pub(super) fn ground_velocity(sampled: &SampledClip, traces: &Traces, hips: &[Vec3]) -> Vec3 {
    let [left, right] = FEET.map(|foot| &traces[foot]);
    let lower =
        left.iter().zip(right).skip(1).map(|(left, right)| if left.spot.y < right.spot.y { left } else { right });
    let low = quantile(lower.clone().map(|touch| touch.spot.y), 0.1).unwrap_or(0.0) + LOW;
    let velocities: Vec<Vec3> = lower.filter(|touch| touch.spot.y < low).map(|touch| touch.slip / sampled.dt).collect();
    let velocity = level_median(&velocities);
    let speed = velocity.length();
    let agreeing = velocities.iter().filter(|own| own.distance(velocity) < 0.6 * speed).count();
    let travel = (hips[hips.len() - 1] - hips[0]).dot(velocity) / (speed * sampled.dt * sampled.count as f32);
    // Feet that go along with the hips are drifting.
    let is_in_place = speed > SLOWEST_GROUND && 2 * agreeing > velocities.len() && travel.at_least(0.0) < 0.3 * speed;
    if is_in_place { velocity } else { Vec3::ZERO }
}
