//! Where the body and each foot are to go.

use crate::math::{Quat, Vec3, twins};

twins! {
    /// How the whole body moves, in body space: a turn about that space's origin, then a shift.
    pub(in crate::feet) struct BodyPlacement, BodyPlacements {
        pub turn: Quat,
        pub shift: Vec3,
    }

    /// Where a foot goes, in body space.
    pub(in crate::feet) struct LegPlacement, LegPlacements {
        pub ankle: Vec3,
        /// From the foot's animated orientation.
        pub turn: Quat,
        /// The part of that turn, applied first, which the toes do not share.
        pub heel_raise: Quat,
        /// The tangent of the angle by which the knee turns to the left of where the clip has it.
        pub splay: f32,
    }
}

impl BodyPlacement {
    #[inline]
    pub fn moved(&self, point: Vec3) -> Vec3 {
        self.turn * point + self.shift
    }

    /// Only `weight` of it.
    pub fn weakened(self, weight: f32) -> Self {
        if weight < 1.0 {
            Self { turn: Quat::IDENTITY.nlerp(self.turn, weight), shift: self.shift * weight }
        } else {
            self
        }
    }
}

impl LegPlacement {
    /// Only `weight` of the way from an ankle that is otherwise at `unadjusted`.
    pub fn weakened(self, unadjusted: Vec3, weight: f32) -> Self {
        if weight >= 1.0 {
            return self;
        }
        let [turn, heel_raise] = [self.turn, self.heel_raise].map(|turn| Quat::IDENTITY.nlerp(turn, weight));
        Self { ankle: unadjusted.lerp(self.ankle, weight), turn, heel_raise, splay: self.splay * weight }
    }
}
