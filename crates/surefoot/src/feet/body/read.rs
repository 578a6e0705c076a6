//! Where a pose puts the legs.

use super::Body;
use super::leg::Leg;
use super::sole::{SOLE_POINTS, SolePoints};
use super::stretch::{Stretch, Stretches};
use crate::math::{Affines, Bounded, Lane, Transform, Transforms, Twin, Vec3, Vec3s, twins};

/// Points within this of the lowest, in leg lengths, share the weight.
const BEARING: f32 = 0.012;

twins! {
    /// One leg as it is animated, in body space.
    pub(in crate::feet) struct LegPose, LegPoses {
        /// Relative to the base.
        pub stretch: Stretch,
        pub ankle: Vec3,
        /// The point of the floor under the middle of the sole. The feet place this, and the foot rides on it.
        pub base: Vec3,
        /// The height of the lowest point.
        pub gap: f32,
        /// How far the point that bears the weight has moved along the floor since the last frame.
        pub contact_travel: Vec3,
        /// How far the base has moved.
        pub base_travel: Vec3,
        /// The level direction in which the foot points, however it is pitched.
        pub facing: Vec3,
        /// The sine of the angle by which it points up.
        pub pitch: f32,
        /// From the hip to the first bend.
        pub thigh: f32,
        pub points: SolePoints,
    }
}

/// A pose in each lane.
pub(in crate::feet) trait Poses<L> {
    fn local(&self, like: L, joint: usize) -> Transforms<L>;
}

impl Poses<f32> for [Transform] {
    #[inline(always)]
    fn local(&self, _: f32, joint: usize) -> Transforms<f32> {
        self[joint].alone()
    }
}

/// `above`, carried down through these joints.
#[inline(always)]
pub(in crate::feet) fn descend<L: Lane>(
    above: Affines<L>,
    joints: &[usize],
    poses: &(impl Poses<L> + ?Sized),
) -> Affines<L> {
    let mut frame = above;
    for &joint in joints {
        frame = frame * Affines::from_transform(&poses.local(above.x.x, joint));
    }
    frame
}

impl<L: Lane> LegPoses<L> {
    /// Moves on to `poses`. The model and the trunk are in body space.
    #[inline(always)]
    pub(in crate::feet) fn follow(
        &mut self,
        leg: &Leg,
        model: &Affines<L>,
        trunk: &Affines<L>,
        poses: &(impl Poses<L> + ?Sized),
    ) {
        let like = self.gap;
        let hip = descend(*trunk, &leg.to_hip, poses);
        let knee = descend(hip, &leg.to_knee, poses);
        let foot = descend(if leg.detached { *model } else { knee }, &leg.to_foot, poses);
        let mut last_bend = if leg.to_bends.is_empty() { knee } else { hip };
        let mut above_knee = hip.origin.distance(last_bend.origin);
        self.thigh = hip.origin.distance(knee.origin);
        for joints in &leg.to_bends {
            let next = descend(last_bend, joints, poses);
            (last_bend, above_knee) = (next, above_knee + last_bend.origin.distance(next.origin));
        }
        let base = foot.transform_point(leg.shape.sole.middle.splat(like)).level();
        let ankle = foot.transform_point(leg.shape.ankle.splat(like));
        self.stretch = Stretches {
            hip: hip.origin,
            ankle: ankle - base,
            ball: foot.transform_point(leg.shape.sole.ball.splat(like)) - base,
            length: above_knee + last_bend.origin.distance(ankle),
            span: hip.origin.distance(ankle),
        };
        (self.ankle, self.base, self.base_travel) = (ankle, base, base - self.base);
        let (ahead, up) = (foot.transform_vector(leg.ahead.splat(like)), foot.transform_vector(leg.up.splat(like)));
        let (ahead, up) = (ahead.normalize_or(ahead), up.normalize_or(up));
        (self.facing, self.pitch) = ((ahead * up.y - up * ahead.y).level().normalize_or(Vec3::Z.splat(like)), ahead.y);
        self.follow_sole(leg, &foot, &descend(foot, &leg.to_toes, poses));
    }

    #[inline(always)]
    fn follow_sole(&mut self, leg: &Leg, foot: &Affines<L>, toes: &Affines<L>) {
        let (before, zero) = (self.points, self.gap.splat(0.0));
        let mut lowest_between = zero.splat(f32::MAX);
        self.gap = lowest_between;
        for index in 0..SOLE_POINTS {
            let point = leg.shape.sole.point(index, foot, toes);
            self.points.set(index, point);
            self.gap = self.gap.at_most(point.y);
            lowest_between = lowest_between.at_most((before.y[index] + point.y) * 0.5);
        }
        let (mut travel, mut total) = (Vec3s::new(zero, zero, zero), zero);
        for index in 0..SOLE_POINTS {
            let height = (before.y[index] + self.points.y[index]) * 0.5 - lowest_between;
            let share = (height * (1.0 / BEARING)).rest().no_less_than(0.0);
            travel += (self.points.get(index) - before.get(index)) * share;
            total = total + share;
        }
        self.contact_travel = (travel / total).level();
    }
}

impl Body {
    /// Moves `legs` on to `pose`, for an upright character.
    pub fn read(&self, pose: &[Transform], legs: &mut [LegPose]) {
        let model = self.model_in_body().alone();
        let trunk = descend(model, &self.trunk, pose);
        for (leg, leg_pose) in self.legs.iter().zip(legs) {
            let mut lanes = leg_pose.alone();
            lanes.follow(leg, &model, &trunk, pose);
            *leg_pose = LegPose::from_lane(&lanes, 0);
        }
    }
}
