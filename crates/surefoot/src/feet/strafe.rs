//! Orientation warping: turning the legs to the way that the root goes, while the trunk keeps its facing.

use core::f32::consts::FRAC_PI_2;

use super::Feet;
use super::planar::level;
use super::state::FeetState;
use super::walker::Walker;
use crate::math::{Lane, Quat, Transform, Vec3, angle_about, wrapped};
use crate::skeleton::Skeleton;

/// The legs start to turn when the root is this many radians off the cycle's way, and follow it from this many.
/// A smaller difference only skews the stride.
const ASTRAY: [f32; 2] = [0.17, 0.45];
/// Between these angles they give up, as the root is going backwards.
const BACKWARDS: [f32; 2] = [1.9, 2.5];
/// Between these speeds, in leg lengths a second, the root's way comes to count.
const UNDER_WAY: [f32; 2] = [0.05, 0.3];
/// A wall within this many leg lengths may be what turns the root aside.
const WALL_RANGE: f32 = 0.55;
const HALF_LIFE: f32 = 0.1;

impl FeetState {
    /// Aims the legs for the next step, by `strength` of the angle from the way of the clips' cycles to the root's.
    pub(super) fn steer_legs(&mut self, strength: f32, dt: f32) {
        let Self { root, locomotion, legs, ground, legs_turned, .. } = self;
        let ramp = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).eased();
        // A root that slides along a wall is not going where its player means it to.
        let is_deflected = || {
            let facing = || (root.heading * Quat::from_axis_angle(Vec3::Y, -*legs_turned)).yawed(Vec3::Z);
            ground
                .edges
                .near(Vec3::ZERO, WALL_RANGE)
                .iter()
                .any(|edge| edge.is_wall() && edge.outward.dot(facing()) < 0.0)
        };
        let way = root.heading.inverse().yawed(root.steady_velocity);
        let own = level(locomotion.gait.velocity);
        let is_on_course = *legs_turned == 0.0 && own.cross(way).y.abs() <= ASTRAY[0] * own.dot(way);
        let mut goal = 0.0;
        if locomotion.follows_clip && !locomotion.gait.is_take && legs.len() == 2 && !is_on_course && !is_deflected() {
            let astray = wrapped(angle_about(Vec3::Y, locomotion.gait.velocity, way) + *legs_turned);
            let share = ramp(astray.abs(), ASTRAY) * (1.0 - ramp(astray.abs(), BACKWARDS));
            let stepping = ramp(way.length(), UNDER_WAY) * (2.0 * locomotion.gait.share).at_most(1.0);
            goal = astray.within(-FRAC_PI_2, FRAC_PI_2) * share * stepping * strength;
        }
        locomotion.legs_turn = locomotion.legs_turn.towards(goal, HALF_LIFE, dt).settled();
    }
}

impl Feet {
    /// Turns the lower body of the walker's pose. Returns where that and the pose's own travel have put the legs, in
    /// model space, if they have moved them at all.
    pub(super) fn turn_legs(
        &self,
        skeleton: &Skeleton,
        Walker { state, pose, frame, .. }: &mut Walker<'_>,
    ) -> Option<Transform> {
        state.legs_turned = if state.is_placed { state.locomotion.legs_turn.offset * state.weight() } else { 0.0 };
        let mut placed = frame.travel;
        if state.legs_turned != 0.0 {
            // A body may stand to one side of its origin.
            let anchors = state.legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.phase.stride.anchor);
            let pivot = self.body.to_model.transform_point(anchors / state.legs.len() as f32);
            let (rotation, travel) = (Quat::from_axis_angle(self.up(), state.legs_turned), placed.unwrap_or_default());
            let turned = travel * Transform::new(pivot - rotation * pivot, rotation);
            self.topmost.iter().for_each(|&joint| skeleton.carry(pose, joint, &(turned * travel.inverse())));
            placed = Some(turned);
        }
        state.turn_in_model = placed.unwrap_or_default().rotation;
        placed
    }
}
