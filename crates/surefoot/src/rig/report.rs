//! What one step did.

use crate::feet::FeetReport;

/// Whether a step changed the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The pose was adjusted.
    #[default]
    Stepped,
    /// A number in the frame or the pose was not finite, `dt` was negative, or the root had no size.
    /// The pose and the state are as they were.
    BadInput,
    /// The pose is too short for the rig, or the state was made by another rig. Both are as they were.
    Mismatched,
}

/// What one step did to one character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub(crate) status: Status,
    pub(crate) rays: u32,
    pub(crate) feet: FeetReport,
}

impl Report {
    /// Whether the pose was changed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many rays the world was asked.
    pub fn rays(&self) -> u32 {
        self.rays
    }

    /// What the feet did, and what they found ahead.
    pub fn feet(&self) -> &FeetReport {
        &self.feet
    }
}
