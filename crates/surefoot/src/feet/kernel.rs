//! Running a part of the step in SIMD lanes, one character in each.

use super::walker::Walker;
use crate::math::{Batch, Lane, Width};

/// Arithmetic that every character needs in every frame.
pub(super) trait LaneKernel: Sized {
    /// Must be `#[inline(always)]`. There is at least one walker, and no more than there are lanes.
    fn run<L: Lane>(&self, zero: L, walkers: &mut [Walker<'_>]);

    fn run_all(self, width: Width, walkers: &mut [Walker<'_>]) {
        let width = if walkers.len() == 1 { Width::One } else { width };
        width.run(InChunks { kernel: self, walkers });
    }
}

struct InChunks<'a, 'b, S> {
    kernel: S,
    walkers: &'a mut [Walker<'b>],
}

impl<S: LaneKernel> Batch for InChunks<'_, '_, S> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        for walkers in self.walkers.chunks_mut(L::WIDTH) {
            self.kernel.run(zero, walkers);
        }
    }
}
