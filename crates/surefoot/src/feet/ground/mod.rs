//! What the feet know of the ground, in ground space.
//!
//! All feet share the `edge`s that have been found, and the `trail` along the root's way. Each has a `patch` of its
//! own for the exact ground under its sole.

mod edge;
mod patch;
mod relief;
mod scout;
mod side_view;
mod stations;
#[cfg(test)]
mod tests;
mod trail;

pub(super) use edge::{Edge, Edges};
pub(super) use patch::{Footprint, Need, Patch};
pub(super) use scout::{Scout, Surface, Touch};
pub(super) use trail::Trail;

use super::place::Carry;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ground {
    pub edges: Edges,
    pub trail: Trail,
}

impl Ground {
    pub fn carry(&mut self, by: &Carry) {
        self.edges.carry(by);
        self.trail.carry(by);
    }
}
