//! A built-in figure of boxes, with generated clips.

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
