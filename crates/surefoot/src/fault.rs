//! Errors that know which setting they are about.

use crate::error::{Error, ErrorKind};

/// An error, and the place in the settings that caused it, such as `gaze.joints[1].joint`.
#[derive(Debug)]
pub(crate) struct Fault {
    pub place: String,
    pub error: Error,
}

impl Fault {
    pub fn new(place: impl Into<String>, kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { place: place.into(), error: Error::new(kind, message) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { place: String::new(), error }
    }
}

impl From<Fault> for Error {
    fn from(Fault { place, error }: Fault) -> Self {
        if place.is_empty() { error } else { Self::new(error.kind(), format!("at {}: {error}", place.escape_debug())) }
    }
}

pub(crate) trait Locate<T> {
    /// Blames any error on this place in the settings.
    fn at(self, place: impl Into<String>) -> Result<T, Fault>;
}

impl<T> Locate<T> for Result<T, Error> {
    fn at(self, place: impl Into<String>) -> Result<T, Fault> {
        self.map_err(|error| Fault { place: place.into(), error })
    }
}
