//! The plane that a body follows, fitted to its feet's supports.

use super::body::LegPose;
use crate::math::{Lane, Vec3};

/// Feet that are spread less than this along an axis, in leg lengths, say nothing of the slope along it.
const NARROWEST: f32 = 0.08;
/// The shares of the ground's slope by which a tall body leans, sideways and lengthways: its legs make up the rest.
const FOLLOWED: Vec3 = Vec3::new(0.3, 0.0, 0.8);
/// A body whose hips are under the first height, in leg lengths, lies along the ground, or it would dig in.
/// One whose hips are over the second is tall.
const HIP_HEIGHTS: [f32; 2] = [0.3, 0.8];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Balance {
    /// What the body turns about, in body space. It is as high as the hips, so that they stay over the feet.
    pub middle: Vec3,
    /// What each foot's height adds to the gradient. Zero for one or two legs, which stay upright.
    pub leverage: Vec<Vec3>,
    /// The share of a slope along its way that the body does not pitch to, so that the legs meet it.
    pub unfollowed: f32,
}

impl Balance {
    pub fn new(rest: &[LegPose]) -> Self {
        let middle = rest.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.base) / rest.len() as f32;
        let arms = || rest.iter().map(|leg| leg.base - middle);
        let count = rest.len() as f32;
        let height = rest.iter().map(|leg| leg.stretch.hip.y).sum::<f32>() / count;
        let tallness = ((height - HIP_HEIGHTS[0]) / (HIP_HEIGHTS[1] - HIP_HEIGHTS[0])).within(0.0, 1.0);
        let followed = Vec3::ONE.lerp(FOLLOWED, tallness);

        // Least squares. An axis along which the feet are not spread is left out.
        let spread = arms().fold(Vec3::ZERO, |sum, arm| sum + arm.scaled(arm));
        let skew: f32 = arms().map(|arm| arm.x * arm.z).sum();
        let is_wide = |spread: f32| rest.len() > 2 && spread > NARROWEST * NARROWEST * count;
        let fit = |own: f32, own_spread: f32, other: f32, other_spread: f32| {
            let shared = if is_wide(other_spread) { skew / other_spread } else { 0.0 };
            let left = own_spread - shared * skew;
            if is_wide(left) { (own - shared * other) / left } else { 0.0 }
        };
        let leverage = |arm: Vec3| {
            Vec3::new(fit(arm.x, spread.x, arm.z, spread.z), 0.0, fit(arm.z, spread.z, arm.x, spread.x))
                .scaled(followed)
        };
        let unfollowed = if is_wide(spread.z) { 1.0 - followed.z } else { 1.0 };
        Self { middle: Vec3 { y: height, ..middle }, leverage: arms().map(leverage).collect(), unfollowed }
    }
}
