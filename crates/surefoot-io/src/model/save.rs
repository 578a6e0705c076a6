//! Writing a model.

use std::path::Path;

use serde_json::Value;

use super::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::gltf::{self, Document};
use crate::write_atomically;

impl Model {
    /// Writes one file that needs no other, in the format that its extension names: `.glb`, `.vrm` or `.gltf`.
    /// The source's meshes, materials, textures, clips and extensions are kept. If it fails, an existing file stays
    /// as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb" | "vrm") => self.to_glb(),
            Some("gltf") => self.document().into_gltf(),
            _ => Err(Error::new(ErrorKind::Unsupported, "its format is not known\n  end its name in .glb or .gltf")),
        };
        write_atomically(path, &bytes.map_err(|error| error.writing(path))?)
    }

    /// The bytes that [`save`](Self::save) writes to a `.glb` file.
    pub fn to_glb(&self) -> Result<Vec<u8>, Error> {
        self.document().into_glb()
    }

    /// The stored document, with the pose and the clips as they are now.
    fn document(&self) -> Document {
        let mut document = Document::clone(&self.stored.document);
        let mut animated = vec![false; self.pose.len()];
        let mut animations: Vec<Value> = Vec::new();
        for (clip, stored) in self.clips.iter().zip(&self.stored.animations) {
            if let Some(index) = stored {
                animations.push(document.json["animations"][index].take());
            } else {
                animations.extend(gltf::write_clip(&mut document, clip, &self.stored.nodes));
                clip.tracks().iter().for_each(|track| animated[track.joint] = true);
            }
        }
        document.json["animations"] = animations.into();
        for (joint, local) in self.pose.iter().enumerate() {
            let node = &mut document.json["nodes"][self.stored.nodes[joint]];
            if *local != self.stored.pose[joint] || (animated[joint] && node.get("matrix").is_some()) {
                gltf::write_transform(node, local);
            }
        }
        document
    }
}
