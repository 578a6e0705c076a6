//! The whole mannequin, in the runtime's types alone.

use surefoot::{Clip, Skeleton};

use super::boxes::{self, Surface};
use super::gait::{RUN, WALK};
use super::{joints, standing, travelling};

/// The mannequin's height when none is given, in metres.
pub const DEFAULT_HEIGHT: f32 = 1.75;
/// The speed of the `walk` clip at the default height, in metres a second. It scales with the height.
pub const WALK_SPEED: f32 = WALK.speed;
/// The speed of the `run` clip at the default height, in metres a second. It scales with the height.
pub const RUN_SPEED: f32 = RUN.speed;

/// Wide enough for any unit from kilometres to millimetres.
const HEIGHTS: core::ops::RangeInclusive<f32> = 0.001..=100_000.0;

/// Why a mannequin could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The height is not a usable length.
    #[error("a mannequin cannot be {0} tall\n  give a height from {least} to {most}, such as {DEFAULT_HEIGHT}", least = HEIGHTS.start(), most = HEIGHTS.end())]
    Height(f32),
    /// Its parts were refused.
    #[error(transparent)]
    Parts(Box<dyn core::error::Error + Send + Sync>),
}

impl From<surefoot::Error> for Error {
    fn from(error: surefoot::Error) -> Self {
        Self::Parts(error.into())
    }
}

/// The mannequin's parts. Its pivot is on the ground, +Y is up, it faces +Z and +X is its left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mannequin {
    /// A joint named `root`, and under it joints with their VRM names. Each foot's box bends at a toes joint.
    pub skeleton: Skeleton,
    /// Its boxes, gathered by colour.
    pub surfaces: Vec<Surface>,
    /// `idle`, `walk`, `run` and `jump`, all on the spot, and `lunge` and `mantle`, which have root motion.
    pub clips: Vec<Clip>,
}

impl Mannequin {
    /// A mannequin that is `height` from its soles to the top of its head, in any unit.
    pub fn new(height: f32) -> Result<Self, Error> {
        if !HEIGHTS.contains(&height) {
            return Err(Error::Height(height));
        }
        let scale = height / DEFAULT_HEIGHT;
        let skeleton = joints::skeleton(scale)?;
        let clips = vec![
            standing::idle(scale)?,
            WALK.clip(scale)?,
            RUN.clip(scale)?,
            standing::jump(scale)?,
            travelling::lunge(scale)?,
            travelling::mantle(scale)?,
        ];
        Ok(Self { surfaces: boxes::surfaces(&skeleton, scale), skeleton, clips })
    }
}
