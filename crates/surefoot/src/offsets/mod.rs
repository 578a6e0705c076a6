//! Offsets of the body from its animation: those that last, for a lean or a duck; impulses that spring back; and
//! the stoop that helps a hand.

mod impulse;
mod stoop;
mod trunk;

pub use impulse::Impulse;
pub(crate) use impulse::Impulses;
pub(crate) use stoop::Need;
pub(crate) use trunk::Trunk;

use core::ops::{Add, Mul, Sub};

use crate::math::{Ease, Smooth, Vec3};
use crate::near::Space;

/// A shift, and a turn as an axis times an angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Offset {
    pub shift: Vec3,
    pub turn: Vec3,
}

impl Offset {
    pub fn is_finite(&self) -> bool {
        self.shift.is_finite() && self.turn.is_finite()
    }

    /// No more than a body can do, by a shift in leg lengths and a turn in radians.
    pub fn bounded(self, size: f32) -> Self {
        const MOST: [f32; 2] = [0.65, 1.2];
        Self { shift: self.shift.no_longer_than(MOST[0] * size), turn: self.turn.no_longer_than(MOST[1]) }
    }
}

impl Add for Offset {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { shift: self.shift + other.shift, turn: self.turn + other.turn }
    }
}

impl Mul<f32> for Offset {
    type Output = Self;
    fn mul(self, share: f32) -> Self {
        Self { shift: self.shift * share, turn: self.turn * share }
    }
}

impl Smooth for Offset {
    fn size(self) -> f32 {
        self.shift.length() + self.turn.length()
    }
}

impl Sub for Offset {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

/// The offset of each part from the one that carries it, in near space.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Offsets {
    pub hips: Offset,
    pub chest: Offset,
    pub head: Offset,
    pub hands: [Offset; 2],
}

/// The lasting offsets of the hips and the chest, in model space: as they were set, and on their way there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Posture {
    pub wanted: [Offset; 2],
    shown: [Ease<Offset>; 2],
}

impl Posture {
    pub fn is_awake(&self) -> bool {
        self.wanted != [Offset::default(); 2] || !self.shown.iter().all(|shown| shown.is_at(Offset::default()))
    }

    /// `size` is in model units.
    pub fn step(&mut self, half_life: f32, size: f32, space: &Space<'_>) -> Offsets {
        let model = &space.from_model;
        let handedness = model.x.cross(model.y).dot(model.z).signum();
        let [hips, chest] = [0, 1].map(|part| {
            let (shown, wanted) = (&mut self.shown[part], self.wanted[part].bounded(size));
            *shown = if space.motion.is_first { Ease::at(wanted) } else { *shown };
            shown.approach(wanted, 1e-5, half_life, space.dt);
            let Offset { shift, turn } = shown.value();
            let axis = model.transform_vector(turn).normalize_or(Vec3::ZERO) * handedness;
            Offset { shift: model.transform_vector(shift), turn: axis * turn.length() }
        });
        Offsets { hips, chest, ..Offsets::default() }
    }
}
