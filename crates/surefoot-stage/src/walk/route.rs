//! Following a path of straight lines.

use glam::DVec2;
use surefoot::Vec3;

use super::place::{Place, bearing, level, wrapped};

/// The mean rate of a turn, in radians a second: a walker takes about a stride over a right angle.
const TURN_RATE: f64 = 2.4;
/// Seconds that even a slight turn takes, so that the many corners of a curve run into one another.
const SHORTEST_TURN: f64 = 0.3;

/// A path followed at a steady speed, measured on the level. Nothing about a corner shows before it is reached.
#[derive(Clone, Debug)]
pub(super) struct Route {
    stretches: Vec<Stretch>,
    duration: f64,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    start_time: f64,
    start: DVec2,
    velocity: DVec2,
    /// The heading that the character turns to.
    heading: f64,
    /// How far that is from the heading of the stretch before.
    turn: f64,
}

impl Route {
    /// A route on which `forward`, a direction in model space, points along the path.
    /// `None` if the points are all in one place, seen from above.
    pub fn new(points: &[Vec3], speed: f64, forward: Vec3) -> Option<Self> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut duration = 0.0;
        for pair in points.windows(2) {
            let (start, line) = (level(pair[0]), level(pair[1]) - level(pair[0]));
            let Some(direction) = line.try_normalize() else { continue };
            let heading = bearing(direction) - bearing(level(forward));
            let turn = stretches.last().map_or(0.0, |before| wrapped(heading - before.heading));
            stretches.push(Stretch { start_time: duration, start, velocity: direction * speed, heading, turn });
            duration += line.length() / speed;
        }
        (!stretches.is_empty()).then_some(Self { stretches, duration })
    }

    /// Seconds from the first point to the last.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Where the character is at `time`. The first and last lines go on beyond the ends.
    pub fn place(&self, time: f64) -> Place {
        let reached = self.reached(time);
        let stretch = reached[reached.len() - 1];
        let turning = reached.iter().rev().take_while(|past| time - past.start_time < std::f64::consts::PI / TURN_RATE);
        let still_to_turn: f64 = turning.map(|past| past.still_to_turn(time)).sum();
        Place {
            position: stretch.start + stretch.velocity * (time - stretch.start_time),
            heading: stretch.heading - still_to_turn,
        }
    }

    /// World X and Z, in units a second.
    pub fn velocity(&self, time: f64) -> DVec2 {
        let reached = self.reached(time);
        reached[reached.len() - 1].velocity
    }

    /// The stretches that have begun; always the first.
    fn reached(&self, time: f64) -> &[Stretch] {
        &self.stretches[..self.stretches.partition_point(|stretch| stretch.start_time <= time).max(1)]
    }
}

impl Stretch {
    fn still_to_turn(&self, time: f64) -> f64 {
        let done = ((time - self.start_time) / (self.turn.abs() / TURN_RATE).max(SHORTEST_TURN)).clamp(0.0, 1.0);
        self.turn * (1.0 - done * done * (3.0 - 2.0 * done))
    }
}
