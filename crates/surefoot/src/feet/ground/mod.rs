//! What the feet know of the ground, in ground space.
//!
//! All feet share the `edges` that have been found, and the `profile` along the root's way. Each has a `patch` of its
//! own for the exact ground under its sole.

mod edge;
mod edges;
mod patch;
mod probe;
mod profile;
mod relief;
mod side_view;
mod stations;
#[cfg(test)]
mod tests;

pub(super) use edge::Edge;
pub(super) use edges::Edges;
pub(super) use patch::{Footprint, Need, Patch};
pub(super) use probe::{Probe, Surface, Touch};
pub(super) use profile::Profile;

use super::planar::SurfaceMotion;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ground {
    pub edges: Edges,
    pub profile: Profile,
}

impl Ground {
    pub fn carry(&mut self, by: &SurfaceMotion) {
        self.edges.carry(by);
        self.profile.carry(by);
    }
}
