//! A piece of floor that a foot rides on.

use crate::math::{Bounded, Lane, Quats, Twin, Vec3s, twins};
use crate::{Quat, Vec3};

/// The cosine of the steepest tilt that slopes are worked out for. Walls would divide by zero.
const STEEPEST: f32 = 0.2;

twins! {
    /// A point with a tilt and a heading, in ground space.
    pub(super) struct Place, Places {
        pub point: Vec3,
        /// Takes body space's axes to it.
        pub turn: Quat,
    }
}

impl<L: Lane> Places<L> {
    /// How much its plane climbs for each unit along X and Z.
    #[inline(always)]
    pub fn gradient(&self) -> Vec3s<L> {
        self.turn.y_axis().gradient()
    }

    /// Its turn about Y, without the tilt.
    #[inline(always)]
    pub fn heading(&self) -> Quats<L> {
        Quats::about_y(self.turn.y, self.turn.w)
    }
}

impl Place {
    /// Faces `heading`, a turn about Y, on a plane that climbs by `gradient` for each unit along X and Z.
    pub fn on_slope(point: Vec3, heading: Quat, gradient: Vec3) -> Self {
        let normal = Vec3::new(-gradient.x, 1.0, -gradient.z).normalize_or(Vec3::Y);
        Self { point, turn: Quat::from_arc_or_about(Vec3::Y, normal, Vec3::X) * heading }
    }

    pub fn gradient(&self) -> Vec3 {
        self.alone().gradient().lane(0)
    }

    pub fn heading(&self) -> Quat {
        self.alone().heading().lane(0)
    }

    pub fn carry(&mut self, by: &Carry) {
        *self = Self { point: by.point(self.point), turn: (by.turn * self.turn).normalize() };
    }
}

/// How a surface has moved since the last frame, in ground space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Carry {
    pub turn: Quat,
    pub pivot: Vec3,
    pub shift: Vec3,
}

impl Carry {
    /// How far it moves a point.
    pub fn travel(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.turn * arm - arm + self.shift
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        point + self.travel(point)
    }
}

impl<L: Lane> Vec3s<L> {
    /// How much the plane with this normal climbs for each unit along X and Z.
    #[inline(always)]
    pub(super) fn gradient(self) -> Self {
        let fall = -self.y.no_less_than(STEEPEST);
        Self::new(self.x / fall, fall.splat(0.0), self.z / fall)
    }

    /// Without its height.
    #[inline(always)]
    pub(super) fn level(self) -> Self {
        Self { y: self.y.splat(0.0), ..self }
    }

    /// The level direction to the left of this level direction.
    #[inline(always)]
    pub(super) fn left(self) -> Self {
        Self::new(self.z, self.y.splat(0.0), -self.x)
    }
}

impl<L: Lane> Quats<L> {
    /// The turn about Y that has its two coordinates in this ratio, or none if both are 0.
    #[inline(always)]
    fn about_y(y: L, w: L) -> Self {
        let (squared, zero) = (y * y + w * w, y.splat(0.0));
        let (shrink, has_length) = (y.splat(1.0) / squared.root(), squared.over(1e-30));
        Self::new(zero, (y * shrink).only_if(has_length), zero, L::select(has_length, w * shrink, y.splat(1.0)))
    }

    /// A turn about Y of about `angle` radians: within 5% up to a radian, and never more than half a turn.
    #[inline(always)]
    pub(super) fn yaw(angle: L) -> Self {
        Self::about_y(angle * 0.5, (angle * angle * (1.0 / 12.0)).rest())
    }

    /// `self * other`, for two turns about Y alone.
    #[inline(always)]
    pub(super) fn after_yaw(self, other: Self) -> Self {
        Self { y: other.y * self.w + self.y * other.w, w: self.w * other.w - self.y * other.y, ..self }
    }

    /// About the angle of the turn about Y from this heading to another: twice the sine of half of it.
    #[inline(always)]
    pub(super) fn yaw_to(self, to: Self) -> L {
        let twice = (self.w * to.y - self.y * to.w) * 2.0;
        L::select((self.w * to.w + self.y * to.y).under(0.0), -twice, twice)
    }
}

pub(super) fn gradient_of(normal: Vec3) -> Vec3 {
    normal.alone().gradient().lane(0)
}

pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.alone().level().lane(0)
}

pub(super) fn left_of(direction: Vec3) -> Vec3 {
    direction.alone().left().lane(0)
}

pub(super) fn yaw(angle: f32) -> Quat {
    Quats::yaw(angle).lane(0)
}

pub(super) fn yaw_between(from: Quat, to: Quat) -> f32 {
    from.alone().yaw_to(to.alone())
}
