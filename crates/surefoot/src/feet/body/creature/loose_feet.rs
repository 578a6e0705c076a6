//! Feet that hang from the root or from a control, as they do in rigs that were animated with IK.

use super::posture::Anatomy;
use crate::clip::Clip;
use crate::math::{Lane, quantile};
use crate::skeleton::Skeleton;

/// A foot rests within this share of a shin's length from that shin's end.
const NEAR: f32 = 0.6;
/// A knee is at least this many times as high as its ankle, and this share as high as the body. A toe is neither.
const KNEE_OVER_ANKLE: f32 = 2.0;
const LOWEST_KNEE: f32 = 0.15;
/// In shin lengths: what settles a tie between a foot and the control that it hangs from.
const NUDGE: f32 = 0.05;
const SAMPLES: usize = 12;

impl Anatomy<'_> {
    /// Each shin that ends with no foot of its own, with the skinned joint that goes along with its end.
    pub(super) fn loose_feet(&self, clips: &[Clip]) -> Vec<(usize, usize)> {
        let joints = || (0..self.at.len()).filter(|&joint| self.has_skin && self.is_live[joint]);
        let floor = self.underside.iter().flatten().map(|point| point.dot(self.up)).fold(f32::MAX, f32::at_most);
        let height = |joint: usize| self.at[joint].dot(self.up) - floor;
        let mut fits = Vec::new();
        for shin in joints().filter(|&shin| self.children[shin].iter().all(|&child| !self.is_live[child])) {
            let end = self.children[shin].first().map_or(self.bottom(shin), |&marker| self.at[marker]);
            let length = self.at[shin].distance(end);
            let above: Vec<usize> = self.skeleton.lineage(shin).collect();
            if above.len() < 3 || above.iter().any(|&joint| height(shin) < LOWEST_KNEE * height(joint)) {
                continue;
            }
            let is_loose = |parent: usize| {
                let mut bearers = self.skeleton.lineage(parent).take_while(|joint| !above.contains(joint));
                parent != above[1]
                    && bearers.all(|joint| self.underside[joint].is_none() && height(joint) < height(shin))
            };
            let is_foot = |&foot: &usize| {
                self.at[foot].distance(end) < NEAR * length
                    && height(shin) > KNEE_OVER_ANKLE * height(foot)
                    && !above.contains(&foot)
                    && self.parent(foot).is_none_or(is_loose)
            };
            // Where meshes are rigid, each is a joint of its own, and the foot is the bone above it.
            let is_rigid = self.at[shin].distance(self.at[above[1]]) < NUDGE * length;
            for foot in joints().filter(is_foot) {
                let miss = self.at[foot].distance(end) + straying(self.skeleton, clips, shin, foot);
                let is_bone = self.underside[foot].is_some() != is_rigid;
                fits.push((miss / length + if is_bone { 0.0 } else { NUDGE }, shin, foot));
            }
        }
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut pairs: Vec<(usize, usize)> = Vec::new();
        for (_, shin, foot) in fits {
            let overlaps = |a: usize, b: usize| self.skeleton.is_under(a, b) || self.skeleton.is_under(b, a);
            let is_taken = |&(other_shin, other_foot): &(usize, usize)| {
                shin == other_shin
                    || overlaps(foot, other_foot)
                    || overlaps(shin, other_foot)
                    || overlaps(foot, other_shin)
            };
            if !pairs.iter().any(is_taken) {
                pairs.push((shin, foot));
            }
        }
        pairs
    }
}

/// How far the clips take a foot from where its shin holds it at rest, in model units. Any rig overreaches in a few
/// clips, and any foot keeps up in an idle, so it is what the worse half of them do for much of the time.
pub(in crate::feet::body) fn straying(skeleton: &Skeleton, clips: &[Clip], shin: usize, foot: usize) -> f32 {
    let held = skeleton.model_affine(&[], shin).inverse().transform_point(skeleton.model_affine(&[], foot).origin);
    let in_clip = |clip: &Clip| {
        let mut pose = skeleton.rest_pose();
        let gap = |sample: usize| {
            clip.sample(clip.duration() * sample as f32 / SAMPLES as f32, &mut pose);
            skeleton.model_affine(&pose, shin).transform_point(held).distance(skeleton.model_affine(&pose, foot).origin)
        };
        quantile((0..SAMPLES).map(gap), 0.8)
    };
    quantile(clips.iter().filter_map(in_clip), 0.65).unwrap_or(0.0)
}
