//! What a character remembers of its root motion.

use crate::frame::{ClipIndex, MAX_CLIPS, Playing};
use crate::math::{Lane, Vec3};
use crate::warp::{Warp, WarpStatus};

/// What one character remembers of its root motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Travel {
    pub(in crate::rig) playheads: [Option<Playhead>; MAX_CLIPS],
    pub(in crate::rig) warp: Option<Warp>,
    pub(in crate::rig) status: Option<WarpStatus>,
    /// Where the root should be in the coming step, if a warp's span has just ended.
    pub(in crate::rig) due: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::rig) struct Playhead {
    pub clip: ClipIndex,
    pub time: f32,
    is_backwards: bool,
}

impl Playhead {
    /// Also returns how far it has played. One that has just started, or skipped, has played for one frame.
    pub fn follow(earlier: Option<Self>, now: &Playing, duration: f32, dt: f32) -> (Self, f32) {
        let follow =
            |earlier: Self| now.advance(earlier.time, duration, if earlier.is_backwards { -dt } else { dt }, dt);
        let advance = earlier.and_then(follow).unwrap_or(dt.at_most(now.time));
        (Self { clip: now.clip, time: now.time, is_backwards: advance < 0.0 }, advance)
    }
}
