//! What happened in each frame.

use surefoot::{Clip, Error, Keys, Quat, Track, Transform};
use surefoot_io::Model;

/// The name of the joint that carries a baked character over its level.
pub const ROOT_NAME: &str = "surefoot_root";

/// One frame of one character.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// In seconds.
    pub time: f64,
    /// From model space to world space.
    pub root: Transform,
    /// The pose that the host animated.
    pub input: Vec<Transform>,
    /// The pose that the rig made of it.
    pub output: Vec<Transform>,
    /// Whether the host has the character in the air, where no foot bears weight whatever the pose.
    pub airborne: bool,
}

/// How many rays a character has cast. The first frame, in which the rig finds its feet, is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rays {
    steps: u64,
    total: u64,
    most: u64,
}

impl Rays {
    /// Counts one more frame.
    pub fn count(&mut self, rays: u64) {
        if self.steps > 0 {
            self.total += rays;
            self.most = self.most.max(rays);
        }
        self.steps += 1;
    }

    /// The mean for a frame.
    pub fn mean(&self) -> f64 {
        self.total as f64 / self.steps.saturating_sub(1).max(1) as f64
    }

    /// The most in any frame.
    pub fn most(&self) -> u64 {
        self.most
    }
}

/// A character's frames, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// One for each frame.
    pub samples: Vec<Sample>,
    /// Over every frame that was stepped, those of a warm-up too.
    pub rays: Rays,
}

impl Recording {
    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        self.samples.first().zip(self.samples.last()).map_or(0.0, |(first, last)| last.time - first.time)
    }

    /// Each frame's root and output, as the renderer takes them.
    pub fn frames(&self) -> Vec<(Transform, Vec<Transform>)> {
        self.samples.iter().map(|sample| (sample.root, sample.output.clone())).collect()
    }

    /// The output as a clip for `model` once it has had [`Model::add_root`], which carries the root transform.
    pub fn to_clip(&self, model: &Model, name: &str) -> Result<Clip, Error> {
        let times: Vec<f32> = self.samples.iter().map(|sample| sample.time as f32).collect();
        let roots: Vec<Transform> = self.samples.iter().map(|sample| sample.root).collect();
        let mut tracks = tracks_of(0, &times, &roots, None);
        for (joint, own) in model.pose().iter().enumerate().skip(1) {
            let locals: Vec<Transform> = self.samples.iter().map(|sample| sample.output[joint - 1]).collect();
            tracks.extend(tracks_of(joint, &times, &locals, Some(own)));
        }
        Clip::new(name, tracks)
    }
}

/// The tracks that take a joint through `locals`, leaving out those that say no more than `unanimated` does.
pub(super) fn tracks_of(
    joint: usize,
    times: &[f32],
    locals: &[Transform],
    unanimated: Option<&Transform>,
) -> Vec<Track> {
    fn track<T: Copy + PartialEq>(times: &[f32], values: Vec<T>, own: Option<T>) -> Option<(Vec<f32>, Vec<T>)> {
        let (&first, last) = (values.first()?, times.len() - 1);
        match values.iter().all(|&value| value == first) {
            true if own == Some(first) => None,
            true if last > 0 => Some((vec![times[0], times[last]], vec![first; 2])),
            _ => Some((times.to_vec(), values)),
        }
    }
    let translations = locals.iter().map(|local| local.translation).collect();
    let scales = locals.iter().map(|local| local.scale).collect();
    let tracks = [
        track(times, translations, unanimated.map(|own| own.translation)).map(|(t, keys)| (t, Keys::Translation(keys))),
        track(times, unbroken(locals), unanimated.map(|own| own.rotation)).map(|(t, keys)| (t, Keys::Rotation(keys))),
        track(times, scales, unanimated.map(|own| own.scale)).map(|(t, keys)| (t, Keys::Scale(keys))),
    ];
    tracks.into_iter().flatten().map(|(times, keys)| Track::new(joint, times, keys)).collect()
}

/// The rotations, each with the sign nearer to the one before, since some importers blend them number by number.
fn unbroken(locals: &[Transform]) -> Vec<Quat> {
    let mut before = glam::Vec4::ZERO;
    let follow = |local: &Transform| {
        let next = glam::Vec4::from(local.rotation.to_array());
        before = if next.dot(before) < 0.0 { -next } else { next };
        Quat::from(before.to_array())
    };
    locals.iter().map(follow).collect()
}
