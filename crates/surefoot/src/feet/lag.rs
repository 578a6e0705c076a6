//! Lets the body hang back over feet that the root has left behind.
//!
//! A player can turn or sprint in the middle of a stance. A body has momentum, so it trails the root for a moment
//! rather than squat to reach the foot.

use crate::Vec3;
use crate::math::{Lane, Spring};

/// In leg lengths.
const FURTHEST: f32 = 0.45;
const HALF_LIFE: f32 = 0.09;
/// In leg lengths a second squared.
const HARDEST: f32 = 14.0;

/// How far the body is from over its root, on the level in ground space, and its rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lag(Spring<Vec3>);

impl Lag {
    pub fn offset(&self) -> Vec3 {
        self.0.offset
    }

    /// `pull` is how far the feet are beyond a comfortable reach of the root.
    pub fn follow(&mut self, pull: Vec3, dt: f32) {
        if pull == Vec3::ZERO && self.0.offset.dot(self.0.offset) < 1e-12 {
            return *self = Self::default();
        }
        let goal = pull * (FURTHEST / pull.length().at_least(FURTHEST));
        let change = self.0.towards(goal, HALF_LIFE, dt).velocity - self.0.velocity;
        let velocity = self.0.velocity + change * (HARDEST * dt / change.length().at_least(1e-9)).at_most(1.0);
        self.0 = Spring { offset: self.0.offset + (self.0.velocity + velocity) * (0.5 * dt), velocity };
    }
}
