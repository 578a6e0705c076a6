//! Splitting a clip that travels into one that stays in place, and the path of its root.

use std::collections::BTreeSet;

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
/// A foot that covers less than this part of the body's way has stayed put, as in sitting down or falling over.
const KEEPING_UP: f64 = 0.6;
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
    /// `pose` holds the joints that the clip leaves alone, `legs` each leg's joints from hip to foot, and `character`
    /// whether each joint is its own. Only the tracks of the joints that carry the travel change.
    pub fn split(
        skeleton: &Skeleton,
        pose: &[Transform],
        legs: &[Vec<usize>],
        character: Option<&[bool]>,
        clip: &Clip,
    ) -> Result<Option<(Clip, Self)>, Error> {
        let take = Take::new(skeleton, pose, clip);
        let Some(body) = take.body(legs) else { return Ok(None) };
        let motion = Self { places: take.path_of(&body), duration: clip.duration().into() };
        let mut carriers = take.companions(body.joint);
        carriers.retain(|trail| character.is_none_or(|own| own[trail.joint]));
        carriers.push(body);

        let first_key = clip.tracks().iter().map(|track| track.times[0]).fold(f32::INFINITY, f32::min);
        let times: Vec<f32> = take.times.iter().map(|time| first_key + time).collect();
        let is_scale = |track: &Track| matches!(track.keys, Keys::Scale(_));
        let is_carried = |track: &Track| carriers.iter().any(|carrier| carrier.joint == track.joint);
        let kept = clip.tracks().iter().filter(|track| is_scale(track) || !is_carried(track));
        let rewritten =
            carriers.iter().flat_map(|trail| tracks_of(trail.joint, &times, &trail.in_place(&motion), None));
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

/// A clip, and the even times at which it is sampled.
struct Take<'a> {
    skeleton: &'a Skeleton,
    pose: &'a [Transform],
    clip: &'a Clip,
    times: Vec<f32>,
    size: f64,
}

/// One joint at each of a take's times.
struct Trail {
    joint: usize,
    parent_in_model: Vec<Transform>,
    local: Vec<Transform>,
}

impl<'a> Take<'a> {
    fn new(skeleton: &'a Skeleton, pose: &'a [Transform], clip: &'a Clip) -> Self {
        // A whole number of samples between keys, so that evenly spaced keys are kept exactly.
        let gaps = clip.tracks().iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let finer = (f64::from(clip.duration()) * KEY_RATE / gaps as f64 - 1e-3).ceil().max(1.0);
        let gaps = gaps.saturating_mul(finer as usize).min(MOST_KEYS);
        let times: Vec<f32> = (0..=gaps).map(|key| clip.duration() * (key as f32 / gaps as f32)).collect();
        Self { skeleton, pose, clip, times, size: body_size(skeleton, &sampled(clip, pose, 0.0), clip) }
    }

    fn trails(&self, joints: impl IntoIterator<Item = usize>) -> Vec<Trail> {
        let empty = |joint| Trail { joint, parent_in_model: Vec::new(), local: Vec::new() };
        let mut trails: Vec<Trail> = joints.into_iter().map(empty).collect();
        if trails.is_empty() {
            return trails;
        }
        let mut pose = self.pose.to_vec();
        for &time in &self.times {
            self.clip.sample(time, &mut pose);
            for trail in &mut trails {
                let parent = self.skeleton.joints()[trail.joint].parent;
                let above = parent.map_or(Transform::IDENTITY, |parent| self.skeleton.model_transform(&pose, parent));
                trail.parent_in_model.push(above);
                trail.local.push(pose[trail.joint]);
            }
        }
        trails
    }

    /// The joints whose translation is animated, parents first.
    fn shifting(&self) -> BTreeSet<usize> {
        let shifts = |track: &&Track| matches!(track.keys, Keys::Translation(_)) && track.joint < self.pose.len();
        moving(self.clip).filter(shifts).map(|track| track.joint).collect()
    }

    /// The topmost joint that takes the hips away, if every foot goes with them.
    fn body(&self, legs: &[Vec<usize>]) -> Option<Trail> {
        let holds_a_leg =
            |joint: usize| legs.iter().any(|leg| leg[0] != joint && self.skeleton.is_under(leg[0], joint));
        let holds_most_motion = |joint: usize| {
            let inside = family(self.skeleton, &[joint]);
            2 * moving(self.clip).filter(|track| inside.get(track.joint) == Some(&true)).count()
                > moving(self.clip).count()
        };
        let is_trunk = |&joint: &usize| if legs.is_empty() { holds_most_motion(joint) } else { holds_a_leg(joint) };
        let trunk = self.trails(self.shifting().into_iter().filter(is_trunk));
        let body = trunk.into_iter().find(|trail| self.is_far(&trail.own_way()))?;
        let (way, feet) = (body.way(), self.trails(legs.iter().filter_map(|leg| leg.last().copied())));
        feet.iter().all(|foot| self.keeps_up(&foot.way(), &way)).then_some(body)
    }

    /// The topmost joints beside the body that travel by themselves, such as feet that hang from the root.
    fn companions(&self, body: usize) -> Vec<Trail> {
        let is_beside = |&joint: &usize| !self.skeleton.is_under(joint, body) && !self.skeleton.is_under(body, joint);
        let mut companions: Vec<Trail> = Vec::new();
        for trail in self.trails(self.shifting().into_iter().filter(|&joint| joint != body).filter(is_beside)) {
            let is_carried = companions.iter().any(|above| self.skeleton.is_under(trail.joint, above.joint));
            if !is_carried && self.is_far(&trail.own_way()) {
                companions.push(trail);
            }
        }
        companions
    }

    fn is_far(&self, way: &Way) -> bool {
        self.size > 0.0 && (way.end.length() > TRAVEL * self.size || way.furthest > EXCURSION * self.size)
    }

    fn keeps_up(&self, foot: &Way, body: &Way) -> bool {
        let arrives = foot.end.dot(body.end) > KEEPING_UP * body.end.length_squared();
        let roams = foot.furthest.min(body.furthest) > EXCURSION * self.size;
        roams || arrives && body.end.length() > TRAVEL * self.size
    }

    fn path_of(&self, body: &Trail) -> Vec<Place> {
        let trail: Vec<Transform> = body.in_model().collect();
        let (first, last) = (level(trail[0].translation), level(trail[trail.len() - 1].translation));
        let straight = |key: usize| (last - first) * (key as f64 / (trail.len() - 1) as f64);
        let stray = |(key, at): (usize, &Transform)| level(at.translation).distance(first + straight(key));
        if self.is_cycle() && trail.iter().enumerate().map(stray).all(|stray| stray < TRAVEL * self.size) {
            let start = if first.length() > OFF_CENTRE * self.size { first } else { DVec2::ZERO };
            return (0..trail.len()).map(|key| Place { position: start + straight(key), heading: 0.0 }).collect();
        }
        let rest = self.skeleton.model_transform(&[], body.joint).rotation.inverse();
        let headings = headings(trail.iter().map(|at| at.rotation * rest));
        let width = SMOOTHING * (trail.len() - 1) as f64 / f64::from(self.clip.duration());
        let [x, z] = [|at: &Transform| at.translation.x, |at: &Transform| at.translation.z]
            .map(|along| smoothed(&trail.iter().map(|at| along(at).into()).collect::<Vec<f64>>(), width));
        let place = |(key, heading)| Place { position: DVec2::new(x[key], z[key]), heading };
        smoothed(&headings, width).into_iter().enumerate().map(place).collect()
    }

    fn is_cycle(&self) -> bool {
        let [first, last] = [0.0, self.clip.duration()].map(|time| sampled(self.clip, self.pose, time));
        first.iter().zip(&last).all(|(first, last)| first.rotation.angle_to(last.rotation) < SEAM)
    }
}

impl Trail {
    fn in_model(&self) -> impl Iterator<Item = Transform> {
        self.parent_in_model.iter().zip(&self.local).map(|(&above, &local)| above * local)
    }

    fn way(&self) -> Way {
        let start = self.parent_in_model[0] * self.local[0];
        Way::through(self.in_model().map(|at| level(at.translation - start.translation)))
    }

    /// What its own translation adds to its way. A hand that its arm swings has none.
    fn own_way(&self) -> Way {
        let shift = |(&above, &local): (&Transform, &Transform)| {
            level((above * local).translation - (above * self.local[0]).translation)
        };
        Way::through(self.parent_in_model.iter().zip(&self.local).map(shift))
    }

    /// Its local transforms with the root's motion taken out.
    fn in_place(&self, motion: &RootMotion) -> Vec<Transform> {
        let still = self.in_model().zip(&motion.places).map(|(at, place)| place.inverse().root(0.0) * at);
        self.parent_in_model.iter().zip(still).map(|(above, at)| above.inverse() * at).collect()
    }
}

/// How far a joint gets from where it began, on the level.
#[derive(Default)]
struct Way {
    end: DVec2,
    furthest: f64,
}

impl Way {
    fn through(offsets: impl Iterator<Item = DVec2>) -> Self {
        offsets.fold(Self::default(), |way, end| Self { end, furthest: way.furthest.max(end.length()) })
    }
}

fn sampled(clip: &Clip, pose: &[Transform], time: f32) -> Vec<Transform> {
    let mut pose = pose.to_vec();
    clip.sample(time, &mut pose);
    pose
}

/// The tracks that do more than hold one value.
pub(super) fn moving(clip: &Clip) -> impl Iterator<Item = &Track> {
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
