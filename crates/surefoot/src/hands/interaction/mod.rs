//! A hand that goes to an object at a set time, and then follows it or carries it.

mod clock;
mod progress;

pub(crate) use progress::{Outcome, Progress};

use self::clock::Clock;
use crate::error::{Error, ErrorKind};
use crate::near::Goal;
use crate::skeleton::Side;

/// Sends a hand, or both, to an object. Start it with [`State::interact`](crate::State::interact).
///
/// The head looks first. The palm travels on an arc, with the body's help if the arm is too short, and comes down along
/// its normal. The fingers then close on the goal's [grip](Goal::with_grip).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interaction {
    pub(crate) goals: [Option<Goal>; 2],
    clock: Clock,
    carries: bool,
    looks: bool,
}

impl Interaction {
    /// One hand, and the goal for its palm. It arrives after a second, and then follows the goal.
    pub fn new(side: Side, goal: impl Into<Goal>) -> Self {
        Self { goals: [None; 2], clock: Clock::after(1.0), carries: false, looks: true }.with_hand(side, goal)
    }

    /// Sends the other hand too.
    pub fn with_hand(mut self, side: Side, goal: impl Into<Goal>) -> Self {
        self.goals[side as usize] = Some(goal.into());
        self
    }

    /// Arrives after this many seconds. Default 1. The hand sets out no more than 1.5 seconds before.
    pub fn with_time(self, seconds: f32) -> Self {
        Self { clock: Clock::after(seconds), ..self }
    }

    /// Arrives when the rig's clip of this index is next `time` seconds after its first key, at whatever rate it plays.
    /// It waits for a [`Frame`](crate::Frame) to name the clip.
    pub fn with_clip_time(self, clip: usize, time: f32) -> Self {
        Self { clock: Clock::at_clip(clip, time), ..self }
    }

    /// Whether the hand takes the object with it on arrival, in place of following it. Default false.
    /// One hand returns to the clip with its fingers closed. Two hold the object between them, before the body.
    pub fn with_carry(self, carries: bool) -> Self {
        Self { carries, ..self }
    }

    /// Whether the gaze leaves its own target for the object until the hand arrives. Default true.
    pub fn with_look(self, looks: bool) -> Self {
        Self { looks, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = match () {
            () if !self.clock.is_sound() => "an interaction's time must be a finite number of seconds, from 0 up",
            () if !self.goals.iter().flatten().all(|goal| goal.is_usable(usize::MAX)) => {
                "an interaction's goal has a number that is not finite, or a grip of negative radius"
            }
            () => return Ok(()),
        };
        Err(Error::new(ErrorKind::Setting, fault))
    }
}
