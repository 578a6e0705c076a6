//! Telling whether the clip has a use for the arms, so that they leave walls alone.

use super::arm::Arm;
use crate::math::{Lane, Transform};
use crate::near::Space;

/// A wrist that hangs less than this many arm lengths under its shoulder is raised. An arm swings higher the faster
/// its owner goes, by the second for each size a second.
const RAISED: [f32; 2] = [0.48, 0.25];
/// A clip goes on swinging after the root has stopped, so its speed falls and rises by no more than these,
/// in leg lengths a second squared. No gait is faster than the third, in leg lengths a second.
const SPEEDING: [f32; 2] = [3.0, 8.0];
const FASTEST: f32 = 10.0;
/// The arms are left to the clip for this many seconds after it has used them.
const AFTER_USE: f32 = 0.7;
/// A joint within this angle of its rest is not animated.
const AT_REST: f32 = 0.02;

/// One raised arm marks a guard, a blow or a stance with a weapon, in which the other has its part too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Activity {
    seconds_left: f32,
    /// In leg lengths a second.
    speed: f32,
}

impl Activity {
    pub fn is_using_arms(&self) -> bool {
        self.seconds_left > 0.0
    }

    /// The root's, in leg lengths a second. It never jumps.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// `pose` has the arms as they were animated. They are only looked at while a wall `is_near`.
    pub fn watch(&mut self, arms: &[Option<Arm>; 2], is_near: bool, space: &Space<'_>, pose: &[Transform]) {
        if space.motion.is_first {
            *self = Self::default();
        }
        let speed = space.motion.velocity.across(space.up).length() / space.size;
        self.speed = if space.motion.is_first {
            speed
        } else {
            speed.within(self.speed - SPEEDING[0] * space.dt, self.speed + SPEEDING[1] * space.dt)
        };
        self.speed = self.speed.within(0.0, FASTEST);
        let is_raised = |arm: &Arm| {
            let is_animated =
                |joint: usize| pose[joint].rotation.angle_to(space.skeleton.joints()[joint].rest.rotation) > AT_REST;
            arm.stance(space, pose).hang < RAISED[0] - RAISED[1] * self.speed
                && [arm.upper, arm.lower].into_iter().any(is_animated)
        };
        let is_used =
            (is_near || space.motion.is_first || self.is_using_arms()) && arms.iter().flatten().any(is_raised);
        self.seconds_left = if is_used { AFTER_USE } else { (self.seconds_left - space.dt).within(0.0, AFTER_USE) };
    }
}
