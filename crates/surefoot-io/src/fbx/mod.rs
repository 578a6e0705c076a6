//! FBX, read by ufbx and turned into a glTF document in metres, with Y up.

mod material;
mod merge;
mod mesh;
mod take;

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3};
use surefoot::{Joint, Quat, Skeleton, Transform, Vec3};
use ufbx::{ErrorType, Node, Scene};

use crate::error::{Error, ErrorKind, Result};
use crate::format::BINARY_FBX;
use crate::gltf::{self, Builder, Document};
use crate::limits;
use crate::linked::Links;
use crate::math::{narrow, try_inverse};
use crate::text::{listed, printable};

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

/// Real files expand to a few times their size. This stops those whose counts or compressed arrays lie.
fn memory_allowed(bytes: &[u8]) -> usize {
    bytes.len().saturating_mul(200).saturating_add(64 << 20)
}

fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn load(bytes: &[u8], geometry_only: bool) -> Result<ufbx::SceneRoot> {
    // ufbx reads UTF-8 alone, and stumbles on a byte-order mark.
    let text = matches!(bytes, [0xef | 0xfe | 0xff, ..]).then(|| crate::text::decode(bytes));
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    if !bytes.starts_with(BINARY_FBX) && !is_whole(bytes) {
        return Err(Error::invalid("it is cut short"));
    }
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(memory_allowed(bytes)),
        result_allocator: allocator(memory_allowed(bytes)),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::DEPTH.most as u32,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        ignore_animation: geometry_only,
        ignore_embedded: geometry_only,
        generate_missing_normals: !geometry_only,
        use_blender_pbr_material: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "ScaleHelper".into(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(explain)
}

/// Whether an ASCII file gets as far as its connections and closes every brace. ufbx accepts one that just stops.
fn is_whole(text: &[u8]) -> bool {
    let (mut depth, mut is_connected) = (0_isize, false);
    for line in text.split(|&byte| byte == b'\n' || byte == b'\r') {
        is_connected |= line.trim_ascii_start().starts_with(b"Connections:") && line.contains(&b'{');
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        depth += unquoted
            .take_while(|&&byte| byte != b';')
            .map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}'))
            .sum::<isize>();
    }
    is_connected && depth <= 0
}

fn explain(error: ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::TruncatedFile => Error::invalid("it is cut short"),
        ErrorType::NodeDepthLimit => limits::DEPTH.passed("too many"),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Error::invalid("it claims far more data than it holds"),
        ErrorType::UnsupportedVersion => {
            Error::new(ErrorKind::Unsupported, "its version of FBX is not known\n  export it as FBX 2020 or earlier")
        }
        _ if error.description.contains("Cyclic") => Error::invalid("it has a cycle of nodes"),
        _ => Error::invalid(format!("its FBX data is wrong or cut short ({})", printable(&error.description))),
    }
}

/// Each node's joint. Cameras and lights have none. Nor has a node that only holds a skinned mesh, since in glTF such
/// a mesh belongs at the top.
struct Joints(Vec<Option<usize>>);

impl Joints {
    fn of(&self, node: &Node) -> Option<usize> {
        self.0[node.element.typed_id as usize]
    }
}

fn skeleton(scene: &Scene) -> Result<(Skeleton, Joints)> {
    let mut is_bone = vec![false; scene.nodes.len()];
    for bone in (&scene.skin_clusters).into_iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        is_bone[bone.element.typed_id as usize] = true;
    }
    let (mut list, mut joints) = (Vec::new(), Joints(vec![None; scene.nodes.len()]));
    // ufbx lists parents first.
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let is_viewing_aid = node.camera.is_some() || node.light.is_some();
        if (is_viewing_aid || mesh::skin_of(node).is_some()) && node.children.is_empty() && !is_bone[index] {
            continue;
        }
        let ufbx::Transform { translation, rotation: turn, scale } = node.local_transform;
        let local = Transform::new(vector(translation), rotation(turn)).with_scale(vector(scale));
        let name = if node.is_root { "RootNode" } else { &node.element.name };
        joints.0[index] = Some(list.len());
        list.push(Joint::new(name, node.parent.as_ref().and_then(|parent| joints.of(parent)), local));
    }
    Ok((Skeleton::new(list)?, joints))
}

/// A skin for a file with no skinned mesh, by which other programs know its bones, in its bind pose if it has one.
fn bare_bones(scene: &Scene, joints: &Joints) -> Vec<(usize, DAffine3)> {
    let mut bound = vec![None; scene.nodes.len()];
    for bone in (&scene.poses).into_iter().filter(|pose| pose.is_bind_pose).flat_map(|pose| &pose.bone_poses) {
        bound[bone.bone_node.element.typed_id as usize].get_or_insert(affine(&bone.bone_to_world));
    }
    let mut skin = Vec::new();
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let parent = node.parent.as_ref().and_then(|parent| bound[parent.element.typed_id as usize]);
        let world = *bound[index].get_or_insert(parent.unwrap_or(DAffine3::IDENTITY) * affine(&node.node_to_parent));
        skin.extend(joints.of(node).filter(|_| node.bone.is_some()).zip(try_inverse(&world)));
    }
    skin
}

fn left_out(scene: &Scene) -> Vec<String> {
    macro_rules! names {
        ($($list:ident),+) => {
            std::iter::empty()$(.chain((&scene.$list).into_iter().map(|item| name_of(&item.element))))+.collect()
        };
    }
    let mut cameras: Vec<&str> = names!(cameras);
    // MotionBuilder saves its own viewports in every file.
    cameras.retain(|name| !name.starts_with("Producer "));
    let kinds: [(&str, Vec<&str>); 7] = [
        ("blend shapes", names!(blend_channels)),
        ("cameras", cameras),
        ("lights", names!(lights)),
        ("curves and NURBS surfaces", names!(line_curves, nurbs_curves, nurbs_surfaces)),
        ("constraints", names!(constraints)),
        ("geometry caches", names!(cache_deformers)),
        ("lower levels of detail", names!(lod_groups)),
    ];
    let present = kinds.into_iter().filter(|(_, names)| !names.is_empty());
    let lost = present.map(|(kind, names)| format!("{kind} are not carried over: {}", listed(names)));
    // Text that is not UTF-8 is common in fields that nobody reads, and shows for itself in a name.
    let repairs = scene.metadata.warnings.iter().filter(|warning| warning.type_ != ufbx::WarningType::BadUnicode);
    let repairs = listed(repairs.map(|warning| &*warning.description).collect::<BTreeSet<_>>());
    let repaired = (!repairs.is_empty()).then(|| format!("the file has faults that were worked round: {repairs}"));
    lost.chain(mesh::skinning_warnings(scene)).chain(repaired).collect()
}

/// Cameras and the like are usually named only by their nodes.
fn name_of(element: &ufbx::Element) -> &str {
    element.instances.first().map_or(&element.name, |node| &node.element.name)
}

fn wide_vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn vector(vector: ufbx::Vec3) -> Vec3 {
    narrow(wide_vector(vector))
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from([x, y, z, w].map(|value| value as f32))
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}
