//! What the feet were measured from, in brief, so that a rig file can tell when it is out of date.
//!
//! A fingerprint is a few points and no hash, since every engine rounds, reorders and resamples its copy of a file.

use crate::clip::Clip;
use crate::feet::Feet;
use crate::math::{Lane, Vec3};
use crate::skeleton::{Skeleton, SkinPoint};

/// Shares of a clip. They are unevenly spaced, so that no number of strides puts them all at one phase.
const MOMENTS: [f32; 5] = [0.09, 0.236, 0.472, 0.618, 0.854];

/// Points in model space. There are none for a character with no legs.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema), serde(transparent))]
pub(crate) struct Fingerprint(Vec<Vec3>);

impl Fingerprint {
    /// Where each foot is at a few moments.
    pub fn of_clip(skeleton: &Skeleton, feet: &Feet, clip: &Clip) -> Self {
        let (mut pose, mut points) = (skeleton.rest_pose(), Vec::new());
        for share in MOMENTS {
            clip.sample(share * clip.duration(), &mut pose);
            let ends = feet.legs().filter_map(|leg| leg.last());
            points.extend(ends.map(|&foot| skeleton.model_transform(&pose, foot).translation));
        }
        Self::new(points)
    }

    /// Each leg's joints at rest, and the box round the skin of its foot.
    pub fn of_body(skeleton: &Skeleton, feet: &Feet, skin: &[SkinPoint]) -> Self {
        let mut points = Vec::new();
        for leg in feet.legs() {
            points.extend(leg.iter().map(|&joint| skeleton.model_transform(&[], joint).translation));
            let Some(foot) = leg.last().map(|&foot| skeleton.subtree(foot)) else { continue };
            let own = skin.iter().filter(|point| point.share(|joint| foot.get(joint) == Some(&true)) > 0.5);
            for pick in [f32::at_most, f32::at_least] {
                let outer = |a: Vec3, b: Vec3| Vec3::new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z));
                points.extend(own.clone().map(|point| point.position).reduce(outer));
            }
        }
        Self::new(points)
    }

    /// A file cannot hold a number that is not finite.
    fn new(mut points: Vec<Vec3>) -> Self {
        points.retain(|point| point.is_finite());
        Self(points)
    }

    /// Whether the points are no further than `tolerance` from the other's, on average.
    pub fn is_like(&self, other: &Self, tolerance: f32) -> bool {
        let gaps: f32 = self.0.iter().zip(&other.0).map(|(ours, &theirs)| ours.distance(theirs)).sum();
        self.0.len() == other.0.len() && gaps <= tolerance * self.0.len() as f32
    }
}

/// A clip that was measured.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(crate) struct ClipLabel {
    pub name: String,
    /// In seconds.
    pub duration: f32,
    /// Where the feet are at a few moments. If they are now elsewhere, the saved steps are not used.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "Option::is_none"))]
    pub fingerprint: Option<Fingerprint>,
}

impl ClipLabel {
    pub fn of(clip: &Clip, skeleton: &Skeleton, feet: Option<&Feet>) -> Self {
        let fingerprint = feet.map(|feet| Fingerprint::of_clip(skeleton, feet, clip));
        Self { name: clip.name().to_owned(), duration: clip.duration(), fingerprint }
    }

    /// Engines round the times of keys differently, and some sample a clip at a rate of their own.
    pub fn is_like(&self, other: &Self, leg_length: f32) -> bool {
        /// In legs. A walk that is one frame late differs by several times as much.
        const RESAMPLING: f32 = 0.01;
        let mut fingerprints = self.fingerprint.iter().zip(&other.fingerprint);
        self.name == other.name
            && (self.duration - other.duration).abs() < 2e-3
            && fingerprints.all(|(ours, theirs)| ours.is_like(theirs, RESAMPLING * leg_length))
    }
}
