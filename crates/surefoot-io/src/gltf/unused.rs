//! Finding and dropping the data that nothing in a document uses.
//!
//! An unknown extension or an `extras` may refer to an item by its index. So any whole number in one counts as a use,
//! and nothing at or below such an index is renumbered.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::{Value, json};

use super::document::{Document, MESHOPT_EXTENSIONS};
use super::json::{list, whole};

/// The starts of the names of extensions whose references are all in the tables below.
const UNDERSTOOD: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_draco_",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_meshopt_",
    "KHR_node_visibility",
    "KHR_texture_",
];

/// A top-level list.
pub(super) struct Collection {
    name: &'static str,
    /// The places that hold an index into it. `*` is every item or field.
    references: &'static [&'static str],
    /// An item that keeps a place, and holds none of the file's data.
    pub blank: fn() -> Value,
}

pub(super) const ACCESSORS: Collection = Collection {
    name: "accessors",
    references: &[
        "animations/*/samplers/*/input",
        "animations/*/samplers/*/output",
        "meshes/*/primitives/*/attributes/*",
        "meshes/*/primitives/*/indices",
        "meshes/*/primitives/*/targets/*/*",
        "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
        "skins/*/inverseBindMatrices",
    ],
    blank: || json!({"componentType": 5126, "count": 1, "type": "SCALAR"}),
};

pub(super) const VIEWS: Collection = Collection {
    name: "bufferViews",
    references: &[
        "accessors/*/bufferView",
        "accessors/*/sparse/*/bufferView",
        "images/*/bufferView",
        "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
    ],
    blank: || json!({"buffer": 0, "byteLength": 1}),
};

pub(super) const IMAGES: Collection = Collection {
    name: "images",
    references: &["textures/*/source", "textures/*/extensions/*/source"],
    blank: || json!({"uri": format!("data:image/png;base64,{ONE_PIXEL}")}),
};

const ONE_PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==";

impl Document {
    /// Whether anything may refer to each item.
    pub(super) fn used(&mut self, collection: &Collection) -> Vec<bool> {
        let mut used = vec![false; self.count(collection.name)];
        self.opaque_numbers().range(..used.len()).for_each(|&index| used[index] = true);
        self.visit_references(collection, &mut |reference| {
            whole(reference).and_then(|index| used.get_mut(index)).into_iter().for_each(|used| *used = true);
        });
        used
    }

    /// Makes blank each item that is not `kept`, which changes no index.
    pub(super) fn blank(&mut self, collection: &Collection, kept: &[bool]) {
        for index in (0..kept.len()).filter(|&index| !kept[index]) {
            self.json[collection.name][index] = (collection.blank)();
        }
    }

    /// Removes each item that is not `kept`, or makes it blank where its place must stay.
    pub(super) fn retain(&mut self, collection: &Collection, kept: &[bool]) {
        self.blank(collection, kept);
        let fixed = self.opaque_numbers().range(..kept.len()).next_back().map_or(0, |last| last + 1);
        let staying: Vec<usize> = (0..kept.len()).filter(|&index| index < fixed || kept[index]).collect();
        if staying.len() == kept.len() {
            return;
        }
        self.visit_references(collection, &mut |reference| {
            if let Some(place) = whole(reference).and_then(|index| staying.binary_search(&index).ok()) {
                *reference = place.into();
            }
        });
        let items = &mut self.json[collection.name];
        *items = staying.iter().map(|&index| items[index].take()).collect();
    }

    /// Drops the accessors, views and bytes that nothing uses, such as the keys of a clip that was replaced.
    pub(super) fn drop_unused_data(&mut self) {
        for collection in [&ACCESSORS, &VIEWS] {
            let used = self.used(collection);
            self.retain(collection, &used);
        }
        let mut ranges = Vec::new();
        self.visit_stored_bytes(&mut |_, range| ranges.push(range));
        ranges.sort_by_key(|range| range.start);
        // Views may overlap. Each run of them moves as one, by a multiple of four bytes, which keeps it aligned.
        let (mut packed, mut shifts, mut end) = (Vec::new(), Vec::new(), 0);
        for range in ranges {
            if range.start > end || shifts.is_empty() {
                packed.resize(packed.len().next_multiple_of(4) + range.start % 4, 0);
                shifts.push((range.start, packed.len()));
                end = range.start;
            }
            packed.extend(&self.binary[end..end.max(range.end)]);
            end = end.max(range.end);
        }
        self.visit_stored_bytes(&mut |part, range| {
            let (from, to) = shifts[shifts.partition_point(|&(from, _)| from <= range.start) - 1];
            part["byteOffset"] = (range.start - from + to).into();
        });
        self.binary = packed;
    }

    /// Each view, or compression extension of one, that points into the binary data.
    fn visit_stored_bytes(&mut self, action: &mut dyn FnMut(&mut Value, Range<usize>)) {
        let size = self.binary.len();
        let compressed = MESHOPT_EXTENSIONS.map(|name| format!("bufferViews/*/extensions/{name}"));
        for path in compressed.iter().map(String::as_str).chain(["bufferViews/*"]) {
            visit(&mut self.json, path, &mut |part| {
                let start = whole(&part["byteOffset"]).unwrap_or(0);
                let range = whole(&part["byteLength"]).map(|length| start..start.saturating_add(length));
                if let Some(range) = range.filter(|range| part["buffer"] == 0 && range.end <= size) {
                    action(part, range);
                }
            });
        }
    }

    fn visit_references(&mut self, collection: &Collection, action: &mut dyn FnMut(&mut Value)) {
        collection.references.iter().for_each(|path| visit(&mut self.json, path, action));
    }

    fn opaque_numbers(&self) -> BTreeSet<usize> {
        let (mut numbers, mut waiting) = (BTreeSet::new(), vec![(&self.json, false)]);
        while let Some((value, is_opaque)) = waiting.pop() {
            numbers.extend(whole(value).filter(|_| is_opaque));
            waiting.extend(list(value).iter().map(|item| (item, is_opaque)));
            for (key, field) in value.as_object().into_iter().flatten() {
                let Some(extensions) = field.as_object().filter(|_| key == "extensions") else {
                    waiting.push((field, is_opaque || key == "extras"));
                    continue;
                };
                let is_unknown = |name: &str| !UNDERSTOOD.iter().any(|start| name.starts_with(start));
                waiting.extend(extensions.iter().map(|(name, body)| (body, is_opaque || is_unknown(name))));
            }
        }
        numbers
    }
}

fn visit(value: &mut Value, path: &str, action: &mut dyn FnMut(&mut Value)) {
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match (step, value) {
        ("", value) => action(value),
        ("*", Value::Array(items)) => items.iter_mut().for_each(|item| visit(item, rest, action)),
        ("*", Value::Object(fields)) => fields.values_mut().for_each(|field| visit(field, rest, action)),
        (key, value) => value.get_mut(key).into_iter().for_each(|field| visit(field, rest, action)),
    }
}
