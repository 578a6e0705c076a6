//! Why a file could not be read or written.

use std::fmt;
use std::path::Path;

use crate::text::shown;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written. Its message names the file, the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write a file.
    Io,
    /// A format, or a version of one, that cannot be read or written.
    Unsupported,
    /// Data that is cut short, or breaks its format's rules.
    Invalid,
    /// Data that is past one of the limits on size.
    TooLarge,
    /// A file needs data from outside its own folder. See [`OpenOptions`](crate::OpenOptions).
    OutsideFolder,
    /// A name or an index that matches no clip.
    UnknownClip,
    /// A name that matches no joint, or more than one.
    UnknownJoint,
    /// A clip was made for another skeleton, and must be retargeted.
    DifferentSkeleton,
    /// A file can only be a [`Level`](crate::Level), and was opened as a character: an OBJ file, or one with no skin
    /// and no clips that is past a character's limits.
    NoSkeleton,
    /// A character lacks what a rig needs, such as legs.
    Rig,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A file with nothing of a character's in it, which is too large to be one, can still be a level.
    pub(crate) fn of_scenery(self) -> Self {
        if self.kind == ErrorKind::TooLarge { Self { kind: ErrorKind::NoSkeleton, ..self } } else { self }
    }

    /// Names the file that was being read, and gives advice where the cause had none of its own.
    pub(crate) fn reading(self, path: &Path) -> Self {
        let lacks_advice = self.kind == ErrorKind::Invalid && !self.message.contains('\n');
        let advice = if lacks_advice { "\n  the file is damaged: download or export it again" } else { "" };
        Self::new(self.kind, format!("cannot read {}: {}{advice}", shown(path), self.message))
    }

    /// Names the file that was being written.
    pub(crate) fn writing(self, path: &Path) -> Self {
        Self::new(self.kind, format!("cannot write {}: {}", shown(path), self.message))
    }
}

impl From<surefoot::Error> for Error {
    fn from(error: surefoot::Error) -> Self {
        let unknown_joint = error.kind() == surefoot::ErrorKind::UnknownJoint;
        Self::new(if unknown_joint { ErrorKind::UnknownJoint } else { ErrorKind::Invalid }, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
