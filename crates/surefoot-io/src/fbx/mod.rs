//! FBX, read by ufbx and turned into a glTF document in metres, with Y up.

mod joints;
mod load;
mod losses;
mod material;
mod math;
mod merge;
mod mesh;
mod take;

use crate::error::Result;
use crate::gltf::{self, Builder, Document};
use crate::limits;
use crate::linked::Links;
use joints::{bare_bones, skeleton};
use load::{load, memory_allowed};
use losses::left_out;

/// A character with its materials and takes, and a warning for each thing that is left out.
pub(crate) fn read_character(bytes: &[u8], links: &Links) -> Result<(Document, Vec<String>)> {
    let scene = load(bytes, false)?;
    limits::JOINTS.check(scene.nodes.len())?;
    let (skeleton, joints) = skeleton(&scene)?;
    let mut builder = Builder::new(&skeleton);
    let mut materials = material::Materials::new(links);
    mesh::add_meshes(&scene, &joints, &mut builder, Some(&mut materials))?;
    if builder.document.json["skins"].is_null() {
        builder.add_skin(&bare_bones(&scene, &joints));
    }
    let mut document = builder.document;
    let nodes: Vec<usize> = (0..skeleton.joints().len()).collect();
    for clip in take::read_takes(&scene, &joints, memory_allowed(bytes))? {
        if let Some(animation) = gltf::write_clip(&mut document, &clip, &nodes) {
            document.push("animations", animation);
        }
    }
    Ok((document, [materials.warnings, left_out(&scene)].concat()))
}

/// The meshes alone.
pub(crate) fn read_level(bytes: &[u8]) -> Result<Document> {
    let scene = load(bytes, true)?;
    limits::LEVEL_NODES.check(scene.nodes.len())?;
    let (skeleton, joints) = skeleton(&scene)?;
    let mut builder = Builder::new(&skeleton);
    mesh::add_meshes(&scene, &joints, &mut builder, None)?;
    Ok(builder.document)
}
