//! Where a pose puts the legs.

use super::{Body, Leg, SOLE_POINTS, SolePoints};
use crate::math::{Affine, Affines, Batch, Lane, Transforms, Vec3s};
use crate::{Member, Transform, Vec3};

/// Points within this of the lowest, in leg lengths, share the weight.
const BEARING: f32 = 0.012;

/// One leg as it is animated, in body space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct LegPose {
    pub hip: Vec3,
    pub ankle: Vec3,
    pub ball: Vec3,
    /// The point of the floor under the middle of the sole. The feet place this, and the foot rides on it.
    pub base: Vec3,
    pub points: SolePoints,
    /// The height of the lowest point.
    pub gap: f32,
    /// All its bones together, which some clips stretch.
    pub length: f32,
    /// How far the point that bears the weight has moved along the floor since the last frame.
    pub contact_travel: Vec3,
    /// How far it has risen.
    pub contact_rise: f32,
    /// How far the base has moved.
    pub base_travel: Vec3,
}

/// The joints of a leg that matter, in body space.
struct LegJoints<N, V, A> {
    hip: V,
    /// The last joint that bends, and the length of the bones above it.
    knee: V,
    above_knee: N,
    foot: A,
    toes: A,
}

impl LegPose {
    #[inline(always)]
    fn follow(&mut self, leg: &Leg, joints: &LegJoints<f32, Vec3, Affine>) {
        let points = leg.shape.sole.posed(&joints.foot, &joints.toes);
        let ankle = joints.foot.transform_point(leg.shape.ankle);
        let base = Vec3 { y: 0.0, ..joints.foot.transform_point(leg.shape.sole.middle) };
        let travel = contact_travel(&self.points, &points);
        *self = Self {
            hip: joints.hip,
            ankle,
            ball: joints.foot.transform_point(leg.shape.sole.ball),
            base,
            points,
            gap: points.y.into_iter().fold(f32::MAX, f32::at_most),
            length: joints.above_knee + joints.knee.distance(ankle),
            contact_travel: Vec3 { y: 0.0, ..travel },
            contact_rise: travel.y,
            base_travel: base - self.base,
        };
    }
}

#[inline(always)]
fn contact_travel(before: &SolePoints, now: &SolePoints) -> Vec3 {
    let heights: [f32; SOLE_POINTS] = core::array::from_fn(|index| (before.y[index] + now.y[index]) * 0.5);
    let lowest = heights.into_iter().fold(f32::MAX, f32::at_most);
    let (mut travel, mut total) = (Vec3::ZERO, 0.0);
    for (index, height) in heights.into_iter().enumerate() {
        let share = (1.0 - (height - lowest) * (1.0 / BEARING)).at_least(0.0);
        travel += (now.get(index) - before.get(index)) * share;
        total += share;
    }
    travel / total
}

/// `above`, carried down through these joints.
#[inline(always)]
pub(super) fn descend<L: Lane>(
    above: Affines<L>,
    joints: &[usize],
    local: &impl Fn(usize, usize) -> Transform,
) -> Affines<L> {
    let mut frame = above;
    for &joint in joints {
        frame = frame * Affines::from_transform(&Transforms::gather(above.x.x, |lane| local(lane, joint)));
    }
    frame
}

impl Leg {
    #[inline(always)]
    fn joints<L: Lane>(
        &self,
        model: Affines<L>,
        trunk: Affines<L>,
        local: &impl Fn(usize, usize) -> Transform,
    ) -> LegJoints<L, Vec3s<L>, Affines<L>> {
        let hip = descend(trunk, &self.to_hip, local);
        let knee = descend(hip, &self.to_knee, local);
        let foot = descend(if self.detached { model } else { knee }, &self.to_foot, local);
        let mut last = if self.to_bends.is_empty() { knee } else { hip };
        let mut above_knee = hip.origin.distance(last.origin);
        for joints in &self.to_bends {
            let next = descend(last, joints, local);
            (last, above_knee) = (next, above_knee + last.origin.distance(next.origin));
        }
        LegJoints { hip: hip.origin, knee: last.origin, above_knee, foot, toes: descend(foot, &self.to_toes, local) }
    }
}

impl<L: Lane> LegJoints<L, Vec3s<L>, Affines<L>> {
    #[inline(always)]
    fn lane(&self, lane: usize) -> LegJoints<f32, Vec3, Affine> {
        LegJoints {
            hip: self.hip.lane(lane),
            knee: self.knee.lane(lane),
            above_knee: self.above_knee.lane(lane),
            foot: self.foot.lane(lane),
            toes: self.toes.lane(lane),
        }
    }
}

impl Body {
    /// Moves `legs` on to `pose`, for an upright character.
    pub fn read(&self, pose: &[Transform], legs: &mut [LegPose]) {
        let local = |_, joint: usize| pose[joint];
        let model = self.model_in_body().splat(0.0);
        let trunk = descend(model, &self.trunk, &local);
        for (leg, leg_pose) in self.legs.iter().zip(legs) {
            leg_pose.follow(leg, &leg.joints(model, trunk, &local).lane(0));
        }
    }
}

/// Moves every member's record of its legs on to its new pose.
pub(in crate::feet) struct ReadLegs<'a, 'b> {
    pub body: &'a Body,
    pub members: &'a mut [Member<'b>],
}

impl Batch for ReadLegs<'_, '_> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        for members in self.members.chunks_mut(L::WIDTH) {
            let last = members.len() - 1;
            let model = Affines::gather(zero, |lane| members[lane.min(last)].state.feet.root.body_from_model);
            let trunk = descend(model, &self.body.trunk, &|lane, joint| members[lane.min(last)].pose[joint]);
            let upright = trunk.transform_vector(self.body.trunk_up.splat(zero)).y;
            for (index, leg) in self.body.legs.iter().enumerate() {
                let joints = leg.joints(model, trunk, &|lane, joint| members[lane.min(last)].pose[joint]);
                for (lane, member) in members.iter_mut().enumerate() {
                    member.state.feet.legs[index].pose.follow(leg, &joints.lane(lane));
                    member.state.feet.upright = upright.lane(lane);
                }
            }
        }
    }
}
