//! The tree of nodes.

use std::collections::HashSet;

use glam::{DAffine3, DMat4};
use serde_json::{Value, json};
use surefoot::{Quat, Transform, Vec3};

use super::document::Document;
use super::json::{self, Object};
use crate::error::{Error, Result};
use crate::limits::{self, Limit};
use crate::math::{decompose, matrix};

/// A file's nodes as joints: parents first, and otherwise depth first in the file's own order.
pub(crate) struct Nodes {
    /// Each joint's node.
    pub node: Vec<usize>,
    /// Each node's joint.
    joint: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub names: Vec<String>,
    pub pose: Vec<Transform>,
    /// Each joint in world space, with any shear that its matrices have.
    pub world: Vec<DAffine3>,
    /// Whether each joint is in the scene that the file shows, and is not hidden.
    pub shown: Vec<bool>,
}

impl Nodes {
    pub fn read(document: &Document, limit: &Limit) -> Result<Self> {
        let count = document.count("nodes");
        limit.check(count)?;
        let children = document.all("nodes").map(|node| node.wholes("children")).collect::<Result<Vec<_>>>()?;
        let order = parents_first(document, &children)?;
        let mut nodes = Self {
            node: order.iter().map(|&(node, _)| node).collect(),
            joint: vec![0; count],
            parents: order.iter().map(|&(_, parent)| parent).collect(),
            names: Vec::with_capacity(count),
            pose: Vec::with_capacity(count),
            world: Vec::with_capacity(count),
            shown: Vec::with_capacity(count),
        };
        let (in_scene, mut hidden) = (scene_roots(document)?, Vec::<bool>::with_capacity(count));
        for (joint, &(index, parent)) in order.iter().enumerate() {
            let node = document.get("nodes", index)?;
            let (transform, local) = read_transform(node)?;
            nodes.joint[index] = joint;
            nodes.names.push(node.name().to_owned());
            nodes.pose.push(transform);
            nodes.world.push(parent.map_or(local, |parent| nodes.world[parent] * local));
            let is_hidden = node.extension("KHR_node_visibility").is_some_and(|it| it.value["visible"] == false);
            hidden.push(is_hidden || parent.is_some_and(|parent| hidden[parent]));
            nodes.shown.push(!hidden[joint] && (in_scene[index] || parent.is_some_and(|parent| nodes.shown[parent])));
        }
        Ok(nodes)
    }

    /// The joint of a node that something refers to.
    pub fn joint(&self, node: usize) -> Result<usize> {
        let missing = || Error::invalid(format!("it refers to nodes[{node}], but has {}", self.joint.len()));
        self.joint.get(node).copied().ok_or_else(missing)
    }
}

/// Each node, with its parent's place in the same list.
fn parents_first(document: &Document, children: &[Vec<usize>]) -> Result<Vec<(usize, Option<usize>)>> {
    let mut has_parent = vec![false; children.len()];
    for &child in children.iter().flatten() {
        let node = document.get("nodes", child)?;
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(node.fault("has two parents, or is in a cycle of nodes"));
        }
    }
    let mut waiting: Vec<_> =
        (0..children.len()).rev().filter(|&node| !has_parent[node]).map(|node| (node, None, 1)).collect();
    let mut order = Vec::with_capacity(children.len());
    while let Some((node, parent, depth)) = waiting.pop() {
        limits::DEPTH.check(depth)?;
        waiting.extend(children[node].iter().rev().map(|&child| (child, Some(order.len()), depth + 1)));
        order.push((node, parent));
        has_parent[node] = false;
    }
    match has_parent.iter().position(|&unreached| unreached) {
        Some(node) => Err(document.get("nodes", node)?.fault("is in a cycle of nodes, or hangs from one")),
        None => Ok(order),
    }
}

/// Whether each node is listed by the default scene. If none is, they all count.
fn scene_roots(document: &Document) -> Result<Vec<bool>> {
    let scene = document.all("scenes").nth(json::whole(&document.json["scene"]).unwrap_or(0));
    let roots = scene.map(|scene| scene.wholes("nodes")).transpose()?.unwrap_or_default();
    let mut listed = vec![roots.is_empty(); document.count("nodes")];
    for root in roots {
        listed[document.get("nodes", root)?.index] = true;
    }
    Ok(listed)
}

fn read_transform(node: Object) -> Result<(Transform, DAffine3)> {
    if let Some(columns) = node.numbers::<16>("matrix")? {
        let local = affine(columns);
        return Ok((decompose(&local, &Transform::IDENTITY), local));
    }
    let transform = Transform {
        translation: node.numbers("translation")?.map_or(Vec3::ZERO, Vec3::from),
        rotation: node.numbers("rotation")?.map_or(Quat::IDENTITY, |rotation| unit(rotation.into())),
        scale: node.numbers("scale")?.map_or(Vec3::ONE, Vec3::from),
    };
    Ok((transform, matrix(&transform)))
}

/// A rotation of length 1, with its own bits if it was near enough already.
pub(super) fn unit(rotation: Quat) -> Quat {
    let length_squared: f32 = rotation.to_array().iter().map(|value| value * value).sum();
    if (length_squared - 1.0).abs() < 5e-7 { rotation } else { rotation.normalize() }
}

pub(super) fn affine(columns: [f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
}

/// Stores a node's transform as its three parts, which a clip can animate and a matrix cannot.
pub(crate) fn write_transform(node: &mut Value, transform: &Transform) {
    let Some(node) = node.as_object_mut() else { return };
    node.remove("matrix");
    let Transform { translation, rotation, scale } = *transform;
    let parts = [
        ("translation", translation == Vec3::ZERO, json::numbers(&translation.to_array())),
        (
            "rotation",
            rotation == Quat::IDENTITY,
            json::numbers(&unit(rotation).to_array().map(|it| it.clamp(-1.0, 1.0))),
        ),
        ("scale", scale == Vec3::ONE, json::numbers(&scale.to_array())),
    ];
    for (key, is_default, value) in parts {
        if is_default {
            node.remove(key)
        } else {
            node.insert(key.to_owned(), value)
        };
    }
}

/// Puts a new node above the roots of the scene that the file shows, and gives its index.
pub(crate) fn add_root(document: &mut Document, name: &str) -> usize {
    let wholes = |value: &Value| json::list(value).iter().filter_map(json::whole).collect::<Vec<_>>();
    let count = document.count("nodes");
    let mut is_root = scene_roots(document).unwrap_or_else(|_| vec![true; count]);
    for child in document.all("nodes").flat_map(|node| wholes(&node.value["children"])) {
        is_root[child] = false;
    }
    let children: Vec<usize> = (0..count).filter(|&node| is_root[node]).collect();
    let root = document.push("nodes", json!({"name": name}));
    if !children.is_empty() {
        document.json["nodes"][root]["children"] = children.into();
    }
    if document.count("scenes") == 0 {
        document.json["scene"] = document.push("scenes", json!({})).into();
    }
    let shown = json::whole(&document.json["scene"]).unwrap_or(0);
    for (index, scene) in document.json["scenes"].as_array_mut().into_iter().flatten().enumerate() {
        let (moved, mut kept): (Vec<usize>, Vec<usize>) =
            wholes(&scene["nodes"]).into_iter().partition(|&node| is_root.get(node) == Some(&true));
        if index == shown || !moved.is_empty() {
            kept.push(root);
            scene["nodes"] = kept.into();
        }
    }
    root
}

/// Puts a new node above these, which are siblings, in their place in their parent or in each scene. Gives its index.
pub(crate) fn add_parent(document: &mut Document, name: &str, children: &[usize]) -> usize {
    let parent = document.count("nodes");
    let moved: HashSet<usize> = children.iter().copied().collect();
    let is_moved = |node: &Value| json::whole(node).is_some_and(|node| moved.contains(&node));
    for (collection, key) in [("nodes", "children"), ("scenes", "nodes")] {
        let owners = document.json.get_mut(collection).and_then(Value::as_array_mut).into_iter().flatten();
        for listed in owners.filter_map(|owner| owner.get_mut(key)?.as_array_mut()) {
            if let Some(first) = listed.iter().position(is_moved) {
                listed[first] = parent.into();
                listed.retain(|node| !is_moved(node));
            }
        }
    }
    let node = if children.is_empty() { json!({"name": name}) } else { json!({"name": name, "children": children}) };
    document.push("nodes", node)
}
