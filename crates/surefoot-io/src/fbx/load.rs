//! Calling ufbx, within limits, and putting its errors into words.

use ufbx::ErrorType;

use crate::error::{Error, ErrorKind, Result};
use crate::format::BINARY_FBX;
use crate::limits;
use crate::text::printable;

/// Real files expand to a few times their size. This stops those whose counts or compressed arrays lie.
pub(super) fn memory_allowed(bytes: &[u8]) -> usize {
    bytes.len().saturating_mul(200).saturating_add(64 << 20)
}

pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub(super) fn load(bytes: &[u8], geometry_only: bool) -> Result<ufbx::SceneRoot> {
    // ufbx reads UTF-8 alone, stumbles on a byte-order mark, and ends a comment only at a line feed.
    let text = (!bytes.starts_with(BINARY_FBX)).then(|| surefoot::decode_text(bytes).replace('\r', "\n"));
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    if text.is_some() && !is_whole(bytes) {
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
        handedness_conversion_axis: ufbx::MirrorAxis::X,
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
    for line in text.split(|&byte| byte == b'\n') {
        is_connected |= line.trim_ascii_start().starts_with(b"Connections:") && line.contains(&b'{');
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        depth += unquoted
            .take_while(|&&byte| byte != b';')
            .map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}'))
            .sum::<isize>();
    }
    is_connected && depth <= 0
}

pub(super) fn explain(error: ufbx::Error) -> Error {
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
