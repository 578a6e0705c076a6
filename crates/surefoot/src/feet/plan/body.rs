//! The height of the body, and how it leans and rolls.

use arrayvec::ArrayVec;

use super::{Plan, UNDER_WAY};
use crate::feet::body::{BodyPlacement, LegPose};
use crate::feet::foot::Limit;
use crate::feet::glide::at_rest;
use crate::feet::planar::{level, tilt_to};
use crate::feet::state::{FeetState, LegState};
use crate::feet::{Feet, hips};
use crate::math::{Lane, Spring, Vec3};

/// How far under their line the hips go for a leg, standing and under way. One that needs more lets go instead.
const MOST_DROP: [f32; 2] = [0.25, 0.14];
/// A leg that is short of its length by this share is bent.
const BENT: f32 = 0.2;
/// The furthest that the body gets from its root.
const FURTHEST: f32 = 1.2;
/// How far the hips may be under every foot's floor.
const MOST_CROUCH: f32 = 0.11;
/// The hips follow the ground within this distance, and as far again as they travel in this share of their half-life.
const SMOOTHING: [f32; 2] = [0.86, 0.51];
/// How far over that line they try to stay, for each unit of its slope. The legs' reach holds them down.
const TALL: f32 = 0.12;
/// About how hard falling hips brake, in leg lengths a second squared.
const BRAKING: f32 = 14.0;
/// The ground this far past where they would stop is the next that they go down to.
const STEP: f32 = 0.84;
/// How far a body on two legs leans forwards for each unit of slope, in radians: going up, and going down.
const SLOPE_LEAN: [f32; 2] = [0.28, 0.08];
/// How far the hips roll for each unit by which one foot is higher, and the body leans for each unit of acceleration.
const HIPS_ROLL: f32 = 0.2;
const TURN_LEAN: f32 = 0.025;

impl Plan<'_> {
    pub(super) fn carry_body(&mut self) {
        let (settings, dt) = (&self.feet.settings, self.frame.dt);
        let (line, lean) = self.line_and_lean();
        let freedom = if self.state.legs.len() == 2 { self.freedom() } else { 1.0 };
        let (locomotion, lean) = (&mut self.state.locomotion, lean * freedom);
        locomotion.lean = if self.is_first {
            at_rest(lean)
        } else {
            locomotion.lean.towards(lean, 0.5 * settings.hips_half_life, dt).settled()
        };
        let legs = &self.state.legs;
        let middle = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.pose.stretch.hip) / legs.len() as f32;
        let roll = match &legs[..] {
            [a, b] => (a.foot.base().y - b.foot.base().y) * (a.pose.stretch.hip.x - b.pose.stretch.hip.x).signum(),
            _ => 0.0,
        };
        let roll = roll.within(-0.3, 0.3) * HIPS_ROLL * settings.hips_roll * freedom;
        let roll = roll * ((roll.abs() / HIPS_ROLL - 0.05) * 20.0).within(0.0, 1.0);
        locomotion.roll = if self.is_first {
            at_rest(roll)
        } else {
            locomotion.roll.towards(roll, 0.4 * settings.hips_half_life, dt).settled()
        };
        let turn = tilt_to(locomotion.lean.offset) * locomotion.hips_turn(1.0);
        let body = BodyPlacement { turn, shift: middle - turn * middle };

        let mut limits = ArrayVec::<Limit, 257>::new();
        let lowest = legs
            .iter()
            .map(|leg| leg.foot.base().y.at_most(leg.foot.tread().point.y.at_least(leg.foot.support().point.y)))
            .fold(f32::MAX, f32::at_most)
            - MOST_CROUCH;
        if !locomotion.is_airborne {
            limits.push(Limit { seconds: 0.0, lowest, highest: f32::MAX });
            self.each_foot(|_, foot, now, _, _| limits.extend(foot.limits(&body, now).iter().flatten().copied()));
        }
        // A leg that would need the hips any lower lets go instead.
        let most_drop = MOST_DROP[0].mix(MOST_DROP[1], (self.state.root.speed / UNDER_WAY).at_most(1.0));
        let present = limits.iter().filter(|limit| limit.seconds == 0.0);
        let lowest = present.fold(lowest, |lowest, limit| lowest.at_least(limit.lowest));
        for limit in &mut limits {
            let least = line.offset + line.velocity * limit.seconds - most_drop;
            limit.highest = limit.highest.at_least(if limit.seconds == 0.0 { least.at_least(lowest) } else { least });
        }
        let FeetState { root, locomotion, placement, ground, .. } = &mut *self.state;
        let stop = root.steady_velocity * (-locomotion.height.velocity / BRAKING).at_least(0.0);
        let bottom = || match locomotion.is_airborne {
            true => -FURTHEST,
            false => ground
                .profile
                .height_near(stop)
                .at_most(ground.profile.height_near(stop + ground.profile.direction * STEP)),
        };
        locomotion.height = if self.is_first {
            let present = limits.iter().filter(|limit| limit.seconds == 0.0);
            Spring { offset: present.fold(line.offset, |height, limit| height.at_most(limit.highest)), ..line }
        } else {
            hips::carry(
                locomotion.height,
                line,
                &limits,
                bottom,
                0.5 * settings.hips_half_life,
                root.steady_velocity.length(),
                dt,
            )
        };
        locomotion.height.offset = locomotion.height.offset.within(-FURTHEST, FURTHEST);
        *placement = BodyPlacement {
            turn,
            shift: body.shift + root.heading.inverse().yawed(root.lag) + Vec3::Y * locomotion.height.offset,
        };
    }

    /// The height that the body's floor should follow, and the gradient that it should be turned to.
    fn line_and_lean(&self) -> (Spring<f32>, Vec3) {
        let (FeetState { root, locomotion, legs, ground, .. }, Feet { settings, balance, .. }) =
            (&*self.state, self.feet);
        if locomotion.is_airborne {
            return Default::default();
        }
        let (count, speed) = (legs.len() as f32, root.steady_velocity.dot(ground.profile.direction));
        let middle = root.heading.yawed(level(balance.middle));
        let under = |(leg, rest): (&LegState, &LegPose)| leg.foot.tread().height_at(root.heading.yawed(rest.base));
        let heights = || legs.iter().zip(&self.feet.rest).map(under);
        let gradient = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.tread().gradient) / count;
        let mean = legs.iter().map(|leg| leg.foot.support().height_at(middle)).sum::<f32>() / count;
        // A body on two legs stands on the lower of them, unless that is bent enough to reach down.
        let bend = |leg: &LegState| (leg.pose.stretch.length * (1.0 - BENT) - leg.pose.stretch.span).at_least(0.0);
        let lower = legs
            .iter()
            .map(|leg| leg.foot.tread().point.y + bend(leg) - locomotion.roll.offset * leg.pose.stretch.hip.x)
            .fold(mean, f32::at_most);
        let on_feet =
            Spring { offset: if legs.len() == 2 { lower } else { mean }, velocity: gradient.dot(root.steady_velocity) };

        let under_way = (speed / UNDER_WAY).eased();
        let anchor = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.phase.stride.anchor) / count;
        let grade = ground.profile.grade(
            root.heading.yawed(if locomotion.follows_clip {
                anchor
            } else {
                level(balance.middle) + self.displacement()
            }),
            SMOOTHING[0] + SMOOTHING[1] * settings.hips_half_life * speed.at_least(0.0),
        );
        let line = Spring {
            offset: on_feet.offset.mix(grade.height + TALL * grade.slope.abs(), under_way),
            velocity: on_feet.velocity.mix(grade.slope * speed, under_way),
        };
        let lean = if legs.len() > 2 {
            heights().zip(&balance.leverage).fold(Vec3::ZERO, |sum, (height, &leverage)| sum + leverage * height)
        } else {
            let angle = grade.slope.within(-1.0, 1.0) * SLOPE_LEAN[usize::from(grade.slope < 0.0)];
            root.heading.inverse().yawed(ground.profile.direction) * (-angle * settings.slope_lean * under_way)
        };
        (
            line,
            lean - (root.heading.inverse().yawed(root.acceleration()) * TURN_LEAN).no_longer_than(0.25)
                * settings.turn_lean,
        )
    }
}
