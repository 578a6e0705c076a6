//! Running a part of the step in SIMD lanes, one character in each.

use arrayvec::ArrayVec;

use super::state::LegState;
use crate::Member;
use crate::math::{Batch, Lane, MAX_LANES, Width};

/// Arithmetic that every character needs in every frame.
pub(super) trait Stage: Sized {
    /// Must be `#[inline(always)]`. There is at least one member, and no more than there are lanes.
    fn run<L: Lane>(&self, zero: L, members: &mut [Member<'_>]);

    fn run_all(self, width: Width, members: &mut [Member<'_>]) {
        let width = if members.len() == 1 { Width::One } else { width };
        width.run(InChunks { stage: self, members });
    }
}

struct InChunks<'a, 'b, S> {
    stage: S,
    members: &'a mut [Member<'b>],
}

impl<S: Stage> Batch for InChunks<'_, '_, S> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        for members in self.members.chunks_mut(L::WIDTH) {
            self.stage.run(zero, members);
        }
    }
}

/// The same leg of each member.
#[inline(always)]
pub(super) fn legs_at<'a>(members: &'a [Member<'_>], index: usize) -> ArrayVec<&'a LegState, MAX_LANES> {
    let mut legs = ArrayVec::new();
    for member in members {
        legs.push(&member.state.feet.legs[index]);
    }
    legs
}
