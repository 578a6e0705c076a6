//! Lines for the host to draw.

use crate::math::Vec3;

/// What a [`Line`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// A ray, as far as it went.
    Ray,
    /// The normal where a ray hit.
    Hit,
    /// The outline of a sole, where it is.
    Sole,
    /// The outline of a sole, where it will land.
    Foothold,
    /// The path of a foot to its foothold.
    Swing,
    /// The ground that has been traced ahead of a foot.
    Ground,
    /// A cross on a target, or on a hand's spot on a wall.
    Target,
    /// The line of sight.
    Sight,
}

/// A line for the host to draw, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// What it shows.
    pub kind: LineKind,
    /// Where it starts, in world space.
    pub from: Vec3,
    /// Where it ends, in world space.
    pub to: Vec3,
}
