//! A built-in figure of boxes, with generated clips. It needs only the runtime, so it builds for the web too.
//!
//! This crate is internal. Its API may change in any release.

mod angles;
mod boxes;
mod curve;
mod figure;
mod gait;
mod joints;
mod posture;
mod standing;
#[cfg(test)]
mod tests;

pub use boxes::Surface;
pub use figure::{DEFAULT_HEIGHT, Error, Mannequin, RUN_SPEED, WALK_SPEED};
pub use standing::{JUMP_LANDING, JUMP_TAKE_OFF};
