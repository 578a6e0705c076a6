//! How high the floor is that a character's clips stand on.

use super::Body;
use super::read::LegPose;
use crate::clip::Clip;
use crate::math::{Lane, Transform, quantile};
use crate::skeleton::Skeleton;

/// Animators let soles dip this far into the floor. Soles that stand deeper were added to later, as high heels are.
const CARELESS: f32 = 0.025;
const SAMPLES: usize = 8;

impl Body {
    /// How far under its floor the character usually stands, in leg lengths, if that is more than carelessness.
    pub(super) fn depth_of_soles(&self, skeleton: &Skeleton, clips: &[Clip]) -> Option<f32> {
        let mut legs = vec![LegPose::default(); self.legs.len()];
        let mut depth = |pose: &[Transform]| {
            self.read(pose, &mut legs);
            -legs.iter().map(|leg| leg.gap).fold(f32::MAX, f32::at_most)
        };
        // Feet that were scaled after the skin was bound are so only in the clips.
        let (mut standing, mut animated) = (skeleton.rest_pose(), skeleton.rest_pose());
        clips.iter().take(1).for_each(|clip| clip.sample(0.0, &mut animated));
        for &joint in self.legs.iter().flat_map(|leg| leg.to_foot.last().into_iter().chain(&leg.to_toes)) {
            standing[joint].scale = animated[joint].scale;
        }
        let at_rest = depth(&standing);
        let in_clip = |clip: &Clip| {
            let mut pose = skeleton.rest_pose();
            let sample = |index: usize| {
                clip.sample(clip.duration() * index as f32 / SAMPLES as f32, &mut pose);
                depth(&pose)
            };
            quantile((0..SAMPLES).map(sample), 0.5)
        };
        // Clips that were made for these soles already hold them out of the floor.
        let in_clips = quantile(clips.iter().filter_map(in_clip), 0.5).unwrap_or(at_rest);
        (at_rest > CARELESS && in_clips > 0.5 * at_rest).then_some(at_rest)
    }
}
