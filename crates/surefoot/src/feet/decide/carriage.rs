//! Where the body goes once the feet have moved, and so where each ankle does.

use super::Decision;
use crate::feet::Feet;
use crate::feet::body::{BodyGoal, BodyGoals};
use crate::feet::foot::{Ankle, Footing, Hanger, room_under_heel};
use crate::feet::hips::{Course, Hips};
use crate::feet::place::Place;
use crate::feet::stage::{Stage, legs_at};
use crate::feet::state::FeetState;
use crate::math::{Bounded, Flag, Lane, Mask, Quats, Spring, Twin, Vec3s, load, load_made, store, twins};
use crate::{Member, Quat, Vec3, World};

/// Ground this far above a support, in leg lengths, sets its rate as well as its height.
const CREST: f32 = 0.05;

twins! {
    /// A body before its height is chosen.
    struct Carriage, Carriages {
        lean: BodyGoal,
        hips: Hips,
        /// The height of its supports, and its rate.
        line: Spring<f32>,
        weight: f32,
        is_first: Flag,
        dt: f32,
    }
}

pub(in crate::feet) struct CarryBody<'a> {
    pub feet: &'a Feet,
    pub world: &'a dyn World,
}

impl Stage for CarryBody<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, members: &mut [Member<'_>]) {
        let Self { feet, world } = *self;
        let body = load_made(zero, &mut *members, |member| feet.decide(member, world, Decision::lean_body));
        let root = load(zero, members, |member| &member.state.feet.root);
        let mut course =
            Course::new(body.hips, body.line, root.velocity.length(), feet.settings.hips_half_life, body.dt);
        let hanger =
            Hanger { settings: &feet.settings, clips: &feet.clips, root: &root, lean: &body.lean, dt: body.dt };
        for index in 0..feet.rest.len() {
            let limits = hanger.limit_hips(members, index, &mut course);
            store(&limits, members, |member| &mut member.state.feet.legs[index].foot.limits);
        }
        let hips = course.finish(body.is_first.is_set());
        let mut goal = body.lean;
        goal.shift.y = goal.shift.y + hips.height;
        let goal = goal.weakened(body.weight);
        for (lane, member) in members.iter_mut().enumerate() {
            member.state.feet.hips = Hips::from_lane(&hips, lane);
        }
        store(&goal, members, |member| &mut member.state.feet.goal);
        for index in 0..feet.rest.len() {
            self.place_ankle(members, index, &goal, root.heading, body.weight);
        }
    }
}

impl CarryBody<'_> {
    #[inline(always)]
    fn place_ankle<L: Lane>(
        &self,
        members: &mut [Member<'_>],
        index: usize,
        body: &BodyGoals<L>,
        heading: Quats<L>,
        body_weight: L,
    ) {
        let (zero, legs) = (body_weight.splat(0.0), legs_at(members, index));
        let ankle = Ankle::of(zero, &legs);
        let hip = heading.yawed(body.moved(ankle.hip()));
        let mut lowered = ankle.cramp(hip);
        if lowered.over(0.0).any() {
            lowered = lowered * room_under_heel(&load(zero, &legs, |leg| &leg.pose));
        }
        let mut goal = ankle.goal(hip, lowered, heading, &self.feet.settings);
        if legs.iter().any(|leg| leg.weights.foot < 1.0) {
            let [x, y, z, weight] =
                load_made(zero, &legs, |leg| [leg.pose.ankle.x, leg.pose.ankle.y, leg.pose.ankle.z, leg.weights.foot]);
            // A foot with less weight than the hips is carried along by them.
            let animated = Vec3s::new(x, y, z);
            goal = goal.weakened(body.moved(animated).lerp(animated, weight / body_weight), weight);
        }
        drop(legs);
        store(&goal, members, |member| &mut member.state.feet.legs[index].goal);
    }
}

impl Decision<'_> {
    fn lean_body(&mut self) -> Carriage {
        let (line, turn) = if self.state.legs.len() > 2 { self.follow_plane() } else { (self.mean_support(), None) };
        let (FeetState { root, legs, lag, .. }, dt) = (&mut *self.state, self.frame.dt);
        let pull = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.pull(&leg.pose, root.heading));
        lag.follow(pull * (1.0 / (legs.len() / 2).max(1) as f32), dt);
        let (shift, middle) = (root.heading.inverse().yawed(lag.offset()), self.feet.balance.middle);
        let lean = turn.map_or(BodyGoal { turn: Quat::IDENTITY, shift }, |turn| BodyGoal {
            turn,
            shift: shift + middle - turn * middle,
        });
        let (hips, weight, is_first) = (self.state.hips, self.state.weight(), self.state.is_first.into());
        Carriage { lean, hips, line, weight, is_first, dt }
    }

    fn mean_support(&self) -> Spring<f32> {
        let share = 1.0 / self.state.legs.len() as f32;
        self.state.legs.iter().fold(Spring::default(), |sum, leg| sum.plus(leg.foot.support, share))
    }

    /// The height of the plane through a creature's supports, and the turn by which its body follows that plane.
    fn follow_plane(&mut self) -> (Spring<f32>, Option<Quat>) {
        let (balance, half_life) = (&self.feet.balance, self.feet.settings.hips_half_life);
        let (mut line, mut gradient) = (Spring::<f32>::default(), Vec3::ZERO);
        for (index, &leverage) in balance.leverage.iter().enumerate() {
            let support = self.over_crest(self.state.legs[index].foot.support, self.feet.rest[index].base);
            line = line.plus(support, 1.0 / balance.leverage.len() as f32);
            gradient += leverage * support.offset;
        }
        let half_life = if self.state.is_first { 0.0 } else { 0.5 * half_life };
        self.state.lean = self.state.lean.towards(gradient, half_life, self.frame.dt);
        let turn = Place::on_slope(Vec3::ZERO, Quat::IDENTITY, self.state.lean.offset).turn;
        (self.over_crest(line, balance.middle), Some(turn))
    }

    /// A creature's footholds may lie either side of a crest, so `support` is kept above the ground at `point`, which
    /// is in body space.
    fn over_crest(&mut self, support: Spring<f32>, point: Vec3) -> Spring<f32> {
        if self.state.footing != Footing::Firm {
            return support;
        }
        let root = &self.state.root;
        let point = Vec3 { y: support.offset, ..root.heading.yawed(point) };
        let Some(touch) = self.ground.touch(point, self.feet.settings.max_step, 0.0) else { return support };
        let share = ((touch.height - support.offset) / CREST).eased();
        Spring { offset: touch.height, velocity: support.velocity.mix(touch.gradient.dot(root.velocity), share) }
    }
}
