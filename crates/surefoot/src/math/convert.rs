//! Conversions to and from other crates' types. Each is behind a feature that carries that crate's version, so a new
//! release of theirs adds a feature and breaks nobody.

#![cfg(any(feature = "glam-0_32", feature = "glam-0_33", feature = "glam-0_34", feature = "mint-0_5"))]

use super::quat::Quat;
use super::vector::Vec3;

/// `From` both ways, bit for bit, between two types that are made from the same array.
macro_rules! through_array {
    ($ours:ident, $theirs:ty, $length:literal, $from_array:ident) => {
        impl From<$theirs> for $ours {
            #[inline]
            fn from(value: $theirs) -> Self {
                Self::from(<[f32; $length]>::from(value))
            }
        }

        impl From<$ours> for $theirs {
            #[inline]
            fn from(value: $ours) -> Self {
                Self::$from_array(value.to_array())
            }
        }
    };
}

macro_rules! glam_versions {
    ($($feature:literal => $glam:ident,)*) => {$(
        #[cfg(feature = $feature)]
        const _: () = {
            through_array!(Vec3, $glam::Vec3, 3, from_array);
            through_array!(Vec3, $glam::Vec3A, 3, from_array);
            through_array!(Quat, $glam::Quat, 4, from_array);

            /// Shear is lost.
            impl From<$glam::Affine3A> for super::Transform {
                fn from(matrix: $glam::Affine3A) -> Self {
                    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
                    Self::new(translation.into(), rotation.into()).with_scale(scale.into())
                }
            }

            impl From<super::Transform> for $glam::Affine3A {
                fn from(super::Transform { translation, rotation, scale }: super::Transform) -> Self {
                    Self::from_scale_rotation_translation(scale.into(), rotation.into(), translation.into())
                }
            }
        };

        #[cfg(all(test, feature = $feature))]
        #[test]
        fn $glam() {
            let (turn, point) = (Quat::from_axis_angle(Vec3::X, 0.7), Vec3::new(1.0, -2.0, 3.0));
            assert_eq!(Quat::from($glam::Quat::from(turn)), turn);
            assert_eq!(Vec3::from($glam::Vec3::from(point)), point);

            let mirrored = super::Transform::new(point, turn).with_scale(Vec3::new(2.0, -3.0, 4.0));
            let matrix = $glam::Affine3A::from(mirrored);
            let back = super::Transform::from(matrix);
            for moved in [matrix.transform_point3(point.into()).into(), back.transform_point(point)] {
                assert!(mirrored.transform_point(point).distance(moved) < 1e-5, "{moved:?}");
            }
        }
    )*};
}

glam_versions! {
    "glam-0_32" => glam_0_32,
    "glam-0_33" => glam_0_33,
    "glam-0_34" => glam_0_34,
}

#[cfg(feature = "mint-0_5")]
const _: () = {
    through_array!(Vec3, mint_0_5::Vector3<f32>, 3, from);
    through_array!(Vec3, mint_0_5::Point3<f32>, 3, from);
    through_array!(Quat, mint_0_5::Quaternion<f32>, 4, from);

    impl mint_0_5::IntoMint for Vec3 {
        type MintType = mint_0_5::Vector3<f32>;
    }

    impl mint_0_5::IntoMint for Quat {
        type MintType = mint_0_5::Quaternion<f32>;
    }
};

#[cfg(all(test, feature = "mint-0_5"))]
#[test]
fn mint_keeps_the_scalar_part_apart() {
    let ours = Quat::new(1.0, 2.0, 3.0, 4.0);
    let theirs = mint_0_5::Quaternion::from(ours);
    assert_eq!((Vec3::from(theirs.v), theirs.s), (Vec3::new(1.0, 2.0, 3.0), 4.0));
    assert_eq!(Quat::from(theirs), ours);
}
