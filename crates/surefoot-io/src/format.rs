//! Telling formats by their content.

use crate::error::{Error, ErrorKind, Result};
use crate::lines;

pub(crate) const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gltf,
    Fbx,
    Bvh,
    Obj,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"glTF") {
            return Ok(Self::Gltf);
        }
        if bytes.starts_with(BINARY_FBX) {
            return Ok(Self::Fbx);
        }
        // Far more than any header of comments.
        const BYTES_EXAMINED: usize = 1 << 18;
        let start = surefoot::decode_text(&bytes[..bytes.len().min(BYTES_EXAMINED)]);
        Self::of_text(start.trim_start()).ok_or_else(|| {
            let message = if bytes.is_empty() {
                "it is empty\n  download or export it again"
            } else if start.starts_with("version https://git-lfs") {
                "it is a Git LFS pointer, not the file itself\n  run `git lfs pull`"
            } else if bytes.starts_with(b"PK\x03\x04") {
                "it is a zip archive\n  unpack it, and open the file inside"
            } else {
                "it is not glTF, VRM, FBX, BVH or OBJ\n  export it as one of those"
            };
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    fn of_text(start: &str) -> Option<Self> {
        if start.starts_with('{') {
            return Some(Self::Gltf);
        }
        if start.starts_with("; FBX") {
            return Some(Self::Fbx);
        }
        lines::numbered_lines(start).find_map(|(_, line)| match line.split_whitespace().next()? {
            "FBXHeaderExtension:" => Some(Self::Fbx),
            "v" | "vn" | "vt" | "mtllib" => Some(Self::Obj),
            word => word.eq_ignore_ascii_case("HIERARCHY").then_some(Self::Bvh),
        })
    }
}

/// The media type of an image that glTF can hold.
pub(crate) fn image_type(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(signature));
    let types = [
        ("image/png", has(0, b"\x89PNG\r\n\x1a\n") && has(12, b"IHDR")),
        ("image/jpeg", has(0, b"\xff\xd8\xff")),
        ("image/webp", has(0, b"RIFF") && has(8, b"WEBP")),
        ("image/avif", has(4, b"ftypavif")),
        ("image/ktx2", has(0, b"\xabKTX 20\xbb")),
    ];
    types.into_iter().find_map(|(name, matches)| matches.then_some(name))
}

/// Whether every glTF reader can show an image.
pub(crate) fn is_png_or_jpeg(bytes: &[u8]) -> bool {
    matches!(image_type(bytes), Some("image/png" | "image/jpeg"))
}
