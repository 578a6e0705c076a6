//! How a foot is turned from the animation's, and where that puts its sole.

use super::{Foot, Moment};
use crate::feet::body::{PerPoint, SOLE_POINTS, SolePoints};
use crate::feet::glide::at_rest;
use crate::feet::ground::Footprint;
use crate::feet::place::{Carry, level, no_longer_than, pitch_down, tilt_to, yaw};
use crate::math::{Affine, Decay, Lane, Spring};
use crate::{Quat, Transform, Vec3};

/// The most that a locked foot is turned from the animation's, in radians. Past it, it pivots.
pub(super) const MOST_TWIST: f32 = 0.7;
/// How far a sole skids for each radian that it pivots.
const PIVOT: f32 = 0.019;
/// The steepest gradient that a sole lies on.
const MOST_TILT: f32 = 0.75;
/// A leg is cramped as its floor goes from the first height over the body's to the second.
const CRAMPED: [f32; 2] = [0.057, 0.17];
/// The most of its toe-off that a cramped leg gives up.
const MOST_LEVELLED: f32 = 0.52;
/// A foot that is animated higher than this, in leg lengths, lies less and less on the slope.
const OFF_THE_GROUND: f32 = 0.12;
/// How much more of it a locked foot takes out for each leg length by which its leg is shortened.
const UNBEND: f32 = 65.0;
/// Over this length behind the ball, the sole passes from following the toes to following the heel.
const CREASE: f32 = 0.02;
const HALF_LIFE: f32 = 0.055;
/// Points within this of the lowest, in leg lengths, share the weight.
const BEARING: f32 = 0.013;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shape {
    /// About Y, in radians.
    pub twist: Spring<f32>,
    /// The gradient that it lies on.
    tilt: Spring<Vec3>,
    /// The share of the animation's heel strike that is taken out, from 0 to 1.
    flatten: Spring<f32>,
    /// The same for its toe-off, for a leg that is cramped.
    level_out: Spring<f32>,
    /// How far the heel is raised about the ball, in radians.
    pub heel: f32,
    // The rest is in ground space's axes, relative to the foot's base.
    pub sole: SolePoints,
    pub print: Footprint,
    pub ball: Vec3,
    /// With the heel down.
    ankle: Vec3,
    /// From the animation's foot in body space, with the heel down.
    pub turn: Quat,
    /// The sine of the angle by which it points up from the ground, with the heel down.
    pub pitch: f32,
}

impl Shape {
    #[inline]
    pub fn carry(&mut self, by: &Carry) {
        if let Some(turn) = by.turn {
            self.sole = SolePoints::from_fn(|index| turn * self.sole.get(index));
            self.twist.offset += by.yaw();
        }
    }

    pub fn lie_on(&mut self, gradient: Vec3) {
        self.tilt = at_rest(no_longer_than(gradient, MOST_TILT));
    }

    /// The turn that raises the heel by `angle`, in ground space.
    pub fn heel_raise(&self, angle: f32) -> Quat {
        pitch_down(self.print.facing, angle)
    }

    /// It turns about the ball, so the lock has no travel to take out.
    pub fn raise_heel_to(&mut self, angle: f32, now: &Moment<'_>) {
        if angle != self.heel {
            self.heel = angle;
            self.follow(now);
        }
    }

    #[inline]
    pub fn ankle(&self, heel: f32) -> Vec3 {
        if heel != 0.0 { self.ball + self.heel_raise(heel) * (self.ankle - self.ball) } else { self.ankle }
    }

    /// Lays the animation's foot out afresh.
    pub fn follow(&mut self, now: &Moment<'_>) {
        let pose = now.pose;
        let yawed = yaw(self.twist.offset) * now.root.heading;
        let (lying, under) = (tilt_to(self.tilt.offset) * yawed, Vec3::Y * now.gap);
        let mut points = SolePoints::from_fn(|index| pose.points.get(index) - pose.base);
        let (mut ankle, mut ball) = (pose.stretch.ankle, pose.stretch.ball);

        let lowered = pose.pitch * if pose.pitch > 0.0 { self.flatten.offset } else { self.level_out.offset };
        (self.turn, self.pitch) = (lying, pose.pitch - lowered);
        if lowered.abs() > 1e-4 {
            let flat = pitch_down(pose.facing, lowered);
            points = SolePoints::from_fn(|index| ankle + flat * (points.get(index) - ankle));
            let rise = pose.gap - PerPoint(points.y).least();
            points.y.iter_mut().for_each(|height| *height += rise);
            (ball, self.turn) = (ankle + flat * (ball - ankle) + Vec3::Y * rise, lying * flat);
            ankle.y += rise;
        }
        if self.heel != 0.0 {
            let raise = pitch_down(pose.facing, self.heel);
            for index in 0..SOLE_POINTS {
                let point = points.get(index);
                let share = ((ball - point).dot(pose.facing) * (1.0 / CREASE)).within(0.0, 1.0);
                [points.x[index], points.y[index], points.z[index]] =
                    point.lerp(ball + raise * (point - ball), share).to_array();
            }
        }
        // It tilts about its lowest point, so that a foot in the air stays where it is.
        let [x, y, z] = Affine::from_transform(&Transform::new(Vec3::ZERO, lying)).axes();
        let laid = |point: Vec3| x * point.x + y * (point.y - pose.gap) + z * point.z + under;
        self.sole = SolePoints::from_fn(|index| laid(points.get(index)));
        (self.ankle, self.ball) = (laid(ankle), laid(ball));
        self.print = Footprint::of(&self.sole, yawed.yawed(pose.facing));
    }

    /// How far the sole has slipped since it lay as `before`, if its base has `moved` so far.
    pub fn slip(&self, before: &SolePoints, moved: Vec3, may_pivot: bool) -> Vec3 {
        let up = (Vec3::Y - self.tilt.offset) * 0.5;
        let heights = PerPoint::of(|index| (before.get(index) + self.sole.get(index)).dot(up));
        let lowest = heights.least();
        let shares = PerPoint::of(|index| (1.0 - (heights.0[index] - lowest) * (1.0 / BEARING)).at_least(0.0));
        let travel = SolePoints::from_fn(|index| self.sole.get(index) - before.get(index));
        let mean = shares.weigh(&travel);
        let slip = level(mean + moved);
        if !may_pivot {
            return slip;
        }
        // It slips only as far as the point that moves least.
        let way = slip.normalize_or(Vec3::ZERO);
        let spared = PerPoint::of(|index| (mean - travel.get(index)).dot(way) * (2.0 * shares.0[index]).at_most(1.0));
        way * (slip.length() - spared.most().at_least(0.0)).at_least(0.0)
    }
}

impl Foot {
    pub(in crate::feet) fn twist_by(&mut self, angle: f32) {
        self.shape.twist.offset += angle;
    }

    /// How cramped its leg is by hips that are near, from 0 to 1.
    pub(super) fn cramp(&self, now: &Moment<'_>) -> f32 {
        ((self.floor.offset - now.hips - CRAMPED[0]) / (CRAMPED[1] - CRAMPED[0])).within(0.0, 1.0)
    }

    /// Turns it to keep its heading while it is locked, and to meet its ground.
    pub(super) fn turn(&mut self, now: &Moment<'_>, is_free: bool) {
        let (is_landing, gradient) = (is_free && self.landing.seconds < 0.2, self.under.tread.gradient);
        let gradient = match () {
            () if now.is_airborne => Vec3::ZERO,
            () if is_landing => self.support().gradient,
            () => gradient,
        } * (2.0 - now.gap / OFF_THE_GROUND).within(0.0, 1.0);
        let unbent = (self.shape.level_out.offset + self.crouch * UNBEND).within(0.0, MOST_LEVELLED);
        // On a higher tread, its ankle could not bend so far.
        let unbent = unbent * f32::from(now.beat.has_rhythm) * (1.0 - self.cramp(now));
        let cramp = now.freedom * if self.is_locked { unbent } else { MOST_LEVELLED * self.cramp(now) };
        let facing = self.shape.print.facing;
        let Shape { twist, tilt, flatten, level_out, .. } = &mut self.shape;
        let decay = Decay::new(HALF_LIFE, now.dt);
        *level_out = decay.towards(*level_out, cramp).settled();
        *tilt = decay.towards(*tilt, no_longer_than(gradient, MOST_TILT)).settled();
        let is_on_stairs = self.landing.is_on_stairs && (is_free || now.pose.pitch > 0.0) && now.beat.has_rhythm;
        *flatten = decay.towards(*flatten, f32::from(is_on_stairs) * now.freedom).settled();
        if !self.is_locked || now.is_take {
            *twist = decay.of(*twist).settled();
        } else if now.dt > 0.0 {
            let held = (twist.offset - now.root.turned * now.lock).within(-MOST_TWIST, MOST_TWIST);
            // A sole that pivots scrubs the ground.
            self.skid += facing * (PIVOT * (held - twist.offset + now.root.turned * now.lock));
            *twist = Spring { offset: held, velocity: (held - twist.offset) / now.dt };
        }
    }
}
