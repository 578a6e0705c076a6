//! What came of a solve.

/// What came of a solve, measured on the pose that it left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// Whether the tip is on the target, and if not, why.
    pub status: ReachStatus,
    /// From the tip to the target, in model units. Infinite after [`ReachStatus::BadInput`].
    pub distance: f32,
    /// How many iterations ran. A solve that needs no iterating counts as 1.
    pub iterations: u32,
}

/// Whether a chain's tip is on its target, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReachStatus {
    /// The tip is within the tolerance.
    Reached,
    /// The bones cannot stretch or fold far enough. The chain is as near as it can get.
    OutOfReach,
    /// The bones could reach, but a limit, damping, the weight, soft reach or the iteration cap held them back.
    HeldBack,
    /// A number is not finite or overflows, the chain is scaled to nothing, or the pose has too few joints.
    /// The pose is as it was.
    BadInput,
}

impl Reach {
    pub(crate) const BAD_INPUT: Self = Self { status: ReachStatus::BadInput, distance: f32::INFINITY, iterations: 0 };

    /// `out_by` is the least distance that the bones' lengths allow.
    #[inline(always)]
    pub(crate) fn measured(distance: f32, tolerance: f32, out_by: f32, iterations: u32) -> Self {
        let status = match () {
            () if distance <= tolerance => ReachStatus::Reached,
            () if out_by > tolerance => ReachStatus::OutOfReach,
            () => ReachStatus::HeldBack,
        };
        Self { status, distance, iterations }
    }

    /// Whether the tip is within the tolerance of the target.
    pub fn reached(&self) -> bool {
        self.status == ReachStatus::Reached
    }
}

/// The report of a solve that has had no input yet: [`ReachStatus::BadInput`].
impl Default for Reach {
    fn default() -> Self {
        Self::BAD_INPUT
    }
}
