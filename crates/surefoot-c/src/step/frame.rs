//! What the host knows in one frame.

use surefoot::{Frame, Rig};

use crate::boundary::{Growable, array, sized};
use crate::conventions::{SfTransform, SfVec3, Space};
use crate::error::{Result, SfResult};
use crate::rig::clip_in;

/// One of the clips that made a frame's pose.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfPlaying {
    /// Its index in the rig, or `SF_NONE` for a clip that the rig does not know.
    pub clip: i32,
    /// Seconds after its first key. It loops.
    pub time: f32,
    /// Its share of the blend.
    pub weight: f32,
}

/// What the host knows about one character in one frame. Only `root` and `dt` are needed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfFrame {
    pub size: usize,
    /// The clips that made the pose. With none, the steps are learnt from the poses as they arrive.
    pub clips: *const SfPlaying,
    pub clip_count: usize,
    /// The host's own contact curves, one for each leg. A foot bears weight at 0.5 and above.
    pub contacts: *const f32,
    pub contact_count: usize,
    /// From model space to world space. Default: the identity.
    pub root: SfTransform,
    /// Seconds since the last step. 0 is a pause.
    pub dt: f32,
    /// If `has_velocity`, the root's velocity over the surface that it stands on, in world space. Otherwise it is
    /// measured from the root, which lags by about a tenth of a second.
    pub velocity: SfVec3,
    /// Whether `velocity` counts.
    pub has_velocity: bool,
    /// Whether the character is jumping or falling, so that its feet let go.
    pub is_airborne: bool,
}

impl Growable for SfFrame {}

pub(super) unsafe fn read_frame(frame: *const SfFrame, rig: &Rig, space: &Space) -> Result<Frame> {
    let given = sized(frame, "frame")?;
    let mut frame = Frame::new(space.transform_in(&given.root), given.dt).with_airborne(given.is_airborne);
    for playing in array(given.clips, given.clip_count, "frame.clips")? {
        let clip = if playing.clip == -1 { None } else { Some(clip_in(rig, playing.clip)?) };
        frame = frame.with_blended_clip(clip, playing.time, playing.weight);
    }
    if given.has_velocity {
        frame = frame.with_velocity(space.point_in(given.velocity));
    }
    match (given.contact_count, rig.legs().len()) {
        (0, _) => Ok(frame),
        (count, legs) if count == legs => Ok(frame.with_contacts(array(given.contacts, count, "frame.contacts")?)),
        (count, legs) => {
            Err(SfResult::SfErrorLength.because(format!("frame.contact_count is {count}, but the rig has {legs} legs")))
        }
    }
}
