//! Finding the bend at which a chain spans a distance.

use crate::math::Lane;

/// Narrows in on the value of one parameter at which a chain spans a given distance, by the Illinois method.
#[derive(Clone, Copy)]
pub(super) struct SpanSearch<L> {
    length: L,
    wanted: L,
    /// A parameter and its error. The two errors have opposite signs.
    older: [L; 2],
    newer: [L; 2],
}

impl<L: Lane> SpanSearch<L> {
    /// Each end is a parameter and the span that it gives, and `reach` lies between those spans.
    #[inline(always)]
    pub fn new(length: L, reach: L, [from, from_span]: [L; 2], [to, to_span]: [L; 2]) -> Self {
        let wanted = slack(length, reach);
        let (older, newer) = ([from, slack(length, from_span) - wanted], [to, slack(length, to_span) - wanted]);
        Self { length, wanted, older, newer }
    }

    #[inline(always)]
    pub fn guess(&self) -> L {
        self.older[0].mix(self.newer[0], (self.older[1] / (self.older[1] - self.newer[1])).within(0.0, 1.0))
    }

    #[inline(always)]
    pub fn learn(&mut self, guess: L, span: L) {
        let error = slack(self.length, span) - self.wanted;
        let crossed = (error * self.newer[1]).below(error.splat(0.0));
        self.older =
            [L::select(crossed, self.newer[0], self.older[0]), L::select(crossed, self.newer[1], self.older[1] * 0.5)];
        self.newer = [guess, error];
    }
}

/// It grows in step with the bend of a nearly straight chain, where the span itself hardly changes.
#[inline(always)]
fn slack<L: Lane>(length: L, span: L) -> L {
    (length - span).at_least(length.splat(0.0)).root()
}
