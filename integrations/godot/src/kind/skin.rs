//! A character's meshes as its bind pose and its skinned points.

use godot::classes::mesh::ArrayType;
use godot::classes::{Mesh, MeshInstance3D, Skeleton3D, Skin};
use godot::prelude::*;
use surefoot::{Error, Skeleton, SkinBinding, SkinPoint};

use super::bones::Bones;
use crate::convert::{from_matrix, matrix, vec3};
use crate::scene::{carrier, descendants};

/// One mesh, and how the bones move it.
pub struct Piece {
    mesh: Gd<Mesh>,
    hold: Hold,
}

enum Hold {
    Skin(Gd<Skin>),
    /// It was skinned at Godot's rest, by bone index.
    Rest,
    Rigid(i32, Transform3D),
}

impl Piece {
    /// The skinned meshes. Those that hang from bones count only where there are none, as they are otherwise props.
    pub fn find_all(skeleton: &Gd<Skeleton3D>) -> Vec<Self> {
        let top = skeleton.get_parent().unwrap_or_else(|| skeleton.clone().upcast());
        let skinned = |node: &Gd<MeshInstance3D>| {
            let path = Some(node.get_skeleton_path()).filter(|path| !path.is_empty())?;
            let is_own = node.get_node_or_null(&path)?.instance_id() == skeleton.instance_id();
            Some(Self {
                mesh: node.get_mesh().filter(|_| is_own)?,
                hold: node.get_skin().map_or(Hold::Rest, Hold::Skin),
            })
        };
        let rigid = |node: &Gd<MeshInstance3D>| {
            let (bone, in_bone) = carrier(&node.clone().upcast(), skeleton)?;
            Some(Self { mesh: node.get_mesh()?, hold: Hold::Rigid(bone, in_bone) })
        };
        let meshes = descendants(&top);
        let pieces: Vec<_> = meshes.iter().filter_map(skinned).collect();
        if pieces.is_empty() { meshes.iter().filter_map(rigid).collect() } else { pieces }
    }

    pub fn id(&self) -> (InstanceId, Option<InstanceId>) {
        (self.mesh.instance_id(), if let Hold::Skin(skin) = &self.hold { Some(skin.instance_id()) } else { None })
    }

    /// For each slot that a vertex can name: its joint, and what takes the vertex to that joint's space.
    fn binds(&self, bones: &Bones) -> Vec<Option<(usize, Transform3D)>> {
        match &self.hold {
            Hold::Rigid(bone, in_bone) => vec![bones.joint_of(*bone).map(|joint| (joint, *in_bone))],
            Hold::Rest => (0..bones.skeleton.joints().len() as i32)
                .map(|bone| bones.joint_of(bone).map(|joint| (joint, bones.inverse_rest(joint))))
                .collect(),
            Hold::Skin(skin) => (0..skin.get_bind_count())
                .map(|bind| {
                    let named = bones.named(&skin.get_bind_name(bind).to_string());
                    Some((named.or_else(|| bones.joint_of(skin.get_bind_bone(bind)))?, skin.get_bind_pose(bind)))
                })
                .collect(),
        }
    }

    /// `pulls` is as the binds, but to model space.
    fn add_points(&self, surface: i32, pulls: &[Option<(usize, Transform3D)>], points: &mut Vec<SkinPoint>) {
        let arrays = self.mesh.surface_get_arrays(surface);
        let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
        let positions: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
        let slots: PackedInt32Array = array(ArrayType::BONES).try_to().unwrap_or_default();
        let weights: PackedFloat32Array = array(ArrayType::WEIGHTS).try_to().unwrap_or_default();
        let positions = positions.as_slice().iter();
        if let Hold::Rigid(..) = self.hold {
            points.extend(positions.filter_map(|&position| skinned(position, &[0], &[1.0], pulls)));
        } else if let Some(width @ 1..) = slots.len().checked_div(positions.len()) {
            let vertices = positions.zip(slots.as_slice().chunks(width).zip(weights.as_slice().chunks(width)));
            points.extend(vertices.filter_map(|(&at, (slots, weights))| skinned(at, slots, weights, pulls)));
        }
    }
}

fn skinned(at: Vector3, slots: &[i32], weights: &[f32], pulls: &[Option<(usize, Transform3D)>]) -> Option<SkinPoint> {
    let mut heaviest: Vec<_> = slots.iter().zip(weights).filter(|(_, weight)| **weight > 0.0).collect();
    heaviest.sort_by(|a, b| b.1.total_cmp(a.1));
    let (mut joints, mut shares, mut sum) = ([0; 4], [0.0; 4], Vector3::ZERO);
    for (index, (&slot, &weight)) in heaviest.into_iter().take(4).enumerate() {
        let (joint, to_model) = (*pulls.get(usize::try_from(slot).ok()?)?)?;
        (joints[index], shares[index], sum) = (joint, weight, sum + to_model * at * weight);
    }
    let total: f32 = shares.iter().sum();
    (total > 0.0).then(|| SkinPoint::new(vec3(sum / total), joints, shares))
}

/// The skeleton in its bind pose, and the points of the meshes on it.
pub fn read(bones: &Bones, pieces: &[Piece]) -> Result<(Skeleton, Vec<SkinPoint>), Error> {
    let binding = |piece: &Piece| {
        SkinBinding::new(piece.binds(bones).into_iter().flatten().map(|(joint, inverse)| (joint, matrix(inverse))))
    };
    let bindings: Vec<_> = pieces.iter().filter(|piece| matches!(piece.hold, Hold::Skin(_))).map(binding).collect();
    let skeleton = bones.skeleton.clone().with_bind_pose(&bindings)?;
    let (rests, mut points) = (skeleton.model_matrices(&skeleton.rest_pose()), Vec::new());
    for piece in pieces {
        let to_model = |(joint, inverse): (usize, Transform3D)| (joint, from_matrix(&rests[joint]) * inverse);
        let pulls: Vec<_> = piece.binds(bones).into_iter().map(|bind| bind.map(to_model)).collect();
        (0..piece.mesh.get_surface_count()).for_each(|surface| piece.add_points(surface, &pulls, &mut points));
    }
    Ok((skeleton, points))
}
