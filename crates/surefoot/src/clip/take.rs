//! A clip sampled on a figure, to find the joint that carries its travel.

use std::collections::BTreeSet;

use super::Clip;
use super::track::Keys;
use crate::math::{Lane, Transform, Vec3, twist};
use crate::skeleton::Skeleton;

// Lengths are shares of the size of the animated skeleton.
/// A joint that ends this far from where it began has travelled.
pub(super) const TRAVEL: f32 = 0.15;
/// So has one that strays this far on its way, as round a circle.
const EXCURSION: f32 = 0.75;
/// And a root bone that ends turned by this many radians.
const TURN: f32 = 0.35;
/// A foot that covers less than this part of the body's way has stayed put, as in sitting down or falling over.
const KEEPING_UP: f32 = 0.6;
/// A root bone rests within this of the feet's height, and leans by less than this cosine.
const LOW: f32 = 0.1;
const UPRIGHT: f32 = 0.995;
/// In radians: how far a joint's last key may be from its first in a cycle that goes straight on.
const SEAM: f32 = 0.17;
/// The path has at least this many keys a second, and no more than [`MOST_KEYS`] in all.
const KEY_RATE: f32 = 30.0;
const MOST_KEYS: usize = 200_000;

/// The character that a clip is played on.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub skeleton: &'a Skeleton,
    /// It holds the joints that the clip leaves alone.
    pub pose: &'a [Transform],
    /// Each leg's joints, from hip to foot.
    pub legs: &'a [&'a [usize]],
    pub up: Vec3,
    /// Whether each joint is the character's own. Those past its end are.
    pub own: &'a [bool],
}

/// A clip, and the even times at which it is sampled.
pub(super) struct Take<'a> {
    pub figure: Figure<'a>,
    pub clip: &'a Clip,
    pub times: Vec<f32>,
    pub size: f32,
}

impl<'a> Take<'a> {
    pub fn new(figure: Figure<'a>, clip: &'a Clip) -> Self {
        // A whole number of samples between keys, so that evenly spaced keys are kept exactly.
        let gaps = clip.tracks().iter().map(|track| track.times.len() - 1).max().unwrap_or(0).max(1);
        let finer = (clip.duration() * KEY_RATE / gaps as f32 + 0.999).at_least(1.0);
        let gaps = gaps.saturating_mul(finer as usize).min(MOST_KEYS);
        let times = (0..=gaps).map(|key| clip.duration() * (key as f32 / gaps as f32)).collect();
        let take = Self { figure, clip, times, size: 0.0 };
        Self { size: take.body_size(), ..take }
    }

    fn pose_at(&self, time: f32) -> Vec<Transform> {
        let mut pose = self.figure.pose.to_vec();
        self.clip.sample(time, &mut pose);
        pose
    }

    /// The diagonal of the box round the animated joints and their children.
    fn body_size(&self) -> f32 {
        let skeleton = self.figure.skeleton;
        let mut is_animated = vec![false; skeleton.joints().len()];
        for track in self.clip.moving_tracks() {
            is_animated.get_mut(track.joint).into_iter().for_each(|is| *is = true);
        }
        let (mut low, mut high) = ([f32::MAX; 3], [f32::MIN; 3]);
        for (index, (joint, placed)) in
            skeleton.joints().iter().zip(skeleton.model_affines(&self.pose_at(0.0))).enumerate()
        {
            is_animated[index] |= joint.parent.is_some_and(|parent| is_animated[parent]);
            for (axis, at) in placed.origin.to_array().into_iter().enumerate().filter(|_| is_animated[index]) {
                (low[axis], high[axis]) = (low[axis].at_most(at), high[axis].at_least(at));
            }
        }
        Vec3::from([0, 1, 2].map(|axis| (high[axis] - low[axis]).at_least(0.0))).length()
    }

    fn trails(&self, joints: impl IntoIterator<Item = usize>) -> Vec<Trail> {
        let skeleton = self.figure.skeleton;
        let mut trails: Vec<Trail> = joints.into_iter().map(|joint| Trail { joint, ..Trail::default() }).collect();
        let mut is_read = vec![false; skeleton.joints().len()];
        trails.iter().flat_map(|trail| skeleton.lineage(trail.joint)).for_each(|joint| is_read[joint] = true);
        let mut pose = self.figure.pose.to_vec();
        for &time in self.times.iter().filter(|_| is_read.contains(&true)) {
            self.clip.sample_joints(time, &mut pose, |joint| is_read.get(joint) == Some(&true));
            for trail in &mut trails {
                let parent = skeleton.joints()[trail.joint].parent;
                trail
                    .parent_in_model
                    .push(parent.map_or(Transform::IDENTITY, |up| skeleton.model_transform(&pose, up)));
                trail.local.push(pose[trail.joint]);
            }
        }
        trails
    }

    /// The joints that have a moving track of this kind, parents first.
    fn moved_by(&self, is_wanted: fn(&Keys) -> bool) -> BTreeSet<usize> {
        let joints = self.clip.moving_tracks().filter(|track| is_wanted(&track.keys)).map(|track| track.joint);
        joints.filter(|&joint| joint < self.figure.skeleton.joints().len()).collect()
    }

    /// The topmost joint that takes the hips away, if every foot goes with them; and those feet.
    pub fn body(&self) -> Option<(Trail, Vec<Trail>)> {
        let Figure { skeleton, legs, up, .. } = self.figure;
        let holds_a_leg = |joint: usize| legs.iter().any(|leg| leg[0] != joint && skeleton.is_under(leg[0], joint));
        let holds_most_motion = |joint: usize| {
            let inside = skeleton.subtree(joint);
            2 * self.clip.moving_tracks().filter(|track| inside.get(track.joint) == Some(&true)).count()
                > self.clip.moving_tracks().count()
        };
        let is_trunk = |&joint: &usize| if legs.is_empty() { holds_most_motion(joint) } else { holds_a_leg(joint) };
        let moved = self.moved_by(|keys| !matches!(keys, Keys::Scale(_)));
        let shifting = self.moved_by(|keys| matches!(keys, Keys::Translation(_)));
        let trunk = moved.into_iter().filter(|joint| !legs.is_empty() || shifting.contains(joint)).filter(is_trunk);
        let turns_or_climbs = |trail: &Trail| {
            let [first, last] = trail.ends();
            self.is_root_bone(trail)
                && (twist(last.rotation * first.rotation.inverse(), up).abs() > TURN
                    || (last.translation - first.translation).dot(up).abs() > TRAVEL * self.size)
        };
        let body = self.trails(trunk).into_iter().find(|trail| self.is_far(trail) || turns_or_climbs(trail))?;
        let feet = self.trails(legs.iter().filter_map(|leg| leg.last().copied()));
        let is_followed = |foot: &Trail| {
            skeleton.is_under(foot.joint, body.joint) && turns_or_climbs(&body) || self.keeps_up(foot, &body)
        };
        feet.iter().all(is_followed).then_some((body, feet))
    }

    /// Whether it lies on the floor and stays upright, as a joint that is there to carry the travel does.
    pub fn is_root_bone(&self, trail: &Trail) -> bool {
        let Figure { skeleton, legs, up, .. } = self.figure;
        let (pose, [first, _]) = (self.pose_at(0.0), trail.ends());
        let height = |joint: usize| skeleton.model_transform(&pose, joint).translation.dot(up);
        let is_below = |leg: &&[usize]| leg.iter().all(|&joint| height(trail.joint) < height(joint) + LOW * self.size);
        let stands = |leg: &&[usize]| height(leg[0]) > height(trail.joint) + LOW * self.size;
        let is_upright = |at: Transform| (at.rotation * (first.rotation.inverse() * up)).dot(up) > UPRIGHT;
        legs.iter().any(stands) && legs.iter().all(is_below) && trail.in_model().all(is_upright)
    }

    /// The topmost joints beside the body that travel by themselves, such as feet that hang from the root.
    pub fn companions(&self, body: usize) -> Vec<Trail> {
        let Figure { skeleton, own, .. } = self.figure;
        let is_beside = |&joint: &usize| {
            own.get(joint) != Some(&false)
                && joint != body
                && !skeleton.is_under(joint, body)
                && !skeleton.is_under(body, joint)
        };
        let mut companions: Vec<Trail> = Vec::new();
        for trail in
            self.trails(self.moved_by(|keys| matches!(keys, Keys::Translation(_))).into_iter().filter(is_beside))
        {
            if self.is_far(&trail) && !companions.iter().any(|above| skeleton.is_under(trail.joint, above.joint)) {
                companions.push(trail);
            }
        }
        companions
    }

    /// Whether its own translation takes it far. A hand that its arm swings has none.
    fn is_far(&self, trail: &Trail) -> bool {
        let shift = |(above, local): (&Transform, &Transform)| {
            above.transform_vector(local.translation - trail.local[0].translation)
        };
        let (end, furthest) = self.way(trail.parent_in_model.iter().zip(&trail.local).map(shift));
        self.size > 0.0 && (end.length() > TRAVEL * self.size || furthest > EXCURSION * self.size)
    }

    fn keeps_up(&self, foot: &Trail, body: &Trail) -> bool {
        let [(foot_end, foot_furthest), (end, furthest)] = [foot, body].map(|trail| {
            let [first, _] = trail.ends();
            self.way(trail.in_model().map(|at| at.translation - first.translation))
        });
        let arrives = foot_end.dot(end) > KEEPING_UP * end.dot(end);
        foot_furthest.at_most(furthest) > EXCURSION * self.size || arrives && end.length() > TRAVEL * self.size
    }

    /// The last of some offsets, and the length of the longest, on the level.
    fn way(&self, offsets: impl Iterator<Item = Vec3>) -> (Vec3, f32) {
        let level = offsets.map(|offset| offset.across(self.figure.up));
        level.fold((Vec3::ZERO, 0.0), |(_, furthest), end| (end, end.length().at_least(furthest)))
    }

    pub fn is_cycle(&self) -> bool {
        let [first, last] = [0.0, self.clip.duration()].map(|time| self.pose_at(time));
        first.iter().zip(&last).all(|(first, last)| first.rotation.angle_to(last.rotation) < SEAM)
    }
}

/// One joint at each of a take's times.
#[derive(Default)]
pub(super) struct Trail {
    pub joint: usize,
    pub parent_in_model: Vec<Transform>,
    pub local: Vec<Transform>,
}

impl Trail {
    pub fn in_model(&self) -> impl Iterator<Item = Transform> {
        self.parent_in_model.iter().zip(&self.local).map(|(&above, &local)| above * local)
    }

    pub fn ends(&self) -> [Transform; 2] {
        [0, self.local.len() - 1].map(|key| self.parent_in_model[key] * self.local[key])
    }
}
