//! An FBX scene's nodes, as a skeleton.

use glam::DAffine3;
use surefoot::{Joint, Skeleton, Transform};
use ufbx::{Node, Scene, SkinDeformer};

use super::math::{affine, rotation, vector};
use crate::error::Result;
use crate::math::try_inverse;

/// Each node's joint. Cameras and lights have none. Nor has a node that only holds a skinned mesh, since in glTF such
/// a mesh belongs at the top.
pub(super) struct Joints(Vec<Option<usize>>);

impl Joints {
    pub fn of(&self, node: &Node) -> Option<usize> {
        self.0[node.element.typed_id as usize]
    }
}

pub(super) fn skeleton(scene: &Scene) -> Result<(Skeleton, Joints)> {
    let mut is_bone = vec![false; scene.nodes.len()];
    for bone in (&scene.skin_clusters).into_iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        is_bone[bone.element.typed_id as usize] = true;
    }
    let (mut list, mut joints) = (Vec::new(), Joints(vec![None; scene.nodes.len()]));
    // ufbx lists parents first.
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let is_viewing_aid = node.camera.is_some() || node.light.is_some();
        if (is_viewing_aid || skin_of(node).is_some()) && node.children.is_empty() && !is_bone[index] {
            continue;
        }
        let ufbx::Transform { translation, rotation: turn, scale } = node.local_transform;
        let local = Transform::new(vector(translation), rotation(turn)).with_scale(vector(scale));
        let name = if node.is_root { "RootNode" } else { &node.element.name };
        joints.0[index] = Some(list.len());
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
        skin.extend(joints.of(node).filter(|_| node.bone.is_some()).zip(try_inverse(&world)));
    }
    skin
}

/// The skin that deforms a node's mesh, if it has one with any bones.
pub(super) fn skin_of(node: &Node) -> Option<&SkinDeformer> {
    (&node.mesh.as_ref()?.skin_deformers).into_iter().find(|skin| !skin.clusters.is_empty())
}
