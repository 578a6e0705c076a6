//! Matrices, for the places where an uneven scale must stay exact.

use core::ops::Mul;

use super::lane::Lane;
use super::quat::{Quat, Quats};
use super::transform::{Transform, Transforms};
use super::vector::{Vec3, Vec3s};

/// Where the three axes and the origin of a space are in another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Affine {
    pub x: Vec3,
    pub y: Vec3,
    pub z: Vec3,
    pub origin: Vec3,
}

/// One [`Affine`] in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Affines<L> {
    pub x: Vec3s<L>,
    pub y: Vec3s<L>,
    pub z: Vec3s<L>,
    pub origin: Vec3s<L>,
}

macro_rules! affine_algebra {
    ([$($generics:tt)*] $affine:ty, $transform:ty, $quat:ty, $vector:ty) => {
        impl<$($generics)*> $affine {
            #[inline(always)]
            pub fn from_transform(transform: &$transform) -> Self {
                let (q, scale) = (transform.rotation, transform.scale);
                let (x2, y2, z2) = (q.x + q.x, q.y + q.y, q.z + q.z);
                let (xx, yy, zz) = (q.x * x2, q.y * y2, q.z * z2);
                let (xy, xz, yz) = (q.x * y2, q.x * z2, q.y * z2);
                let (wx, wy, wz) = (q.w * x2, q.w * y2, q.w * z2);
                Self {
                    x: <$vector>::new(-(yy + zz) + 1.0, xy + wz, xz - wy) * scale.x,
                    y: <$vector>::new(xy - wz, -(xx + zz) + 1.0, yz + wx) * scale.y,
                    z: <$vector>::new(xz + wy, yz - wx, -(xx + yy) + 1.0) * scale.z,
                    origin: transform.translation,
                }
            }

            #[inline(always)]
            pub fn transform_vector(&self, vector: $vector) -> $vector {
                self.x * vector.x + self.y * vector.y + self.z * vector.z
            }

            #[inline(always)]
            pub fn transform_point(&self, point: $vector) -> $vector {
                self.transform_vector(point) + self.origin
            }

            /// Not finite if the space is flat.
            #[inline(always)]
            pub fn inverse(&self) -> Self {
                let (a, b, c) = (self.y.cross(self.z), self.z.cross(self.x), self.x.cross(self.y));
                let volume = self.x.dot(a);
                let shrink = volume.splat(1.0) / volume;
                let (a, b, c) = (a * shrink, b * shrink, c * shrink);
                Self {
                    x: <$vector>::new(a.x, b.x, c.x),
                    y: <$vector>::new(a.y, b.y, c.y),
                    z: <$vector>::new(a.z, b.z, c.z),
                    origin: -<$vector>::new(a.dot(self.origin), b.dot(self.origin), c.dot(self.origin)),
                }
            }

            /// A turn given in the outer space, as a turn about the same axis in this one. Mirrors reverse it.
            #[inline(always)]
            pub fn localize_turn(&self, turn: $quat) -> $quat {
                let axis = turn.vector();
                let local = <$vector>::new(
                    self.y.cross(self.z).dot(axis),
                    self.z.cross(self.x).dot(axis),
                    self.x.cross(self.y).dot(axis),
                );
                <$quat>::from_parts(local.normalize_or(axis) * axis.length(), turn.w)
            }
        }

        impl<$($generics)*> Mul for $affine {
            type Output = Self;
            #[inline(always)]
            fn mul(self, child: Self) -> Self {
                Self {
                    x: self.transform_vector(child.x),
                    y: self.transform_vector(child.y),
                    z: self.transform_vector(child.z),
                    origin: self.transform_point(child.origin),
                }
            }
        }
    };
}
affine_algebra!([] Affine, Transform, Quat, Vec3);
affine_algebra!([L: Lane] Affines<L>, Transforms<L>, Quats<L>, Vec3s<L>);

impl Affine {
    pub const IDENTITY: Self = Self { x: Vec3::X, y: Vec3::Y, z: Vec3::Z, origin: Vec3::ZERO };

    pub fn from_columns(columns: [[f32; 4]; 4]) -> Self {
        let [x, y, z, origin] = columns.map(|[x, y, z, _]| Vec3::new(x, y, z));
        Self { x, y, z, origin }
    }

    pub fn to_columns(self) -> [[f32; 4]; 4] {
        [(self.x, 0.0), (self.y, 0.0), (self.z, 0.0), (self.origin, 1.0)].map(|(v, w)| [v.x, v.y, v.z, w])
    }

    pub fn axes(&self) -> [Vec3; 3] {
        [self.x, self.y, self.z]
    }

    pub fn try_inverse(&self) -> Option<Self> {
        Some(self.inverse()).filter(|inverse| inverse.to_columns().as_flattened().iter().all(|it| it.is_finite()))
    }

    /// Without its shear. A mirror goes on the axes that are negative in `mirrored_like`, where it can.
    pub fn to_transform(self, mirrored_like: Vec3) -> Transform {
        let mut signs = Vec3::from(mirrored_like.to_array().map(f32::signum));
        if signs.x * signs.y * signs.z * self.x.dot(self.y.cross(self.z)) < 0.0 {
            signs.x = -signs.x;
        }
        let x = (self.x * signs.x).normalize_or(Vec3::X);
        let y = (self.y * signs.y).across(x).normalize_or(x.any_perpendicular());
        let scale = Vec3::from(self.axes().map(Vec3::length)).scaled(signs);
        Transform::new(self.origin, Quat::from_axes(x, y, x.cross(y))).with_scale(scale)
    }

    /// This matrix in every lane.
    #[inline(always)]
    pub fn splat<L: Lane>(&self, like: L) -> Affines<L> {
        Affines { x: self.x.splat(like), y: self.y.splat(like), z: self.z.splat(like), origin: self.origin.splat(like) }
    }
}

impl Default for Affine {
    fn default() -> Self {
        Self::IDENTITY
    }
}
