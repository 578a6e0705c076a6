//! Which joints move each vertex of an FBX mesh.

use std::collections::HashMap;

use glam::DAffine3;
use ufbx::SkinDeformer;

use super::joints::Joints;
use super::math::affine;
use crate::math::try_inverse;

pub(super) struct Skin<'a> {
    deformer: &'a SkinDeformer,
    /// From the mesh's own space to the world, as it was bound. Vertices are stored in the latter.
    pub space: DAffine3,
    /// Each slot's joint and inverse bind matrix.
    pub joints: Vec<(usize, DAffine3)>,
    /// Each cluster's slot. Two clusters may have one bone, which a glTF skin may list only once.
    slots: Vec<usize>,
    /// The slot nearest the root, for vertices with no weight.
    pub top: usize,
}

impl<'a> Skin<'a> {
    pub fn new(deformer: &'a SkinDeformer, joints: &Joints) -> Option<Self> {
        let first = deformer.clusters.first()?;
        let space = affine(&first.bind_to_world) * affine(&first.geometry_to_bone);
        let (space, to_mesh) = try_inverse(&space).map_or((DAffine3::IDENTITY, DAffine3::IDENTITY), |it| (space, it));
        let mut skin = Self { deformer, space, joints: Vec::new(), slots: Vec::new(), top: 0 };
        let mut slot_of_joint = HashMap::new();
        for cluster in &deformer.clusters {
            let bone = cluster.bone_node.as_ref()?;
            let joint = joints.of(bone)?;
            skin.slots.push(*slot_of_joint.entry(joint).or_insert_with(|| {
                skin.joints.push((joint, joints.node_to_joint(bone) * affine(&cluster.geometry_to_bone) * to_mesh));
                skin.joints.len() - 1
            }));
        }
        skin.top = (0..skin.joints.len()).min_by_key(|&slot| skin.joints[slot].0)?;
        Some(skin)
    }

    pub fn influences(&self, vertex: usize) -> Vec<(usize, f32)> {
        let weights = self.deformer.vertices.get(vertex).and_then(|vertex| {
            self.deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
        });
        weights.unwrap_or_default().iter().map(|it| (self.slots[it.cluster_index as usize], it.weight as f32)).collect()
    }
}
