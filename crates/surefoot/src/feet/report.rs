//! What the feet did in one step, and what they found ahead.

use super::pace::Pace;

/// What the feet did in one step, and advice for the host. Legs are in the order of [`Rig::legs`](crate::Rig::legs).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FeetReport {
    pub(super) planted: u64,
    pub(super) follows_clip: bool,
    pub(super) slope: f32,
    pub(super) rise: Option<f32>,
    pub(super) support_height: f32,
    pub(super) pace: Pace,
}

impl FeetReport {
    /// Whether this leg's foot is locked to the ground.
    pub fn is_planted(&self, leg: usize) -> bool {
        leg < u64::BITS as usize && self.planted >> leg & 1 == 1
    }

    /// Whether the steps came from one of the rig's clips, rather than being learnt from the poses.
    pub fn follows_clip(&self) -> bool {
        self.follows_clip
    }

    /// The angle at which the ground climbs over the coming step, in radians; negative downhill.
    pub fn slope(&self) -> f32 {
        crate::math::scalar::atan2(self.slope, 1.0)
    }

    /// The height of the stairs in the coming step, in world units and negative going down, or `None` on smooth ground.
    pub fn rise(&self) -> Option<f32> {
        self.rise
    }

    /// The smoothed height of the ground that carries the body, in world units along the up axis.
    /// A camera that follows this does not jump with the host's capsule.
    pub fn support_height(&self) -> f32 {
        self.support_height
    }

    /// How the host should change its speed and its clips' rate, for the stairs or the slope ahead.
    pub fn pace(&self) -> Pace {
        self.pace
    }
}
