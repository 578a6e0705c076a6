//! Scaling a stride, so that a cycle covers the ground that the root does.

use crate::feet::planar::left_of;
use crate::math::{Lane, Vec3, closed_share};

/// The shares by which a stride may be shortened and lengthened, and skewed to one side.
const LENGTHENING: [f32; 2] = [-0.68, 0.088];
/// A mismatch that is smaller than this is left to the lock, as a scaled stride bends a straight knee.
const SLIGHT: f32 = 0.052;
const SKEW: f32 = 0.21;
/// How far a whole stride is moved uphill for each unit of slope, going up and going down.
const UPHILL: [f32; 2] = [0.096, 0.42];
const STEEPEST: f32 = 0.84;
const HALF_LIFE: f32 = 0.054;

/// How far a foot is moved for each unit that it is from its anchor along X and along Z, and wherever it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct StrideFit([Vec3; 3]);

impl StrideFit {
    /// For a cycle that suits the velocity `own`, under a root that has `wanted`. Both are in body space. The stride
    /// is scaled by no more than `longest`.
    pub fn of(own: Vec3, wanted: Vec3, longest: f32) -> Self {
        let speed = own.length();
        if speed < 1e-3 {
            return Self::default();
        }
        let (ahead, mismatch) = (own / speed, (wanted - own) / speed);
        let along = mismatch.dot(ahead);
        let along = (along - along.within(-SLIGHT, SLIGHT) * (1.0 - along.abs() / (4.0 * SLIGHT)).at_least(0.0))
            .at_most(longest - 1.0)
            .within(LENGTHENING[0], LENGTHENING[1]);
        let change = ahead * along + left_of(ahead) * mismatch.dot(left_of(ahead)).within(-SKEW, SKEW);
        Self([change * ahead.x, change * ahead.z, Vec3::ZERO])
    }

    /// Moves the whole stride uphill, where the legs reach the ground as they do on the level. The ground climbs by
    /// `slope` along the `way`.
    pub fn on_slope(self, way: Vec3, slope: f32) -> Self {
        let scale = (1.0 + self.shift(way).dot(way)).at_most(1.0);
        Self([
            self.0[0],
            self.0[1],
            way * (slope.within(-STEEPEST, STEEPEST) * UPHILL[usize::from(slope < 0.0)] * scale),
        ])
    }

    pub fn weakened(self, weight: f32) -> Self {
        Self(self.0.map(|column| column * weight))
    }

    pub fn approach(&mut self, goal: Self, dt: f32) {
        let share = closed_share(HALF_LIFE, dt);
        for (own, goal) in self.0.iter_mut().zip(goal.0) {
            *own = if own.distance(goal) < 1e-5 { goal } else { own.lerp(goal, share) };
        }
    }

    /// How far it moves a foot that is `from_anchor`.
    pub fn shift(&self, from_anchor: Vec3) -> Vec3 {
        self.0[0] * from_anchor.x + self.0[1] * from_anchor.z + self.0[2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stride_that_suits_its_root_is_left_alone() {
        for wanted in [1.5, 1.5 * (1.0 + 0.01 * SLIGHT)] {
            let shift = StrideFit::of(Vec3::Z * 1.5, Vec3::Z * wanted, 9.0).shift(Vec3::new(0.1, 0.0, 0.4));
            assert!(shift.length() < 1e-5, "{shift:?}");
        }
    }

    #[test]
    fn it_is_scaled_along_its_own_way_within_limits() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let way = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5).normalize_or(Vec3::Z);
            let scaled = |share: f32| 1.0 + StrideFit::of(way * 2.0, way * (2.0 * share), 9.0).shift(way).dot(way);
            assert!((scaled(0.5) - 0.5).abs() < 1e-4);
            assert!(
                (scaled(5.0) - 1.0 - LENGTHENING[1]).abs() < 1e-4 && (scaled(-1.0) - 1.0 - LENGTHENING[0]).abs() < 1e-4
            );
            assert!(StrideFit::of(way * 2.0, way, 9.0).shift(left_of(way)).length() < 1e-5);
        }
    }
}
