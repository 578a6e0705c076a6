//! Scale, then rotation, then translation.

use core::ops::Mul;

use super::lane::Lane;
use super::quat::{Quat, Quats};
use super::vector::{Vec3, Vec3s};

/// A scale, then a rotation, then a translation. A pose is a slice of these, one for each joint, each relative to
/// the joint's parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// Applied second.
    pub rotation: Quat,
    /// Applied first. Negative coordinates mirror.
    pub scale: Vec3,
}

/// One [`Transform`] in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Transforms<L> {
    pub translation: Vec3s<L>,
    pub rotation: Quats<L>,
    pub scale: Vec3s<L>,
}

/// What `Transform` and `Transforms` share, written once so that both give the same bits.
macro_rules! transform_algebra {
    ([$($generics:tt)*] $transform:ty, $quat:ty, $vector:ty) => {
        impl<$($generics)*> $transform {
            /// Where a point in this transform's own space is in its parent's.
            #[inline(always)]
            pub fn transform_point(&self, point: $vector) -> $vector {
                self.translation + self.transform_vector(point)
            }

            /// As `transform_point`, without the translation.
            #[inline(always)]
            pub fn transform_vector(&self, vector: $vector) -> $vector {
                self.rotation * vector.scaled(self.scale)
            }

            /// A turn given in the parent's space, as the same turn in this transform's own space.
            #[inline(always)]
            pub(crate) fn localize_turn(&self, turn: $quat) -> $quat {
                <$quat>::from_parts(self.rotation.inverse() * turn.vector(), turn.w).mirrored(self.scale)
            }
        }

        /// `parent * child` is the child in the space that the parent is in. It is exact for even scales, mirrored
        /// or not. An uneven scale above a rotation makes a shear, which is left out.
        impl<$($generics)*> Mul for $transform {
            type Output = Self;
            #[inline(always)]
            fn mul(self, child: Self) -> Self {
                Self {
                    translation: self.transform_point(child.translation),
                    rotation: self.rotation * child.rotation.mirrored(self.scale),
                    scale: self.scale.scaled(child.scale),
                }
            }
        }
    };
}
transform_algebra!([] Transform, Quat, Vec3);
transform_algebra!([L: Lane] Transforms<L>, Quats<L>, Vec3s<L>);

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A rotation, then a translation, at scale 1.
    pub const fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { translation, rotation, scale: Vec3::ONE }
    }

    /// A translation alone.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self::new(translation, Quat::IDENTITY)
    }

    /// The same, with another scale.
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The transform that undoes this one. It is exact for even scales, mirrored or not.
    pub fn inverse(&self) -> Self {
        let scale = Vec3::new(1.0 / self.scale.x, 1.0 / self.scale.y, 1.0 / self.scale.z);
        let unturn = self.rotation.inverse();
        Self { translation: (unturn * -self.translation).scaled(scale), rotation: unturn.mirrored(scale), scale }
    }

    /// The transform `amount` of the way to `other`.
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: self.rotation.slerp(other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }

    /// Whether no number in it is infinite or NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() & self.rotation.is_finite() & self.scale.is_finite()
    }

    /// This transform in every lane.
    #[inline(always)]
    pub(crate) fn splat<L: Lane>(&self, like: L) -> Transforms<L> {
        Transforms {
            translation: self.translation.splat(like),
            rotation: self.rotation.splat(like),
            scale: self.scale.splat(like),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Affine;
    use crate::testing::{random_direction, random_rotation};

    #[test]
    fn mirrored_transforms_compose_and_invert_like_matrices() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| {
                let signs = Vec3::from([(); 3].map(|()| if rng.bool() { 1.0 } else { -1.0 }));
                Transform::new(random_direction(&mut rng), random_rotation(&mut rng)).with_scale(signs * 1.5)
            });
            let point = random_direction(&mut rng);
            let exact = (Affine::from_transform(&a) * Affine::from_transform(&b)).transform_point(point);
            assert!((a * b).transform_point(point).distance(exact) < 1e-5);
            assert!((a * b).inverse().transform_point(exact).distance(point) < 1e-5);
            let turn = random_rotation(&mut rng);
            assert!(
                a.transform_vector(a.localize_turn(turn) * point).distance(turn * a.transform_vector(point)) < 1e-5
            );
        }
    }
}
