//! A foot that is locked to its foothold.

use super::planning::Wish;
use super::{Action, Foot, Seating, Situation};
use crate::Vec3;
use crate::feet::body::LegPose;
use crate::feet::gait::Footprint;
use crate::feet::ground::Search;
use crate::feet::place::{Place, level, yaw, yaw_between};
use crate::feet::root::Root;
use crate::math::{Lane, Spring, closed_share};

/// Planning for the next step starts this far through a stance, so that it is ready when the hips need it.
const PLAN_FROM: f32 = 0.3;
/// Enough to trace all of the widest search at once, on stairs.
const RAYS_TO_TAKE_HOLD: u32 = 160;
/// Seconds between the rays that check that the ground is still there.
const CHECK_INTERVAL: f32 = 0.1;
/// Ground that has moved by less than the first has not; by less than the second, it has carried the foot with it.
const GROUND_MOVED: [f32; 2] = [0.004, 0.15];
/// A foot pivots rather than twist further than about 65° from the body.
const MOST_TWIST: f32 = 1.08;
/// How quickly a foot with nothing under it returns to the clip's height, in seconds.
const UNSUPPORTED_HALF_LIFE: f32 = 0.08;
/// A foot is moved once it is this far from its animated place, in leg lengths and in radians: while the character
/// moves, once it has come to rest, and while the animation will soon move it anyway.
const TOLERATED_MOVING: [f32; 2] = [0.22, 0.5];
const TOLERATED_AT_REST: [f32; 2] = [0.1, 0.25];
const TOLERATED_WALKING: [f32; 2] = [1.0, 2.0];
/// In leg lengths a second.
const STIRRING: f32 = 0.3;

impl Foot {
    pub(super) fn stand(&mut self, now: &mut Situation<'_, '_>) {
        let rolled = now.outlook.rolled;
        self.place.point += rolled;
        if now.dt > 0.0 {
            self.velocity = rolled / now.dt;
        }
        self.check_ground(now);
        self.seating = Seating::InStance;
        if now.may_shuffle {
            self.shuffle(now);
        } else if now.beat.has_step && now.beat.phase > PLAN_FROM {
            let (aim, footprint) = (self.animated_landing(now), &now.stride.footprint);
            self.plan(now, &Wish { aim, footprint, tolerance: 0.1, loyalty: 0.0, patience: 0.15 });
        } else {
            self.next = None;
        }
    }

    /// Plants the foot within `radius` of where it is.
    pub(super) fn take_hold(&mut self, now: &mut Situation<'_, '_>, radius: f32) {
        // What is left of a blend would be a slide from here on.
        self.place.point += level(self.blend.offset);
        self.blend = Spring { offset: Vec3::Y * self.blend.offset.y, velocity: Vec3::Y * self.blend.velocity.y };
        let aim = Place { turn: self.place.heading(), ..self.place };
        let footprint = Footprint::of(now.pose).with_room_to_roll(now.beat.has_step);
        self.retrace(aim.point, aim, &footprint, radius + now.settings.edge_margin);
        self.profile.trace(now.ground, now.settings.max_step, RAYS_TO_TAKE_HOLD);
        self.hold.foothold.place = aim;
        self.hold = self.choose(
            now,
            &Search { aim, footprint: &footprint, radius, stance_length: 0.0, earlier: None, settings: now.settings },
        );
        self.jump_to(self.hold.foothold.place);
        self.plant(now);
    }

    pub(super) fn plant(&mut self, now: &Situation<'_, '_>) {
        (self.action, self.next, self.velocity) = (Action::Planted, None, Vec3::ZERO);
        (self.check_in, self.retrace_in) = (CHECK_INTERVAL, 0.0);
        self.surface = self.hold.touch.map_or_else(Default::default, |touch| now.ground.surface(touch.surface));
        self.notice_surfaces(now, None);
    }

    /// How much the foot wants to be moved. It steps at 1, and at 2 it no longer waits for its turn.
    pub fn restlessness(&self, root: &Root, pose: &LegPose, has_step: bool, dt: f32) -> f32 {
        // What the search moved it by is no reason to move it again.
        let strayed = self.strayed(root, pose) - self.hold.chosen();
        let is_walking_on = has_step & (strayed.dot(strayed) < TOLERATED_WALKING[0] * TOLERATED_WALKING[0]);
        if (self.action != Action::Planted) | is_walking_on {
            return 0.0;
        }
        let is_at_rest = root.rested > 0.2;
        let [distance, angle] = match (has_step, is_at_rest) {
            (true, _) => TOLERATED_WALKING,
            (false, true) => TOLERATED_AT_REST,
            (false, false) => TOLERATED_MOVING,
        };
        let (strayed, twist) = (strayed.length(), yaw_between(self.place.heading(), root.heading).abs());
        if strayed > TOLERATED_WALKING[0] + 0.2 || twist > 0.9 * MOST_TWIST && !has_step {
            return 2.0;
        }
        // An animation that is moving the foot itself may be about to walk.
        let is_stirring = pose.base_travel.length() > STIRRING * dt && !has_step;
        let fault = if is_at_rest && !has_step { self.hold.foothold.fault } else { 0.0 };
        if is_stirring { 0.0 } else { (strayed / distance).at_least(twist / angle).at_least(fault).at_most(1.9) }
    }

    pub(super) fn unwind(&mut self, now: &Situation<'_, '_>) {
        let twist = yaw_between(self.place.heading(), now.root.heading);
        let most = MOST_TWIST * now.weights.lock;
        if twist.abs() > most {
            let heading = now.root.heading * yaw(-twist.within(-most, most));
            self.place.turn = (self.place.turn * self.place.heading().inverse() * heading).normalize();
        }
    }

    /// Notices ground that has gone, come, or moved without saying so, and a body that has left it.
    fn check_ground(&mut self, now: &mut Situation<'_, '_>) {
        let (point, max_step) = (self.hold.foothold.place.point, now.settings.max_step);
        if !self.hold.foothold.has_ground {
            let rise = -self.place.point.y * closed_share(UNSUPPORTED_HALF_LIFE, now.dt);
            self.place.point.y += rise;
            self.hold.foothold.place.point.y += rise;
        }
        self.check_in -= now.dt;
        let beyond = point.y.abs() - 1.2 * max_step;
        let is_left = beyond > 0.0 && self.hold.foothold.has_ground && beyond > level(point).length();
        if self.check_in > 0.0 && !is_left {
            if (self.watch_for > 0.0) & (now.beat.has_step | !self.surface.can_move()) {
                self.grip_surface(now);
            }
            return;
        }
        self.check_in = CHECK_INTERVAL;
        let touch = now.ground.touch(point, max_step, max_step);
        let under = touch.map(|touch| touch.surface);
        self.notice_surfaces(now, under);
        if self.watch_for > 0.0 && (now.beat.has_step || under != Some(self.surface.id)) {
            self.grip_surface(now);
        }
        let moved = match (self.hold.touch, touch) {
            _ if is_left => f32::MAX,
            (Some(before), Some(now)) => now.height - before.height,
            (None, None) => 0.0,
            _ => f32::MAX,
        };
        if moved.abs() > GROUND_MOVED[1] {
            self.jump_to(Place { point: level(self.place.point), ..self.place });
            self.take_hold(now, 0.0);
        } else if moved.abs() > GROUND_MOVED[0] {
            self.jump_to(Place { point: self.place.point + Vec3::Y * moved, ..self.place });
            self.plans().for_each(|plan| plan.shift(Vec3::Y * moved));
            self.profile.origin.y += moved;
            self.check_in = 0.0;
        }
    }
}
