//! What the feet are given, and what they give back.

use super::body::Poses;
use super::report::FeetReport;
use super::state::FeetState;
use crate::frame::Frame;
use crate::math::{Lane, Transform, Transforms, load};

/// One character in one frame.
pub(crate) struct Walker<'a> {
    pub state: &'a mut FeetState,
    /// Animated on the way in, and adjusted on the way out.
    pub pose: &'a mut [Transform],
    /// Its clips are numbered as the feet's are.
    pub frame: &'a Frame,
    /// What its rays carry.
    pub id: u64,
    /// The count to which its rays are added.
    pub rays: &'a mut u32,
    pub report: &'a mut FeetReport,
}

impl<L: Lane> Poses<L> for [Walker<'_>] {
    #[inline(always)]
    fn local(&self, like: L, joint: usize) -> Transforms<L> {
        load(like, self, |walker| &walker.pose[joint])
    }
}
