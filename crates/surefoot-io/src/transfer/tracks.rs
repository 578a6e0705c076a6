//! A clip's tracks, rewritten for the joints that they were paired with.

use glam::DAffine3;
use surefoot::{Clip, Interpolation, Keys, Track, Transform};

use super::pairing::{Likeness, Pairing};
use super::side::Side;
use crate::error::Result;
use crate::gltf::first_key;
use crate::limits;
use crate::math::{decompose, matrix, narrow, try_inverse, varies, wide};

pub(super) fn transfer(pairing: &Pairing) -> Result<Vec<Track>> {
    let start = first_key(pairing.clip);
    let (mut tracks, mut keys) = (Vec::new(), 0);
    for (ours, theirs) in pairing.pairs() {
        let (our_chain, their_chain) = (between(&pairing.ours, ours), between(&pairing.theirs, theirs));
        let link = Link { pairing, ours, theirs, our_chain, their_chain, start };
        let mut moved = if link.is_direct() { link.copied() } else { link.resampled()? };
        let is_bone = pairing.ours.anchors[ours].is_some() && !pairing.slides(theirs);
        if pairing.likeness == Likeness::AnyProportions && is_bone {
            moved.retain(|track| !matches!(track.keys, Keys::Translation(_)));
        }
        keys += moved.iter().map(|track| track.times.len()).sum::<usize>();
        limits::KEYS.check(keys)?;
        tracks.extend(moved);
    }
    Ok(tracks)
}

/// The joints with no match between a joint and its anchor, from the top down.
fn between(side: &Side, joint: usize) -> Vec<usize> {
    let parent = |joint: &usize| side.model.skeleton().joints()[*joint].parent;
    let above = std::iter::successors(parent(&joint), parent);
    let mut chain: Vec<usize> = above.take_while(|&above| Some(above) != side.anchors[joint]).collect();
    chain.reverse();
    chain
}

/// A joint of ours, its match, and what stands between each and its anchor.
struct Link<'a> {
    pairing: &'a Pairing<'a>,
    ours: usize,
    theirs: usize,
    our_chain: Vec<usize>,
    their_chain: Vec<usize>,
    /// The time of the clip's first key.
    start: f32,
}

fn product(chain: &[usize], pose: &[Transform]) -> DAffine3 {
    chain.iter().fold(DAffine3::IDENTITY, |above, &joint| above * matrix(&pose[joint]))
}

impl Link<'_> {
    /// Whether the two joints' transforms are relative to the same space, so that keys can be copied as they are.
    fn is_direct(&self) -> bool {
        let Pairing { ours, theirs, tracks, .. } = self.pairing;
        let [our_space, their_space] =
            [product(&self.our_chain, ours.model.pose()), product(&self.their_chain, theirs.model.pose())];
        self.their_chain.iter().all(|&joint| tracks[joint].is_empty()) && our_space.abs_diff_eq(their_space, 1e-6)
    }

    /// What a length in their joint's units is in ours.
    fn ratio(&self, ours: Option<usize>, theirs: Option<usize>) -> f64 {
        let ratio = self.pairing.size_ratio * self.pairing.theirs.unit(theirs) / self.pairing.ours.unit(ours);
        if ratio.is_normal() && (ratio - 1.0).abs() > 1e-4 { ratio } else { 1.0 }
    }

    fn length_ratio(&self) -> f64 {
        self.ratio(self.pairing.ours.anchors[self.ours], self.pairing.theirs.anchors[self.theirs])
    }

    /// What their joint's scale is multiplied by, since one file's unit may be in a scale and the other's in lengths.
    fn scale_ratio(&self) -> f64 {
        self.length_ratio() / self.ratio(Some(self.ours), Some(self.theirs))
    }

    fn copied(&self) -> Vec<Track> {
        let (ours, theirs) = (self.pairing.ours.model.pose()[self.ours], self.pairing.theirs.model.pose()[self.theirs]);
        let mut tracks: Vec<Track> = self.pairing.tracks[self.theirs].iter().map(|&track| track.clone()).collect();
        // A joint that the clip never turns still stands as the clip's own file has it.
        if ours.rotation != theirs.rotation && !tracks.iter().any(|track| matches!(track.keys, Keys::Rotation(_))) {
            tracks.push(Track::new(0, vec![self.start], Keys::Rotation(vec![theirs.rotation])));
        }
        for track in &mut tracks {
            track.joint = self.ours;
            let (keys, ratio) = match &mut track.keys {
                Keys::Translation(keys) => (keys, self.length_ratio()),
                Keys::Scale(keys) => (keys, self.scale_ratio()),
                _ => continue,
            };
            keys.iter_mut().for_each(|key| *key = narrow(wide(*key) * ratio));
        }
        tracks
    }

    /// Tracks that put our joint where theirs goes, relative to the anchor, whatever stands between.
    fn resampled(&self) -> Result<Vec<Track>> {
        let Pairing { ours, theirs, tracks, .. } = self.pairing;
        let chain = [&self.their_chain[..], &[self.theirs]].concat();
        // A clip of these joints alone, numbered along the chain, so that a frame costs no more than they do.
        let along =
            chain.iter().enumerate().flat_map(|(place, &joint)| tracks[joint].iter().map(move |&track| (place, track)));
        let renumbered = |(place, track): (usize, &Track)| {
            Track::new(place, track.times.clone(), track.keys.clone()).with_interpolation(track.interpolation)
        };
        let motion = Clip::new("", along.map(renumbered).collect())?;
        let times = key_times(&motion, self.start);
        let to_parent = try_inverse(&product(&self.our_chain, ours.model.pose())).unwrap_or(DAffine3::IDENTITY);
        let mut pose: Vec<Transform> = chain.iter().map(|&joint| theirs.model.pose()[joint]).collect();
        let (length_ratio, scale_ratio) = (self.length_ratio(), self.scale_ratio());
        let local = |time: &f32| {
            motion.sample(time - times[0], &mut pose);
            let placed = pose.iter().fold(DAffine3::IDENTITY, |above, local| above * matrix(local));
            let placed =
                DAffine3::from_mat3_translation(placed.matrix3 * scale_ratio, placed.translation * length_ratio);
            decompose(&(to_parent * placed), &ours.model.pose()[self.ours])
        };
        let locals: Vec<Transform> = times.iter().map(local).collect();
        let keys = [
            Keys::Translation(locals.iter().map(|local| local.translation).collect()),
            Keys::Rotation(locals.iter().map(|local| local.rotation).collect()),
            Keys::Scale(locals.iter().map(|local| local.scale).collect()),
        ];
        Ok(keys.map(|keys| Track::new(self.ours, times.clone(), keys)).into())
    }
}

/// Times at which straight lines between keys follow the motion: its own keys, and more where those are far apart.
fn key_times(motion: &Clip, start: f32) -> Vec<f32> {
    const LONGEST_GAP: f32 = 1.0 / 23.0;
    const MOST_PIECES: f32 = 32.0;
    const STEP_SECONDS: f32 = 1e-4;
    let mut times = Vec::new();
    for track in motion.tracks() {
        times.extend(&track.times);
        let moves = track.interpolation == Interpolation::Cubic || varies(track, 0.0);
        for pair in track.times.windows(2).filter(|_| moves) {
            if track.interpolation == Interpolation::Step {
                times.push((pair[1] - STEP_SECONDS).max(pair[0]));
            } else {
                let pieces = ((pair[1] - pair[0]) / LONGEST_GAP).ceil().min(MOST_PIECES);
                times.extend((1..pieces as usize).map(|piece| pair[0] + (pair[1] - pair[0]) * piece as f32 / pieces));
            }
        }
    }
    times.extend(times.is_empty().then_some(start));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
