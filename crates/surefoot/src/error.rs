//! Why something could not be built.

use core::fmt;

/// Why a skeleton, clip, solver or rig could not be built. Its message names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The joints or their rest pose.
    Skeleton,
    /// A name or an index that matches no joint, or more than one.
    UnknownJoint,
    /// A clip's keys or name.
    Clip,
    /// Joints that do not form the chain that a solver needs.
    Chain,
    /// The character lacks a part that a behaviour needs.
    MissingPart,
    /// A setting's name or value.
    Setting,
    /// The points or triangles of a mesh.
    Mesh,
    /// The text or bytes of something that was saved.
    Format,
}

impl Error {
    /// Advice for a character whose legs were not found.
    pub(crate) const HOW_TO_NAME_LEGS: &str =
        r#"name each leg's joints in a rig file, as in {"feet":{"legs":[["hip","knee","foot"]]}}"#;

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
