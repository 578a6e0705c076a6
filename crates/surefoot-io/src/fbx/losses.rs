//! What an FBX file loses on its way to glTF.

use std::collections::BTreeSet;

use surefoot::{Warning, WarningKind};
use ufbx::{Scene, SkinDeformer};

use crate::text::listed;

pub(super) fn left_out(scene: &Scene) -> Vec<Warning> {
    macro_rules! names {
        ($($list:ident),+) => {
            std::iter::empty()$(.chain((&scene.$list).into_iter().map(|item| name_of(&item.element))))+.collect()
        };
    }
    let mut cameras: Vec<&str> = names!(cameras);
    // MotionBuilder saves its own viewports in every file.
    cameras.retain(|name| !name.starts_with("Producer "));
    let kinds: [(&str, Vec<&str>); 6] = [
        ("cameras", cameras),
        ("lights", names!(lights)),
        ("curves and NURBS surfaces", names!(line_curves, nurbs_curves, nurbs_surfaces)),
        ("constraints", names!(constraints)),
        ("geometry caches", names!(cache_deformers)),
        ("lower levels of detail", names!(lod_groups)),
    ];
    let present = kinds.into_iter().filter(|(_, names)| !names.is_empty());
    let lost = present.map(|(kind, names)| {
        Warning::new(WarningKind::LeftOut, format!("{kind} are not carried over: {}", listed(names)))
    });
    // Text that is not UTF-8 is common in fields that nobody reads, and shows for itself in a name.
    let repairs = scene.metadata.warnings.iter().filter(|warning| warning.type_ != ufbx::WarningType::BadUnicode);
    let repairs = listed(repairs.map(|warning| &*warning.description).collect::<BTreeSet<_>>());
    let repaired = (!repairs.is_empty())
        .then(|| Warning::new(WarningKind::Damaged, format!("the file has faults that were worked round: {repairs}")));
    lost.chain(skinning_warnings(scene)).chain(repaired).collect()
}

/// What glTF's skinning does differently.
fn skinning_warnings(scene: &Scene) -> impl Iterator<Item = Warning> {
    let meshes_where = |holds: fn(&SkinDeformer) -> bool| {
        let meshes = (&scene.meshes).into_iter().filter(|mesh| (&mesh.skin_deformers).into_iter().any(holds));
        listed(meshes.map(|mesh| name_of(&mesh.element)))
    };
    let changes = [
        (
            "only the four strongest weights of each vertex are kept",
            meshes_where(|skin| skin.max_weights_per_vertex > 4),
        ),
        (
            "dual-quaternion skinning becomes linear",
            meshes_where(|skin| skin.vertices.iter().any(|it| it.dq_weight > 0.0)),
        ),
    ];
    changes
        .into_iter()
        .filter(|(_, meshes)| !meshes.is_empty())
        .map(|(change, meshes)| Warning::new(WarningKind::LeftOut, format!("{change} in {meshes}")))
}

/// Cameras and the like are usually named only by their nodes.
fn name_of(element: &ufbx::Element) -> &str {
    element.instances.first().map_or(&element.name, |node| &node.element.name)
}
