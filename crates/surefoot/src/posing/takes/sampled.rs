//! A clip as evenly spaced frames that can be edited.

use core::ops::Range;

use crate::clip::{Clip, Keys, Track};
use crate::error::Error;
use crate::math::{Lane, Quat, Transform, Vec3, quantile};
use crate::skeleton::Skeleton;

/// Keys further apart than this, in seconds, get more between them: joints that blend evenly on one skeleton do not on
/// another. It is a little over the gap at 24 frames a second, so that clips with a key on every frame keep just those.
const WIDEST_GAP: f32 = 0.042;
const USUAL_GAP: f32 = 1.0 / 30.0;
const NARROWEST_GAP: f32 = 1e-3;
/// Bounds the work on a clip of a few keys that are hours apart.
const MOST_ADDED_KEYS: usize = 20_000;
/// Joints that turn by this many radians in all in one frame, and this many times as much as in the opening frames that
/// follow, have cut to another pose.
const CUT: f32 = 1.5;
const CUT_OVER_USUAL: f32 = 8.0;
const OPENING: usize = 60;

/// One property of one joint. It holds a single value until that changes, since most never do.
#[derive(Clone)]
pub(super) struct Channel<T>(pub Vec<T>);

impl<T: Copy + PartialEq> Channel<T> {
    pub fn get(&self, frame: usize) -> T {
        self.0[frame.min(self.0.len() - 1)]
    }

    fn set(&mut self, frame: usize, count: usize, value: T) {
        if self.get(frame) != value {
            self.0.resize(count, self.0[0]);
            self.0[frame] = value;
        }
    }

    pub fn varies(&self) -> bool {
        self.0.len() > 1
    }

    fn keep(&mut self, frames: &Range<usize>) {
        if self.varies() {
            self.0.truncate(frames.end);
            self.0.drain(..frames.start);
        }
    }

    /// A value that never changes keeps only its first and last keys.
    fn into_track(mut self, joint: usize, times: &[f32], keys: fn(Vec<T>) -> Keys) -> Track {
        if times.len() > 1 && self.0.iter().all(|&value| value == self.0[0]) {
            self.0 = vec![self.0[0]; 2];
            return Track::new(joint, vec![times[0], times[times.len() - 1]], keys(self.0));
        }
        Track::new(joint, times.to_vec(), keys(self.0))
    }
}

#[derive(Clone)]
pub(super) struct Channels {
    pub translation: Channel<Vec3>,
    pub rotation: Channel<Quat>,
    pub scale: Channel<Vec3>,
}

pub(super) struct SampledClip {
    pub joints: Vec<Channels>,
    pub count: usize,
    /// Seconds from one frame to the next.
    pub dt: f32,
}

impl SampledClip {
    /// `pose` starts at rest, and keeps what `fill` left in it.
    pub fn record(skeleton: &Skeleton, count: usize, dt: f32, mut fill: impl FnMut(usize, &mut [Transform])) -> Self {
        let mut pose = skeleton.rest_pose();
        fill(0, &mut pose);
        let still = |local: &Transform| Channels {
            translation: Channel(vec![local.translation]),
            rotation: Channel(vec![local.rotation]),
            scale: Channel(vec![local.scale]),
        };
        let mut sampled = Self { joints: pose.iter().map(still).collect(), count, dt };
        for frame in 1..count {
            fill(frame, &mut pose);
            sampled.write(frame, &pose);
        }
        sampled
    }

    /// The seconds from `from` to `to`, at the clip's own rate if its keys are close.
    pub fn of_clip(skeleton: &Skeleton, clip: &Clip, [from, to]: [f32; 2]) -> Self {
        let times =
            clip.tracks().iter().map(|track| &track.times[..]).max_by_key(|times| times.len()).unwrap_or(&[0.0]);
        let own_gap = (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32;
        let gap = if own_gap <= WIDEST_GAP { own_gap.at_least(NARROWEST_GAP) } else { USUAL_GAP };
        let gaps = (((to - from) / gap + 0.5) as usize).clamp(usize::from(to > from), times.len() + MOST_ADDED_KEYS);
        let dt = if gaps == 0 { USUAL_GAP } else { ((to - from) / gaps as f32).at_least(0.5 * NARROWEST_GAP) };
        Self::record(skeleton, gaps + 1, dt, |frame, pose| clip.sample(time_of(frame, gaps, [from, to]), pose))
    }

    /// How many frames last this long.
    pub fn frames_in(&self, seconds: f32) -> f32 {
        seconds / self.dt
    }

    pub fn pose(&self, frame: usize) -> Vec<Transform> {
        let mut pose = vec![Transform::IDENTITY; self.joints.len()];
        self.read(frame, &mut pose);
        pose
    }

    pub fn read(&self, frame: usize, pose: &mut [Transform]) {
        for (local, Channels { translation, rotation, scale }) in pose.iter_mut().zip(&self.joints) {
            *local = Transform::new(translation.get(frame), rotation.get(frame)).with_scale(scale.get(frame));
        }
    }

    fn write(&mut self, frame: usize, pose: &[Transform]) {
        for (local, Channels { translation, rotation, scale }) in pose.iter().zip(&mut self.joints) {
            // Curves are fitted number by number, and some players blend so too.
            let is_flipped = frame > 0 && rotation.get(frame - 1).dot(local.rotation) < 0.0;
            rotation.set(frame, self.count, if is_flipped { local.rotation.times(-1.0) } else { local.rotation });
            translation.set(frame, self.count, local.translation);
            scale.set(frame, self.count, local.scale);
        }
    }

    pub fn measure<T>(&self, mut measure: impl FnMut(&[Transform]) -> T) -> Vec<T> {
        let mut pose = self.pose(0);
        let of_frame = |frame| {
            self.read(frame, &mut pose);
            measure(&pose)
        };
        (0..self.count).map(of_frame).collect()
    }

    pub fn edit(&mut self, mut edit: impl FnMut(usize, &mut [Transform])) {
        let mut pose = self.pose(0);
        for frame in 0..self.count {
            self.read(frame, &mut pose);
            edit(frame, &mut pose);
            self.write(frame, &pose);
        }
    }

    /// Many captures open with one frame of a T, to show the skeleton, and a few more if a filter has rung after it.
    /// They are no part of the motion, so its first frame takes their place.
    pub fn set_reference_aside(&mut self) -> Vec<Vec<Transform>> {
        let turned = |frame: usize| {
            self.joints.iter().map(|it| it.rotation.get(frame).angle_to(it.rotation.get(frame + 1))).sum::<f32>()
        };
        let opening = 0..(self.count - 1).min(OPENING);
        let usual = quantile(opening.clone().map(turned), 0.5).filter(|_| turned(0) > CUT).unwrap_or(f32::MAX);
        let cuts = opening.take_while(|&frame| turned(frame) > CUT_OVER_USUAL * usual);
        let reference: Vec<_> = cuts.map(|frame| self.pose(frame)).collect();
        self.put_first(&vec![self.pose(reference.len()); reference.len()]);
        reference
    }

    pub fn put_first(&mut self, poses: &[Vec<Transform>]) {
        poses.iter().enumerate().for_each(|(frame, pose)| self.write(frame, pose));
        if !poses.is_empty() {
            // Each later rotation takes the sign of the one before it again.
            self.edit(|_, _| {});
        }
    }

    pub fn keep(&mut self, frames: Range<usize>) {
        for Channels { translation, rotation, scale } in &mut self.joints {
            translation.keep(&frames);
            rotation.keep(&frames);
            scale.keep(&frames);
        }
        self.count = frames.len();
    }

    /// A property gets a track if it leaves `skeleton`'s rest, or if it `is_wanted`, by its joint and its keys.
    pub fn into_clip(
        self,
        name: &str,
        duration: f32,
        skeleton: &Skeleton,
        is_wanted: impl Fn(usize, &Keys) -> bool,
    ) -> Result<Clip, Error> {
        let times: Vec<f32> = (0..self.count).map(|frame| time_of(frame, self.count - 1, [0.0, duration])).collect();
        let mut tracks = Vec::new();
        for (joint, Channels { translation, rotation, scale }) in self.joints.into_iter().enumerate() {
            let rest = skeleton.joints()[joint].rest;
            let properties = [
                (translation.0 != [rest.translation], translation.into_track(joint, &times, Keys::Translation)),
                (rotation.0 != [rest.rotation], rotation.into_track(joint, &times, Keys::Rotation)),
                (scale.0 != [rest.scale], scale.into_track(joint, &times, Keys::Scale)),
            ];
            let kept = properties.into_iter().filter(|(moves, track)| *moves || is_wanted(joint, &track.keys));
            tracks.extend(kept.map(|(_, track)| track));
        }
        Clip::new(name, tracks)
    }
}

/// The last frame is at `to` exactly.
pub(super) fn time_of(frame: usize, gaps: usize, [from, to]: [f32; 2]) -> f32 {
    if frame >= gaps { to } else { from + (f64::from(to - from) * frame as f64 / gaps as f64) as f32 }
}
