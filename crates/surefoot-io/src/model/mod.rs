//! A character: its skeleton, meshes and clips.

mod carrier;
mod choose;
mod clips;
mod open;
mod save;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use surefoot::{Clip, Humanoid, Joint, Rig, RigBuilder, Skeleton, SkinPoint, Transform, Vec3, Warning};

use crate::error::{Error, ErrorKind, Result};
use crate::gltf::{self, Avatar, ClipExtras, Document};
use crate::limits;
use crate::mesh::Mesh;

/// A character, or any other file with a skeleton or clips. It remembers the rest of its file, and saves that too.
#[derive(Clone)]
pub struct Model {
    /// What errors call it.
    label: String,
    skeleton: Skeleton,
    pose: Vec<Transform>,
    meshes: Arc<Vec<Mesh>>,
    clips: Vec<Clip>,
    deforming: Vec<usize>,
    avatar: Option<Avatar>,
    warnings: Vec<Warning>,
    sources: Vec<PathBuf>,
    stored: Stored,
}

/// The glTF document that saving starts from, and how the model lines up with it.
#[derive(Clone)]
struct Stored {
    document: Arc<Document>,
    /// Each joint's node.
    nodes: Vec<usize>,
    /// Each joint's transform in the document.
    pose: Vec<Transform>,
    /// Where each clip is from.
    animations: Vec<Origin>,
}

#[derive(Clone)]
enum Origin {
    /// This animation of the document.
    Stored(usize),
    Added(Arc<ClipExtras>),
}

impl Model {
    /// A character made in code, standing at rest. Checks that its meshes and clips fit its skeleton.
    pub fn new(skeleton: Skeleton, meshes: Vec<Mesh>, clips: Vec<Clip>) -> Result<Self, Error> {
        let count = skeleton.joints().len();
        limits::JOINTS.check(count)?;
        meshes.iter().try_for_each(|mesh| mesh.check(count))?;
        if let Some(clip) = clips.iter().find(|clip| clip.tracks().iter().any(|track| track.joint >= count)) {
            return Err(Error::invalid(format!("clip {:?} moves a joint that is not in the skeleton", clip.name())));
        }
        let pose = skeleton.rest_pose();
        let stored = Stored {
            document: Arc::new(gltf::describe(&skeleton, &meshes)),
            nodes: (0..count).collect(),
            pose: pose.clone(),
            animations: vec![Origin::Added(Arc::default()); clips.len()],
        };
        let (label, deforming) = ("the character".to_owned(), (0..count).collect());
        let (meshes, warnings, sources) = (Arc::new(meshes), Vec::new(), Vec::new());
        Ok(Self { label, skeleton, pose, meshes, clips, deforming, avatar: None, warnings, sources, stored })
    }

    /// The same model, with another name for errors to call it by. Default: its file's name.
    pub fn with_label(self, label: &str) -> Self {
        Self { label: crate::text::printable(label), ..self }
    }

    /// What errors call this model.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Every node of the file, parents first, so model space is the file's world space.
    /// The rest pose is the one in which the skin was bound; nodes outside any skin keep their own transforms.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// As [`Skeleton::find`], except that a skin's joint wins over other nodes of the same name.
    pub fn find_joint(&self, name: &str) -> Result<usize, Error> {
        self.skeleton.find(name).or_else(|error| {
            let in_skins = |(index, joint): (usize, &Joint)| {
                let name = if self.deforming.binary_search(&index).is_ok() { joint.name.as_str() } else { "" };
                Joint::new(name, joint.parent, joint.rest)
            };
            let found = Skeleton::new(self.skeleton.joints().iter().enumerate().map(in_skins))?.find(name);
            found.map_err(|_| error.into())
        })
    }

    /// The joints that any skin lists, in rising order. For a model made in code, that is all of them.
    pub fn deforming_joints(&self) -> &[usize] {
        &self.deforming
    }

    /// The nodes' own transforms, each relative to its parent. Viewers show this pose, and play clips over it.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Changes the nodes' own transforms. Joints that `pose` is too short for, or not finite at, keep theirs.
    pub fn set_pose(&mut self, pose: &[Transform]) {
        for (ours, theirs) in self.pose.iter_mut().zip(pose).filter(|(_, theirs)| theirs.is_finite()) {
            *ours = *theirs;
        }
    }

    /// One mesh for each material of each node that the file shows.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The points of all the meshes.
    pub fn skin_points(&self) -> Vec<SkinPoint> {
        self.meshes.iter().flat_map(|mesh| mesh.points.iter().copied()).collect()
    }

    /// Which joint is which part of a person: as a VRM file declares, or else as detected from names, shape and skin.
    /// `None` if it is not a humanoid. Detection runs at each call.
    pub fn humanoid(&self) -> Option<Humanoid> {
        self.humanoid_for(&self.clips)
    }

    /// A builder that has this model's skeleton, skin, clips and declared humanoid map, for changing settings.
    pub fn rig_builder(&self) -> RigBuilder<'_> {
        self.rig_builder_for(&self.clips)
    }

    /// A rig with default settings. It knows the clips by their indices in [`clips`](Self::clips).
    pub fn rig(&self) -> Result<Rig, Error> {
        self.rig_builder()
            .build()
            .map_err(|error| Error::new(ErrorKind::Rig, format!("cannot rig {}: {error}", self.label)))
    }

    /// Whether each node is part of the skeleton proper: a skin's joint, or below one and more than a mesh's holder.
    /// With no skin, every node is.
    pub(crate) fn body(&self) -> Vec<bool> {
        let joints = self.skeleton.joints();
        let mut body = vec![self.deforming.is_empty(); joints.len()];
        let mut has_children = vec![false; joints.len()];
        self.deforming.iter().for_each(|&joint| body[joint] = true);
        for (index, parent) in joints.iter().enumerate().filter_map(|(index, joint)| Some((index, joint.parent?))) {
            body[index] |= body[parent];
            has_children[parent] = true;
        }
        for index in
            (0..joints.len()).filter(|index| !self.deforming.is_empty() && self.deforming.binary_search(index).is_err())
        {
            body[index] &=
                has_children[index] || self.stored.document.json["nodes"][self.stored.nodes[index]]["mesh"].is_null();
        }
        body
    }

    /// The humanoid map that a VRM file gives.
    pub(crate) fn declared_humanoid(&self) -> Option<&Humanoid> {
        self.avatar.as_ref()?.humanoid.as_ref()
    }

    /// The way that a VRM file faces, in model space: -Z for VRM 0, and +Z for VRM 1.
    pub fn declared_facing(&self) -> Option<Vec3> {
        self.avatar.as_ref().map(|avatar| avatar.facing)
    }

    /// What could not be read or carried over, one sentence each.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The file that it was read from, if any, and then the buffers and textures that that links to.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Model")
            .field("label", &self.label)
            .field("joints", &self.pose.len())
            .field("meshes", &self.meshes.len())
            .field("clips", &self.clips.iter().map(Clip::name).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
