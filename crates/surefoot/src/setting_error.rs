//! Errors that know which setting they are about.

use crate::error::{Error, ErrorKind};

/// An error, and the place in the settings that caused it, such as `gaze.joints[1].joint`.
#[derive(Debug)]
pub(crate) struct SettingError {
    pub place: String,
    pub error: Error,
}

impl SettingError {
    pub fn new(place: impl Into<String>, kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { place: place.into(), error: Error::new(kind, message) }
    }
}

impl From<Error> for SettingError {
    fn from(error: Error) -> Self {
        Self { place: String::new(), error }
    }
}

impl From<SettingError> for Error {
    fn from(SettingError { place, error }: SettingError) -> Self {
        if place.is_empty() { error } else { Self::new(error.kind(), format!("at {}: {error}", place.escape_debug())) }
    }
}

pub(crate) trait Locate<T> {
    /// Blames any error on this place in the settings.
    fn at(self, place: impl Into<String>) -> Result<T, SettingError>;
}

impl<T> Locate<T> for Result<T, Error> {
    fn at(self, place: impl Into<String>) -> Result<T, SettingError> {
        self.map_err(|error| SettingError { place: place.into(), error })
    }
}
