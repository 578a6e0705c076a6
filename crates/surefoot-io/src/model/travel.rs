//! Taking the travel out of a clip.

use glam::{DAffine3, DVec3};
use surefoot::{Clip, Interpolation, Keys, Track, Vec3};

use super::Model;
use crate::error::Error;
use crate::math::{model_matrices, narrow, try_inverse, wide};

const LEVEL: DVec3 = DVec3::new(1.0, 0.0, 1.0);

impl Model {
    /// A clip with its travel taken out, and the velocity that it had, in model units a second, with Y up.
    ///
    /// Only the steady, level part goes, so the hips still sway, surge and bob. A clip that plays far from the origin
    /// is also brought back to it. A clip that does not travel gives a velocity of zero.
    pub fn in_place(&self, clip: &Clip) -> Result<(Clip, Vec3), Error> {
        let at = |time: f32| {
            let mut pose = self.pose.clone();
            clip.sample(time, &mut pose);
            model_matrices(&self.skeleton, &pose)
        };
        let (rest, first, last) =
            (model_matrices(&self.skeleton, &self.skeleton.rest_pose()), at(0.0), at(clip.duration()));
        let body = self.body();
        let size = spread(&body, &rest);
        let travel = median_shift(&body, &first, &last);
        // Less than this is a pose that does not quite loop.
        if travel.length() <= 0.01 * size || clip.duration() <= 0.0 {
            return Ok((clip.clone(), Vec3::ZERO));
        }
        let start = clip.tracks().iter().map(|track| track.times[0]).fold(f32::INFINITY, f32::min);
        let offset = Some(median_shift(&body, &rest, &first)).filter(|offset| offset.length() > 0.25 * size);
        let drift = Drift { start, offset: offset.unwrap_or_default(), velocity: travel / f64::from(clip.duration()) };

        // Usually one joint carries the character, but feet that are controls of their own travel beside the hips.
        let travels = |joint: usize| {
            (last[joint].translation - first[joint].translation).dot(travel) > 0.5 * travel.length_squared()
        };
        let parent = |joint: &usize| self.skeleton.joints()[*joint].parent;
        let mut tracks = clip.tracks().to_vec();
        let mut carried = false;
        for track in tracks.iter_mut().filter(|track| track.joint < rest.len() && travels(track.joint)) {
            if !std::iter::successors(parent(&track.joint), parent).any(travels) {
                carried |= drift.remove(track, parent(&track.joint).map_or(DAffine3::IDENTITY, |parent| first[parent]));
            }
        }
        // A figure that only topples or turns has moved without travelling.
        Ok((Clip::new(clip.name(), tracks)?, if carried { narrow(drift.velocity) } else { Vec3::ZERO }))
    }
}

/// Steady motion in model space.
struct Drift {
    start: f32,
    offset: DVec3,
    velocity: DVec3,
}

impl Drift {
    /// Whether the track was one of positions, from which it could be taken.
    fn remove(&self, track: &mut Track, parent: DAffine3) -> bool {
        let (Keys::Translation(keys), Some(to_parent)) = (&mut track.keys, try_inverse(&parent)) else { return false };
        let is_cubic = track.interpolation == Interpolation::Cubic;
        for (values, time) in keys.chunks_mut(if is_cubic { 3 } else { 1 }).zip(&track.times) {
            for (place, value) in values.iter_mut().enumerate() {
                let is_slope = is_cubic && place != 1;
                let drift =
                    if is_slope { self.velocity } else { self.offset + self.velocity * f64::from(time - self.start) };
                *value = narrow(wide(*value) - to_parent.transform_vector3(drift));
            }
        }
        true
    }
}

fn positions<'a>(body: &'a [bool], pose: &'a [DAffine3]) -> impl Iterator<Item = DVec3> + 'a {
    pose.iter().zip(body).filter(|&(_, &is_in)| is_in).map(|(matrix, _)| matrix.translation)
}

fn spread(body: &[bool], pose: &[DAffine3]) -> f64 {
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| positions(body, pose).reduce(pick).unwrap_or_default();
    corner(DVec3::max).distance(corner(DVec3::min))
}

/// How far the body has moved on the level, whatever its limbs and any joints left behind have done.
fn median_shift(body: &[bool], from: &[DAffine3], to: &[DAffine3]) -> DVec3 {
    let mut shifts: Vec<DVec3> =
        positions(body, from).zip(positions(body, to)).map(|(from, to)| (to - from) * LEVEL).collect();
    shifts.sort_by(|a, b| a.length().total_cmp(&b.length()));
    shifts.get(shifts.len() / 2).copied().unwrap_or_default()
}
