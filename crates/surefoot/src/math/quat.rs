//! Rotations.

use core::ops::Mul;

use super::gather::Rows;
use super::lane::{Lane, Mask};
use super::scalar;
use super::vector::{Vec3, Vec3s};

/// Two directions whose dot product is within this of -1 have no single shortest arc.
const OPPOSITE: f32 = 1e-6;

/// A rotation, as a quaternion of length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(from = "[f32; 4]", into = "[f32; 4]")
)]
pub struct Quat {
    /// The first coordinate of the vector part.
    pub x: f32,
    /// The second coordinate of the vector part.
    pub y: f32,
    /// The third coordinate of the vector part.
    pub z: f32,
    /// The scalar part.
    pub w: f32,
}

/// One [`Quat`] in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Quats<L> {
    pub x: L,
    pub y: L,
    pub z: L,
    pub w: L,
}

/// What `Quat` and `Quats` share, written once so that both give the same bits.
macro_rules! rotation_algebra {
    ([$($generics:tt)*] $quat:ty, $vector:ty, $number:ty) => {
        impl<$($generics)*> $quat {
            /// A quaternion from its coordinates, scalar part last.
            #[inline(always)]
            pub const fn new(x: $number, y: $number, z: $number, w: $number) -> Self {
                Self { x, y, z, w }
            }

            /// The shortest rotation from the unit vector `from` to the unit vector `to`.
            #[inline(always)]
            pub fn from_arc(from: $vector, to: $vector) -> Self {
                Self::from_arc_or_about(from, to, from.any_perpendicular())
            }

            /// As `from_arc`, but half a turn about the unit vector `axis` if the two are opposite.
            #[inline(always)]
            pub(crate) fn from_arc_or_about(from: $vector, to: $vector, axis: $vector) -> Self {
                // The sum keeps its precision near half a turn, where `1 + dot` has none left.
                let halfway = from + to;
                let w = halfway.dot(halfway) * 0.5;
                let arc = Self::from_parts(from.cross(halfway), w).normalize();
                let opposite = w.below(w.splat(OPPOSITE));
                if !opposite.any() {
                    return arc;
                }
                let half_turn = Self::from_parts(axis, w.splat(0.0));
                let remainder = Self::from_parts(to.cross(from), w.splat(2.0)).normalize();
                Self::select(opposite, remainder * half_turn, arc)
            }

            /// The opposite rotation.
            #[inline(always)]
            pub fn inverse(self) -> Self {
                Self::new(-self.x, -self.y, -self.z, self.w)
            }

            /// The same rotation with length 1. A quaternion of no length gives the identity.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                let squared = self.dot(self);
                let (zero, one) = (squared.splat(0.0), squared.splat(1.0));
                let unit = self.times(one / squared.root());
                Self::select(squared.above(squared.splat(1e-30)), unit, Self::new(zero, zero, zero, one))
            }

            /// A blend along the shorter way to `other`. Quicker than `slerp`, and not quite even in speed.
            #[inline(always)]
            pub(crate) fn nlerp(self, other: Self, amount: $number) -> Self {
                let theirs = <$number>::select(self.dot(other).below(amount.splat(0.0)), -amount, amount);
                self.times(-amount + 1.0).plus(other.times(theirs)).normalize()
            }

            #[inline(always)]
            pub(crate) fn from_parts(vector: $vector, w: $number) -> Self {
                Self::new(vector.x, vector.y, vector.z, w)
            }

            #[inline(always)]
            pub(crate) fn vector(self) -> $vector {
                <$vector>::new(self.x, self.y, self.z)
            }

            #[inline(always)]
            pub(crate) fn dot(self, other: Self) -> $number {
                self.x * other.x + self.y * other.y + self.z * other.z + self.w * other.w
            }

            #[inline(always)]
            pub(crate) fn times(self, factor: $number) -> Self {
                Self::new(self.x * factor, self.y * factor, self.z * factor, self.w * factor)
            }

            #[inline(always)]
            pub(crate) fn plus(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y, self.z + other.z, self.w + other.w)
            }

            /// This rotation as seen through the mirrors that the negative coordinates of `scale` stand for.
            #[inline(always)]
            pub(crate) fn mirrored(self, scale: $vector) -> Self {
                let zero = self.w.splat(0.0);
                Self::new(
                    <$number>::select((scale.y * scale.z).below(zero), -self.x, self.x),
                    <$number>::select((scale.z * scale.x).below(zero), -self.y, self.y),
                    <$number>::select((scale.x * scale.y).below(zero), -self.z, self.z),
                    self.w,
                )
            }

            #[inline(always)]
            pub(crate) fn select(mask: <$number as Lane>::Mask, if_true: Self, if_false: Self) -> Self {
                let vector = <$vector>::select(mask, if_true.vector(), if_false.vector());
                Self::from_parts(vector, <$number>::select(mask, if_true.w, if_false.w))
            }
        }

        /// `a * b` turns by `b`, then by `a`.
        impl<$($generics)*> Mul for $quat {
            type Output = Self;
            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                let (ours, theirs) = (self.vector(), other.vector());
                Self::from_parts(theirs * self.w + ours * other.w + ours.cross(theirs), self.w * other.w - ours.dot(theirs))
            }
        }

        impl<$($generics)*> Mul<$vector> for $quat {
            type Output = $vector;
            #[inline(always)]
            fn mul(self, vector: $vector) -> $vector {
                let turn = self.vector().cross(vector);
                let twice = turn + turn;
                vector + twice * self.w + self.vector().cross(twice)
            }
        }
    };
}
rotation_algebra!([] Quat, Vec3, f32);
rotation_algebra!([L: Lane] Quats<L>, Vec3s<L>, L);

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A right-handed turn of `angle` radians about the unit vector `axis`.
    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Self {
        let (sin, cos) = scalar::sin_cos(angle * 0.5);
        Self::from_parts(axis * sin, cos)
    }

    /// The rotation that takes X, Y and Z to these right-handed unit axes.
    pub(crate) fn from_axes(x: Vec3, y: Vec3, z: Vec3) -> Self {
        // Each candidate is the answer times one of its own coordinates; the largest is the most precise.
        let candidates = [
            (1.0 + x.x - y.y - z.z, Self::new(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y)),
            (1.0 - x.x + y.y - z.z, Self::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z)),
            (1.0 - x.x - y.y + z.z, Self::new(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x)),
            (1.0 + x.x + y.y + z.z, Self::new(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z)),
        ];
        candidates.iter().fold(candidates[0], |best, &next| if next.0 > best.0 { next } else { best }).1.normalize()
    }

    /// The smallest angle between two rotations, in radians, from 0 to π.
    pub fn angle_to(self, other: Self) -> f32 {
        let between = self.inverse() * other;
        2.0 * scalar::atan2(between.vector().length(), between.w.abs())
    }

    /// The rotation `amount` of the shorter way to `other`, at an even speed.
    pub fn slerp(self, other: Self, amount: f32) -> Self {
        if amount == 1.0 {
            return self.nlerp(other, amount);
        }
        let between = self.inverse() * other;
        let between = if between.w < 0.0 { between.times(-1.0) } else { between };
        let sin = between.vector().length();
        if sin < 1e-2 {
            return self.nlerp(other, amount);
        }
        let angle = 2.0 * scalar::atan2(sin, between.w);
        (self * Self::from_axis_angle(between.vector() / sin, angle * amount)).normalize()
    }

    /// Whether no coordinate is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.vector().is_finite() & self.w.is_finite()
    }

    /// `[x, y, z, w]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// This rotation in every lane.
    #[inline(always)]
    pub(crate) fn splat<L: Lane>(self, like: L) -> Quats<L> {
        Quats::from_parts(self.vector().splat(like), like.splat(self.w))
    }
}

impl<L: Lane> Quats<L> {
    #[inline(always)]
    pub fn lane(&self, index: usize) -> Quat {
        Quat::new(self.x.lane(index), self.y.lane(index), self.z.lane(index), self.w.lane(index))
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f32; 4]> for Quat {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self::new(x, y, z, w)
    }
}

impl From<Quat> for [f32; 4] {
    #[inline]
    fn from(rotation: Quat) -> Self {
        rotation.to_array()
    }
}

impl<L: Lane> Quats<L> {
    /// Each lane's rotation, for `Quat::from`.
    #[inline(always)]
    pub fn rows(&self) -> Rows {
        L::rows([self.x, self.y, self.z, self.w])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};

    #[test]
    fn arc_lands_on_its_goal_even_when_nearly_opposite() {
        let mut rng = fastrand::Rng::with_seed(1);
        for nudge in [0.0, 1e-7, 1e-5, 1e-3, 2e-3, 1e-2, 1.0, 100.0] {
            for _ in 0..200 {
                let from = random_direction(&mut rng);
                let to = (random_direction(&mut rng) * nudge - from).normalize_or(Vec3::X);
                assert!((Quat::from_arc(from, to) * from).distance(to) < 5e-4, "{from:?} to {to:?}");
            }
        }
    }

    #[test]
    fn slerp_turns_evenly_and_axes_round_trip() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let (a, b, amount) = (random_rotation(&mut rng), random_rotation(&mut rng), rng.f32());
            assert!((a.angle_to(a.slerp(b, amount)) - amount * a.angle_to(b)).abs() < 1e-5);
            assert!(Quat::from_axes(a * Vec3::X, a * Vec3::Y, a * Vec3::Z).angle_to(a) < 1e-5);
        }
    }
}
