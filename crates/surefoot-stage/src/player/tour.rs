//! A restless player: it laps the yard and changes its mind every second or two.

use surefoot::Vec3;

use super::motor::{Input, Motor};
use super::yard::Yard;
use crate::mannequin::{RUN_SPEED, WALK_SPEED};

/// World X and Z: over the stairs, up the ramp, along the ledge, off the end of the deck and across the platform.
const LAP: [(f32, f32); 9] = [
    (0.0, 1.5),
    (0.0, 6.5),
    (0.0, 11.5),
    (5.8, 12.5),
    (6.2, 8.5),
    (Yard::LEDGE_X - 0.1, 6.5),
    (6.0, 3.5),
    (Yard::PLATFORM.x, Yard::PLATFORM.z),
    (2.0, -2.5),
];
/// A point of the lap is reached from this far away, and is moved sideways by up to as much.
const NEAR: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Whim {
    Stand,
    Turn(f32),
    Go(f32),
}

/// One seed gives one tour.
#[derive(Clone, Debug)]
pub struct Tour {
    random: fastrand::Rng,
    leg: usize,
    aside: f32,
    whim: Whim,
    until: f64,
    jump_at: f64,
}

impl Tour {
    /// A tour that starts standing at the origin.
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), leg: 0, aside: 0.0, whim: Whim::Stand, until: 1.0, jump_at: 5.0 }
    }

    /// What the player asks for at `time`.
    pub fn input(&mut self, time: f64, motor: &Motor) -> Input {
        if time >= self.until {
            self.until = time + 1.0 + 1.5 * self.random.f64();
            self.whim = match self.random.u8(0..10) {
                0 | 1 => Whim::Stand,
                2 => Whim::Turn(motor.heading + 6.0 * (self.random.f32() - 0.5)),
                3..=7 => Whim::Go(WALK_SPEED),
                _ => Whim::Go(RUN_SPEED),
            };
        }
        let jump = time >= self.jump_at;
        if jump {
            self.jump_at = time + 4.0 + 8.0 * self.random.f64();
        }
        let input = Input { heading: motor.heading, jump, ..Input::default() };
        match self.whim {
            Whim::Stand => input,
            Whim::Turn(heading) => Input { heading, ..input },
            Whim::Go(speed) => {
                let heading = self.bearing(motor.position);
                // A player turns before setting off, and does not sprint round a corner.
                let is_facing = (heading - motor.heading).cos();
                Input {
                    heading,
                    speed: if is_facing > 0.8 {
                        speed
                    } else if is_facing > 0.0 {
                        WALK_SPEED
                    } else {
                        0.0
                    },
                    ..input
                }
            }
        }
    }

    fn bearing(&mut self, position: Vec3) -> f32 {
        let (x, z) = LAP[self.leg];
        let (x, z) = ((x + self.aside).min(Yard::LEDGE_X - 0.1) - position.x, z - position.z);
        // A jump may carry it past a point, or off the deck.
        let is_passed = x.hypot(z) < 2.0 * NEAR && (self.leg == 4 || self.leg == 5) && z > 0.0;
        if x.hypot(z) < NEAR || is_passed || self.leg == 5 && position.y < 0.3 {
            (self.leg, self.aside) = ((self.leg + 1) % LAP.len(), NEAR * (2.0 * self.random.f32() - 1.0));
        }
        x.atan2(z)
    }
}
