//! Why a walk cannot be made.

use surefoot::Vec3;

/// Why a walk cannot be made. The first line of its message is the cause, and the second says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WalkError {
    /// Nothing is under or over the first point.
    #[error("the walk starts off the level, at {}\n  start it above the ground; points are X,Y,Z with Y up", point(*.0))]
    StartsOffLevel(Vec3),
    /// The ground ends at this point.
    #[error("the walk leaves the level at {}\n  keep the whole path above the ground", point(*.0))]
    LeavesLevel(Vec3),
    /// A path was given, but neither the clip nor the caller has a speed.
    #[error("clip {0:?} does not travel, so it has no speed to follow a path at\n  choose a walk, or give a speed")]
    NoSpeed(String),
    /// An arrival was given for a clip that has no root motion.
    #[error("clip {0:?} has no root motion to warp\n  choose one that travels, or lay this one along a path")]
    NoRootMotion(String),
    /// The clip cannot be warped so far.
    #[error("the clip cannot be warped to {}; it gets as far as {}\n  choose a nearer goal, or a longer clip", point(*.0), point(*.1))]
    TooFar(Vec3, Vec3),
    /// The walk needs more frames than anybody could have meant.
    #[error(
        "the walk would last {seconds:.0} s, which at {fps} frames a second is more than the limit of {limit} frames\n  shorten it, raise its speed or lower its frame rate"
    )]
    TooLong {
        /// How long it would last.
        seconds: f64,
        /// Frames a second.
        fps: f64,
        /// The most frames that a walk may have.
        limit: usize,
    },
    /// The walk would not fit in memory.
    #[error(
        "the walk has {frames} frames of {joints} joints, and the limit for so many joints is {limit} frames\n  shorten it, or lower its frame rate"
    )]
    TooLarge {
        /// How many it has.
        frames: usize,
        /// How many would be kept for each.
        joints: usize,
        /// The most frames that it may have.
        limit: usize,
    },
    /// A speed, a duration or a frame rate is not a number above 0.
    #[error("the {0} must be a number above 0")]
    NotPositive(&'static str),
    /// The rig or a clip could not be built.
    #[error(transparent)]
    Build(#[from] surefoot::Error),
}

impl WalkError {
    pub(super) fn shifted(self, offset: Vec3) -> Self {
        match self {
            Self::StartsOffLevel(place) => Self::StartsOffLevel(place + offset),
            Self::LeavesLevel(place) => Self::LeavesLevel(place + offset),
            Self::TooFar(goal, end) => Self::TooFar(goal + offset, end + offset),
            other => other,
        }
    }
}

/// A point as a user would type it.
pub(super) fn point(point: Vec3) -> String {
    point.to_array().map(|number| ((f64::from(number) * 1e3).round() / 1e3 + 0.0).to_string()).join(",")
}
