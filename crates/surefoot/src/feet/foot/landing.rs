//! When and where a free foot will come down.

use crate::feet::ground::Footprint;
use crate::math::{Spring, Vec3};

/// How many seconds ahead a foot is followed when nothing is known of its landing.
pub(super) const UNFORESEEN: f32 = 0.092;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Landing {
    pub seconds: f32,
    /// Where the base will be, and how fast it will be going.
    pub base: Spring<Vec3>,
    pub print: Footprint,
    pub is_foreseen: bool,
    pub is_on_stairs: bool,
    pub is_going_down: bool,
}

impl Landing {
    pub fn unforeseen() -> Self {
        Self { seconds: UNFORESEEN, ..Self::default() }
    }
}
