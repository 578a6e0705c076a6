//! The humanoid map of a VRM avatar or animation.

use serde_json::Value;
use surefoot::{Humanoid, Part, Vec3};

use super::document::Document;
use super::json::{list, whole};
use super::nodes::Nodes;

#[derive(Clone)]
pub(crate) struct Avatar {
    pub humanoid: Option<Humanoid>,
    pub facing: Vec3,
    /// A `.vrma` file, which has a clip and no body.
    pub is_animation: bool,
}

pub(crate) fn read_avatar(document: &Document, nodes: &Nodes) -> Option<Avatar> {
    let extensions = &document.json["extensions"];
    let current = extensions.get("VRMC_vrm").or(extensions.get("VRMC_vrm_animation"));
    let (bones, facing): (Vec<(&str, &Value)>, Vec3) = if let Some(vrm) = current {
        let bones = vrm["humanoid"]["humanBones"].as_object().into_iter().flatten();
        (bones.map(|(name, bone)| (name.as_str(), bone)).collect(), Vec3::Z)
    } else {
        let bones = list(&extensions.get("VRM")?["humanoid"]["humanBones"]).iter();
        (
            bones.filter_map(|bone| Some((current_name(bone["bone"].as_str()?), bone))).collect(),
            Vec3::new(0.0, 0.0, -1.0),
        )
    };
    // Exporters write -1 for a bone that the avatar lacks.
    let part = |(name, bone): (&str, &Value)| Some((Part::from_name(name)?, nodes.joint(whole(&bone["node"])?).ok()?));
    let humanoid = Humanoid::from_parts(bones.into_iter().filter_map(part));
    let is_animation = current.is_some() && extensions.get("VRMC_vrm").is_none();
    Some(Avatar { humanoid: humanoid.joint(Part::Hips).is_some().then_some(humanoid), facing, is_animation })
}

/// VRM 1 renamed the first two bones of the thumb.
fn current_name(name: &str) -> &str {
    match name {
        "leftThumbProximal" => "leftThumbMetacarpal",
        "leftThumbIntermediate" => "leftThumbProximal",
        "rightThumbProximal" => "rightThumbMetacarpal",
        "rightThumbIntermediate" => "rightThumbProximal",
        _ => name,
    }
}
