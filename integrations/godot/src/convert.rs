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

/// A basis that is flat or not finite keeps its scale, by which the runtime knows to refuse it.
pub fn transform(from: Transform3D) -> Transform {
    let determinant = from.basis.determinant();
    let rotation = if determinant.is_normal() { quat(from.basis.get_quaternion()) } else { Quat::IDENTITY };
    Transform::new(vec3(from.origin), rotation).with_scale(vec3(from.basis.get_scale()))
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
