//! A document for a character that did not come from glTF.

use std::sync::Arc;

use glam::{DAffine3, DMat4};
use serde_json::{Value, json};
use surefoot::{Skeleton, SkinPoint, Vec3};

use super::accessor::{Component, Usage};
use super::document::{Document, push};
use super::json;
use super::nodes::write_transform;
use crate::math::{model_matrices, try_inverse};
use crate::mesh::Mesh;

/// Writes nodes, skins and meshes. Meshes share their equal materials and textures.
pub(crate) struct Builder {
    pub document: Document,
    textures: Vec<(Arc<[u8]>, usize)>,
}

/// What a material has besides a mesh's colour and texture.
#[derive(Clone, Copy, Default)]
pub(crate) struct Finish<'a> {
    pub name: &'a str,
    /// Whether the texture's alpha lets light through.
    pub has_clear_texture: bool,
}

/// A skeleton and its meshes, with joint `j` as node `j`.
pub(crate) fn describe(skeleton: &Skeleton, meshes: &[Mesh]) -> Document {
    let mut builder = Builder::new(skeleton);
    let rest = model_matrices(skeleton, &skeleton.rest_pose());
    let inverse = |(joint, rest)| (joint, try_inverse(rest).unwrap_or(DAffine3::IDENTITY));
    let skin = builder.add_skin(&rest.iter().enumerate().map(inverse).collect::<Vec<_>>());
    for mesh in meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
        let primitive = builder.add_primitive(mesh, Finish::default(), true);
        let index = builder.document.push("meshes", json!({"name": mesh.name, "primitives": [primitive]}));
        builder.add_root_node(json!({"name": mesh.name, "mesh": index, "skin": skin}));
    }
    builder.document
}

impl Builder {
    /// Starts with a node for each joint, at rest.
    pub fn new(skeleton: &Skeleton) -> Self {
        let mut builder = Self { document: Document::new(), textures: Vec::new() };
        let mut roots = Vec::new();
        for (index, joint) in skeleton.joints().iter().enumerate() {
            let mut node = json!({"name": joint.name});
            write_transform(&mut node, &joint.rest);
            builder.document.push("nodes", node);
            match joint.parent {
                Some(parent) => _ = push(&mut builder.document.json["nodes"][parent]["children"], index.into()),
                None => roots.push(index),
            }
        }
        // The joints of a skin need a common root.
        match roots[..] {
            [] => {}
            [root] => builder.document.json["scenes"][0]["nodes"] = json!([root]),
            _ => _ = builder.add_root_node(json!({"name": "Scene", "children": roots})),
        }
        builder
    }

    /// Gives its index.
    pub fn add_root_node(&mut self, node: Value) -> usize {
        let index = self.document.push("nodes", node);
        push(&mut self.document.json["scenes"][0]["nodes"], index.into());
        index
    }

    /// Gives its index.
    pub fn add_child_node(&mut self, parent: usize, node: Value) -> usize {
        let index = self.document.push("nodes", node);
        push(&mut self.document.json["nodes"][parent]["children"], index.into());
        index
    }

    /// Hides a node, and all that hangs from it.
    pub fn hide(&mut self, node: usize) {
        self.document.json["nodes"][node]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
        self.document.declare("extensionsUsed", "KHR_node_visibility");
    }

    /// Adds a skin of these nodes and inverse bind matrices, and gives its index. An empty one is not added.
    pub fn add_skin(&mut self, joints: &[(usize, DAffine3)]) -> Option<usize> {
        joints.first()?;
        let columns = |(_, inverse): &(usize, DAffine3)| DMat4::from(*inverse).as_mat4().to_cols_array();
        let matrices = self.document.push_floats(&joints.iter().map(columns).collect::<Vec<_>>(), Usage::Plain);
        let nodes: Vec<usize> = joints.iter().map(|&(node, _)| node).collect();
        Some(self.document.push("skins", json!({"joints": nodes, "inverseBindMatrices": matrices})))
    }

    /// Adds a mesh's data and gives its primitive. If it is `skinned`, its points' joints are slots of the skin.
    pub fn add_primitive(&mut self, mesh: &Mesh, finish: Finish, skinned: bool) -> Value {
        let document = &mut self.document;
        let positions: Vec<[f32; 3]> = mesh.points.iter().map(|point| point.position.to_array()).collect();
        let mut attributes = json!({"POSITION": document.push_floats(&positions, Usage::Positions)});
        if let Some(normals) = &mesh.normals {
            let normals: Vec<[f32; 3]> = normals.iter().map(|normal| normal.normalize_or(Vec3::Y).to_array()).collect();
            attributes["NORMAL"] = document.push_floats(&normals, Usage::Attribute).into();
        }
        if let Some(uvs) = &mesh.uvs {
            attributes["TEXCOORD_0"] = document.push_floats(uvs, Usage::Attribute).into();
        }
        if skinned {
            let (slots, weights): (Vec<[u16; 4]>, Vec<[f32; 4]>) = mesh.points.iter().map(influences).unzip();
            let slots: Vec<u8> = slots.as_flattened().iter().flat_map(|slot| slot.to_le_bytes()).collect();
            attributes["JOINTS_0"] = document.push_accessor(&slots, Component::U16, 4, Usage::Attribute).into();
            attributes["WEIGHTS_0"] = document.push_floats(&weights, Usage::Attribute).into();
        }
        let corners: Vec<u8> = mesh.triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()).collect();
        let indices = document.push_accessor(&corners, Component::U32, 1, Usage::Indices);
        json!({"attributes": attributes, "indices": indices, "material": self.add_material(mesh, finish)})
    }

    /// Adds one value for each vertex, and gives its accessor.
    pub fn add_attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> Value {
        self.document.push_floats(values, Usage::Attribute).into()
    }

    /// Adds how far a morph target moves each vertex, and gives its accessor.
    pub fn add_offsets(&mut self, offsets: &[[f32; 3]]) -> Value {
        self.document.push_floats(offsets, Usage::Positions).into()
    }

    fn add_material(&mut self, mesh: &Mesh, Finish { name, has_clear_texture }: Finish) -> usize {
        let color = json::numbers(&mesh.color.map(|value| value.clamp(0.0, 1.0)));
        let mut surface = json!({"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.8});
        if let Some(texture) = mesh.texture.as_ref().filter(|_| mesh.uvs.is_some()).and_then(|it| self.add_texture(it))
        {
            surface["baseColorTexture"] = json!({"index": texture});
        }
        let mut material = json!({"pbrMetallicRoughness": surface});
        if !name.is_empty() {
            material["name"] = name.into();
        }
        if mesh.color[3] < 1.0 || has_clear_texture {
            material["alphaMode"] = "BLEND".into();
        }
        let known = json::list(&self.document.json["materials"]).iter().position(|other| *other == material);
        known.unwrap_or_else(|| self.document.push("materials", material))
    }

    fn add_texture(&mut self, image: &Arc<[u8]>) -> Option<usize> {
        if let Some(&(_, texture)) = self.textures.iter().find(|(other, _)| other == image) {
            return Some(texture);
        }
        let (view, media_type) = self.document.push_image_view(image)?;
        let source = self.document.push("images", json!({"bufferView": view, "mimeType": media_type}));
        let texture = self.document.push("textures", json!({"source": source}));
        self.textures.push((image.clone(), texture));
        Some(texture)
    }
}

/// glTF wants each joint once, slot 0 wherever there is no weight, and weights that add up to 1.
fn influences(point: &SkinPoint) -> ([u16; 4], [f32; 4]) {
    let mut merged = [0.0; 4];
    for (joint, weight) in point.joints.into_iter().zip(point.weights) {
        merged[point.joints.iter().position(|&first| first == joint).unwrap_or(0)] += weight.max(0.0);
    }
    let weights = SkinPoint::new(point.position, point.joints, merged).weights;
    (std::array::from_fn(|slot| if weights[slot] > 0.0 { point.joints[slot] as u16 } else { 0 }), weights)
}
