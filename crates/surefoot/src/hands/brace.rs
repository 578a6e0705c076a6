//! One hand's dealings with walls: noticing one, gliding along it, staying planted on it and letting go.
//! Points are in near space, and the constants' lengths are in arm lengths.

use super::search::{Search, WallContact};
use crate::math::{Ease, Lane, Quat, Transform, Vec3, angle_about, closed_share, pointing, smoothed_rate};
use crate::near::{SmoothedGoal, Space};
use crate::world::World;

/// A hand is all but there after this many half-lives, so that is how early it sets out.
const LEAD: f32 = 2.8;
/// With no wall about, the arc's rays take turns, and all have gone within this many seconds.
const SCOUTING: f32 = 0.12;
/// A wall is watched for this many seconds first, to learn its speed. A passing post is gone by then.
const WATCHING: f32 = 0.08;
/// A hand that is out stays out this far beyond its reach.
const HOLD_ON: f32 = 0.1;
/// A planted hand moves on once its shoulder has gone this far along the wall, or will have in this many seconds.
const SLACK: f32 = 0.3;
const SLACK_AHEAD: f32 = 0.15;
/// It also moves on once it is this many radians outside its arc.
const OUTSIDE_ARC: f32 = 0.7;
/// A gliding hand is planted once it is this near to its contact, and the wall passes slower than this.
const SETTLED: f32 = 0.03;
const SETTLED_SPEED: f32 = 0.35;
const GLIDE_LIFT: f32 = 0.02;
const GLIDE_HALF_LIFE: f32 = 0.11;
const RIDE_HALF_LIFE: f32 = 0.05;
const DRIFT_HALF_LIFE: f32 = 0.03;
/// The cosine of the lean beyond which a body is rolling or crawling, and needs its hands for that.
const UPRIGHT: f32 = 0.35;
/// An arm that the clip has a use for is given back this quickly, in seconds.
const YIELD_HALF_LIFE: f32 = 0.06;
/// How far the elbow points outwards, and away from the wall, for each unit downwards.
const ELBOW: [f32; 2] = [0.5, 0.25];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    #[default]
    Away,
    Gliding,
    Planted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Brace {
    phase: Phase,
    /// On a real surface, unless the hand is on its way back.
    contact: WallContact,
    /// Where that surface last was in world space, if it can move.
    carrier: Option<Transform>,
    /// Seconds for which a wall has been in sight.
    seen: Option<f32>,
    next_ray: u32,
    shoulder: Vec3,
    /// The root's level velocity over the surface. The shoulder's would swing with every stride.
    drift: Vec3,
    /// Since the hand was planted: how far the shoulder has gone in the world, and along the wall.
    travel: Vec3,
    strayed: Vec3,
    grip: Ease<f32>,
    /// From 0, where the hand goes with the surface, to 1, where it goes with the body.
    ride: f32,
    /// What is shown, less the contact's point and normal.
    slip: Ease<Vec3>,
    tilt: Ease<Vec3>,
    lift: Ease<f32>,
}

impl Brace {
    pub fn is_awake(&self) -> bool {
        !self.grip.is_at(0.0)
    }

    pub fn look_away(&mut self) {
        (self.phase, self.seen) = (Phase::Away, None);
    }

    pub(super) fn foresight(half_life: f32) -> f32 {
        LEAD * half_life + SCOUTING + WATCHING
    }

    /// Where the hand is on a wall, if it has arrived.
    pub fn contact(&self, arm_length: f32) -> Option<WallContact> {
        let is_near = self.contact.point.distance(self.shoulder) < (1.0 + 2.0 * HOLD_ON) * arm_length;
        (self.phase != Phase::Away && self.grip.value() > 0.97 && is_near).then_some(self.contact)
    }

    /// Whether it has a wall in sight, or is still on its way back from one.
    pub fn is_near_wall(&self) -> bool {
        self.seen.is_some() || self.is_awake()
    }

    /// Returns where the palm goes, and the wall's normal.
    pub(super) fn step(
        &mut self,
        is_allowed: bool,
        is_in_use: bool,
        search: &mut Search<'_>,
    ) -> Option<(SmoothedGoal, Vec3)> {
        let (space, length) = (search.space, search.stance.length);
        if space.motion.is_first {
            *self = Self::default();
        } else if self.is_near_wall() {
            self.carry(search);
        }
        self.shoulder = search.stance.shoulder;
        if !is_allowed || is_in_use || search.stance.upright < UPRIGHT {
            self.look_away();
        } else if !(self.phase == Phase::Planted && self.stay(search)) {
            self.look(search);
        }
        let is_out = f32::from(self.phase != Phase::Away);
        let half_life = search.settings.half_life.at_most(if is_in_use { YIELD_HALF_LIFE } else { f32::MAX });
        let weight = self.grip.fade(is_out, space.motion.is_first, half_life, space.dt);
        if self.phase == Phase::Gliding && self.has_settled(length) {
            (self.phase, self.travel, self.strayed) = (Phase::Planted, Vec3::ZERO, Vec3::ZERO);
        }
        let is_free = f32::from(self.phase != Phase::Planted);
        self.ride = if space.motion.is_first || self.ride == is_free {
            is_free
        } else {
            self.ride.mix(is_free, closed_share(RIDE_HALF_LIFE, space.dt))
        };
        self.ride = if self.ride < 1e-3 { 0.0 } else { self.ride };
        self.lift.fade(is_free, space.motion.is_first, RIDE_HALF_LIFE, space.dt);
        self.slip.decay(1e-5 * length, GLIDE_HALF_LIFE, space.dt);
        self.tilt.decay(1e-4, GLIDE_HALF_LIFE, space.dt);
        (weight > 0.0).then(|| self.smoothed(search))
    }

    /// Brings the contact into this frame, with its surface. What is shown goes partly with the body instead.
    fn carry(&mut self, search: &Search<'_>) {
        let (space, shoulder, before) = (search.space, search.stance.shoulder, self.contact);
        let (turn, travel) = self.surface_motion(search.world, space);
        self.contact.point += travel - space.motion.moved;
        self.contact.normal = (turn * before.normal).normalize_or(before.normal);

        self.drift =
            smoothed_rate(self.drift, (space.motion.moved - travel).across(space.up), DRIFT_HALF_LIFE, space.dt);
        let with_body = shoulder + space.motion.turned * (before.point - self.shoulder) - self.contact.point;
        self.travel += shoulder - self.shoulder + space.motion.moved;
        self.strayed += with_body.across(self.contact.normal);
        if self.phase == Phase::Away {
            self.contact.point += with_body * self.ride;
            self.contact.normal = self.contact.normal.lerp(space.motion.turned * before.normal, self.ride);
        } else {
            self.slip.shift(with_body.across(self.contact.normal) * self.ride);
        }
    }

    /// How the surface has turned since the last frame, and how far that has moved the contact in the world.
    fn surface_motion(&mut self, world: &dyn World, space: &Space<'_>) -> (Quat, Vec3) {
        let before = self.carrier;
        self.carrier = before.and_then(|_| world.surface_transform(self.contact.surface)).filter(Transform::is_finite);
        let Some((before, now)) = before.zip(self.carrier).filter(|(before, now)| before != now) else {
            return Default::default();
        };
        let turn = (now.rotation * before.rotation.inverse()).normalize();
        let lever = self.contact.point - space.motion.moved - (before.translation - space.origin);
        let travel = turn * lever - lever + (now.translation - before.translation);
        // A surface that is teleported leaves the hand behind.
        if travel.length() < space.size + 2.0 * space.motion.moved.length() {
            (turn, travel)
        } else {
            Default::default()
        }
    }

    /// Keeps a planted hand where it is, for as long as that is comfortable and there is a wall under it.
    fn stay(&mut self, search: &mut Search<'_>) -> bool {
        let (space, settings, length) = (search.space, search.settings, search.stance.length);
        let line = self.contact.point - search.centre();
        let axis = space.forward.cross(search.stance.outward);
        let is_in_arc =
            (angle_about(axis, space.forward, line) - 0.5 * settings.arc).abs() < 0.5 * settings.arc + OUTSIDE_ARC;
        let is_in_reach = line.length() < (settings.reach + HOLD_ON) * length && line.dot(self.contact.normal) < 0.0;
        // A door that swings away takes the hand with it. Only the body's own going uproots the hand.
        let soon = self.drift.across(self.contact.normal) * SLACK_AHEAD;
        let has_left = (self.strayed + soon).length().at_most((self.travel + soon).length()) > SLACK * length;
        let Some(real) = (is_in_arc && is_in_reach && !has_left).then(|| search.confirm(&self.contact)).flatten()
        else {
            return false;
        };
        // Only the depth is taken, since rounding would walk the point along the wall.
        let point = self.contact.point + real.normal * (real.point - self.contact.point).dot(real.normal);
        self.move_to(WallContact { point, ..real }, search.world);
        true
    }

    fn look(&mut self, search: &mut Search<'_>) {
        let (space, settings, length) = (search.space, search.settings, search.stance.length);
        let is_out = self.phase != Phase::Away;
        let is_about = space.motion.is_first || self.seen.is_some() || self.scout(search);
        let Some(found) = is_about.then(|| search.sweep(is_out.then_some(&self.contact))).flatten() else {
            return self.look_away();
        };
        if self.seen.is_none() {
            self.drift = if space.motion.is_first { space.motion.velocity } else { Vec3::ZERO };
        }
        self.seen = Some(if space.motion.is_first { WATCHING } else { self.seen.map_or(0.0, |seen| seen + space.dt) });

        let (line, margin) = (found.point - search.centre(), f32::from(is_out));
        let closing = -self.drift.dot(found.normal).at_most(0.0);
        let gap = (-line.dot(found.normal) - closing * LEAD * settings.half_life).at_least(0.0);
        let is_near =
            (line.across(found.normal) + found.normal * gap).length() < (settings.reach + HOLD_ON * margin) * length;
        let is_slow = self.drift.across(found.normal).length() < settings.max_speed * length * (1.0 + 0.2 * margin);
        let is_wanted = is_near && is_slow && self.seen >= Some(WATCHING);
        self.phase = if is_wanted { Phase::Gliding } else { Phase::Away };
        if is_wanted || !self.is_awake() {
            self.move_to(found, search.world);
        }
    }

    /// Casts this frame's share of the arc.
    fn scout(&mut self, search: &mut Search<'_>) -> bool {
        let rays = search.settings.rays;
        let count = ((rays as f32 * search.space.dt / SCOUTING).ceil() as u32).min(rays);
        (0..count).any(|_| {
            self.next_ray = (self.next_ray % rays + 1) % rays;
            search.scout(self.next_ray)
        })
    }

    /// Takes another contact, with no change yet in what is shown.
    fn move_to(&mut self, contact: WallContact, world: &dyn World) {
        if self.is_awake() {
            self.slip.shift(self.contact.point - contact.point);
            self.tilt.shift(self.contact.normal - contact.normal);
        } else {
            (self.slip, self.tilt) = Default::default();
        }
        (self.contact, self.carrier) = (contact, world.surface_transform(contact.surface).filter(Transform::is_finite));
    }

    fn has_settled(&self, length: f32) -> bool {
        self.grip.value() > 0.8
            && self.slip.value().length() < SETTLED * length
            && self.drift.across(self.contact.normal).length() < SETTLED_SPEED * length
    }

    fn smoothed(&self, search: &Search<'_>) -> (SmoothedGoal, Vec3) {
        let (space, stance) = (search.space, search.stance);
        let normal = (self.contact.normal + self.tilt.value()).normalize_or(self.contact.normal);
        let gap = (search.settings.offset + GLIDE_LIFT * self.lift.value()) * stance.length;
        let elbow = stance.outward.across(normal) * ELBOW[0] + normal * ELBOW[1] - space.up;
        let smoothed = SmoothedGoal {
            position: self.contact.point + self.slip.value() + normal * gap,
            orientation: Some((pointing(-normal, space.up), 1.0)),
            pole: Some((stance.shoulder + elbow * stance.length, 1.0)),
            openness: 1.0,
            pace: self.slip.pace(),
            weight: self.grip.value(),
        };
        (smoothed, normal)
    }
}
