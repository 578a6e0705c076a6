//! Splitting a clip that travels into one that stays in place, and the path of its root.

use glam::DVec2;
use surefoot::{Clip, Error, Keys, Quat, Skeleton, Track, Transform, Vec3};

use super::family;
use super::place::{Place, level, turned, wrapped};
use super::recording::tracks_of;

// Lengths are fractions of the size of the animated skeleton.
/// A joint that ends this far from where it began has travelled.
const TRAVEL: f64 = 0.15;
/// So has one that strays this far on its way, as round a circle.
const EXCURSION: f64 = 0.75;
/// A cycle that begins further than this from the origin was cut from a longer take.
const OFF_CENTRE: f64 = 0.3;
/// In radians: how far a joint's last key may be from its first in a cycle that goes straight on.
const SEAM: f32 = 0.17;
/// The width, in seconds, of the bell that smooths the path. It leaves the sway of each stride in the clip.
const SMOOTHING: f64 = 0.45;
/// The path has at least this many keys a second, and no more than [`MOST_KEYS`] in all.
const KEY_RATE: f64 = 30.0;
const MOST_KEYS: usize = 200_000;

/// The smooth path of a clip's root on the level, in the clip's own space.
#[derive(Clone, Debug, PartialEq)]
pub struct RootMotion {
    /// Evenly spaced from the clip's first key to its last; at least two.
    places: Vec<Place>,
    duration: f64,
}

impl RootMotion {
    /// The clip in place, and the path along which that gives the same motion; `None` if the clip does not travel.
    /// `pose` holds the joints that the clip leaves alone. Only the tracks of the joints that carry the travel change.
    pub fn split(skeleton: &Skeleton, pose: &[Transform], clip: &Clip) -> Result<Option<(Clip, Self)>, Error> {
        let take = Take::new(skeleton, pose, clip);
        let carriers = take.carriers();
        let family_size = |joint: &&usize| family(skeleton, &[**joint]).into_iter().filter(|&inside| inside).count();
        let Some(&body) = carriers.iter().max_by_key(family_size) else { return Ok(None) };
        let motion = Self { places: take.path_of(body), duration: clip.duration().into() };

        let first_key = clip.tracks().iter().map(|track| track.times[0]).fold(f32::INFINITY, f32::min);
        let times: Vec<f32> = take.times.iter().map(|time| first_key + time).collect();
        let is_scale = |track: &Track| matches!(track.keys, Keys::Scale(_));
        let kept = clip.tracks().iter().filter(|track| is_scale(track) || !carriers.contains(&track.joint));
        let rewritten =
            carriers.iter().flat_map(|&joint| tracks_of(joint, &times, &take.in_place(joint, &motion), None));
        let tracks = kept.cloned().chain(rewritten.filter(|track| !is_scale(track))).collect();
        Ok(Some((Clip::new(clip.name(), tracks)?, motion)))
    }

    /// Where the root is at `time` seconds. Each pass of the clip goes on from where the one before ended.
    pub(super) fn place(&self, time: f64) -> Place {
        let last = self.places.len() - 1;
        let passes = (time / self.duration).floor();
        let key = (time / self.duration - passes) * last as f64;
        let before = (key as usize).min(last - 1);
        let within = self.places[before].lerp(self.places[before + 1], key - before as f64);
        let pass = self.places[last].then(self.places[0].inverse());
        repeated(if passes < 0.0 { pass.inverse() } else { pass }, passes.abs() as u64).then(within)
    }

    /// How fast the root goes at `time`, along X and Z, in units a second.
    pub fn velocity(&self, time: f64) -> DVec2 {
        const INSTANT: f64 = 1e-4;
        (self.place(time + INSTANT).position - self.place(time).position) / INSTANT
    }

    /// The mean velocity along the X and Z of the in-place clip's model space.
    pub fn mean_velocity(&self) -> DVec2 {
        let steps = self.places.windows(2).map(|pair| turned(pair[1].position - pair[0].position, -pair[0].heading));
        steps.sum::<DVec2>() / self.duration
    }
}

fn repeated(step: Place, count: u64) -> Place {
    if count == 0 {
        return Place::default();
    }
    let most = repeated(step.then(step), count / 2);
    if count % 2 == 1 { most.then(step) } else { most }
}

/// A clip sampled at even times.
struct Take<'a> {
    skeleton: &'a Skeleton,
    clip: &'a Clip,
    times: Vec<f32>,
    poses: Vec<Vec<Transform>>,
    size: f64,
}

impl<'a> Take<'a> {
    fn new(skeleton: &'a Skeleton, pose: &[Transform], clip: &'a Clip) -> Self {
        // A whole number of samples between keys, so that evenly spaced keys are kept exactly.
        let gaps = clip.tracks().iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let finer = (f64::from(clip.duration()) * KEY_RATE / gaps as f64 - 1e-3).ceil().max(1.0);
        let gaps = gaps.saturating_mul(finer as usize).min(MOST_KEYS);
        let times: Vec<f32> = (0..=gaps).map(|key| clip.duration() * (key as f32 / gaps as f32)).collect();
        let sampled = |&time: &f32| {
            let mut pose = pose.to_vec();
            clip.sample(time, &mut pose);
            pose
        };
        let poses: Vec<Vec<Transform>> = times.iter().map(sampled).collect();
        Self { skeleton, clip, size: body_size(skeleton, &poses[0], clip), times, poses }
    }

    fn trail(&self, joint: usize) -> Vec<Transform> {
        self.poses.iter().map(|pose| self.skeleton.model_transform(pose, joint)).collect()
    }

    /// The topmost joints whose own translation takes them away; none unless most of the body goes with them.
    fn carriers(&self) -> Vec<usize> {
        let joints = self.skeleton.joints();
        let mut moved = vec![false; joints.len()];
        let shifting = moving(self.clip).filter(|track| matches!(track.keys, Keys::Translation(_)));
        let shifting: Vec<usize> = shifting.map(|track| track.joint).collect();
        let mut carriers = Vec::new();
        for (index, joint) in joints.iter().enumerate() {
            moved[index] = joint.parent.is_some_and(|parent| moved[parent]);
            if !moved[index] && shifting.contains(&index) && self.travels(index) {
                moved[index] = true;
                carriers.push(index);
            }
        }
        let carried = moving(self.clip).filter(|track| moved.get(track.joint) == Some(&true)).count();
        if 2 * carried > moving(self.clip).count() { carriers } else { Vec::new() }
    }

    fn travels(&self, joint: usize) -> bool {
        let trail: Vec<DVec2> = self.trail(joint).iter().map(|at| level(at.translation)).collect();
        let strayed = |position: &DVec2| position.distance(trail[0]);
        let furthest = trail.iter().map(strayed).fold(0.0, f64::max);
        self.size > 0.0 && (strayed(&trail[trail.len() - 1]) > TRAVEL * self.size || furthest > EXCURSION * self.size)
    }

    fn path_of(&self, body: usize) -> Vec<Place> {
        let trail = self.trail(body);
        let (first, last) = (level(trail[0].translation), level(trail[trail.len() - 1].translation));
        let straight = |key: usize| (last - first) * (key as f64 / (trail.len() - 1) as f64);
        let stray = |(key, at): (usize, &Transform)| level(at.translation).distance(first + straight(key));
        if self.is_cycle() && trail.iter().enumerate().map(stray).all(|stray| stray < TRAVEL * self.size) {
            let start = if first.length() > OFF_CENTRE * self.size { first } else { DVec2::ZERO };
            return (0..trail.len()).map(|key| Place { position: start + straight(key), heading: 0.0 }).collect();
        }
        let rest = self.skeleton.model_transform(&[], body).rotation.inverse();
        let headings = headings(trail.iter().map(|at| at.rotation * rest));
        let width = SMOOTHING * (trail.len() - 1) as f64 / f64::from(self.clip.duration());
        let [x, z] = [|at: &Transform| at.translation.x, |at: &Transform| at.translation.z]
            .map(|along| smoothed(&trail.iter().map(|at| along(at).into()).collect::<Vec<f64>>(), width));
        let place = |(key, heading)| Place { position: DVec2::new(x[key], z[key]), heading };
        smoothed(&headings, width).into_iter().enumerate().map(place).collect()
    }

    fn is_cycle(&self) -> bool {
        let mut ends = self.poses[0].iter().zip(&self.poses[self.poses.len() - 1]);
        ends.all(|(first, last)| first.rotation.angle_to(last.rotation) < SEAM)
    }

    /// A joint's local transforms with the root's motion taken out.
    fn in_place(&self, joint: usize, motion: &RootMotion) -> Vec<Transform> {
        let parent = self.skeleton.joints()[joint].parent;
        let local = |(pose, place): (&Vec<Transform>, &Place)| {
            let above = parent.map_or(Transform::IDENTITY, |parent| self.skeleton.model_transform(pose, parent));
            above.inverse() * (place.inverse().root(0.0) * (above * pose[joint]))
        };
        self.poses.iter().zip(&motion.places).map(local).collect()
    }
}

/// The tracks that do more than hold one value.
fn moving(clip: &Clip) -> impl Iterator<Item = &Track> {
    fn varies<T: PartialEq>(keys: &[T]) -> bool {
        keys.iter().any(|key| *key != keys[0])
    }
    clip.tracks().iter().filter(|track| match &track.keys {
        Keys::Translation(keys) | Keys::Scale(keys) => varies(keys),
        Keys::Rotation(keys) => varies(keys),
        _ => true,
    })
}

/// The diagonal of the box round the animated joints and their children.
fn body_size(skeleton: &Skeleton, pose: &[Transform], clip: &Clip) -> f64 {
    let animated = family(skeleton, &moving(clip).map(|track| track.joint).collect::<Vec<_>>());
    let matrices = skeleton.model_matrices(pose);
    let origins = matrices.iter().zip(animated).filter(|(_, animated)| *animated);
    let origins = origins.map(|(matrix, _)| glam::Vec3::from_slice(&matrix[3]));
    let (low, high) = origins.fold((glam::Vec3::MAX, glam::Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    (high - low).max(glam::Vec3::ZERO).length().into()
}

/// Each turn's twist about +Y, without jumps of a whole turn.
fn headings(turns: impl Iterator<Item = Quat>) -> Vec<f64> {
    let mut heading = 0.0;
    let follow = |turn: Quat| {
        // Upside down, as in a roll, a body has no heading.
        if (turn * Vec3::Y).y > -0.5 {
            heading += wrapped(2.0 * f64::from(turn.y).atan2(turn.w.into()) - heading);
        }
        heading
    };
    turns.map(follow).collect()
}

/// Evenly spaced values under a bell `width` samples wide. Both ends stay put, and so does a straight line.
fn smoothed(values: &[f64], width: f64) -> Vec<f64> {
    let last = values.len() as isize - 1;
    let reach = ((3.0 * width) as isize).min(last);
    let bell: Vec<f64> = (-reach..=reach).map(|offset| (-0.5 * (offset as f64 / width).powi(2)).exp()).collect();
    let total: f64 = bell.iter().sum();
    let extended = |index: isize| {
        let end = index.clamp(0, last);
        2.0 * values[end as usize] - values[(2 * end - index) as usize]
    };
    let at = |centre: isize| (centre - reach..).zip(&bell).map(|(index, weight)| extended(index) * weight).sum::<f64>();
    (0..=last).map(|centre| at(centre) / total).collect()
}
