//! Solvers: pure functions of a pose.

mod arc;
mod bend;
mod ccd;
mod chain;
mod fabrik;
mod flat;
mod jointed;
mod limb;
mod limit;
mod link;
mod pole;
mod reach;
mod rule;
mod scratch;
mod search;
mod settings;
mod shape;
mod symmetric;
mod target;
mod two_bone;

pub use chain::Chain;
pub use flat::Fabrik2d;
pub(crate) use limit::Interior;
pub use limit::{JointLimit, LimitShape};
pub use reach::{Reach, ReachStatus};
pub use settings::{ChainSettings, Solver, Tip};
pub use target::Target;
pub(crate) use two_bone::{SAME_REACH, TwoBone, room_to_bend, soft_reach};
