//! FBX meshes and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::json;
use ufbx::{Node, Scene};

use super::joints::{Joints, skin_of};
use super::material::Materials;
use super::math::{affine, property};
use super::primitive::Source;
use super::shapes;
use super::skin::Skin;
use crate::error::Result;
use crate::flaws::Flaws;
use crate::gltf::Builder;
use crate::limits;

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
