//! What a played scene leaves behind, for whoever draws or judges it.

use crate::levels::Terrain;
use crate::quality::Quality;
use crate::render::Extras;
use crate::walk::Recording;

/// Frames a second, in every scene. A GIF plays every second one evenly.
pub const FPS: f64 = 50.0;

/// One playing of a scene.
#[derive(Clone, Debug)]
pub struct Take {
    /// The parts of the level that stay still.
    pub terrain: Terrain,
    /// What else to draw in each frame; empty if there is nothing.
    pub extras: Vec<Extras>,
    /// What the character did.
    pub recording: Recording,
    /// How well it did it.
    pub quality: Quality,
}
