//! A glTF file with all of its data gathered into one buffer.

use std::ops::Range;

use serde_json::{Value, json};

use super::json::{Object, list};
use crate::error::Result;
use crate::format::image_type;

pub(super) const MESHOPT_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Clone)]
pub(crate) struct Document {
    pub json: Value,
    /// Buffer 0. Any other buffer has no data, and only stands for what compressed views expand to.
    pub(super) binary: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        let asset = json!({"version": "2.0", "generator": "Surefoot"});
        Self { json: json!({"asset": asset, "buffers": [{}], "scene": 0, "scenes": [{}]}), binary: Vec::new() }
    }

    pub(super) fn all(&self, collection: &'static str) -> impl ExactSizeIterator<Item = Object<'_>> {
        Object::all(&self.json, collection)
    }

    pub(super) fn count(&self, collection: &str) -> usize {
        list(&self.json[collection]).len()
    }

    pub(super) fn get(&self, collection: &'static str, index: usize) -> Result<Object<'_>> {
        Object::get(&self.json, collection, index)
    }

    /// Adds to a top-level list, and gives the new item's index.
    pub fn push(&mut self, collection: &str, item: Value) -> usize {
        push(&mut self.json[collection], item)
    }

    /// Names an extension, once, in `extensionsUsed` or `extensionsRequired`.
    pub fn declare(&mut self, names: &str, extension: &str) {
        if !list(&self.json[names]).iter().any(|name| name == extension) {
            self.push(names, extension.into());
        }
    }

    /// Whether it has nothing that only a character would: no skin, no clip and no avatar.
    pub fn is_scenery(&self) -> bool {
        let is_avatar = ["VRM", "VRMC_vrm"].iter().any(|name| self.json["extensions"].get(name).is_some());
        self.count("skins") + self.count("animations") == 0 && !is_avatar
    }

    /// Adds a buffer view of these bytes, and gives its index.
    pub(super) fn push_view(&mut self, bytes: &[u8]) -> usize {
        let range = append(&mut self.binary, bytes);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": range.start, "byteLength": range.len()}))
    }

    /// The bytes that a buffer view, or its compression extension, points at.
    pub(super) fn bytes(&self, view: Object) -> Result<&[u8]> {
        let (start, length) = (view.whole("byteOffset")?.unwrap_or(0), view.required("byteLength")?);
        let bytes = self.binary.get(start..start.saturating_add(length)).filter(|_| view.value["buffer"] == 0);
        bytes.ok_or_else(|| view.fault("is in a buffer that has no data"))
    }

    /// The new view's index and the image's media type, if these bytes are an image.
    pub(super) fn push_image_view(&mut self, bytes: &[u8]) -> Option<(usize, &'static str)> {
        image_type(bytes).map(|media_type| (self.push_view(bytes), media_type))
    }
}

/// Every component type is aligned at a multiple of four bytes.
pub(super) fn append(binary: &mut Vec<u8>, bytes: &[u8]) -> Range<usize> {
    let start = binary.len().next_multiple_of(4);
    binary.resize(start, 0);
    binary.extend_from_slice(bytes);
    start..binary.len()
}

/// Adds to a list, making it if need be, and gives the new item's index.
pub(super) fn push(items: &mut Value, item: Value) -> usize {
    match items.as_array_mut() {
        Some(items) => items.push(item),
        None => *items = json!([item]),
    }
    list(items).len() - 1
}
