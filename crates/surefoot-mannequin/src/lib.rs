//! A built-in figure of boxes, with generated clips. It needs only the runtime, so it builds for the web too.
//!
//! **This crate promises nothing.** It is published only so that the command and the studio can be installed. Any
//! release may change or remove any of it, so its items are hidden. Games depend on `surefoot` and `surefoot-io`.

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
mod travelling;

#[doc(hidden)]
pub use boxes::Surface;
#[doc(hidden)]
pub use figure::{DEFAULT_HEIGHT, Error, Mannequin, RUN_SPEED, WALK_SPEED};
#[doc(hidden)]
pub use standing::{JUMP_LANDING, JUMP_TAKE_OFF};
#[doc(hidden)]
pub use travelling::{LUNGE_STRIKE, MANTLE_EDGE, MANTLE_FLIGHT, MANTLE_GRIP};
