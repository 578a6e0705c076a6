//! Why a picture could not be made.

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no shot, or one has no frames.
    #[error("there is nothing to draw\n  give at least one shot with at least one frame")]
    Empty,
    /// A frame was asked for that no shot has.
    #[error("there is no frame {frame}\n  choose one from 0 to {last}")]
    NoSuchFrame {
        /// The frame asked for.
        frame: usize,
        /// The last one there is.
        last: usize,
    },
    /// An option is out of range.
    #[error("{0}")]
    Options(String),
    /// The encoder refused the picture.
    #[error("the picture could not be encoded: {0}")]
    Encoding(String),
}
