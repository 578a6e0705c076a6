//! A character driven as a player drives one: it starts, stops, turns, sprints and jumps, on a game's kind of
//! controller, in a yard of stairs, slopes, ledges and a moving platform. Lengths are in metres, and Y is up.

mod animator;
mod avatar;
mod motor;
mod outing;
mod tour;
mod yard;

pub use avatar::Avatar;
pub use motor::{Controller, Input, Motor};
pub use outing::Outing;
pub use tour::Tour;
pub use yard::Yard;
