//! Poses that fit any humanoid.

mod hand_shape;
mod key;
mod posture;

pub use hand_shape::{HandShape, HandShapes};
pub use key::FlatKey;
pub(super) use posture::{Posture, tidy};

use super::parts::Pins;
use crate::math::{Lane, Vec3};
use crate::skeleton::{Part, Side};

/// No angle or distance in a pose is larger. Beyond it a number has too few digits left to place a joint.
pub(super) const LARGEST_VALUE: f32 = 1e4;

/// How a humanoid differs from the neutral stance: upright, arms down, palms in, fingers straight.
///
/// It is in the character's own axes, with +X to its left, +Y up and +Z forward, so it fits any humanoid. Each part has
/// three angles in radians, which turn it about Y, then about its turned X, then about its turned Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(super) posture: Posture,
    pub(super) hands: [Option<HandShape>; 2],
    pub(super) pins: Pins,
}

impl Pose {
    /// The neutral stance.
    pub const fn new() -> Self {
        Self { posture: Posture::NEUTRAL, hands: [None, None], pins: Pins::NONE }
    }

    /// Cuts travel and stretch to what a pose's file can hold.
    pub(super) fn from_posture(posture: Posture) -> Self {
        let [offset, pivot] = [posture.offset, posture.pivot].map(|values| values.to_array().map(usable).into());
        Self { posture: Posture { offset, pivot, stretch: posture.stretch.map(usable), ..posture }, ..Self::new() }
    }

    /// A part's angles about X, Y and Z, in radians, from the part that carries it.
    pub fn angles(&self, part: Part) -> Vec3 {
        self.posture.angles[part as usize]
    }

    /// The same pose with other [angles](Self::angles) for one part. Those that are not finite become 0.
    pub fn with_angles(mut self, part: Part, angles: Vec3) -> Self {
        self.posture.angles[part as usize] = angles.to_array().map(usable).into();
        self
    }

    /// How far the hips are from their neutral place over the pivot, in the pivot's axes and in leg lengths.
    pub fn offset(&self) -> Vec3 {
        self.posture.offset
    }

    /// The same pose with another [offset](Self::offset).
    pub fn with_offset(mut self, offset: Vec3) -> Self {
        self.posture.offset = offset.to_array().map(usable).into();
        self
    }

    /// The shape that a hand was given. Its fingers may have been turned since.
    pub fn hand(&self, side: Side) -> Option<&HandShape> {
        self.hands[side as usize].as_ref()
    }

    /// The same pose with the fingers of one hand in `shape`.
    pub fn with_hand(mut self, side: Side, shape: &HandShape) -> Self {
        self.posture.fingers_mut(side).copy_from_slice(&shape.angles(side));
        self.hands[side as usize] = Some(shape.clone());
        self
    }

    /// The hands and feet that are pinned. Default: none.
    pub fn pins(&self) -> Pins {
        self.pins
    }

    /// The same pose with other pins.
    pub fn with_pins(self, pins: Pins) -> Self {
        Self { pins, ..self }
    }

    /// The same pose with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let [left, right] = self.hands.clone();
        let pins = self.pins.iter().map(|limb| limb.opposite()).collect();
        Self { posture: self.posture.mirrored(), hands: [right, left], pins }
    }

    /// The pose `amount` of the way to `other`, part by part, with the pins that both have.
    /// [`Puppet::tween`](super::Puppet::tween) also holds those pins still.
    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        let hands = Side::BOTH.map(|side| self.hand(side).filter(|_| self.hand(side) == other.hand(side)).cloned());
        Self {
            hands,
            pins: self.pins.shared_with(other.pins),
            ..Self::from_posture(self.posture.blend(&other.posture, usable(amount)))
        }
    }

    /// One number of the flat form, in the unit that its [key](FlatKey) has. Default 0.
    pub fn get(&self, key: FlatKey) -> f32 {
        key.of(&self.posture)
    }

    /// Changes one number of the flat form. One that is not finite becomes 0.
    pub fn set(&mut self, key: FlatKey, value: f32) {
        *key.slot(&mut self.posture) = usable(value);
    }

    /// The flat form: every key that is not 0, with the hand shapes merged in.
    pub fn flat(&self) -> impl Iterator<Item = (FlatKey, f32)> + '_ {
        FlatKey::all().map(|key| (key, self.get(key))).filter(|&(_, value)| value != 0.0)
    }

    /// As [`flat`](Self::flat), with the zeros that a tween from `present` needs in order to end in this pose.
    pub fn flat_from<'a>(&'a self, present: &'a Self) -> impl Iterator<Item = (FlatKey, f32)> + 'a {
        FlatKey::all().map(|key| (key, self.get(key))).filter(|&(key, value)| value != 0.0 || present.get(key) != 0.0)
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::new()
    }
}

/// From the flat form.
impl FromIterator<(FlatKey, f32)> for Pose {
    fn from_iter<I: IntoIterator<Item = (FlatKey, f32)>>(values: I) -> Self {
        let mut pose = Self::new();
        values.into_iter().for_each(|(key, value)| pose.set(key, value));
        pose
    }
}

fn usable(value: f32) -> f32 {
    if value.is_finite() { value.within(-LARGEST_VALUE, LARGEST_VALUE) } else { 0.0 }
}

impl HandShape {
    /// The shape that one hand of `pose` has.
    #[cfg(feature = "json")]
    pub(super) fn from_pose(name: &str, pose: &Pose, side: Side) -> Self {
        let given = core::array::from_fn(|index| pose.angles(side.fingers()[index]));
        // Mirroring undoes itself, so this gives the left hand's angles from either.
        let shape = Self { name: name.into(), angles: given };
        Self { angles: shape.angles(side), ..shape }
    }
}
