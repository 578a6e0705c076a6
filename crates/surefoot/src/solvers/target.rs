//! Where a chain should reach.

use crate::math::{Quat, Vec3};

/// Where a [`Chain`](crate::Chain) should put its tip, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
// The position with the weight, and the pole with `given`, are each one vector load.
#[repr(C)]
pub struct Target {
    pub(super) position: Vec3,
    pub(super) weight: f32,
    pub(super) pole: Vec3,
    /// 1 for a pole, plus 2 for an orientation.
    pub(super) given: f32,
    pub(super) orientation: Quat,
}

impl Target {
    /// A point for the tip in model space, at full weight, with no orientation and no pole.
    pub const fn new(position: Vec3) -> Self {
        Self { position, weight: 1.0, pole: Vec3::ZERO, given: 0.0, orientation: Quat::IDENTITY }
    }

    /// The tip joint's rotation in model space. Default: none, which leaves it to the chain's [`Tip`](crate::Tip).
    pub const fn with_orientation(self, orientation: Quat) -> Self {
        Self { orientation, given: if self.pole().is_some() { 3.0 } else { 2.0 }, ..self }
    }

    /// A point in model space that the chain bends towards. Default: none, which keeps the side that it is animated on.
    /// A pole loses its say as it nears the line from the root to the target, so crossing that line flips nothing.
    pub const fn with_pole(self, pole: Vec3) -> Self {
        Self { pole, given: if self.orientation().is_some() { 3.0 } else { 1.0 }, ..self }
    }

    /// From 0, the animated pose bit for bit, to 1, the solved pose. Default 1.
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The point for the tip, in model space.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// See [`with_orientation`](Self::with_orientation).
    pub const fn orientation(&self) -> Option<Quat> {
        if self.given >= 2.0 { Some(self.orientation) } else { None }
    }

    /// See [`with_pole`](Self::with_pole).
    pub const fn pole(&self) -> Option<Vec3> {
        if self.given == 1.0 || self.given == 3.0 { Some(self.pole) } else { None }
    }

    /// See [`with_weight`](Self::with_weight).
    pub(crate) const fn weight(&self) -> f32 {
        self.weight
    }
}
