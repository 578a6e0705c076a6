//! Morph targets: their default weights, and which of one file's are which of another's.

use serde_json::Value;

use super::document::Document;
use super::json::{Object, list, whole};

/// A node whose mesh has morph targets.
#[derive(Clone, Copy)]
pub(super) struct Morph<'a> {
    pub node: Object<'a>,
    mesh: Object<'a>,
    pub count: usize,
}

impl<'a> Morph<'a> {
    pub fn of(document: &'a Document, node: Object<'a>) -> Option<Self> {
        let mesh = document.get("meshes", whole(&node.value["mesh"])?).ok()?;
        let count = mesh.children("primitives").map(|primitive| primitive.children("targets").len()).max()?;
        (count > 0).then_some(Self { node, mesh, count })
    }

    /// A target's weight while no clip plays.
    pub fn weight(&self, target: usize) -> f32 {
        let weights = self.node.child("weights").or(self.mesh.child("weights"));
        weights.and_then(|weights| weights.value[target].as_f64()).unwrap_or(0.0) as f32
    }

    /// The one in `document` whose node or mesh has this one's name, or else that has its targets' names.
    pub fn twin_in(&self, document: &'a Document) -> Option<Self> {
        let all: Vec<Self> = document.all("nodes").filter_map(|node| Self::of(document, node)).collect();
        let bare = |name: &'a str| name.rsplit([':', '|']).next().unwrap_or(name);
        let same = |ours: &'a str, theirs: &'a str| !ours.is_empty() && bare(ours) == bare(theirs);
        let only = |is_like: &dyn Fn(&Self) -> bool| {
            let mut alike = all.iter().filter(|other| is_like(other));
            alike.next().filter(|_| alike.next().is_none()).copied()
        };
        only(&|other| same(self.node.name(), other.node.name()))
            .or_else(|| only(&|other| same(self.mesh.name(), other.mesh.name())))
            .or_else(|| only(&|other| !self.names().is_empty() && self.names() == other.names()))
    }

    /// For each target, the place of the same one among `other`'s, by name or else by order.
    pub fn places_in(&self, other: &Self) -> Vec<Option<usize>> {
        let (ours, theirs) = (self.names(), other.names());
        if ours.is_empty() || theirs.is_empty() {
            return (0..self.count).map(|target| (self.count == other.count).then_some(target)).collect();
        }
        ours.iter().map(|name| theirs.iter().position(|theirs| theirs == name)).collect()
    }

    fn names(&self) -> &'a [Value] {
        Some(list(&self.mesh.value["extras"]["targetNames"])).filter(|names| names.len() == self.count).unwrap_or(&[])
    }
}
