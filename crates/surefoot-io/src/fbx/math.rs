//! ufbx's vectors and matrices, as ours.

use glam::{DAffine3, DVec3};
use surefoot::{Quat, Vec3};

use crate::math::narrow;

pub(super) fn wide_vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    narrow(wide_vector(vector))
}

pub(super) fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from([x, y, z, w].map(|value| value as f32))
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

/// A property that holds up to three numbers, if the element has it.
pub(super) fn property(element: &ufbx::Element, name: &str) -> Option<DVec3> {
    element.props.find_prop(name).map(|property| property.value_vec4).map(|it| DVec3::new(it.x, it.y, it.z))
}
