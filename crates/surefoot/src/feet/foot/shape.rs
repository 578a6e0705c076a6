//! How a foot is turned from the animation's, and where that puts its sole.

use super::context::FootContext;
use crate::feet::body::{PerPoint, SOLE_POINTS, SolePoints};
use crate::feet::glide::at_rest;
use crate::feet::ground::Footprint;
use crate::feet::planar::{SurfaceMotion, level, pitch_down, tilt_to, yaw};
use crate::math::{Affine, Lane, Quat, Spring, Transform, Vec3};

/// The most that a locked foot is turned from the animation's, in radians. Past it, it pivots.
pub(super) const MOST_TWIST: f32 = 0.7;
/// The steepest gradient that a sole lies on.
pub(super) const MOST_TILT: f32 = 0.75;
/// Over this length behind the ball, the sole passes from following the toes to following the heel.
const CREASE: f32 = 0.02;
/// Points within this of the lowest, in leg lengths, share the weight.
const BEARING: f32 = 0.013;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shape {
    /// About Y, in radians.
    pub twist: Spring<f32>,
    /// The gradient that it lies on.
    pub tilt: Spring<Vec3>,
    /// The share of the animation's heel strike that is taken out, from 0 to 1.
    pub flatten: Spring<f32>,
    /// The same for its toe-off, for a leg that is cramped.
    pub level_out: Spring<f32>,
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
    pub fn carry(&mut self, by: &SurfaceMotion) {
        if let Some(turn) = by.turn {
            self.sole = SolePoints::from_fn(|index| turn * self.sole.get(index));
            self.twist.offset += by.yaw();
        }
    }

    pub fn lie_on(&mut self, gradient: Vec3) {
        self.tilt = at_rest(gradient.no_longer_than(MOST_TILT));
    }

    /// The turn that raises the heel by `angle`, in ground space.
    pub fn heel_raise(&self, angle: f32) -> Quat {
        pitch_down(self.print.facing, angle)
    }

    /// It turns about the ball, so the lock has no travel to take out.
    pub fn raise_heel_to(&mut self, angle: f32, now: &FootContext<'_>) {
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
    pub fn follow(&mut self, now: &FootContext<'_>) {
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
