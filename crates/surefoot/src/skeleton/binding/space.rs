//! Where a skin's vertices stood in model space.
//!
//! An inverse bind matrix places a joint relative to the vertices, but nothing says where those were. Exporters differ,
//! and quantisation adds a scale and an offset of its own, so that space is inferred.

use crate::math::{Affine, Transform, Vec3};
use crate::skeleton::Skeleton;

/// Two spaces whose axes agree to this share are turned and scaled alike.
const ALIKE: f32 = 0.01;

/// `posed` has every joint in model space, and `binds` has the skin's joints, parents first, among its vertices.
pub(super) fn of_vertices(
    skeleton: &Skeleton,
    posed: &[Affine],
    holder: Option<usize>,
    binds: &[(usize, Affine)],
) -> Option<Affine> {
    let &(top, top_bind) = binds.first()?;
    // This is the answer if the top joint has not moved since it was bound.
    let unmoved = posed[top] * top_bind.inverse();
    unmoved.try_inverse()?;
    if binds.iter().all(|&(joint, bind)| is_alike(&(unmoved * bind), &posed[joint])) {
        return Some(unmoved);
    }
    let around = [holder, skeleton.joints[top].parent].into_iter().flatten().map(|joint| posed[joint]);
    let usual = [Affine::IDENTITY].into_iter().chain(around);
    let alike = usual.clone().filter(|space| is_alike(space, &unmoved));
    if let Some(space) = least(alike, |space| space.origin.distance(unmoved.origin)) {
        return Some(space);
    }
    // A change of axes turns by right angles, and a pose almost never does.
    if is_square_on(&unmoved) {
        return Some(unmoved);
    }
    let parts = |space: &Affine| space.to_transform(Vec3::ONE);
    let Transform { rotation, scale, .. } = parts(&unmoved);
    let angle = |space: &Affine| parts(space).rotation.angle_to(rotation);
    least(usual.clone().filter(|space| is_same_size(parts(space).scale, scale)), angle).or_else(|| {
        // Quantised, so the offset is lost: stand the skeleton upright about its top joint.
        let upright = Transform::new(Vec3::ZERO, parts(&least(usual, angle)?).rotation).with_scale(scale);
        let upright = Affine::from_transform(&upright);
        Some(Affine { origin: posed[top].origin - upright.transform_point(top_bind.origin), ..upright })
    })
}

fn least(spaces: impl Iterator<Item = Affine>, cost: impl Fn(&Affine) -> f32) -> Option<Affine> {
    spaces.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

pub(super) fn is_alike(a: &Affine, b: &Affine) -> bool {
    a.axes().into_iter().zip(b.axes()).all(|(a, b)| a.distance(b) <= ALIKE * b.length())
}

fn is_same_size(a: Vec3, b: Vec3) -> bool {
    a.to_array().into_iter().zip(b.to_array()).all(|(a, b)| (a / b - 1.0).abs() <= 10.0 * ALIKE)
}

pub(super) fn is_square_on(space: &Affine) -> bool {
    let spread = |axis: Vec3| axis.normalize_or(Vec3::ZERO).to_array().map(f32::abs).iter().sum::<f32>();
    space.axes().into_iter().all(|axis| spread(axis) < 1.0 + ALIKE)
}
