//! Moving a clip from one humanoid to another.

use super::record::Recorder;
use super::{HandShapes, Puppet};
use crate::math::Lane;
use crate::{Clip, Error, Side};

/// Keys further apart than this, in seconds, get more between them: joints that blend evenly on one skeleton do not on
/// another. It is a little over the gap at 24 frames a second, so that clips with a key on every frame keep just those.
const WIDEST_GAP: f32 = 0.042;
/// Keys nearer than this, in seconds, are one.
const SAME_TIME: f32 = 1e-3;
/// Bounds the work on a clip of a few keys that are hours apart.
const MOST_ADDED_KEYS: f32 = 20_000.0;

impl Puppet {
    /// A clip of `source`, made to play on this character, through the portable pose of each frame.
    ///
    /// Each limb points as it did, whatever the two rest poses are. The travel of the hips and of the root is scaled by
    /// leg length. Fingers that `source` lacks are `relaxed`, and joints that are no part of a humanoid are left out.
    pub fn retarget(&self, source: &Puppet, clip: &Clip) -> Result<Clip, Error> {
        let (ours, theirs) = (self.anatomy(), source.anatomy());
        let relaxed = HandShapes::new().find("relaxed")?.clone();
        let (mut played, mut posed) = (theirs.skeleton.rest_pose(), ours.skeleton.rest_pose());
        let mut recorder = Recorder::new(ours);
        for time in key_times(clip) {
            clip.sample(time, &mut played);
            let mut posture = theirs.capture(&played);
            posture.stretch = [0.0; 4];
            for side in Side::BOTH {
                let fingers = posture.fingers_mut(side).chunks_mut(3).zip(side.fingers().chunks(3));
                for ((angles, parts), relaxed) in fingers.zip(relaxed.angles(side).chunks(3)) {
                    if parts.iter().all(|&part| theirs.joint(part).is_none()) {
                        angles.copy_from_slice(relaxed);
                    }
                }
            }
            ours.apply(&posture, &mut posed);
            recorder.add(time, &posed);
        }
        recorder.finish(clip.name())
    }
}

/// From 0 to the clip's duration.
fn key_times(clip: &Clip) -> Vec<f32> {
    let mut keys: Vec<f32> = clip.tracks().iter().flat_map(|track| track.times.iter().copied()).collect();
    keys.sort_by(f32::total_cmp);
    let first = keys.first().copied().unwrap_or(0.0);
    let widest = WIDEST_GAP.at_least(clip.duration() / MOST_ADDED_KEYS);
    let mut times = vec![0.0];
    for time in keys.into_iter().map(|key| key - first) {
        let last = times[times.len() - 1];
        if time - last > SAME_TIME || (time == clip.duration() && time > last) {
            let steps = ((time - last) / widest).ceil();
            times.extend((1..steps as usize).map(|step| last.mix(time, step as f32 / steps)).chain([time]));
        }
    }
    times
}
