//! What a game tells one character from frame to frame.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use surefoot::{Frame, Side, State, Weight};

/// How much of each behaviour is applied, from 0, the clip, to 1, the default. Each multiplies the weight that the rig
/// file starts a character with, and fades when it is changed. [`Character::set`](crate::Character::set) has those of
/// single limbs.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// The feet, and the hips with them.
    pub feet: f32,
    /// The feet's locks. At 0 they meet the ground, but slide as they do in the clip.
    pub locks: f32,
    /// The hands, on walls and on targets.
    pub hands: f32,
    /// The hands' bracing on walls.
    pub walls: f32,
    /// The gaze.
    pub gaze: f32,
    /// Full-body reach.
    pub reach: f32,
    /// The aiming of the weapon.
    pub aim: f32,
}

impl Weights {
    /// Every behaviour at one weight.
    pub const fn all(weight: f32) -> Self {
        Self { feet: weight, locks: weight, hands: weight, walls: weight, gaze: weight, reach: weight, aim: weight }
    }

    /// Only what differs from `before` is set, so that a weight which the game set on the state stands until then.
    pub(crate) fn pass_on(&self, before: &Self, start: &State, state: &mut State) {
        for ((weight, now), (_, before)) in self.each().into_iter().zip(before.each()) {
            if now != before {
                state.set_weight(weight, now * start.weight(weight));
            }
        }
    }

    fn each(&self) -> [(Weight, f32); 8] {
        [
            (Weight::Feet, self.feet),
            (Weight::Locks, self.locks),
            (Weight::Hands, self.hands),
            (Weight::Walls(Side::Left), self.walls),
            (Weight::Walls(Side::Right), self.walls),
            (Weight::Gaze, self.gaze),
            (Weight::Reach, self.reach),
            (Weight::Aim, self.aim),
        ]
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self::all(1.0)
    }
}

/// What a character's controller knows. None of it is required, and each part makes starts, turns or jumps cleaner.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Locomotion {
    /// Its velocity over the surface that it stands on, in world space and units a second. Default: measured.
    pub velocity: Option<Vec3>,
    /// Whether it is jumping or falling, so that its feet let go. Default false.
    pub airborne: bool,
    /// The game's own contact curves, in the order of the rig's legs: a foot bears weight at 0.5 and above.
    /// Default: empty, which leaves contacts to the clips.
    pub contacts: Vec<f32>,
}

impl Locomotion {
    pub(crate) fn add_to(&self, mut frame: Frame) -> Frame {
        if let Some(velocity) = self.velocity {
            frame = frame.with_velocity(velocity.into());
        }
        if !self.contacts.is_empty() {
            frame = frame.with_contacts(&self.contacts);
        }
        frame.with_airborne(self.airborne)
    }
}
