//! What was measured of a character and of the host's clips.

use std::sync::Arc;

use super::fingerprint::{ClipLabel, Fingerprint};
use crate::clip::{Clip, Figure};
use crate::error::Error;
use crate::feet::Feet;
use crate::hands::HandsSettings;
use crate::math::Transform;
use crate::near::RestAxes;
use crate::posing::BodyReach;
use crate::skeleton::{Humanoid, Skeleton};

/// What only the mesh, the clips or detection can tell. A rig keeps it, so that its settings can change later.
#[derive(Clone, Debug)]
pub(super) struct Measured {
    pub humanoid: Option<Humanoid>,
    /// Or why there are none.
    pub feet: Result<Feet, Error>,
    /// The clips in the host's order, and in the order of the feet's steps. A rig file may have another than the host.
    pub clips: Vec<KnownClip>,
    pub stepped_clips: Vec<ClipLabel>,
    /// Of the legs and the skin that the feet were measured on, unless their rig file has none.
    #[cfg_attr(not(feature = "json"), allow(dead_code))]
    pub fingerprint: Option<Fingerprint>,
    pub rest_axes: RestAxes,
    /// For a humanoid with hips and two legs.
    pub body_reach: Option<BodyReach>,
    /// Only each hand's own settings count.
    pub hands: HandsSettings,
}

/// The feet or why there are none, the clips that their steps are of, and the fingerprint of their body.
pub(super) type SavedFeet = (Result<Feet, Error>, Vec<ClipLabel>, Option<Fingerprint>);

/// A clip of the rig's that travels.
#[derive(Clone, Debug)]
pub(super) struct RootMotionClip {
    pub in_place: Arc<Clip>,
    /// The host gave it with its travel, so the host's poses of it may hold that too.
    pub is_whole: bool,
}

/// One of the host's clips.
#[derive(Clone, Debug)]
pub(super) struct KnownClip {
    pub label: ClipLabel,
    /// Its place among the feet's steps.
    pub steps_index: usize,
    pub root_motion_clip: Option<RootMotionClip>,
}

impl Measured {
    /// A rig file's steps are used if it has them, so that every engine's copy of a clip gives the same motion.
    pub(super) fn add_clip(&mut self, skeleton: &Skeleton, clip: &Clip) {
        let split = self.split(skeleton, clip, &skeleton.rest_pose(), &[]);
        let in_place = split.as_ref().unwrap_or(clip);
        let label = ClipLabel::of(in_place, skeleton, self.feet.as_ref().ok());
        let saved = &self.stepped_clips;
        let is_alike = |&place: &usize| saved.get(place).is_some_and(|ours| ours.is_like(&label, self.rest_axes.size));
        let steps = core::iter::once(self.clips.len()).chain(0..saved.len()).find(is_alike).unwrap_or(saved.len());
        if steps == saved.len() {
            self.stepped_clips.push(label.clone());
        }
        if let Some(feet) = self.feet.as_mut().ok().filter(|feet| !feet.has_steps(steps)) {
            feet.find_steps(steps, in_place, skeleton);
        }
        let root_motion_clip = in_place
            .root_motion()
            .map(|_| RootMotionClip { in_place: Arc::new(in_place.clone()), is_whole: split.is_some() });
        self.clips.push(KnownClip { label, steps_index: steps, root_motion_clip });
    }

    pub fn split(&self, skeleton: &Skeleton, clip: &Clip, pose: &[Transform], own: &[bool]) -> Option<Clip> {
        let legs: Vec<&[usize]> = self.feet.iter().flat_map(Feet::legs).collect();
        let is_whole = clip.root_motion().is_none() && pose.len() >= skeleton.joints().len();
        is_whole.then(|| clip.split(Figure { skeleton, pose, legs: &legs, up: self.rest_axes.up, own }))?
    }
}
