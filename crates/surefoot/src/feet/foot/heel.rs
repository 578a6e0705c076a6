//! Raising a heel, to reach the hip or to land on the ball.

use super::Foot;
use super::context::FootContext;
use crate::feet::planar::left_of;
use crate::math::scalar::atan2;
use crate::math::{Lane, Vec3};

/// A heel rises only once its foot is behind the hip, and freely when it is this far behind.
const TRAILING: f32 = 0.2;
/// How fast a heel rises and falls, in radians a second.
const HEEL_RATE: [f32; 2] = [6.8, 1.6];

impl Foot {
    /// How far its heel may be raised to reach a `hip`.
    pub(super) fn most_heel(&self, hip: Vec3, now: &FootContext<'_>) -> f32 {
        let behind = (hip - self.base()).dot(self.shape.print.facing);
        let is_on_ball = (1.0 - self.shape.pitch * 10.0).within(0.0, 1.0);
        if behind <= 0.0 || is_on_ball <= 0.0 {
            return 0.0;
        }
        // Past upright, the ankle only comes down again.
        let arm = self.shape.ankle(0.0) - self.shape.ball;
        let to_upright = atan2(-arm.dot(self.shape.print.facing), arm.y).at_least(0.0);
        (now.settings.max_heel_raise * (behind / TRAILING).within(0.0, 1.0) * is_on_ball).at_most(to_upright)
    }

    /// As far as it takes to reach the hip, to spare the ankle on a higher tread, or to land on the ball going down stairs.
    pub(super) fn raise_heel(&mut self, hip: Vec3, now: &FootContext<'_>) {
        let (reach, to_hip) = (now.pose.stretch.reach(now.settings.soft_reach), hip - self.base() - self.shape.ball);
        let arm = self.shape.ankle(0.0) - self.shape.ball;
        let mut wanted = 0.0;
        if arm.distance(to_hip) > reach + 1e-4 {
            // The arm's product with the way to the hip is a sinusoid of the angle.
            let axis = left_of(self.shape.print.facing);
            let (cosine, sine) = (arm.across(axis).dot(to_hip), axis.cross(arm).dot(to_hip));
            let needed = 0.5 * (to_hip.dot(to_hip) + arm.dot(arm) - reach * reach) - arm.dot(axis) * to_hip.dot(axis);
            let short = atan2((cosine * cosine + sine * sine - needed * needed).at_least(0.0).sqrt(), needed);
            wanted = (atan2(sine, cosine) - short).within(0.0, self.most_heel(hip, now));
        }
        if self.is_locked && now.phase.has_rhythm && self.landing.is_going_down {
            wanted = wanted.at_least(self.most_heel(hip, now) * self.cramp(now) + self.shape.pitch.at_most(0.0));
        }
        if self.landing.is_foreseen && self.landing.is_going_down && !now.phase.bears {
            wanted = wanted.at_least(now.ball_first() + self.shape.pitch.at_most(0.0));
        }
        let [fall, rise] = [HEEL_RATE[1], HEEL_RATE[0]].map(|rate| rate * now.dt);
        self.shape.raise_heel_to(wanted.within(self.shape.heel - fall, self.shape.heel + rise), now);
    }
}
