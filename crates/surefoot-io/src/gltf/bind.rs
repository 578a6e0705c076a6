//! Skins, and the pose in which they were bound.
//!
//! An inverse bind matrix places a joint relative to the mesh's vertices, but nothing says where those stood in the
//! world. Exporters differ, and quantisation adds a scale and an offset of its own, so that space is inferred.

use std::collections::HashSet;

use glam::{DAffine3, DMat3};
use surefoot::Transform;

use super::nodes::affine;
use super::{Nodes, Reader};
use crate::error::Result;
use crate::limits;
use crate::math::{decompose, matrix, try_inverse, wide, wide_rotation};

/// Differences below this, as a share of a length or in radians, are an exporter's rounding.
const ROUNDING: f64 = 1e-4;
/// Two spaces whose axes agree to this share are turned and scaled alike.
const ALIKE: f64 = 0.01;

pub(crate) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_binds: Vec<DAffine3>,
    /// The first joint whose mesh uses this skin.
    holder: Option<usize>,
}

pub(crate) fn read_skins(reader: &Reader, nodes: &Nodes) -> Result<Vec<Skin>> {
    let document = reader.document;
    let mut skins = Vec::new();
    let mut matrices_read = 0;
    for skin in document.all("skins") {
        let joints = skin.wholes("joints")?.into_iter().map(|node| nodes.joint(node)).collect::<Result<Vec<_>>>()?;
        let inverse_binds: Vec<DAffine3> = match skin.whole("inverseBindMatrices")? {
            Some(accessor) => {
                matrices_read += reader.count(accessor)?;
                limits::POINTS.check(matrices_read)?;
                reader.floats(accessor)?.into_iter().take(joints.len()).map(affine).collect()
            }
            None => vec![DAffine3::IDENTITY; joints.len()],
        };
        if inverse_binds.len() < joints.len() {
            return Err(skin.fault("has fewer inverse bind matrices than joints"));
        }
        skins.push(Skin { joints, inverse_binds, holder: None });
    }
    for node in document.all("nodes") {
        if let Some(skin) = node.whole("skin")? {
            skins[document.get("skins", skin)?.index].holder.get_or_insert(nodes.joint(node.index)?);
        }
    }
    Ok(skins)
}

/// Each joint relative to its parent, as it was when the skins were bound. Where skins disagree, the one with more
/// joints wins. Other nodes keep their own transforms.
pub(crate) fn rest_pose(nodes: &Nodes, skins: &[Skin]) -> Vec<Transform> {
    let mut bound: Vec<Option<DAffine3>> = vec![None; nodes.pose.len()];
    let mut skins: Vec<&Skin> = skins.iter().filter(|skin| skin.has_bind_pose()).collect();
    skins.sort_by_key(|skin| (skin.holder.is_none(), std::cmp::Reverse(skin.joints.len())));
    for skin in skins {
        let binds = skin.binds(nodes);
        let shared = binds.iter().find_map(|&(joint, bind)| Some(bound[joint]? * bind.inverse()));
        let Some(space) = shared.or_else(|| bind_space(nodes, skin, &binds)) else { continue };
        for (joint, bind) in binds {
            bound[joint].get_or_insert(space * bind);
        }
    }
    let size =
        nodes.world.iter().map(|world| world.translation.distance(nodes.world[0].translation)).fold(0.0, f64::max);
    let mut world: Vec<DAffine3> = Vec::with_capacity(bound.len());
    let mut rest = nodes.pose.clone();
    for (joint, local) in rest.iter_mut().enumerate() {
        let parent = nodes.parents[joint].map_or(DAffine3::IDENTITY, |parent| world[parent]);
        if let (Some(bound), Some(to_parent)) = (bound[joint], try_inverse(&parent)) {
            adopt(local, &decompose(&(to_parent * bound), local), &parent, size);
        }
        world.push(parent * matrix(local));
    }
    rest
}

impl Skin {
    /// Without matrices, each vertex is in its joint's own space, which says nothing of where the joints stood.
    fn has_bind_pose(&self) -> bool {
        self.inverse_binds.iter().any(|inverse| *inverse != DAffine3::IDENTITY)
    }

    /// Each joint in the space of the vertices, parents first.
    fn binds(&self, nodes: &Nodes) -> Vec<(usize, DAffine3)> {
        let all = self.joints.iter().zip(&self.inverse_binds);
        let mut binds: Vec<_> = all.filter_map(|(&joint, inverse)| Some((joint, try_inverse(inverse)?))).collect();
        binds.sort_by_key(|&(joint, _)| joint);
        // Some exporters write the identity for joints with no weight. A real limb never leads back to the origin.
        let mut placed = HashSet::new();
        binds.retain(|&(joint, bind)| {
            let (is_identity, on_limb) =
                (bind == DAffine3::IDENTITY, nodes.parents[joint].is_some_and(|it| placed.contains(&it)));
            if !is_identity || on_limb {
                placed.insert(joint);
            }
            !(is_identity && on_limb)
        });
        binds
    }
}

/// Where the skin's vertices stood in the world.
fn bind_space(nodes: &Nodes, skin: &Skin, binds: &[(usize, DAffine3)]) -> Option<DAffine3> {
    let &(top, top_bind) = binds.first()?;
    // This is the answer if the top joint has not moved since it was bound.
    let unmoved = nodes.world[top] * top_bind.inverse();
    try_inverse(&unmoved)?;
    let agrees = |&(joint, bind): &(usize, DAffine3)| is_alike(&(unmoved * bind).matrix3, &nodes.world[joint].matrix3);
    if binds.iter().all(agrees) {
        return Some(unmoved);
    }
    let around = [skin.holder, nodes.parents[top]].into_iter().flatten().map(|joint| nodes.world[joint]);
    let usual: Vec<DAffine3> = [DAffine3::IDENTITY].into_iter().chain(around).collect();
    let offset = |space: &&DAffine3| space.translation.distance(unmoved.translation);
    let alike = usual.iter().filter(|space| is_alike(&space.matrix3, &unmoved.matrix3));
    if let Some(space) = alike.min_by(|a, b| offset(a).total_cmp(&offset(b))) {
        return Some(*space);
    }
    // A change of axes turns by right angles, and a pose almost never does.
    if is_square_on(&unmoved.matrix3) {
        return Some(unmoved);
    }
    let parts = |space: &DAffine3| decompose(space, &Transform::IDENTITY);
    let turn = |space: &DAffine3| wide_rotation(parts(space).rotation);
    let scale = wide(parts(&unmoved).scale);
    let rescaled = |space: &DAffine3| !(wide(parts(space).scale) / scale).abs_diff_eq(glam::DVec3::ONE, 10.0 * ALIKE);
    let cost = |space: &DAffine3| (rescaled(space), turn(space).angle_between(turn(&unmoved)));
    let nearest = usual.iter().min_by(|a, b| cost(a).partial_cmp(&cost(b)).unwrap_or(std::cmp::Ordering::Equal))?;
    if !rescaled(nearest) {
        return Some(*nearest);
    }
    // Quantised, so the offset is lost: stand the skeleton upright about its top joint.
    let upright = DAffine3::from_scale_rotation_translation(scale, turn(nearest), glam::DVec3::ZERO);
    Some(DAffine3::from_translation(nodes.world[top].translation - (upright * top_bind).translation) * upright)
}

fn is_alike(a: &DMat3, b: &DMat3) -> bool {
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= ALIKE * b.col(axis).length())
}

fn is_square_on(axes: &DMat3) -> bool {
    (0..3).all(|axis| axes.col(axis).normalize_or_zero().abs().element_sum() < 1.0 + ALIKE)
}

/// Takes those parts of `bound` that differ by more than rounding, so that a node at rest keeps its own bits.
fn adopt(local: &mut Transform, bound: &Transform, parent: &DAffine3, size: f64) {
    if !bound.is_finite() {
        return;
    }
    if parent.transform_vector3(wide(bound.translation) - wide(local.translation)).length() > 0.1 * ROUNDING * size {
        local.translation = bound.translation;
    }
    if (wide_rotation(bound.rotation).inverse() * wide_rotation(local.rotation)).xyz().length() > 0.5 * ROUNDING {
        local.rotation = bound.rotation;
    }
    if wide(bound.scale).distance(wide(local.scale)) > ROUNDING * wide(local.scale).length() {
        local.scale = bound.scale;
    }
}
