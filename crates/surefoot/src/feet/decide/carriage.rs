//! Where the body goes once the feet have moved, and so where each ankle does.

use super::Decision;
use crate::feet::body::BodyGoal;
use crate::feet::foot::Footing;
use crate::feet::hips::Hips;
use crate::feet::place::Place;
use crate::feet::state::FeetState;
use crate::math::{Lane, Spring};
use crate::{Quat, Vec3};

/// Ground this far above a support, in leg lengths, sets its rate as well as its height.
const CREST: f32 = 0.05;

impl Decision<'_> {
    /// A creature's footholds may lie either side of a crest, so `support` is kept above the ground at `point`, which
    /// is in body space.
    fn over_crest(&mut self, support: Spring<f32>, point: Vec3) -> Spring<f32> {
        if self.state.legs.len() <= 2 || self.state.footing != Footing::Firm {
            return support;
        }
        let root = &self.state.root;
        let point = Vec3 { y: support.offset, ..root.heading * point };
        let Some(touch) = self.ground.touch(point, self.feet.settings.max_step, 0.0) else { return support };
        let share = ((touch.height - support.offset) / CREST).eased();
        Spring { offset: touch.height, velocity: support.velocity.mix(touch.gradient.dot(root.velocity), share) }
    }

    pub(super) fn carry_hips(&mut self) {
        let (balance, half_life, dt) = (&self.feet.balance, self.feet.settings.hips_half_life, self.frame.dt);
        let (mut line, mut gradient) = (Spring::<f32>::default(), Vec3::ZERO);
        let legs = self.state.legs.len();
        for (index, &leverage) in balance.leverage.iter().enumerate() {
            let support = self.over_crest(self.state.legs[index].foot.support, self.feet.rest[index].base);
            line.offset += support.offset / legs as f32;
            line.velocity += support.velocity / legs as f32;
            gradient += leverage * support.offset;
        }
        let line = self.over_crest(line, balance.middle);
        let lean = Spring { offset: self.state.lean.offset - gradient, ..self.state.lean };
        let lean = if self.is_first { Spring::default() } else { lean.decayed(0.5 * half_life, dt) };
        self.state.lean = Spring { offset: gradient + lean.offset, ..lean };
        let turn = Place::on_slope(Vec3::ZERO, Quat::IDENTITY, self.state.lean.offset).turn;
        let FeetState { root, legs, lag, .. } = self.state;
        let pull = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.pull(&leg.pose, root.heading));
        lag.follow(pull / (legs.len() / 2).max(1) as f32, dt);
        let shift = root.heading.inverse() * lag.offset() + balance.middle - turn * balance.middle;
        self.state.goal = BodyGoal { turn, shift };

        let body = self.state.goal;
        if self.is_first {
            let mut height = line.offset;
            self.each_foot(|_, foot, now| {
                foot.limit_hips(now, &body, |ceiling| {
                    height = if ceiling.seconds > 0.0 { height } else { height.at_most(ceiling.height) }
                });
            });
            self.state.hips = Hips { height, rate: 0.0 };
        } else {
            let mut course = self.state.hips.follow(line, self.state.root.velocity.length(), half_life, dt);
            self.each_foot(|_, foot, now| {
                foot.limit_hips(now, &body, |ceiling| course.stay_under(ceiling));
                if let Some((height, seconds)) = foot.headroom_to_pass(now) {
                    course.stay_over(height, seconds);
                }
            });
            self.state.hips = course.finish();
        }
        self.state.goal.shift.y += self.state.hips.height;
    }

    pub(super) fn set_goals(&mut self) {
        let weight = self.state.weight();
        let FeetState { root, goal, legs, .. } = self.state;
        if weight < 1.0 {
            *goal = BodyGoal { turn: Quat::IDENTITY.nlerp(goal.turn, weight), shift: goal.shift * weight };
        }
        for leg in legs {
            leg.goal =
                leg.foot.goal(&leg.pose, root.heading * goal.moved(leg.pose.hip), root.heading, &self.feet.settings);
            if leg.weights.foot < 1.0 {
                // A foot with less weight than the hips is carried along by them.
                let carried = goal.moved(leg.pose.ankle).lerp(leg.pose.ankle, leg.weights.foot / weight);
                leg.goal = leg.goal.weakened(carried, leg.weights.foot);
            }
        }
    }
}
