//! What is open, and what has been done to it. Every mode works on the one [`Desk`].

mod character;
mod cleaning;
mod desk;
mod document;
mod history;
mod names;
mod selection;
mod site;
mod trials;

pub use character::{Character, Gait};
pub use cleaning::{Cleaning, Spell};
pub use desk::{Desk, Revision};
pub use document::{Document, NamedPose};
pub use names::unused_name;
pub use site::Site;
pub use trials::{Choices, Game, Ground, Sandbox, Staging};
