//! What Surefoot's tools share: a character, places to walk, and ways to measure and show the result.
//!
//! This crate is internal. Its API may change in any release; games depend on `surefoot` alone.

pub mod draw;
pub mod levels;
pub mod mannequin;
pub mod player;
pub mod quality;
pub mod render;
pub mod scenes;
pub mod walk;

/// The README's program is compiled as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
