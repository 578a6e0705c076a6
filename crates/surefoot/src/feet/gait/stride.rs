//! The shape of one step, as the animation has it: a swing, and the stance that follows.

use crate::Vec3;
use crate::feet::body::{LegPose, LegPoses, SOLE_POINTS, SolePoints, Stretch};
use crate::feet::place::left_of;
use crate::math::{Bounded, Lane, Twin, Vec3s, twins};

pub(super) const KNOTS: usize = 17;
/// Points within this of the floor, in leg lengths, need ground under them.
const UNDERSIDE: f32 = 0.025;
/// Points within this of the floor can meet a riser.
const RISER: f32 = 0.25;

twins! {
    /// A foot seen from the side: its rearmost point, two of its underside and its foremost. Each is a distance ahead of
    /// the base and a height above the floor.
    #[cfg_attr(feature = "json", derive(schemars::JsonSchema), serde(deny_unknown_fields))]
    pub(in crate::feet) struct Outline, Outlines {
        pub ahead: [f32; 4],
        pub height: [f32; 4],
    }
}

impl<L: Lane> Outlines<L> {
    /// As seen across the level `direction`, in body space.
    #[inline(always)]
    pub fn of(pose: &LegPoses<L>, direction: Vec3s<L>) -> Self {
        const FORWARD: [f32; 4] = [-8.0, -0.2, 0.2, 8.0];
        let (mut outline, mut best) = (Outline::default().everywhere(pose.gap), [pose.gap.splat(f32::MIN); 4]);
        for index in 0..SOLE_POINTS {
            let point = pose.points.get(index);
            let ahead = (point.x - pose.base.x) * direction.x + (point.z - pose.base.z) * direction.z;
            for corner in 0..4 {
                let extent = ahead * FORWARD[corner] - point.y;
                let is_further = extent.above(best[corner]);
                best[corner] = L::select(is_further, extent, best[corner]);
                outline.ahead[corner] = L::select(is_further, ahead, outline.ahead[corner]);
                outline.height[corner] = L::select(is_further, point.y, outline.height[corner]);
            }
        }
        outline
    }

    #[inline(always)]
    pub fn gap(&self) -> L {
        self.height[1].at_most(self.height[2])
    }

    /// The height of the underside where it is lowest between `rear` and `front`.
    #[inline(always)]
    pub fn lowest_between(&self, rear: L, front: L) -> L {
        let Self { ahead, height } = self;
        let lowest = L::select(height[1].below(height[2]), ahead[1], ahead[2]);
        let at = lowest.between(rear, front).between(ahead[0], ahead[3]);
        let (past_first, past_second) = (at.above(ahead[1]), at.above(ahead[2]));
        let sides = (past_first & past_second, past_first | past_second);
        let from = of_side(sides, &ahead[..3]);
        let width = of_side(sides, &ahead[1..]) - from;
        let share = L::select(width.over(1e-6), (at - from) / width, at.splat(0.5));
        of_side(sides, &height[..3]).mix(of_side(sides, &height[1..]), share)
    }
}

/// The third of `values` where the first mask holds, or else the second where the second does, or else the first.
#[inline(always)]
fn of_side<L: Lane>((is_third, is_second): (L::Mask, L::Mask), values: &[L]) -> L {
    L::select(is_third, values[2], L::select(is_second, values[1], values[0]))
}

impl Outline {
    pub fn of(pose: &LegPose, direction: Vec3) -> Self {
        Self::from_lane(&Outlines::of(&pose.alone(), direction.alone()), 0)
    }

    pub fn flat([rear, front]: [f32; 2], height: f32) -> Self {
        Self { ahead: [rear, rear, front, front], height: [height; 4] }
    }

    pub fn gap(&self) -> f32 {
        self.alone().gap()
    }

    #[inline]
    fn lerp(&self, other: &Self, amount: f32) -> Self {
        let mix =
            |ours: [f32; 4], theirs: [f32; 4]| core::array::from_fn(|corner| ours[corner].mix(theirs[corner], amount));
        Self { ahead: mix(self.ahead, other.ahead), height: mix(self.height, other.height) }
    }
}

/// A rectangle on the floor, with body space's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct Extent {
    low: [f32; 2],
    high: [f32; 2],
}

impl Default for Extent {
    fn default() -> Self {
        Self { low: [0.0; 2], high: [0.0; 2] }
    }
}

impl Extent {
    fn include(&mut self, point: Vec3) {
        self.low = [self.low[0].at_most(point.x), self.low[1].at_most(point.z)];
        self.high = [self.high[0].at_least(point.x), self.high[1].at_least(point.z)];
    }

    fn scaled(&self, by: Vec3) -> Self {
        let ([x, z], mut scaled) = ([by.x, by.z], Self::default());
        for corner in [self.low, self.high] {
            scaled.include(Vec3::new(corner[0] * x, 0.0, corner[1] * z));
        }
        scaled
    }

    /// Its least and greatest distance along a level direction.
    pub fn along(&self, direction: Vec3) -> [f32; 2] {
        let [x, z] =
            [(0, direction.x), (1, direction.z)].map(|(axis, share)| (self.low[axis] * share, self.high[axis] * share));
        [x.0.at_most(x.1) + z.0.at_most(z.1), x.0.at_least(x.1) + z.0.at_least(z.1)]
    }

    /// Its least and greatest distance to the left of a level direction.
    pub fn beside(&self, direction: Vec3) -> [f32; 2] {
        self.along(left_of(direction))
    }
}

/// The floor that a stance uses, relative to where its base lands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct Footprint {
    /// What bears weight at some time.
    pub sole: Extent,
    /// What the foot passes over as it rolls from heel to toe.
    pub room: Extent,
}

impl Footprint {
    pub fn of(pose: &LegPose) -> Self {
        let mut footprint = Self::default();
        footprint.include(&pose.points, pose.gap, pose.base);
        footprint
    }

    /// A foot that is about to walk pushes its heel back as it lands on it, and its toes forwards as it leaves.
    pub fn with_room_to_roll(mut self, rolls: bool) -> Self {
        const ROLL: f32 = 0.03;
        if rolls {
            (self.room.low[1], self.room.high[1]) = (self.room.low[1] - ROLL, self.room.high[1] + ROLL);
        }
        self
    }

    /// Adds the foot as it is now, where `landing` is the place in body space that the footprint is relative to.
    pub(super) fn include(&mut self, points: &SolePoints, gap: f32, landing: Vec3) {
        for point in points.iter().filter(|point| point.y < gap + RISER) {
            self.room.include(point - landing);
            if point.y < gap + UNDERSIDE {
                self.sole.include(point - landing);
            }
        }
    }
}

/// One moment of a swing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct Knot {
    /// The share of the way from lift-off to landing.
    pub progress: f32,
    /// How far the base is to the left of that line.
    pub sway: f32,
    /// The height of the ankle.
    pub ankle: f32,
    pub outline: Outline,
}

impl Knot {
    #[inline(always)]
    pub(super) fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            progress: self.progress.mix(other.progress, amount),
            sway: self.sway.mix(other.sway, amount),
            ankle: self.ankle.mix(other.ankle, amount),
            outline: self.outline.lerp(&other.outline, amount),
        }
    }
}

/// Vectors are in body space, and times are seconds at the animation's own rate.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct Stride {
    pub swing_time: f32,
    pub stance_time: f32,
    /// Evenly spaced in time.
    pub knots: [Knot; KNOTS],
    /// The direction across which the outlines are seen. Zero if only their heights are known.
    pub direction: Vec3,
    /// The mean place of the landing point during the stance. It goes under the root of mid-stance, which shares any
    /// difference in speed between both ends of the stance.
    pub anchor: Vec3,
    pub landing_base: Vec3,
    pub footprint: Footprint,
    pub landing: Stretch,
    /// At the end of the stance.
    pub leaving: Stretch,
}

impl Stride {
    /// A step that the animation says nothing about, for a foot that is flat in `pose`.
    pub fn plain(pose: &LegPose, swing_time: f32, stance_time: f32) -> Self {
        let knot = |index: usize| {
            // Slower at the ends than smoothstep, so that the foot is off the floor before it moves.
            let time = index as f32 / (KNOTS - 1) as f32;
            let progress = time * time * time * (10.0 + time * (6.0 * time - 15.0));
            Knot { progress, sway: 0.0, ankle: pose.ankle.y, outline: Outline::flat([0.0; 2], pose.gap) }
        };
        let stretch = pose.stretch;
        Self {
            swing_time,
            stance_time,
            knots: core::array::from_fn(knot),
            direction: Vec3::ZERO,
            anchor: pose.base,
            landing_base: pose.base,
            footprint: Footprint::of(pose),
            landing: stretch,
            leaving: stretch,
        }
    }

    /// The same step by a body that is scaled along its own axes.
    pub fn scaled(&self, by: Vec3) -> Self {
        let direction = self.direction.scaled(by);
        let (along, aside) = (direction.length(), if by.x * by.z < 0.0 { -1.0 } else { 1.0 });
        let knot = |knot: Knot| {
            let outline = Outline { ahead: knot.outline.ahead.map(|ahead| ahead * along), ..knot.outline };
            Knot { sway: knot.sway * aside, outline, ..knot }
        };
        Self {
            knots: self.knots.map(knot),
            direction: direction.normalize_or(Vec3::ZERO),
            anchor: self.anchor.scaled(by),
            landing_base: self.landing_base.scaled(by),
            footprint: Footprint { sole: self.footprint.sole.scaled(by), room: self.footprint.room.scaled(by) },
            landing: self.landing.scaled(by),
            leaving: self.leaving.scaled(by),
            ..*self
        }
    }

    /// The swing at `phase`, from 0 to 1. Progress is a cubic through the knots, so that its speed has no steps.
    #[inline(always)]
    pub fn at(&self, phase: f32) -> Knot {
        let place = phase.within(0.0, 1.0) * (KNOTS - 1) as f32;
        let index = (place as u8 as usize).min(KNOTS - 2);
        let u = place - index as f32;
        let progress = |index: usize| self.knots[index].progress;
        let curvature = |index: usize| {
            let index = index.clamp(1, KNOTS - 2);
            progress(index - 1) - 2.0 * progress(index) + progress(index + 1)
        };
        let mut knot = self.knots[index].lerp(&self.knots[index + 1], u);
        knot.progress -= 0.5 * u * (1.0 - u) * curvature(index).mix(curvature(index + 1), u);
        knot
    }
}
