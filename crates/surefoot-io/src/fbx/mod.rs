//! FBX, read by ufbx and turned into a glTF document in metres, with Y up.

mod joints;
mod load;
mod losses;
mod material;
mod math;
mod merge;
mod mesh;
mod primitive;
mod shapes;
mod skin;
mod take;

use surefoot::Warning;

use self::load::{load, memory_allowed};
use crate::error::Result;
use crate::flaws::Flaws;
use crate::gltf::{self, Builder, Document};
use crate::limits;
use crate::linked::Links;
use joints::{bare_bones, skeleton};
use losses::left_out;

/// A character with its materials and takes, and a warning for each thing that is left out.
pub(crate) fn read_character(bytes: &[u8], links: &Links) -> Result<(Document, Vec<Warning>)> {
    let scene = load(bytes, false)?;
    let is_scenery = scene.skin_clusters.is_empty() && scene.bones.is_empty() && scene.anim_curves.is_empty();
    limits::JOINTS.check(scene.nodes.len()).map_err(|error| if is_scenery { error.of_scenery() } else { error })?;
    let (skeleton, joints) = skeleton(&scene)?;
    let (mut builder, mut flaws) = (Builder::new(&skeleton), Flaws::default());
    let mut materials = material::Materials::new(links);
    let morphing = mesh::add_meshes(&scene, &joints, &mut builder, Some(&mut materials), &mut flaws)?;
    if builder.document.json["skins"].is_null() {
        builder.add_skin(&bare_bones(&scene, &joints));
    }
    let mut document = builder.document;
    let nodes: Vec<usize> = (0..skeleton.joints().len()).collect();
    for (clip, extras) in take::read_takes(&scene, &joints, &morphing, memory_allowed(bytes))? {
        if let Some(animation) = gltf::write_clip(&mut document, &clip, &extras, &nodes) {
            document.push("animations", animation);
        }
    }
    Ok((document, [materials.warnings, flaws.warnings().collect(), left_out(&scene)].concat()))
}

/// The meshes alone, and a warning for each kind of flaw in them.
pub(crate) fn read_level(bytes: &[u8]) -> Result<(Document, Vec<Warning>)> {
    let scene = load(bytes, true)?;
    limits::LEVEL_NODES.check(scene.nodes.len())?;
    let (skeleton, joints) = skeleton(&scene)?;
    let (mut builder, mut flaws) = (Builder::new(&skeleton), Flaws::default());
    mesh::add_meshes(&scene, &joints, &mut builder, None, &mut flaws)?;
    Ok((builder.document, flaws.warnings().collect()))
}
