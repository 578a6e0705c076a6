//! What went less well than it might have.

use core::fmt;

/// Something that a rig cannot do well, or that was lost in reading a file. Its message says what and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The legs were not found, or cannot be placed well.
    Legs,
    /// An arm has settings, but was not found.
    Arms,
    /// The gaze moves more than it should.
    Gaze,
    /// Weights name a clip that the rig does not have.
    UnknownClip,
    /// A rig file was measured on another character.
    StaleMeasurements,
    /// A part of a file or of a clip is left out, or simplified.
    LeftOut,
    /// A file that another links to could not be read.
    LinkedFile,
    /// A file is faulty, and was read as far as it could be.
    Damaged,
    /// A file or a clip was turned, scaled or retargeted to fit.
    Converted,
}

impl Warning {
    /// A warning of this kind, for readers of files.
    pub fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
