//! Whole clips with their contacts kept: moved to another humanoid, or cleaned.
//!
//! Both read a take's `footing`, which is when each part is on the floor and how high it is otherwise, and then `plant`
//! a figure by it. All of it is offline, so it looks both ways in time. Lengths are in legs, in character space.

mod bend;
mod calm;
mod clasp;
mod clean;
mod correction;
mod curve;
mod cycle;
mod figure;
mod flaws;
mod floor;
mod footing;
mod pad;
mod plant;
mod retarget;
mod roll;
mod sampled;
mod trace;
mod upper;

pub use clean::{CleanSettings, Cleaned, Contact};
pub use flaws::Flaws;
