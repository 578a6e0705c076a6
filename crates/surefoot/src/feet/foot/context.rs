//! What a foot is told about the present frame.

use crate::feet::body::LegPose;
use crate::feet::gait::{StepPhase, StrideFit};
use crate::feet::ground::Footprint;
use crate::feet::root::Root;
use crate::feet::settings::FeetSettings;
use crate::math::Vec3;

/// How far a foot points down as it lands on a lower stair, in radians.
const BALL_FIRST: f32 = 0.45;

/// A foot on the level: where the animation has it, and its offset from there.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub animated: Vec3,
    pub offset: Vec3,
}

/// Where a foot will be in a moment, and where it stands or will land.
#[derive(Clone, Copy)]
pub(in crate::feet) struct Whereabouts {
    pub(super) soon: Place,
    pub(super) standing: Place,
}

/// All that one foot is told in one frame.
pub(in crate::feet) struct FootContext<'a> {
    pub settings: &'a FeetSettings,
    pub root: &'a Root,
    pub pose: &'a LegPose,
    pub phase: &'a StepPhase,
    /// The flat sole in body space, relative to its base and facing +Z.
    pub print: &'a Footprint,
    /// How far to the left of the middle of the body it rests.
    pub rest_aside: f32,
    /// The leg hangs under the body, rather than sprawling beside it.
    pub hangs: bool,
    /// The share of any change to its pitch that it may take.
    pub freedom: f32,
    /// The clips say when it bears weight. If not, any foot that is low may.
    pub follows_clip: bool,
    /// The leading clip is no cycle, and may turn a foot that bears weight on purpose.
    pub is_take: bool,
    pub fit: &'a StrideFit,
    /// The share of the pose that is of clips with steps.
    pub stepping_share: f32,
    /// How high its lowest point should be over its floor: as animated, but no deeper than a clip has it.
    pub gap: f32,
    /// The height of the body's floor.
    pub hips: f32,
    /// The weight of its lock.
    pub lock: f32,
    /// How far the other feet's footholds are from where the animation would land, on average.
    pub others_shift: Vec3,
    /// On a flight of stairs, the height of the tread that the other foot has.
    pub taken_tread: Option<f32>,
    /// For a body on two legs, this foot and the other as the frame began.
    pub pair: Option<[Whereabouts; 2]>,
    pub is_airborne: bool,
    /// It is this foot's turn to take a step of its own.
    pub may_step: bool,
    pub dt: f32,
}

impl FootContext<'_> {
    /// Where a base that is at `base` in the animation goes, in body space.
    #[inline]
    pub fn fitted(&self, base: Vec3) -> Vec3 {
        base + self.fit.shift(base - self.phase.stride.anchor) * self.lock
    }

    pub fn ball_first(&self) -> f32 {
        BALL_FIRST * self.settings.ball_first * self.freedom
    }

    #[inline]
    pub fn fitted_base(&self) -> Vec3 {
        self.root.lag + self.root.heading.yawed(self.fitted(self.pose.base))
    }
}
