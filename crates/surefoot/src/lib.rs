//! Inverse kinematics for game characters.

mod clip;
mod error;
mod feet;
mod gaze;
mod hands;
#[cfg(feature = "json")]
mod json;
mod math;
mod names;
pub mod posing;
mod prefetch;
mod rig;
mod skeleton;
mod solvers;
#[cfg(test)]
mod testing;
mod world;

pub use clip::*;
pub use error::{Error, ErrorKind};
pub use feet::{FeetMode, FeetReport, FeetSettings};
pub use gaze::{GazeJoint, GazeSettings};
pub use hands::{HandSettings, HandsSettings};
pub use math::{Quat, Transform, Vec3};
#[doc(hidden)]
pub use names::closest_names;
pub use posing::Side;
pub use rig::*;
pub use skeleton::*;
pub use solvers::*;
pub use world::*;
