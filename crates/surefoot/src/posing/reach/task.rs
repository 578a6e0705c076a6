//! What one solve is asked to do.

use crate::math::{Lane, Quat, Vec3};
use crate::posing::grip::Anchor;
use crate::skeleton::Part;

/// The hands, the feet and one point of the trunk.
pub(super) const GOALS: usize = 5;

/// A target or a pin, in character space.
#[derive(Clone, Copy)]
pub(super) struct PartTarget {
    pub part: Part,
    /// Already blended by the target's weight, as is `attitude`.
    pub position: Vec3,
    pub attitude: Option<Quat>,
    pub pole: Option<Vec3>,
    /// `None` for a pin.
    pub weight: Option<f32>,
    /// Where the part was.
    pub start: Vec3,
    /// If not, only the trunk moves for it, and its limb goes along as a free one does.
    pub moves_limb: bool,
}

impl PartTarget {
    /// A part with hardly any weight goes with the body, as one with none does.
    pub fn say(&self) -> f32 {
        self.weight.map_or(1.0, |weight| (weight * 4.0).eased())
    }
}

/// One solve's input.
pub(super) struct Task {
    /// By limb, and then the trunk's.
    pub goals: [Option<PartTarget>; GOALS],
    pub grips: [Option<Anchor>; 4],
}
