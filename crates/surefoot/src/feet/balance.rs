//! The plane that a body follows, fitted to its feet's supports.

use super::body::LegPose;
use crate::Vec3;

/// Feet that are spread less than this along an axis, in leg lengths, say nothing of the slope along it.
const NARROWEST: f32 = 0.08;
/// A body leans with the ground by these shares, sideways and lengthways: animals keep more level than it.
const FOLLOWED: Vec3 = Vec3::new(0.7, 0.0, 0.9);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Balance {
    /// The middle of the feet at rest, in body space.
    pub middle: Vec3,
    /// What each foot's height adds to the gradient. Zero for one or two legs, which stay upright.
    pub leverage: Vec<Vec3>,
}

impl Balance {
    pub fn new(rest: &[LegPose]) -> Self {
        let middle = rest.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.base) / rest.len() as f32;
        let arms = || rest.iter().map(|leg| leg.base - middle);
        let spread = arms().fold(Vec3::ZERO, |sum, arm| sum + arm.scaled(arm));
        let inverse = |spread: f32| {
            if rest.len() > 2 && spread > NARROWEST * NARROWEST * rest.len() as f32 { 1.0 / spread } else { 0.0 }
        };
        let scale = Vec3::new(inverse(spread.x), 0.0, inverse(spread.z)).scaled(FOLLOWED);
        Self { middle, leverage: arms().map(|arm| arm.scaled(scale)).collect() }
    }
}
