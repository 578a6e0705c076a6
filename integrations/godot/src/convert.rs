//! Godot's vectors and transforms as the runtime's, and back. Both are right-handed.

use godot::prelude::*;
use surefoot::{Quat, Transform, Vec3};

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn quat(rotation: Quaternion) -> Quat {
    Quat::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn quaternion(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

/// Axes of length 1 that hold less volume than this have no rotation to speak of.
const FLATTEST: f32 = 1e-3;

/// A basis that is flat or not finite keeps its scale, by which the runtime knows to refuse it.
/// The `godot` crate panics on a small determinant, which a scale of 0.01 has, so it is given only unit axes.
pub fn transform(from: Transform3D) -> Transform {
    let scale = from.basis.get_scale();
    let axes = from.basis * Basis::from_scale(scale.recip());
    let rotation = if axes.determinant() > FLATTEST { quat(axes.get_quaternion()) } else { Quat::IDENTITY };
    Transform::new(vec3(from.origin), rotation).with_scale(vec3(scale))
}

pub fn transform3d(from: Transform) -> Transform3D {
    let [a, b, c] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| vector3(from.transform_vector(axis)));
    Transform3D::from_cols(a, b, c, vector3(from.translation))
}

/// Column by column.
pub fn matrix(from: Transform3D) -> [[f32; 4]; 4] {
    let column = |vector: Vector3, w| [vector.x, vector.y, vector.z, w];
    let basis = from.basis;
    [column(basis.col_a(), 0.0), column(basis.col_b(), 0.0), column(basis.col_c(), 0.0), column(from.origin, 1.0)]
}

pub fn from_matrix(columns: &[[f32; 4]; 4]) -> Transform3D {
    let [a, b, c, origin] = columns.map(|[x, y, z, _]| Vector3::new(x, y, z));
    Transform3D::from_cols(a, b, c, origin)
}
