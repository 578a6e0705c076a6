//! The legs as a clip moves them.

use crate::clip::Clip;
use crate::feet::body::{Body, LegPose};
use crate::math::{Lane, Vec3};
use crate::skeleton::Skeleton;

const SAMPLES_A_SECOND: f32 = 120.0;
/// Longer clips are sampled less often, so that the work stays bounded.
const MOST_SAMPLES: usize = 30_000;
/// A foot within this of the lowest that it gets, in leg lengths, is on the floor.
pub(super) const LOW: f32 = 0.035;
/// An idle moves a foot over the floor by less than this, in leg lengths.
const FOOTWORK: f32 = 0.15;

/// One leg through one pass of a clip. Each pose's travel is from the one before.
pub(super) struct Track {
    pub poses: Vec<LegPose>,
    pub floor: f32,
    pub dt: f32,
}

pub(super) fn play(clip: &Clip, skeleton: &Skeleton, body: &Body) -> Vec<Track> {
    let count = ((clip.duration() * SAMPLES_A_SECOND + 0.5) as usize).min(MOST_SAMPLES);
    let dt = clip.duration() / count as f32;
    let mut is_read = vec![false; skeleton.joints().len()];
    body.written_joints().flat_map(|joint| skeleton.lineage(joint)).for_each(|joint| is_read[joint] = true);

    let (mut pose, mut legs) = (skeleton.rest_pose(), vec![LegPose::default(); body.legs.len()]);
    let mut tracks: Vec<Track> = legs.iter().map(|_| Track { poses: Vec::new(), floor: f32::MAX, dt }).collect();
    for sample in 0..=count {
        clip.sample_joints(sample as f32 * dt, &mut pose, |joint| is_read.get(joint) == Some(&true));
        body.read(&pose, &mut legs);
        for (track, leg) in tracks.iter_mut().zip(&legs).filter(|_| sample > 0) {
            track.poses.push(*leg);
            track.floor = track.floor.at_most(leg.gap.at_least(0.0));
        }
    }
    tracks
}

impl Track {
    pub fn velocities(&self) -> impl Iterator<Item = Vec3> {
        self.poses.iter().map(|pose| pose.contact_travel / self.dt)
    }

    pub fn has_footwork(&self) -> bool {
        let mut low = self.poses.iter().filter(|pose| pose.gap < LOW).map(|pose| pose.base);
        low.next().is_some_and(|first| low.any(|base| base.distance(first) > FOOTWORK))
    }
}
