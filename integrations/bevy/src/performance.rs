//! What a character remembers of the poses and moves that are laid over it.

use std::sync::Arc;

use surefoot::Transform;
use surefoot::posing::{FittedMove, Move, OrientedBox, Puppet};

/// What posing did to one character in this frame.
#[derive(Debug, Default)]
pub(crate) struct Performance {
    /// The share of the pose that is not from clips.
    pub share: f32,
    fitted: Option<(Arc<Move>, FittedMove)>,
    /// While a move has any weight.
    pub(crate) move_time: Option<f32>,
}

impl Performance {
    pub fn active_boxes<'a>(&'a self, pose: &'a [Transform]) -> impl Iterator<Item = (&'a str, OrientedBox)> {
        let playing = self.fitted.as_ref().zip(self.move_time);
        playing.into_iter().flat_map(|((_, fitted), time)| fitted.active_boxes(time, pose))
    }

    pub(crate) fn fit(&mut self, puppet: &Puppet, motion: &Arc<Move>) -> &FittedMove {
        self.fitted.take_if(|(fitted, _)| !Arc::ptr_eq(fitted, motion));
        &self.fitted.get_or_insert_with(|| (motion.clone(), puppet.fit(motion))).1
    }
}
