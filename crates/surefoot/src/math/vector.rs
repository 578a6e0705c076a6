//! Points and directions.

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use super::bounds::Bounded;
use super::lane::Lane;

/// Squared lengths below this have no usable direction.
const NO_LENGTH_SQUARED: f32 = 1e-30;

/// A point or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(from = "[f32; 3]", into = "[f32; 3]")
)]
pub struct Vec3 {
    /// The first coordinate.
    pub x: f32,
    /// The second coordinate.
    pub y: f32,
    /// The third coordinate.
    pub z: f32,
}

/// One [`Vec3`] in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Vec3s<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

/// What `Vec3` and `Vec3s` share, written once so that both give the same bits.
macro_rules! vector_algebra {
    ([$($generics:tt)*] $vector:ty, $number:ty) => {
        impl<$($generics)*> $vector {
            /// A vector from its coordinates.
            #[inline(always)]
            pub const fn new(x: $number, y: $number, z: $number) -> Self {
                Self { x, y, z }
            }

            /// The dot product.
            #[inline(always)]
            pub fn dot(self, other: Self) -> $number {
                self.x * other.x + self.y * other.y + self.z * other.z
            }

            /// The cross product.
            #[inline(always)]
            pub fn cross(self, other: Self) -> Self {
                Self::new(
                    self.y * other.z - self.z * other.y,
                    self.z * other.x - self.x * other.z,
                    self.x * other.y - self.y * other.x,
                )
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> $number {
                self.dot(self).root()
            }

            /// The distance to another point.
            #[inline(always)]
            pub fn distance(self, other: Self) -> $number {
                (self - other).length()
            }

            /// The same direction with length 1, or `fallback` if this has no length.
            #[inline(always)]
            pub fn normalize_or(self, fallback: Self) -> Self {
                let squared = self.dot(self);
                let unit = self * (squared.splat(1.0) / squared.root());
                Self::select(squared.above(squared.splat(NO_LENGTH_SQUARED)), unit, fallback)
            }

            /// What remains once the part along the unit vector `axis` is removed.
            #[inline(always)]
            pub(crate) fn across(self, axis: Self) -> Self {
                self - axis * self.dot(axis)
            }

            /// The product, coordinate by coordinate.
            #[inline(always)]
            pub(crate) fn scaled(self, by: Self) -> Self {
                Self::new(self.x * by.x, self.y * by.y, self.z * by.z)
            }

            /// Some unit vector at right angles to this unit vector.
            #[inline(always)]
            pub(crate) fn any_perpendicular(self) -> Self {
                let zero = self.x.splat(0.0);
                let mostly_x = self.x.magnitude().above(self.z.magnitude());
                let side = Self::select(mostly_x, Self::new(-self.y, self.x, zero), Self::new(zero, -self.z, self.y));
                side.normalize_or(Self::new(zero + 1.0, zero, zero))
            }

            #[inline(always)]
            pub(crate) fn select(mask: <$number as Lane>::Mask, if_true: Self, if_false: Self) -> Self {
                Self::new(
                    <$number>::select(mask, if_true.x, if_false.x),
                    <$number>::select(mask, if_true.y, if_false.y),
                    <$number>::select(mask, if_true.z, if_false.z),
                )
            }
        }

        impl<$($generics)*> Add for $vector {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
            }
        }

        impl<$($generics)*> Sub for $vector {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
            }
        }

        impl<$($generics)*> AddAssign for $vector {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl<$($generics)*> SubAssign for $vector {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl<$($generics)*> Mul<$number> for $vector {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: $number) -> Self {
                Self::new(self.x * factor, self.y * factor, self.z * factor)
            }
        }

        impl<$($generics)*> Div<$number> for $vector {
            type Output = Self;
            #[inline(always)]
            fn div(self, divisor: $number) -> Self {
                Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
            }
        }

        impl<$($generics)*> Neg for $vector {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self::new(-self.x, -self.y, -self.z)
            }
        }
    };
}
vector_algebra!([] Vec3, f32);
vector_algebra!([L: Lane] Vec3s<L>, L);

impl Vec3 {
    /// (0, 0, 0).
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    /// (1, 1, 1).
    pub const ONE: Self = Self::new(1.0, 1.0, 1.0);
    /// (1, 0, 0).
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// (0, 1, 0).
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// (0, 0, 1).
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// The point `amount` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        self + (other - self) * amount
    }

    /// The same, shortened to `limit` if it is longer.
    #[inline]
    pub(crate) fn no_longer_than(self, limit: f32) -> Self {
        let squared = self.dot(self);
        if squared > limit * limit { self * (limit / squared.sqrt()) } else { self }
    }

    /// Whether no coordinate is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() & self.y.is_finite() & self.z.is_finite()
    }

    /// `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    /// This vector in every lane.
    #[inline(always)]
    pub(crate) fn splat<L: Lane>(self, like: L) -> Vec3s<L> {
        Vec3s::new(like.splat(self.x), like.splat(self.y), like.splat(self.z))
    }
}

impl<L: Lane> Vec3s<L> {
    #[inline(always)]
    pub fn lane(&self, index: usize) -> Vec3 {
        Vec3::new(self.x.lane(index), self.y.lane(index), self.z.lane(index))
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

pub(crate) fn direction(vector: Vec3) -> Vec3 {
    vector.normalize_or(Vec3::ZERO)
}

impl<L: Lane> Vec3s<L> {
    #[inline(always)]
    pub fn has_length(self) -> L::Mask {
        (self.x.magnitude() + self.y.magnitude() + self.z.magnitude()).over(0.0)
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, amount: L) -> Self {
        self + (other - self) * amount
    }
}

/// `None` if there are no points.
pub(crate) fn mean(points: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.into_iter().fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
