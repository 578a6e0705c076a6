//! The vertices and triangles of an FBX mesh, as glTF primitives.

use glam::DAffine3;
use serde_json::{Value, json};
use surefoot::SkinPoint;
use ufbx::{BlendShape, Node, UvSet};

use super::material::{Materials, uv_set_of};
use super::math::wide_vector;
use super::merge::Merger;
use super::shapes;
use super::skin::Skin;
use crate::error::Result;
use crate::flaws::Flaws;
use crate::gltf::{Builder, Finish};
use crate::limits;
use crate::math::{narrow, transform_normal};
use crate::mesh::{Mesh, skin_point};

/// A mesh, as one node shows it.
pub(super) struct Source<'a> {
    pub node: &'a Node,
    pub mesh: &'a ufbx::Mesh,
    pub placement: DAffine3,
    pub skin: Option<&'a Skin<'a>>,
    pub shaded: bool,
}

impl Source<'_> {
    /// Gives the new mesh's index, unless it has no triangles. `morphed_points` counts those of all the meshes so far.
    pub fn add_mesh(
        &self,
        builder: &mut Builder,
        mut materials: Option<&mut Materials>,
        flaws: &mut Flaws,
        morphed_points: &mut usize,
    ) -> Result<Option<usize>> {
        let (names, targets): (Vec<&str>, Vec<&BlendShape>) = shapes::targets(self.mesh).unzip();
        let (mut primitives, mut merger) = (Vec::new(), Merger::new(self.mesh.num_vertices));
        for part in self.mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = self.node.materials.get(part.index as usize).map(|material| &**material);
            // The set that the texture uses comes first, since some viewers know no other.
            let mut uv_sets: Vec<&UvSet> =
                self.mesh.uv_sets.iter().filter(|set| self.shaded && set.vertex_uv.exists).collect();
            uv_sets.sort_by_key(|set| material.and_then(uv_set_of) != Some(&set.name));
            let (corners, triangles) = self.triangulate(part, &mut merger);
            let mut mesh = self.surface(&corners, triangles, uv_sets.first().copied());
            let painter = materials.as_deref_mut().zip(material);
            let finish =
                painter.map_or(Finish::default(), |(materials, material)| materials.paint(material, &mut mesh));
            mesh.mend(flaws);
            mesh.check(self.skin.map_or(1, |skin| skin.joints.len()))?;
            if mesh.triangles.is_empty() {
                continue;
            }
            let mut primitive = builder.add_primitive(&mesh, finish, self.skin.is_some());
            self.add_other_sets(builder, &corners, &uv_sets, &mut primitive["attributes"]);
            *morphed_points = morphed_points.saturating_add(targets.len().saturating_mul(corners.len()));
            limits::MORPHED_POINTS.check(*morphed_points)?;
            if !targets.is_empty() {
                primitive["targets"] = targets.iter().map(|shape| self.add_target(builder, shape, &corners)).collect();
            }
            primitives.push(primitive);
        }
        let is_empty = primitives.is_empty();
        let mut mesh = json!({"name": *self.node.element.name, "primitives": primitives});
        if !targets.is_empty() {
            mesh["weights"] = shapes::weights(self.mesh, |channel| channel.weight).into();
            mesh["extras"] = json!({"targetNames": names});
        }
        Ok((!is_empty).then(|| builder.document.push("meshes", mesh)))
    }

    /// The faces of one material, and a corner for each of their points. FBX has a normal, texture coordinates and
    /// colours for each corner; equal corners merge.
    fn triangulate(&self, part: &ufbx::MeshPart, merger: &mut Merger) -> (Vec<usize>, Vec<[u32; 3]>) {
        let (mut corners, mut triangles) = (Vec::new(), Vec::with_capacity(part.num_triangles));
        merger.start_again();
        let mut point_of = |corner: u32| {
            let corner = corner as usize;
            let point = merger.point((self.mesh.vertex_indices[corner], self.looks(corner)));
            corners.extend((point as usize == corners.len()).then_some(corner));
            point
        };
        let (mirrored, mut cut) = (self.placement.matrix3.determinant() < 0.0, Vec::new());
        for &face in &part.face_indices {
            let count = ufbx::triangulate_face_vec(&mut cut, self.mesh, self.mesh.faces[face as usize]);
            for &[a, b, c] in &cut.as_chunks().0[..count as usize] {
                triangles.push(if mirrored { [a, c, b] } else { [a, b, c] }.map(&mut point_of));
            }
        }
        (corners, triangles)
    }

    /// The bits of all that sets a corner apart from the others of its vertex.
    fn looks(&self, corner: usize) -> Vec<u64> {
        if !self.shaded {
            return Vec::new();
        }
        let ufbx::Mesh { vertex_normal, uv_sets, color_sets, .. } = self.mesh;
        let normal = vertex_normal.exists.then(|| vertex_normal[corner]).into_iter().flat_map(|it| [it.x, it.y, it.z]);
        let uvs = uv_sets.iter().filter(|set| set.vertex_uv.exists).map(|set| set.vertex_uv[corner]);
        let colors = color_sets.iter().filter(|set| set.vertex_color.exists).map(|set| set.vertex_color[corner]);
        let numbers =
            normal.chain(uvs.flat_map(|it| [it.x, it.y])).chain(colors.flat_map(|it| [it.x, it.y, it.z, it.w]));
        numbers.map(f64::to_bits).collect()
    }

    fn surface(&self, corners: &[usize], triangles: Vec<[u32; 3]>, uv_set: Option<&UvSet>) -> Mesh {
        let points = corners.iter().map(|&corner| self.point(self.mesh.vertex_indices[corner] as usize)).collect();
        let normals = &self.mesh.vertex_normal;
        let normal = |&corner: &usize| narrow(transform_normal(&self.placement.matrix3, wide_vector(normals[corner])));
        Mesh {
            normals: (self.shaded && normals.exists).then(|| corners.iter().map(normal).collect()),
            uvs: uv_set.map(|set| uvs(set, corners)),
            ..Mesh::new(&*self.node.element.name, points, triangles)
        }
    }

    fn point(&self, vertex: usize) -> SkinPoint {
        let stored = self.mesh.vertices.get(vertex).copied().unwrap_or_default();
        let position = narrow(self.placement.transform_point3(wide_vector(stored)));
        match self.skin {
            Some(skin) => skin_point(position, &mut skin.influences(vertex), skin.top),
            None => SkinPoint::rigid(position, 0),
        }
    }

    /// Vertex colours, and every set of texture coordinates but the first.
    fn add_other_sets(&self, builder: &mut Builder, corners: &[usize], uv_sets: &[&UvSet], attributes: &mut Value) {
        for (index, set) in uv_sets.iter().enumerate().skip(1) {
            let values: Vec<[f32; 2]> = uvs(set, corners).into_iter().map(finite).collect();
            attributes[format!("TEXCOORD_{index}")] = builder.add_attribute(&values);
        }
        let color_sets = self.mesh.color_sets.iter().filter(|set| self.shaded && set.vertex_color.exists);
        for (index, set) in color_sets.enumerate() {
            let colors = corners.iter().map(|&corner| set.vertex_color[corner]);
            let color = |it: ufbx::Vec4| finite([it.x, it.y, it.z, it.w].map(|value| value.clamp(0.0, 1.0) as f32));
            attributes[format!("COLOR_{index}")] = builder.add_attribute(&colors.map(color).collect::<Vec<_>>());
        }
    }

    fn add_target(&self, builder: &mut Builder, shape: &BlendShape, corners: &[usize]) -> Value {
        let axes = &self.placement.matrix3;
        let vertices = || corners.iter().map(|&corner| self.mesh.vertex_indices[corner] as usize);
        let offset = |vertex| *axes * wide_vector(ufbx::get_blend_shape_vertex_offset(shape, vertex));
        let offsets: Vec<[f32; 3]> = vertices().map(|vertex| finite(narrow(offset(vertex)).to_array())).collect();
        let mut target = json!({"POSITION": builder.add_offsets(&offsets)});
        if self.shaded
            && self.mesh.vertex_normal.exists
            && shape.normal_offsets.iter().any(|&it| wide_vector(it).length() > 0.0)
        {
            let turn = |(vertex, &corner): (usize, &usize)| {
                let change = shape.normal_offsets.get(ufbx::get_blend_shape_offset_index(shape, vertex) as usize);
                let own = wide_vector(self.mesh.vertex_normal[corner]);
                let turned = own + change.copied().map(wide_vector).unwrap_or_default();
                finite(narrow(transform_normal(axes, turned) - transform_normal(axes, own)).to_array())
            };
            target["NORMAL"] = builder.add_attribute(&vertices().zip(corners).map(turn).collect::<Vec<_>>());
        }
        target
    }
}

/// FBX counts up from the bottom of a texture, and glTF down from the top.
fn uvs(set: &UvSet, corners: &[usize]) -> Vec<[f32; 2]> {
    corners.iter().map(|&corner| set.vertex_uv[corner]).map(|uv| [uv.x as f32, 1.0 - uv.y as f32]).collect()
}

fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value } else { 0.0 })
}
