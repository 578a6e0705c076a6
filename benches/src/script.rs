//! What a crowd does.

use crate::actor::Actor;
use crate::figure::{Cycle, Figure};
use crate::player::Player;
use crate::walker::Walker;

/// What a crowd does.
#[derive(Clone, Copy)]
pub enum Script<'a> {
    /// Plays this cycle round steady circles, on the hills.
    Circles(&'a Cycle),
    /// Is steered about the street.
    Play,
}

impl<'a> Script<'a> {
    /// The same crowd every time.
    pub fn actors(self, figure: &'a Figure, count: usize) -> Vec<Box<dyn Actor + 'a>> {
        let mut rng = fastrand::Rng::with_seed(1);
        let actor = |_| -> Box<dyn Actor> {
            match self {
                Self::Circles(cycle) => Box::new(Walker::new(cycle, &mut rng)),
                Self::Play => Box::new(Player::new(figure, rng.fork())),
            }
        };
        (0..count).map(actor).collect()
    }
}
