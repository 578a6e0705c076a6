//! The game's side of a character: its controller and its animation.

use surefoot::{Frame, Transform};

pub trait Actor {
    /// Moves on by a frame, and writes every joint, so there is nothing to restore. It casts no ray, which would bring
    /// the mesh into the cache outside the timing.
    fn advance(&mut self, pose: &mut [Transform]) -> Frame;
    fn root(&self) -> Transform;
}
