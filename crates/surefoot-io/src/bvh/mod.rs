//! Biovision motion capture files.

mod read;
mod upright;
mod words;
mod write;

pub(crate) use read::read;
pub(crate) use upright::stand_upright;
pub(crate) use write::write;

/// What a joint's name gains to name its `End Site`, as in Blender.
const END_SUFFIX: &str = "_end";
