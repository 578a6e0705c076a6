//! An FBX scene's nodes, as a skeleton.

use glam::{DAffine3, DVec3};
use surefoot::{Joint, Skeleton, Transform, Vec3};
use ufbx::{Node, Scene, SkinDeformer};

use super::math::{affine, property, rotation, vector};
use crate::error::Result;
use crate::math::{narrow, try_inverse};

/// The joints of a scene's nodes. Each stands at the pivot that its node turns about, so that bones have their real
/// lengths, and keys blend along the arcs that they did.
pub(super) struct Joints {
    /// Cameras and lights have none. Nor has a node that only holds a skinned mesh, since in glTF such a mesh belongs
    /// at the top.
    indices: Vec<Option<usize>>,
    /// In each node's own space.
    pivots: Vec<DVec3>,
}

impl Joints {
    pub fn of(&self, node: &Node) -> Option<usize> {
        self.indices[node.element.typed_id as usize]
    }

    pub fn pivot(&self, node: &Node) -> DVec3 {
        self.pivots[node.element.typed_id as usize]
    }

    /// From a node's space to its joint's.
    pub fn node_to_joint(&self, node: &Node) -> DAffine3 {
        DAffine3::from_translation(-self.pivot(node))
    }

    /// Where a node's joint is, relative to its parent's, while the node has this transform.
    pub fn offset(&self, node: &Node, local: &ufbx::Transform) -> Vec3 {
        let pivot = affine(&ufbx::transform_to_matrix(local)).transform_point3(self.pivot(node));
        narrow(pivot - node.parent.as_ref().map_or(DVec3::ZERO, |parent| self.pivot(parent)))
    }
}

/// The point that a node turns about, in its own space as ufbx has converted it.
fn pivot(scene: &Scene, node: &Node) -> DVec3 {
    let own = |name: &str| property(&node.element, name);
    let [turning, scaling, shift] =
        ["RotationPivot", "ScalingPivot", "ScalingOffset"].map(|name| own(name).unwrap_or_default());
    let unscaled = scaling + (turning - scaling - shift) / own("Lcl Scaling").unwrap_or(DVec3::ONE);
    let mirror =
        if scene.metadata.mirror_axis == ufbx::MirrorAxis::X { DVec3::new(-1.0, 1.0, 1.0) } else { DVec3::ONE };
    let pivot = unscaled * mirror * (scene.metadata.geometry_scale / node.adjust_post_scale);
    if narrow(pivot).is_finite() { pivot } else { DVec3::ZERO }
}

pub(super) fn skeleton(scene: &Scene) -> Result<(Skeleton, Joints)> {
    let mut is_bone = vec![false; scene.nodes.len()];
    for bone in (&scene.skin_clusters).into_iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        is_bone[bone.element.typed_id as usize] = true;
    }
    let pivots = (&scene.nodes).into_iter().map(|node| pivot(scene, node)).collect();
    let (mut list, mut joints) = (Vec::new(), Joints { indices: vec![None; scene.nodes.len()], pivots });
    // ufbx lists parents first.
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let is_viewing_aid = node.camera.is_some() || node.light.is_some();
        if (is_viewing_aid || skin_of(node).is_some()) && node.children.is_empty() && !is_bone[index] {
            continue;
        }
        let ufbx::Transform { rotation: turn, scale, .. } = node.local_transform;
        let local =
            Transform::new(joints.offset(node, &node.local_transform), rotation(turn)).with_scale(vector(scale));
        let name = if node.is_root { "RootNode" } else { &node.element.name };
        joints.indices[index] = Some(list.len());
        list.push(Joint::new(name, node.parent.as_ref().and_then(|parent| joints.of(parent)), local));
    }
    Ok((Skeleton::new(list)?, joints))
}

/// A skin for a file with no skinned mesh, by which other programs know its bones, in its bind pose if it has one.
pub(super) fn bare_bones(scene: &Scene, joints: &Joints) -> Vec<(usize, DAffine3)> {
    let mut bound = vec![None; scene.nodes.len()];
    for bone in (&scene.poses).into_iter().filter(|pose| pose.is_bind_pose).flat_map(|pose| &pose.bone_poses) {
        bound[bone.bone_node.element.typed_id as usize].get_or_insert(affine(&bone.bone_to_world));
    }
    let mut skin = Vec::new();
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let parent = node.parent.as_ref().and_then(|parent| bound[parent.element.typed_id as usize]);
        let world = *bound[index].get_or_insert(parent.unwrap_or(DAffine3::IDENTITY) * affine(&node.node_to_parent));
        let inverse = try_inverse(&world).map(|inverse| joints.node_to_joint(node) * inverse);
        skin.extend(joints.of(node).filter(|_| node.bone.is_some()).zip(inverse));
    }
    skin
}

/// The skin that deforms a node's mesh, if it has one with any bones.
pub(super) fn skin_of(node: &Node) -> Option<&SkinDeformer> {
    (&node.mesh.as_ref()?.skin_deformers).into_iter().find(|skin| !skin.clusters.is_empty())
}
