//! glTF 2.0 and VRM. A file is kept as its own JSON, so that whatever is not understood is still written back.

mod accessor;
mod animation;
mod build;
mod channel;
mod compressed;
mod container;
mod document;
mod extras;
mod gather;
mod geometry;
mod json;
mod material;
mod meshopt;
mod morph;
mod nodes;
mod primitive;
mod skins;
mod unused;
mod vrm;

pub(crate) use accessor::Reader;
pub(crate) use animation::{first_key, read_clips, unknown_paths, write_clip};
pub(crate) use build::{Builder, Finish, describe};
pub(crate) use document::Document;
pub use extras::ClipExtras;
pub(crate) use geometry::{read_level, read_meshes};
pub(crate) use json::{list, whole};
pub(crate) use nodes::{Nodes, add_parent, add_root, write_transform};
pub(crate) use skins::{Skin, read_skins};
pub(crate) use vrm::{Avatar, read_avatar};
