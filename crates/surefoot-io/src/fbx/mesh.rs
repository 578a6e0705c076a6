//! FBX meshes and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::DAffine3;
use serde_json::json;
use ufbx::{Node, Scene, SkinDeformer};

use super::joints::{Joints, skin_of};
use super::material::Materials;
use super::math::{affine, property};
use super::primitive::Source;
use super::shapes;
use crate::error::Result;
use crate::flaws::Flaws;
use crate::gltf::Builder;
use crate::limits;
use crate::math::try_inverse;

/// Adds every mesh, and gives each that has blend shapes with the glTF node that holds it. Without `materials`, they
/// get no normals, colours or textures.
pub(super) fn add_meshes<'a>(
    scene: &'a Scene,
    joints: &Joints,
    builder: &mut Builder,
    mut materials: Option<&mut Materials>,
    flaws: &mut Flaws,
) -> Result<Vec<(usize, &'a ufbx::Mesh)>> {
    let nodes = (&scene.nodes).into_iter().filter(|node| !is_lower_detail(node));
    let holders: Vec<(&Node, &ufbx::Mesh)> = nodes.filter_map(|node| Some((node, &**node.mesh.as_ref()?))).collect();
    let total =
        |count: fn(&ufbx::Mesh) -> usize| holders.iter().map(|(_, mesh)| count(mesh)).fold(0, usize::saturating_add);
    limits::TRIANGLES.check(total(|mesh| mesh.num_triangles))?;
    limits::CORNERS.check(holders.iter().map(|(_, mesh)| mesh.max_face_triangles + 2).max().unwrap_or(0))?;
    let (mut written, mut morphing, mut morphed_points) = (HashMap::new(), Vec::new(), 0);
    for (node, mesh) in holders {
        let name = &*node.element.name;
        if mesh.num_point_faces + mesh.num_line_faces > 0 {
            flaws.note("faces with fewer than three corners are skipped", name);
        }
        let skin = skin_of(node).and_then(|deformer| Skin::new(deformer, joints));
        let placement =
            skin.as_ref().map_or(joints.node_to_joint(node) * affine(&node.geometry_to_node), |it| it.space);
        // Instances share one mesh, unless their materials or pivots differ.
        let paints: Vec<u32> = node.materials.iter().map(|material| material.element.typed_id).collect();
        let key = (mesh.element.typed_id, paints, placement.to_cols_array().map(f64::to_bits));
        let index = match written.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let source = Source { node, mesh, placement, skin: skin.as_ref(), shaded: materials.is_some() };
                *new.insert(source.add_mesh(builder, materials.as_deref_mut(), flaws, &mut morphed_points)?)
            }
        };
        let Some(index) = index else { continue };
        let holder = match (skin.and_then(|skin| builder.add_skin(&skin.joints)), joints.of(node)) {
            (Some(skin), _) => builder.add_root_node(json!({"name": name, "skin": skin})),
            // In glTF, hiding a node would hide its children too.
            (None, Some(joint)) if is_hidden(node) && !node.children.is_empty() => {
                builder.add_child_node(joint, json!({"name": format!("{name}Shape")}))
            }
            (None, Some(joint)) => joint,
            (None, None) => continue,
        };
        builder.document.json["nodes"][holder]["mesh"] = index.into();
        if is_hidden(node) {
            builder.hide(holder);
        }
        morphing.extend(shapes::targets(mesh).next().map(|_| (holder, mesh)));
    }
    Ok(morphing)
}

fn is_hidden(node: &Node) -> bool {
    let inherits = |node: &Node| property(&node.element, "Visibility Inheritance").is_none_or(|it| it.x != 0.0);
    std::iter::successors(Some(node), |node| node.parent.as_deref().filter(|_| inherits(node)))
        .any(|node| !node.visible)
}

fn is_lower_detail(node: &Node) -> bool {
    std::iter::successors(Some(node), |node| node.parent.as_deref()).any(|node| {
        let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
        group.is_some_and(|group| group.children[0].element.typed_id != node.element.typed_id)
    })
}

pub(super) struct Skin<'a> {
    deformer: &'a SkinDeformer,
    /// From the mesh's own space to the world, as it was bound. Vertices are stored in the latter.
    space: DAffine3,
    /// Each slot's joint and inverse bind matrix.
    pub joints: Vec<(usize, DAffine3)>,
    /// Each cluster's slot. Two clusters may have one bone, which a glTF skin may list only once.
    slots: Vec<usize>,
    /// The slot nearest the root, for vertices with no weight.
    pub top: usize,
}

impl<'a> Skin<'a> {
    fn new(deformer: &'a SkinDeformer, joints: &Joints) -> Option<Self> {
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
