//! Animation clips and their sampling.

mod track;

pub use track::{Interpolation, Keys, Track};

use crate::math::Lane;
use crate::{Error, ErrorKind, Transform};

/// An animation. Its times count from its first key, wherever that is on the keys' own clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    tracks: Vec<Track>,
    first_key: f32,
    duration: f32,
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
        Ok(Self { name, tracks, first_key, duration: last_key - first_key })
    }

    /// May be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from the first key to the last.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The tracks, as they were given.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Writes the clip at `time` seconds into `pose`, holding the first and last keys outside them.
    /// Joints that have no track are left alone.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        self.sample_joints(time, pose, |_| true);
    }

    pub(crate) fn sample_joints(&self, time: f32, pose: &mut [Transform], is_wanted: impl Fn(usize) -> bool) {
        let time = self.first_key + time.within(0.0, self.duration);
        for track in self.tracks.iter().filter(|track| is_wanted(track.joint)) {
            if let Some(local) = pose.get_mut(track.joint) {
                track.apply(time, local);
            }
        }
    }

    /// As [`sample`](Self::sample), but going from the last key back to the first, for ever.
    pub fn sample_looped(&self, time: f32, pose: &mut [Transform]) {
        self.sample(time.rem_euclid(self.duration), pose);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vec3;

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
    fn bad_keys_are_named() {
        assert!(slide(Interpolation::Cubic, &[0.0, 1.0]).unwrap_err().to_string().contains("need 6"));
        assert!(slide(Interpolation::Linear, &[0.0, f32::NAN]).unwrap_err().to_string().contains("not finite"));
    }
}
