//! What one character remembers between frames.

use crate::Transform;
use crate::feet::{FeetMode, FeetState};

/// What one character remembers between frames. Make one with [`Rig::new_state`](crate::Rig::new_state).
/// A clone that is given the same frames gives the same bits.
#[derive(Debug, PartialEq)]
pub struct State {
    pub(crate) id: u64,
    /// The animated value of each joint that the rig writes, as of the last step.
    pub(crate) animated: Vec<Transform>,
    pub(crate) has_stepped: bool,
    pub(crate) feet: FeetState,
}

impl State {
    /// Sets the id that this character's rays carry, so that the world can skip its collider. Default 0.
    pub fn set_id(&mut self, id: u64) {
        self.id = id;
    }

    /// Chooses how much work the feet do. The change is blended. Default [`FeetMode::Planned`].
    pub fn set_feet_mode(&mut self, mode: FeetMode) {
        self.feet.mode = mode;
    }

    /// Makes the next step start afresh, with no blend. Moves of more than about a leg's length do so by themselves.
    pub fn teleport(&mut self) {
        self.feet.forget_place();
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { animated: self.animated.clone(), feet: self.feet.clone(), ..*self }
    }

    /// Allocates nothing between states of one rig, so it suits rollback.
    fn clone_from(&mut self, source: &Self) {
        let Self { id, animated, has_stepped, feet } = source;
        (self.id, self.has_stepped) = (*id, *has_stepped);
        self.animated.clone_from(animated);
        self.feet.clone_from(feet);
    }
}
