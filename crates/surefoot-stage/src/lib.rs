//! What Surefoot's tools share: a character, places to walk, and ways to measure and show the result.
//!
//! **This crate promises nothing.** It is published only so that the command and the studio can be installed. Any
//! release may change or remove any of it, so its items are hidden. Games depend on `surefoot` and `surefoot-io`.

#[doc(hidden)]
pub mod draw;
#[doc(hidden)]
pub mod levels;
#[doc(hidden)]
pub mod mannequin;
#[doc(hidden)]
pub mod pivot;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod props;
#[doc(hidden)]
pub mod quality;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod scenes;
mod take;
#[doc(hidden)]
pub mod walk;
