//! Comparing lanes with constants.

use super::lane::Lane;

/// What has died away to less than this is 0. Left alone it would become subnormal, which some processors are slow at.
const NEGLIGIBLE: f32 = 1e-9;

pub(crate) trait Bounded: Lane {
    #[inline(always)]
    fn under(self, limit: f32) -> Self::Mask {
        self.below(self.splat(limit))
    }

    #[inline(always)]
    fn over(self, limit: f32) -> Self::Mask {
        self.above(self.splat(limit))
    }

    #[inline(always)]
    fn no_less_than(self, limit: f32) -> Self {
        self.at_least(self.splat(limit))
    }

    /// As `within`, between other lanes.
    #[inline(always)]
    fn between(self, low: Self, high: Self) -> Self {
        self.at_least(low).at_most(high)
    }

    /// `self` where `mask` holds, and 0 elsewhere.
    #[inline(always)]
    fn only_if(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.splat(0.0))
    }

    /// One minus `self`.
    #[inline(always)]
    fn rest(self) -> Self {
        self.splat(1.0) - self
    }

    /// 0 if it is negligible.
    #[inline(always)]
    fn settled(self) -> Self {
        self.only_if(!self.magnitude().under(NEGLIGIBLE))
    }
}

impl<L: Lane> Bounded for L {}
