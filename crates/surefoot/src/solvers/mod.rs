//! Solvers: pure functions of a pose.

mod chain;
mod limb;
mod limit;
mod link;
mod pole;
mod reach;
mod settings;
mod target;
mod two_bone;

pub use chain::Chain;
pub use limit::JointLimit;
pub(crate) use limit::{Freedom, LimitShape};
pub use reach::{Reach, ReachStatus};
pub use settings::{ChainSettings, Solver, Tip};
pub use target::Target;
pub(crate) use two_bone::{Bend, TwoBone};
