//! FBX meshes and skins.

use std::collections::HashMap;

use glam::DAffine3;
use serde_json::{Value, json};
use surefoot::SkinPoint;
use ufbx::{Node, Scene, SkinDeformer};

use super::joints::{Joints, skin_of};
use super::material::Materials;
use super::math::{affine, wide_vector};
use super::merge::Merger;
use crate::error::Result;
use crate::gltf::Builder;
use crate::math::{narrow, transform_normal, try_inverse};
use crate::mesh::skin_point;
use crate::{Mesh, limits};

/// Adds every mesh. Without `materials`, they get no normals, colours or textures.
pub(super) fn add_meshes(
    scene: &Scene,
    joints: &Joints,
    builder: &mut Builder,
    mut materials: Option<&mut Materials>,
) -> Result<()> {
    let nodes = (&scene.nodes).into_iter().filter(|node| !is_lower_detail(node));
    let holders: Vec<(&Node, &ufbx::Mesh)> = nodes.filter_map(|node| Some((node, &**node.mesh.as_ref()?))).collect();
    limits::TRIANGLES.check(holders.iter().map(|(_, mesh)| mesh.num_triangles).fold(0, usize::saturating_add))?;
    limits::CORNERS.check(holders.iter().map(|(_, mesh)| mesh.max_face_triangles + 2).max().unwrap_or(0))?;
    let mut written = HashMap::new();
    for (node, mesh) in holders.into_iter().filter(|(_, mesh)| mesh.num_triangles > 0) {
        let skin = skin_of(node).and_then(|deformer| Skin::new(deformer, joints));
        let placement = skin.as_ref().map_or(affine(&node.geometry_to_node), |skin| skin.space);
        // Instances share one mesh, unless their materials or pivots differ.
        let paints: Vec<u32> = node.materials.iter().map(|material| material.element.typed_id).collect();
        let key = (mesh.element.typed_id, paints, placement.to_cols_array().map(f64::to_bits));
        let index = match written.get(&key) {
            Some(&index) => index,
            None => {
                let source = Source { node, mesh, placement, skin: skin.as_ref(), shaded: materials.is_some() };
                let primitives = source.add_primitives(builder, materials.as_deref_mut())?;
                let index =
                    builder.document.push("meshes", json!({"name": *node.element.name, "primitives": primitives}));
                *written.entry(key).or_insert(index)
            }
        };
        if let Some(skin) = skin.and_then(|skin| builder.add_skin(&skin.joints)) {
            builder.add_root_node(json!({"name": *node.element.name, "mesh": index, "skin": skin}));
        } else if let Some(joint) = joints.of(node) {
            builder.document.json["nodes"][joint]["mesh"] = index.into();
        }
    }
    Ok(())
}

fn is_lower_detail(node: &Node) -> bool {
    std::iter::successors(Some(node), |node| node.parent.as_deref()).any(|node| {
        let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
        group.is_some_and(|group| group.children[0].element.typed_id != node.element.typed_id)
    })
}

struct Skin<'a> {
    deformer: &'a SkinDeformer,
    /// From the mesh's own space to the world, as it was bound. Vertices are stored in the latter.
    space: DAffine3,
    /// Each slot's joint and inverse bind matrix.
    joints: Vec<(usize, DAffine3)>,
    /// Each cluster's slot. Two clusters may have one bone, which a glTF skin may list only once.
    slots: Vec<usize>,
    /// The slot nearest the root, for vertices with no weight.
    top: usize,
}

impl<'a> Skin<'a> {
    fn new(deformer: &'a SkinDeformer, joints: &Joints) -> Option<Self> {
        let first = deformer.clusters.first()?;
        let space = affine(&first.bind_to_world) * affine(&first.geometry_to_bone);
        let (space, to_mesh) = try_inverse(&space).map_or((DAffine3::IDENTITY, DAffine3::IDENTITY), |it| (space, it));
        let mut skin = Self { deformer, space, joints: Vec::new(), slots: Vec::new(), top: 0 };
        let mut slot_of_joint = HashMap::new();
        for cluster in &deformer.clusters {
            let joint = joints.of(cluster.bone_node.as_ref()?)?;
            skin.slots.push(*slot_of_joint.entry(joint).or_insert_with(|| {
                skin.joints.push((joint, affine(&cluster.geometry_to_bone) * to_mesh));
                skin.joints.len() - 1
            }));
        }
        skin.top = (0..skin.joints.len()).min_by_key(|&slot| skin.joints[slot].0)?;
        Some(skin)
    }

    fn influences(&self, vertex: usize) -> Vec<(usize, f32)> {
        let weights = self.deformer.vertices.get(vertex).and_then(|vertex| {
            self.deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
        });
        weights.unwrap_or_default().iter().map(|it| (self.slots[it.cluster_index as usize], it.weight as f32)).collect()
    }
}

/// A mesh, as one node shows it.
struct Source<'a> {
    node: &'a Node,
    mesh: &'a ufbx::Mesh,
    placement: DAffine3,
    skin: Option<&'a Skin<'a>>,
    shaded: bool,
}

impl Source<'_> {
    fn add_primitives(&self, builder: &mut Builder, mut materials: Option<&mut Materials>) -> Result<Vec<Value>> {
        let (mut primitives, mut merger) = (Vec::new(), Merger::new(self.mesh.num_vertices));
        for part in self.mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let mut mesh = self.triangulate(part, &mut merger);
            let material = self.node.materials.get(part.index as usize);
            if let (Some(materials), Some(material)) = (materials.as_deref_mut(), material) {
                materials.paint(material, &mut mesh);
            }
            mesh.check(self.skin.map_or(1, |skin| skin.joints.len()))?;
            let name = material.map_or("", |material| &material.element.name);
            primitives.push(builder.add_primitive(&mesh, name, self.skin.is_some()));
        }
        Ok(primitives)
    }

    /// The faces of one material. FBX has a normal and a texture coordinate for each corner; equal corners merge.
    fn triangulate(&self, part: &ufbx::MeshPart, merger: &mut Merger) -> Mesh {
        let ufbx::Mesh { vertex_normal: normals, vertex_uv: uvs, vertex_indices: vertices, .. } = self.mesh;
        let mut mesh = Mesh::new(&*self.node.element.name, Vec::new(), Vec::with_capacity(part.num_triangles));
        (mesh.normals, mesh.uvs) =
            ((self.shaded && normals.exists).then(Vec::new), (self.shaded && uvs.exists).then(Vec::new));
        merger.start_again();
        let mut point_of = |corner: u32, mesh: &mut Mesh| {
            let corner = corner as usize;
            let normal = mesh
                .normals
                .as_ref()
                .map(|_| narrow(transform_normal(&self.placement.matrix3, wide_vector(normals[corner]))));
            let uv = mesh.uvs.as_ref().map(|_| [uvs[corner].x as f32, uvs[corner].y as f32]);
            let key =
                (vertices[corner], normal.map(|it| it.to_array().map(f32::to_bits)), uv.map(|it| it.map(f32::to_bits)));
            let point = merger.point(key);
            if point as usize == mesh.points.len() {
                mesh.points.push(self.point(vertices[corner] as usize));
                mesh.normals.iter_mut().for_each(|normals| normals.extend(normal));
                mesh.uvs.iter_mut().for_each(|uvs| uvs.extend(uv.map(|[u, v]| [u, 1.0 - v])));
            }
            point
        };
        let mirrored = self.placement.matrix3.determinant() < 0.0;
        let mut corners = Vec::new();
        for &face in &part.face_indices {
            let count = ufbx::triangulate_face_vec(&mut corners, self.mesh, self.mesh.faces[face as usize]);
            for &[a, b, c] in &corners.as_chunks().0[..count as usize] {
                let triangle = if mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| point_of(corner, &mut mesh));
                mesh.triangles.push(triangle);
            }
        }
        mesh
    }

    fn point(&self, vertex: usize) -> SkinPoint {
        let stored = self.mesh.vertices.get(vertex).copied().unwrap_or_default();
        let position = narrow(self.placement.transform_point3(wide_vector(stored)));
        match self.skin {
            Some(skin) => skin_point(position, &mut skin.influences(vertex), skin.top),
            None => SkinPoint::rigid(position, 0),
        }
    }
}
