//! Posing: pins, full-body reach, portable poses, hand shapes, moves and boxes.
//!
//! Measure a humanoid once as a [`Puppet`]. It captures and applies a [`Pose`], which fits any other humanoid. A
//! [`Poser`] edits one with pins, a [`Move`] strings several together, and a [`BodyReach`] pulls the whole body to
//! targets on every frame. A puppet also [retargets](Puppet::retarget) and [cleans](Puppet::clean) whole clips.

mod anatomy;
mod angles;
mod boxes;
mod controls;
#[cfg(feature = "json")]
mod file;
mod flesh;
mod grip;
mod moves;
mod parts;
mod pose;
mod poser;
mod puppet;
mod reach;
mod record;
mod takes;

pub use boxes::OrientedBox;
pub use controls::LimbControls;
pub use moves::{Easing, FittedMove, Move, MoveBox, MoveKey};
pub use parts::{Limb, Pins};
pub use pose::{FlatKey, HandShape, HandShapes, Pose};
pub use poser::{Handle, Miss, Poser};
pub use puppet::Puppet;
pub(crate) use reach::Leaning;
pub use reach::{BodyReach, BodyReachReport};
pub use takes::{CleanSettings, Cleaned, Contact, Flaws};
