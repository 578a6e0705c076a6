//! Where a chain should reach.

use crate::{Quat, Vec3};

/// Where a [`Chain`](crate::Chain) should put its tip, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub(crate) position: Vec3,
    pub(crate) orientation: Option<Quat>,
    pub(crate) pole: Option<Vec3>,
    pub(crate) weight: f32,
}

impl Target {
    /// A point for the tip, at full weight, with no orientation and no pole.
    pub const fn new(position: Vec3) -> Self {
        Self { position, orientation: None, pole: None, weight: 1.0 }
    }

    /// The tip joint's rotation in model space. Default: none, which leaves it to the chain's [`Tip`](crate::Tip).
    pub const fn with_orientation(self, orientation: Quat) -> Self {
        Self { orientation: Some(orientation), ..self }
    }

    /// A point that the chain bends towards. Default: none, which keeps the side that it is animated on.
    /// A pole loses its say as it nears the line from the root to the target, so crossing that line flips nothing.
    pub const fn with_pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// From 0, the animated pose bit for bit, to 1, the solved pose. Default 1.
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The point for the tip.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// See [`with_orientation`](Self::with_orientation).
    pub const fn orientation(&self) -> Option<Quat> {
        self.orientation
    }

    /// See [`with_pole`](Self::with_pole).
    pub const fn pole(&self) -> Option<Vec3> {
        self.pole
    }

    /// See [`with_weight`](Self::with_weight).
    pub const fn weight(&self) -> f32 {
        self.weight
    }
}
