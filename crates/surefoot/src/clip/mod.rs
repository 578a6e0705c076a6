//! Animation clips and their sampling.

mod path;
mod root_motion;
mod split;
mod standing;
mod take;
mod track;

pub(crate) use root_motion::Place;
pub use root_motion::RootMotion;
pub(crate) use take::Figure;
pub use track::{Interpolation, Keys, Track};

use std::sync::Arc;

use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Transform, Vec3};
use crate::skeleton::Skeleton;

/// An animation. Its times count from its first key, wherever that is on the keys' own clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    tracks: Vec<Track>,
    first_key: f32,
    last_key: f32,
    root_motion: Option<Arc<RootMotion>>,
}

impl Clip {
    /// Checks that every track has finite keys, in order, with a value for each.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Result<Self, Error> {
        let name = name.into();
        if let Some((joint, fault)) = tracks.iter().find_map(|track| Some((track.joint, track.fault()?))) {
            return Err(Error::new(ErrorKind::Clip, format!("in clip {name:?}, a track of joint {joint} {fault}")));
        }
        let first_key = tracks.iter().map(|track| track.times[0]).reduce(f32::at_most).unwrap_or(0.0);
        let last_key = tracks.iter().map(|track| track.times[track.times.len() - 1]).fold(first_key, f32::at_least);
        if !(last_key - first_key).is_finite() {
            let message = format!("clip {name:?} runs from {first_key:e} s to {last_key:e} s, which is too long");
            return Err(Error::new(ErrorKind::Clip, message));
        }
        Ok(Self { name, tracks, first_key, last_key, root_motion: None })
    }

    /// May be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from the first key to the last.
    pub fn duration(&self) -> f32 {
        self.last_key - self.first_key
    }

    /// The tracks, as they were given.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The travel that [`Rig::split_root_motion`](crate::Rig::split_root_motion) took out of it, if any.
    pub fn root_motion(&self) -> Option<&RootMotion> {
        self.root_motion.as_deref()
    }

    /// Writes the clip at `time` seconds into `pose`, holding the first and last keys outside them.
    /// Joints that have no track are left alone.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        self.sample_joints(time, pose, |_| true);
    }

    pub(crate) fn sample_joints(&self, time: f32, pose: &mut [Transform], is_wanted: impl Fn(usize) -> bool) {
        let time = self.key_time(time);
        for track in self.tracks.iter().filter(|track| is_wanted(track.joint)) {
            if let Some(local) = pose.get_mut(track.joint) {
                track.apply(time, local);
            }
        }
    }

    /// Where one joint is at `time`, in model space. It needs no pose.
    pub(crate) fn position_of(&self, skeleton: &Skeleton, joint: usize, time: f32) -> Vec3 {
        skeleton.lineage(joint).fold(Vec3::ZERO, |point, joint| {
            let mut local = skeleton.joints()[joint].rest;
            self.tracks
                .iter()
                .filter(|track| track.joint == joint)
                .for_each(|track| track.apply(self.key_time(time), &mut local));
            local.transform_point(point)
        })
    }

    /// On the keys' own clock. Adding the duration to the first key may round to just short of the last.
    fn key_time(&self, time: f32) -> f32 {
        if time >= self.duration() { self.last_key } else { self.first_key + time.within(0.0, self.duration()) }
    }

    /// As [`sample`](Self::sample), but going from the last key back to the first, for ever.
    pub fn sample_looped(&self, time: f32, pose: &mut [Transform]) {
        self.sample(time.rem_euclid(self.duration()), pose);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slide(interpolation: Interpolation, values: &[f32]) -> Result<Clip, Error> {
        let keys = Keys::Translation(values.iter().map(|&x| Vec3::X * x).collect());
        Clip::new("slide", vec![Track::new(0, vec![1.0, 3.0], keys).with_interpolation(interpolation)])
    }

    fn looped_x(clip: &Clip, time: f32) -> f32 {
        let mut pose = [Transform::IDENTITY];
        clip.sample_looped(time, &mut pose);
        pose[0].translation.x
    }

    #[test]
    fn time_counts_from_the_first_key_and_loops_both_ways() {
        let clip = slide(Interpolation::Linear, &[0.0, 4.0]).unwrap();
        assert_eq!([0.0, 0.5, 2.5, -0.5, f32::NAN].map(|time| looped_x(&clip, time)), [0.0, 1.0, 1.0, 3.0, 0.0]);
    }

    #[test]
    fn step_holds_and_cubic_follows_its_slopes() {
        assert_eq!(looped_x(&slide(Interpolation::Step, &[1.0, 4.0]).unwrap(), 1.9), 1.0);
        assert_eq!(looped_x(&slide(Interpolation::Cubic, &[9.0, 0.0, 2.0, 0.0, 4.0, 9.0]).unwrap(), 1.0), 2.5);
    }

    #[test]
    fn last_key_is_reached_whenever_the_clip_starts() {
        for times in [[0.3, 1.4], [0.6, 2.7], [0.8, 1.9]] {
            let track = Track::new(0, times.to_vec(), Keys::Translation(vec![Vec3::ZERO, Vec3::X]));
            let clip = Clip::new("late", vec![track.with_interpolation(Interpolation::Step)]).unwrap();
            for time in [clip.duration(), 9.0] {
                let mut pose = [Transform::IDENTITY];
                clip.sample(time, &mut pose);
                assert_eq!(pose[0].translation, Vec3::X, "{times:?}");
            }
        }
    }

    #[test]
    fn clip_whose_duration_overflows_is_refused() {
        let track = Track::new(0, vec![-3e38, 3e38], Keys::Scale(vec![Vec3::ONE; 2]));
        assert!(Clip::new("endless", vec![track]).unwrap_err().to_string().contains("too long"));
    }

    #[test]
    fn bad_keys_are_named() {
        assert!(slide(Interpolation::Cubic, &[0.0, 1.0]).unwrap_err().to_string().contains("need 6"));
        assert!(slide(Interpolation::Linear, &[0.0, f32::NAN]).unwrap_err().to_string().contains("not finite"));
    }
}
