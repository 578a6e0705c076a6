//! When each foot bears weight, and when and where it will next land.

mod cadence;
mod clip_steps;
mod fit;
mod playback;
mod stride;

pub(super) use cadence::{Cadence, seems_to_bear};
pub(super) use clip_steps::ClipSteps;
pub(super) use fit::StrideFit;
pub(super) use playback::{Gait, Playback};
pub(super) use stride::{StepPhase, Stride};
