//! Reading a model.

use std::path::Path;
use std::sync::Arc;

use surefoot::{Joint, Skeleton, Warning};

use super::clips::holding;
use super::{Model, Origin, Stored};
use crate::error::{Error, ErrorKind, Result};
use crate::flaws::Flaws;
use crate::format::Format;
use crate::gltf::{self, Document, Nodes, Reader};
use crate::linked::Links;
use crate::math::model_matrices;
use crate::options::OpenOptions;
use crate::{bvh, disk, fbx, limits};

impl Model {
    /// Reads a glTF, VRM, FBX or BVH file, whatever it is named. FBX becomes metres and Y up.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::new())
    }

    /// As [`open`](Self::open), with other options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let links = Links::beside(path, options);
        let model = disk::read(path).and_then(|bytes| Self::read(&bytes, &stem, &links, options));
        let label = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self { sources: links.into_sources(path), ..model.map_err(|error| error.reading(path))? }.with_label(&label))
    }

    /// Reads a file that is already in memory. It can link to no other file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, "clip", &Links::default(), &OpenOptions::new())
    }

    /// A BVH file's clip has no name of its own, and takes `clip_name`.
    fn read(bytes: &[u8], clip_name: &str, links: &Links, options: &OpenOptions) -> Result<Self> {
        match Format::of(bytes)? {
            Format::Gltf => {
                let (mut document, mut warnings) = Document::parse(bytes, links)?;
                warnings.extend(document.gather_images(links)?);
                warnings.extend(gltf::unknown_paths(&document));
                Self::from_document(document, warnings)
            }
            Format::Fbx => {
                let (document, warnings) = fbx::read_character(bytes, links)?;
                Self::from_document(document, warnings)
            }
            Format::Bvh => {
                let (skeleton, clip, warnings) = bvh::stand_upright(bvh::read(bytes)?, clip_name, options.bvh_z_up)?;
                let clips = if clip.tracks().is_empty() { Vec::new() } else { vec![clip] };
                Ok(Self { warnings, ..Self::new(skeleton, Vec::new(), clips)? })
            }
            Format::Obj => {
                let message = "an OBJ file has no skeleton\n  use it as a level, or give a glTF, VRM, FBX or BVH file";
                Err(Error::new(ErrorKind::NoSkeleton, message))
            }
        }
    }

    fn from_document(document: Document, warnings: Vec<Warning>) -> Result<Self> {
        let is_scenery = document.is_scenery();
        Self::from_nodes(document, warnings).map_err(|error| if is_scenery { error.of_scenery() } else { error })
    }

    fn from_nodes(document: Document, mut warnings: Vec<Warning>) -> Result<Self> {
        let (reader, nodes) = (Reader::new(&document), Nodes::read(&document, &limits::JOINTS)?);
        let skins = gltf::read_skins(&reader, &nodes)?;
        if let Some(joint) = nodes.pose.iter().position(|local| !local.is_finite()) {
            return Err(Error::invalid(format!("nodes[{}] has a transform that is not finite", nodes.node[joint])));
        }
        let joint = |index: usize| Joint::new(&nodes.names[index], nodes.parents[index], nodes.pose[index]);
        let bindings: Vec<_> = skins.iter().map(gltf::Skin::binding).collect();
        let skeleton = Skeleton::new((0..nodes.pose.len()).map(joint))?.with_bind_pose(&bindings)?;
        let clips = gltf::read_clips(&reader, &nodes)?;
        let (rest, mut flaws) = (model_matrices(&skeleton, &skeleton.rest_pose()), Flaws::default());
        let meshes = gltf::read_meshes(&reader, &nodes, &skins, &rest, &mut flaws)?;
        warnings.extend(flaws.warnings());
        let mut deforming: Vec<usize> = skins.into_iter().flat_map(|skin| skin.joints).collect();
        deforming.sort_unstable();
        deforming.dedup();
        let avatar = gltf::read_avatar(&document, &nodes);
        let animations = (0..clips.len()).map(Origin::Stored).collect();
        let stored = Stored { document: Arc::new(document), nodes: nodes.node, pose: nodes.pose.clone(), animations };
        let (label, meshes, pose, sources) = ("the file".to_owned(), Arc::new(meshes), nodes.pose, Vec::new());
        let mut model =
            Self { label, skeleton, pose, meshes, clips: Vec::new(), deforming, avatar, warnings, sources, stored };
        let held = model.held_keys();
        limits::HELD_TRACKS.check(held.len().saturating_mul(clips.len()))?;
        model.clips = clips.into_iter().map(|clip| holding(clip, &held)).collect();
        Ok(model)
    }
}
