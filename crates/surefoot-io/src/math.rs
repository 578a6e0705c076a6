//! The runtime's types to and from the double-precision ones that files are worked on in.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use surefoot::{Keys, Quat, Skeleton, Track, Transform, Vec3};

pub(crate) fn wide(vector: Vec3) -> DVec3 {
    DVec3::from(vector.to_array().map(f64::from))
}

pub(crate) fn narrow(vector: DVec3) -> Vec3 {
    Vec3::from(vector.to_array().map(|value| value as f32))
}

pub(crate) fn wide_rotation(rotation: Quat) -> DQuat {
    DQuat::from_array(rotation.normalize().to_array().map(f64::from)).normalize()
}

pub(crate) fn narrow_rotation(rotation: DQuat) -> Quat {
    Quat::from(rotation.to_array().map(|value| value as f32))
}

pub(crate) fn matrix(transform: &Transform) -> DAffine3 {
    let Transform { translation, rotation, scale } = *transform;
    DAffine3::from_scale_rotation_translation(wide(scale), wide_rotation(rotation), wide(translation))
}

/// A matrix as a transform, without its shear. A mirror goes on the same axes as in `like`, where it can.
pub(crate) fn decompose(matrix: &DAffine3, like: &Transform) -> Transform {
    let axes = matrix.matrix3;
    let mut scale = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
    scale *= wide(like.scale).signum();
    if scale.element_product() * axes.determinant() < 0.0 {
        scale.x = -scale.x;
    }
    let turn = DQuat::from_mat3(&orthonormal(axes * DMat3::from_diagonal(scale.signum()))).normalize();
    Transform::new(narrow(matrix.translation), narrow_rotation(turn)).with_scale(narrow(scale))
}

/// A rotation near these axes, any of which may have no length.
fn orthonormal(axes: DMat3) -> DMat3 {
    let x = axes.x_axis.try_normalize().unwrap_or_else(|| axes.y_axis.cross(axes.z_axis).normalize_or(DVec3::X));
    let y = axes.y_axis.reject_from_normalized(x).try_normalize().or_else(|| axes.z_axis.cross(x).try_normalize());
    let y = y.unwrap_or_else(|| x.any_orthonormal_vector());
    DMat3::from_cols(x, y, x.cross(y))
}

pub(crate) fn try_inverse(matrix: &DAffine3) -> Option<DAffine3> {
    (matrix.matrix3.determinant() != 0.0).then(|| matrix.inverse()).filter(DAffine3::is_finite)
}

/// Where a surface's normal points once the surface has been moved by `axes`.
pub(crate) fn transform_normal(axes: &DMat3, normal: DVec3) -> DVec3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *axes;
    (DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal * axes.determinant().signum()).normalize_or(DVec3::Y)
}

/// Every joint of `pose` in model space.
pub(crate) fn model_matrices(skeleton: &Skeleton, pose: &[Transform]) -> Vec<DAffine3> {
    let mut model: Vec<DAffine3> = Vec::with_capacity(pose.len());
    for (joint, local) in skeleton.joints().iter().zip(pose) {
        model.push(joint.parent.map_or(DAffine3::IDENTITY, |parent| model[parent]) * matrix(local));
    }
    model
}

/// Whether any key is further from the first than `tolerance`, as a length or in radians.
pub(crate) fn varies(track: &Track, tolerance: f64) -> bool {
    match &track.keys {
        Keys::Translation(keys) | Keys::Scale(keys) => {
            keys.iter().any(|key| f64::from(key.distance(keys[0])) > tolerance)
        }
        Keys::Rotation(keys) => keys.iter().any(|key| f64::from(key.angle_to(keys[0])) > tolerance),
        _ => true,
    }
}
