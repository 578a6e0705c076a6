//! Solvers: pure functions of a pose.

mod two_bone;

pub(crate) use two_bone::{Bend, TwoBone};
