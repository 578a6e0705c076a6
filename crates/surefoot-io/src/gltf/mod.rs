//! glTF 2.0 and VRM. A file is kept as its own JSON, so that whatever is not understood is still written back.

mod accessor;
mod animation;
mod build;
mod compressed;
mod container;
mod document;
mod gather;
mod geometry;
mod json;
mod material;
mod nodes;
mod primitive;
mod skins;
mod vrm;

pub(crate) use accessor::Reader;
pub(crate) use animation::{read_clips, unknown_paths, with_other_channels, write_clip};
pub(crate) use build::{Builder, describe};
pub(crate) use document::Document;
pub(crate) use geometry::{read_level, read_meshes};
pub(crate) use nodes::{Nodes, add_root, write_transform};
pub(crate) use skins::{Skin, read_skins};
pub(crate) use vrm::{Avatar, read_avatar};
