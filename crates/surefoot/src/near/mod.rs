//! What the behaviours after the feet share: the space that they work in, and the goals that they follow there.
//!
//! *Near space* has the world's axes and units, and its origin at the present root. It follows the character, so
//! precision is the same anywhere in the world.

mod follower;
mod goal;
mod motion;
mod rest_axes;
mod space;

pub(crate) use follower::{Follower, SmoothedGoal};
pub use goal::{Goal, Grip};
pub(crate) use motion::Motion;
pub(crate) use rest_axes::RestAxes;
pub(crate) use space::Space;
