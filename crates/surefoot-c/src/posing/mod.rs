//! Portable poses, moves, boxes and the poser.

mod pose;

mod boxes;

mod moves;

mod poser;

use crate::error::Result;

/// Refuses what the runtime would quietly take for 0.
fn finite(number: f32, name: &str) -> Result<f32> {
    let fault = || crate::error::SfResult::SfErrorBadInput.because(format!("{name} is not finite"));
    number.is_finite().then_some(number).ok_or_else(fault)
}
