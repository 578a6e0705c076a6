//! Posing: pins, full-body reach, portable poses, hand shapes, moves and boxes.
//!
//! Measure a humanoid once as a [`Puppet`]. It captures and applies a [`Pose`], which fits any other humanoid.

mod anatomy;
mod angles;
mod boxes;
mod parts;
mod pose;
mod puppet;
mod record;
mod retarget;

pub use boxes::OrientedBox;
pub use parts::{Limb, Pins, Side, find_part};
pub use pose::{FlatKey, HandShape, HandShapes, Pose};
pub use puppet::Puppet;
