//! Fitting a capsule to each bone of a finger.

use super::settings::Pad;
use crate::math::{Lane, Vec3};

impl Pad {
    /// For a bone that runs from `joint` along `bone`, in a flat hand whose back faces `up`. With too little `skin`, it
    /// has the `usual` radius. The last bone ends where its skin does.
    pub(super) fn fit(joint: Vec3, bone: Vec3, is_last: bool, up: Vec3, skin: &[Vec3], usual: f32) -> Self {
        let along = bone.normalize_or(up.any_perpendicular());
        let down = (-up).across(along).normalize_or(-up);
        let span = |axis: Vec3| {
            let places = skin.iter().map(|&point| (point - joint).dot(axis));
            places.fold([f32::MAX, f32::MIN], |[low, high], place| [low.at_most(place), high.at_least(place)])
        };
        let ([_, tip], [back, pad], [left, right]) = (span(along), span(down), span(along.cross(down)));
        let radius = 0.25 * (pad - back + right - left);
        if skin.len() < 4 || !radius.is_normal() {
            return Self { from: joint, to: joint + bone, radius: usual };
        }
        // A joint may lie under the nail, so the capsule is laid on the side that touches things.
        let from = joint + down * (pad - radius) + along.cross(down) * (0.5 * (left + right));
        let length = if is_last { (tip - 0.7 * radius).at_least(0.3 * radius) } else { bone.length() };
        Self { from, to: from + along * length, radius }
    }
}
