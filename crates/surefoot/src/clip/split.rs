//! Splitting a clip that travels into one that stays in place, and the path of its root.

use std::sync::Arc;

use super::Clip;
use super::path::path_of;
use super::root_motion::RootMotion;
use super::take::{Figure, Take, Trail};
use super::track::{Keys, Track};
use crate::math::{Quat, Transform};

impl Clip {
    /// The clip in place, with its root motion; `None` if it does not travel. Only its carriers' tracks change.
    pub(crate) fn split(&self, figure: Figure<'_>) -> Option<Self> {
        let take = Take::new(figure, self);
        let (body, feet) = take.body()?;
        let companions = take.companions(body.joint);
        let mut motion = path_of(&take, &body, &feet);
        motion.carriers.extend(companions.iter().map(|trail| trail.joint));

        let times: Vec<f32> = take.times.iter().map(|time| self.first_key + time).collect();
        let is_kept = |track: &&Track| matches!(track.keys, Keys::Scale(_)) || !motion.carriers.contains(&track.joint);
        let rewritten = companions.iter().chain([&body]).flat_map(|trail| in_place(trail, &motion, &times));
        let clip =
            Self::new(self.name(), self.tracks.iter().filter(is_kept).cloned().chain(rewritten).collect()).ok()?;
        Some(Self { root_motion: Some(Arc::new(motion)), ..clip })
    }

    pub(super) fn moving_tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| track.moves())
    }
}

/// A carrier's tracks with the root's motion taken out.
fn in_place(trail: &Trail, motion: &RootMotion, times: &[f32]) -> [Track; 2] {
    let still = trail.in_model().zip(&motion.keys).map(|(at, key)| key.place.transform(motion.up).inverse() * at);
    let locals: Vec<Transform> =
        trail.parent_in_model.iter().zip(still).map(|(above, at)| above.inverse() * at).collect();
    // Some importers blend rotations number by number, so each takes the sign nearer to the one before.
    let unbroken = locals.iter().scan(locals[0].rotation, |before: &mut Quat, local| {
        *before = local.rotation.times(1.0_f32.copysign(local.rotation.dot(*before)));
        Some(*before)
    });
    [Keys::Translation(locals.iter().map(|local| local.translation).collect()), Keys::Rotation(unbroken.collect())]
        .map(|keys| Track::new(trail.joint, times.to_vec(), keys))
}
