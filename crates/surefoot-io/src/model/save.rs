//! Writing a model.

use std::path::Path;

use serde_json::Value;
use surefoot::{Clip, Keys, Track};

use super::{Model, Origin};
use crate::bvh;
use crate::disk::write_atomically;
use crate::error::{Error, ErrorKind, Result};
use crate::gltf::{self, Document};
use crate::text::listed;

#[derive(PartialEq)]
enum Output {
    Glb,
    Vrm,
    VrmAnimation,
    Gltf,
    Bvh,
}

impl Output {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Ok(Self::Glb),
            Some("vrm") => Ok(Self::Vrm),
            Some("vrma") => Ok(Self::VrmAnimation),
            Some("gltf") => Ok(Self::Gltf),
            Some("bvh") => Ok(Self::Bvh),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                "that format cannot be written\n  end its name in .glb, .gltf or .bvh",
            )),
        }
    }
}

impl Model {
    /// Writes one file that needs no other, in the format that its extension names. If it fails, an existing file
    /// stays as it was.
    ///
    /// `.glb`, `.gltf`, `.vrm` and `.vrma` keep the source's meshes, materials, textures, clips and extensions. `.bvh`
    /// holds the skeleton and the first clip. [`losses`](Self::losses) names what is left out.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let is_animation = self.avatar.as_ref().is_some_and(|avatar| avatar.is_animation);
        let unsupported = |message: &str| Err(Error::new(ErrorKind::Unsupported, format!("{} {message}", self.label)));
        let bytes = Output::of(path).and_then(|output| match output {
            Output::Vrm if is_animation => unsupported("is a VRM animation, not an avatar\n  end the name in .vrma"),
            Output::VrmAnimation if !is_animation => unsupported("is not a VRM animation\n  end the name in .glb"),
            Output::Glb | Output::Vrm | Output::VrmAnimation => self.to_glb(),
            Output::Gltf => self.document().into_gltf(),
            Output::Bvh => self.to_bvh(self.clips.first()).map(String::into_bytes),
        });
        write_atomically(path, &bytes.map_err(|error| error.writing(path))?)
    }

    /// What [`save`](Self::save) would leave out of a file of this name, one sentence each. What was lost in reading
    /// is in [`warnings`](Self::warnings).
    pub fn losses(&self, path: impl AsRef<Path>) -> Vec<String> {
        let names = |clips: &mut dyn Iterator<Item = &Clip>| listed(clips.map(Clip::name));
        let mut losses = Vec::new();
        if Output::of(path.as_ref()) == Ok(Output::Bvh) {
            let rescales = |track: &&Track| matches!(&track.keys, Keys::Scale(keys) if keys.iter().any(|key| key.distance(keys[0]) > 1e-3 * keys[0].length()));
            let rescaled = self.clips.iter().take(1).flat_map(Clip::tracks).filter(rescales);
            losses.extend([
                (
                    "BVH holds no meshes, materials or textures",
                    listed(self.meshes.iter().map(|mesh| mesh.name.as_str())),
                ),
                ("BVH holds one clip, so the others are left out", names(&mut self.clips.iter().skip(1))),
                (
                    "BVH holds no changes of scale",
                    listed(rescaled.map(|track| self.skeleton.joints()[track.joint].name.as_str())),
                ),
            ]);
        } else {
            let added = || {
                self.clips.iter().zip(&self.stored.animations).filter_map(|(clip, origin)| match origin {
                    Origin::Added(extras) => Some((clip, extras)),
                    Origin::Stored(_) => None,
                })
            };
            let empty = added().filter(|(clip, extras)| clip.tracks().is_empty() && extras.is_still());
            losses.push(("glTF holds no clip that moves nothing", names(&mut empty.map(|(clip, _)| clip))));
            let damaged = added().flat_map(|(_, extras)| &extras.lost).map(String::as_str);
            losses.push(("damaged channels are left out", listed(damaged)));
        }
        losses
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(loss, names)| format!("{loss}: {names}"))
            .collect()
    }

    /// The skeleton and a clip of it as BVH, in the model's own units. Without a clip, the pose is the only frame.
    pub fn to_bvh(&self, clip: Option<&Clip>) -> Result<String, Error> {
        let joints = self.skeleton.joints();
        let mut kept = self.body();
        // Nodes above the skeleton are kept only as far as it takes to join it into one tree.
        let mut below: Vec<usize> = kept.iter().map(|&kept| kept.into()).collect();
        let total: usize = below.iter().sum();
        for (index, joint) in joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                below[parent] += below[index];
            }
        }
        if total == 0 {
            return Err(Error::invalid(format!("{} has no joints\n  BVH needs a skeleton", self.label)));
        }
        let Some(top) = below.iter().rposition(|&count| count == total) else {
            let mut rooted = self.clone();
            rooted.clips = clip.into_iter().cloned().collect();
            rooted.add_root("Root");
            return rooted.to_bvh(rooted.clips.first());
        };
        kept.iter_mut().zip(below).skip(top).for_each(|(kept, below)| *kept = below > 0);
        bvh::write(&self.skeleton, &kept, &self.pose, clip)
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
        for (clip, origin) in self.clips.iter().zip(&self.stored.animations) {
            let extras = match origin {
                Origin::Stored(index) => {
                    animations.push(document.json["animations"][index].take());
                    continue;
                }
                Origin::Added(extras) => extras,
            };
            animations.extend(gltf::write_clip(&mut document, clip, extras, &self.stored.nodes));
            clip.tracks().iter().for_each(|track| animated[track.joint] = true);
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
