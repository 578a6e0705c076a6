//! How far a leg is extended.

use crate::math::{Lane, Vec3, twins};

twins! {
    /// How far a leg is extended, as it is animated.
    #[cfg_attr(feature = "json", derive(schemars::JsonSchema), serde(deny_unknown_fields))]
    pub(in crate::feet) struct Stretch, Stretches {
        /// In body space.
        pub hip: Vec3,
        /// Relative to the point of the floor under the middle of the sole.
        pub ankle: Vec3,
        pub ball: Vec3,
        pub length: f32,
        /// From hip to ankle.
        pub span: f32,
    }
}

impl Stretch {
    /// How far the leg may be asked to reach: to where it starts to soften, or as far as the clip already has it.
    pub fn reach(&self, soft_reach: f32) -> f32 {
        (self.length * (1.0 - soft_reach)).at_least(self.span)
    }

    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            hip: self.hip.lerp(other.hip, amount),
            ankle: self.ankle.lerp(other.ankle, amount),
            ball: self.ball.lerp(other.ball, amount),
            length: self.length.mix(other.length, amount),
            span: self.span.mix(other.span, amount),
        }
    }

    pub fn scaled(&self, by: Vec3) -> Self {
        Self { hip: self.hip.scaled(by), ankle: self.ankle.scaled(by), ball: self.ball.scaled(by), ..*self }
    }
}
