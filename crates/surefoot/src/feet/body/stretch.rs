//! How far a leg is extended.

use crate::Vec3;
use crate::math::{Lane, twins};

twins! {
    /// A leg at a moment when it is likely to run out of reach.
    #[cfg_attr(feature = "json", derive(schemars::JsonSchema), serde(deny_unknown_fields))]
    pub(in crate::feet) struct Stretch, Stretches {
        /// In body space.
        pub hip: Vec3,
        /// Relative to where the base landed.
        pub ankle: Vec3,
        pub ball: Vec3,
        pub length: f32,
        /// From hip to ankle, as animated.
        pub span: f32,
    }
}

impl Stretch {
    /// The same, relative to a base that landed `ahead` of this one.
    pub fn relative_to(&self, ahead: Vec3) -> Self {
        Self { ankle: self.ankle - ahead, ball: self.ball - ahead, ..*self }
    }

    pub fn scaled(&self, by: Vec3) -> Self {
        Self { hip: self.hip.scaled(by), ankle: self.ankle.scaled(by), ball: self.ball.scaled(by), ..*self }
    }
}

impl<L: Lane> Stretches<L> {
    /// How far the leg may be asked to reach: to where it starts to soften, or as far as the clip already has it.
    #[inline(always)]
    pub fn reach(&self, soft_reach: f32) -> L {
        (self.length * (1.0 - soft_reach)).at_least(self.span)
    }
}
