//! A standing pose for a skeleton that rests on a frame of its clip, as one exported with no skin often does.
//!
//! Retargeting takes the trunk to be upright and the feet to be flat at rest. In mid-stride they are neither.

use std::f32::consts::FRAC_PI_2;

use surefoot::{Clip, Humanoid, Joint, Part, Quat, Skeleton, Transform, Vec3};

use crate::Model;
use crate::error::Result;

/// In leg lengths: ankles that are further than this from being each other's mirror images are not in a stance.
const UNEVEN: f32 = 0.03;
const SAMPLES: usize = 120;

/// The model's skeleton, resting in a pose worked out from `clip` if its own rest pose is no stance.
pub(super) fn standing(model: &Model, humanoid: &Humanoid, clip: &Clip) -> Result<Skeleton> {
    let skeleton = model.skeleton();
    let figure = Figure::new(skeleton, humanoid).filter(|figure| model.meshes().is_empty() && !figure.stands());
    let Some(figure) = figure else { return Ok(skeleton.clone()) };
    let frame = |index: usize| {
        let mut pose = skeleton.rest_pose();
        clip.sample(clip.duration() * index as f32 / SAMPLES as f32, &mut pose);
        pose
    };
    let stance = figure.stance((0..SAMPLES).map(frame).collect());
    let joints = skeleton.joints().iter().zip(stance);
    Ok(Skeleton::new(joints.map(|(joint, rest)| Joint::new(&joint.name, joint.parent, rest)))?)
}

struct Figure<'a> {
    skeleton: &'a Skeleton,
    hips: usize,
    head: Option<usize>,
    legs: [Leg; 2],
}

struct Leg {
    thigh: usize,
    foot: usize,
    toes: Option<usize>,
}

impl<'a> Figure<'a> {
    fn new(skeleton: &'a Skeleton, humanoid: &Humanoid) -> Option<Self> {
        use Part::*;
        let leg = |[thigh, foot, toes]: [Part; 3]| {
            Some(Leg { thigh: humanoid.joint(thigh)?, foot: humanoid.joint(foot)?, toes: humanoid.joint(toes) })
        };
        let legs = [leg([LeftUpperLeg, LeftFoot, LeftToes])?, leg([RightUpperLeg, RightFoot, RightToes])?];
        Some(Self { skeleton, hips: humanoid.joint(Hips)?, head: humanoid.joint(Head), legs })
    }

    fn at(&self, pose: &[Transform], joint: usize) -> Vec3 {
        self.skeleton.model_transform(pose, joint).translation
    }

    /// From the right hip to the left.
    fn hip_line(&self, pose: &[Transform]) -> Vec3 {
        self.at(pose, self.legs[0].thigh) - self.at(pose, self.legs[1].thigh)
    }

    fn stands(&self) -> bool {
        let [left, right] = self.legs.each_ref().map(|leg| self.at(&[], leg.foot) - self.at(&[], leg.thigh));
        (left - right).cross(self.hip_line(&[]).normalize_or(Vec3::X)).length() <= UNEVEN * left.length()
    }

    /// The mean of the frames, stood upright, with each foot as it is when it is lowest.
    fn stance(&self, mut frames: Vec<Vec<Transform>>) -> Vec<Transform> {
        let heading = |pose: &[Transform]| (-self.hip_line(pose).z).atan2(self.hip_line(pose).x);
        let ahead = (heading(&frames[0]) / FRAC_PI_2).round() * FRAC_PI_2;
        for pose in &mut frames {
            let turn = Quat::from_axis_angle(Vec3::Y, ahead - heading(pose));
            self.turn(pose, self.hips, turn);
        }
        let mut stance = mean(&frames);
        if let Some(head) = self.head {
            let trunk = (self.at(&stance, head) - self.at(&stance, self.hips)).normalize_or(Vec3::Y);
            self.turn(&mut stance, self.hips, Quat::from_arc(trunk, Vec3::Y));
        }
        let ankle_height = self.legs.iter().map(|leg| self.plant(&mut stance, leg, &frames)).sum::<f32>() / 2.0;
        let lowest = self.legs.iter().map(|leg| self.at(&stance, leg.foot).y).fold(f32::INFINITY, f32::min);
        let over_origin = Vec3::Y * (self.at(&stance, self.hips).y + ankle_height - lowest);
        stance[self.hips].translation = self.above(&stance, self.hips).inverse().transform_point(over_origin);
        stance
    }

    /// Lays a foot flat, and gives the height of its ankle when it is on the floor.
    fn plant(&self, stance: &mut [Transform], leg: &Leg, frames: &[Vec<Transform>]) -> f32 {
        let height = |pose: &[Transform]| self.at(pose, leg.foot).y + self.at(pose, leg.toes.unwrap_or(leg.foot)).y;
        let flat = frames.iter().min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(&frames[0]);
        for joint in [leg.foot].into_iter().chain(leg.toes) {
            let [now, wanted] = [&*stance, flat].map(|pose| self.skeleton.model_transform(pose, joint).rotation);
            self.turn(stance, joint, wanted * now.inverse());
        }
        self.at(flat, leg.foot).y
    }

    fn above(&self, pose: &[Transform], joint: usize) -> Transform {
        let parent = self.skeleton.joints()[joint].parent;
        parent.map_or(Transform::IDENTITY, |parent| self.skeleton.model_transform(pose, parent))
    }

    /// Turns a joint about itself, by a rotation in model space.
    fn turn(&self, pose: &mut [Transform], joint: usize, turn: Quat) {
        let above = self.above(pose, joint).rotation;
        pose[joint].rotation = (above.inverse() * turn * above * pose[joint].rotation).normalize();
    }
}

fn mean(frames: &[Vec<Transform>]) -> Vec<Transform> {
    let mut mean = frames[0].clone();
    for (count, frame) in (1_u16..).zip(frames) {
        mean.iter_mut().zip(frame).for_each(|(mean, local)| *mean = mean.lerp(local, f32::from(count).recip()));
    }
    mean
}
