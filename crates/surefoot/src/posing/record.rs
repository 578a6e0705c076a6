//! Turns poses into the tracks of a clip.

use super::anatomy::{Anatomy, in_order};
use crate::clip::{Clip, Keys, Track};
use crate::error::Error;
use crate::math::{Quat, Transform, Vec3};

/// Gathers the joints that posing writes, frame by frame.
pub(super) struct Recorder<'a> {
    anatomy: &'a Anatomy,
    times: Vec<f32>,
    /// Each joint, with its translations and rotations.
    joints: Vec<(usize, Vec<Vec3>, Vec<Quat>)>,
}

impl<'a> Recorder<'a> {
    pub fn new(anatomy: &'a Anatomy) -> Self {
        let links = anatomy.limbs().flat_map(|joints| &joints.links);
        let joints = in_order(anatomy.driven.iter().chain(links).copied());
        Self {
            anatomy,
            times: Vec::new(),
            joints: joints.into_iter().map(|joint| (joint, Vec::new(), Vec::new())).collect(),
        }
    }

    pub fn add(&mut self, time: f32, pose: &[Transform]) {
        self.times.push(time);
        for (joint, translations, rotations) in &mut self.joints {
            let Transform { translation, rotation, .. } = pose[*joint];
            // Some players blend quaternions without choosing the shorter way.
            let is_flipped = rotations.last().is_some_and(|last| last.dot(rotation) < 0.0);
            rotations.push(if is_flipped { rotation.times(-1.0) } else { rotation });
            translations.push(translation);
        }
    }

    /// Every part gets a rotation track, so that the clip overrides whatever played before it.
    pub fn finish(self, name: &str) -> Result<Clip, Error> {
        let mut tracks = Vec::new();
        for (joint, translations, rotations) in self.joints {
            let rest = self.anatomy.skeleton.joints()[joint].rest;
            if joint == self.anatomy.hips || translations.iter().any(|&key| key != rest.translation) {
                tracks.push(track(joint, &self.times, translations, Keys::Translation));
            }
            let is_part = self.anatomy.humanoid.parts().any(|(_, part)| part == joint);
            if is_part || rotations.iter().any(|&key| key != rest.rotation) {
                tracks.push(track(joint, &self.times, rotations, Keys::Rotation));
            }
        }
        Clip::new(name, tracks)
    }
}

/// A value that never changes keeps only its first and last keys.
fn track<T: Copy + PartialEq>(joint: usize, times: &[f32], values: Vec<T>, keys: fn(Vec<T>) -> Keys) -> Track {
    match (times, &values[..]) {
        (&[start, .., end], &[first, ..]) if values.iter().all(|&value| value == first) => {
            Track::new(joint, vec![start, end], keys(vec![first; 2]))
        }
        _ => Track::new(joint, times.to_vec(), keys(values)),
    }
}
