//! Why a scene could not be played.

use crate::walk::WalkError;

/// Why a scene could not be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// No scene has this name. The second text lists those that there are.
    #[error("there is no scene {0:?}\n  the scenes are: {1}")]
    Unknown(String, String),
    /// The character lacks a clip, or the level is unsound.
    #[error(transparent)]
    Asset(#[from] surefoot_io::Error),
    /// The rig could not be built.
    #[error(transparent)]
    Rig(#[from] surefoot::Error),
    /// The walk could not be made.
    #[error(transparent)]
    Walk(#[from] WalkError),
}
