//! What the body needs to know of a hand before the arm is solved.

use super::arm::Arm;
use super::{Hand, HandInput};
use crate::math::{Lane, Quat, Transform, Vec3, reoriented};
use crate::near::{SmoothedGoal, Space};
use crate::offsets::Need;

/// The rotations of an arm's joints before a preview, and after it.
pub(crate) struct Preview(pub(super) [[Quat; 4]; 2]);

impl Arm {
    /// Where the wrist is when the palm is on its goal.
    fn wrist_for(&self, smoothed: &SmoothedGoal, space: &Space<'_>, pose: &[Transform]) -> Vec3 {
        let hand = space.joint(pose, self.hand);
        let turn = smoothed.orientation.map_or(Quat::IDENTITY, |(orientation, weight)| {
            Quat::IDENTITY.nlerp(orientation * reoriented(&hand, self.palm_axes).inverse(), weight)
        });
        smoothed.position - turn * hand.transform_vector(self.palm)
    }

    /// The distance from the shoulder to a point in near space, as a share of the arm's length.
    pub fn stretch_to(&self, point: Vec3, space: &Space<'_>, pose: &[Transform]) -> f32 {
        let stance = self.stance(space, pose);
        point.distance(stance.shoulder) / stance.length
    }

    /// The help that an interaction needs from the body, if any.
    pub fn need(&self, hand: &mut Hand, input: &HandInput<'_>, space: &Space<'_>, pose: &[Transform]) -> Option<Need> {
        let mut ahead = *hand;
        let (smoothed, stance) = (ahead.follow(input, space, pose)?, self.stance(space, pose));
        let wrist = ahead.held_joint().is_none().then(|| self.wrist_for(&smoothed, space, pose));
        let need = ahead.progress.help(wrist, smoothed.weight * input.weight, &stance, space.size);
        hand.progress.remember_help(&ahead.progress);
        (need.lack > 0.0).then_some(need)
    }

    /// Where the wrist of a hand that holds on to the world is wanted, but no further than the share `reach` of the arm.
    pub fn wrist_to_hold(
        &self,
        hand: &Hand,
        input: &HandInput<'_>,
        reach: f32,
        space: &Space<'_>,
        pose: &[Transform],
    ) -> Option<Vec3> {
        let mut ahead = *hand;
        let smoothed = ahead.follow(input, space, pose).filter(|_| ahead.held_joint().is_none())?;
        let stance = self.stance(space, pose);
        let line = (self.wrist_for(&smoothed, space, pose) - stance.shoulder).no_longer_than(reach * stance.length);
        Some(stance.shoulder + line * (smoothed.weight * input.weight).at_most(1.0))
    }

    /// Puts the palm on its target as if it had arrived, so that the body need not make up for a hand on its way.
    pub fn preview(
        &self,
        hand: &Hand,
        input: &HandInput<'_>,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) -> Option<Preview> {
        let goal = hand.progress.goal(input.goal.as_ref(), space)?.near(space, pose);
        let smoothed = SmoothedGoal {
            position: goal.position,
            orientation: goal.orientation.map(|orientation| (orientation, 1.0)),
            pole: goal.pole.map(|pole| (pole, 1.0)),
            openness: 0.0,
            pace: 0.0,
            weight: input.weight,
        };
        let before = self.rotations(pose);
        let trunk = self.obstacle(&hand.avoidance, space, pose);
        self.reach_round(&smoothed, &mut { hand.avoidance }, trunk.as_ref(), space, pose);
        Some(Preview([before, self.rotations(pose)]))
    }

    /// Undoes a preview, and keeps whatever has turned the arm since.
    pub fn take_back(&self, Preview([before, after]): &Preview, pose: &mut [Transform]) {
        let now = self.rotations(pose);
        for (index, joint) in self.bones().into_iter().enumerate() {
            let turned = || (now[index] * after[index].inverse() * before[index]).normalize();
            pose[joint].rotation = if now[index] == after[index] { before[index] } else { turned() };
        }
    }
}
