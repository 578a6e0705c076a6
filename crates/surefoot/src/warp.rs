//! Bending a clip's path, so that it arrives at a target.

use crate::clip::{Clip, Place};
use crate::math::scalar::atan2;
use crate::math::{Affine, Lane, Quat, Vec3, angle_about};
use crate::near::RestAxes;
use crate::skeleton::Skeleton;

// Lengths are in legs.
/// A root turns to its target over about this much travel.
const STEERING: f32 = 0.8;
/// And to the heading that it is to end with over the last this much.
const TURNING: f32 = 1.5;
/// A target that is this near has little direction to turn to.
const NEAR: f32 = 0.3;
/// What is within this of its target has arrived.
pub(crate) const ARRIVED: f32 = 0.01;
/// How much higher or lower a climb may be made, as a multiple of its own height.
const MOST_CLIMB: f32 = 3.0;
/// Beside a climb, travel on the level takes this share of a change of height.
const RAMP: f32 = 0.02;

/// Where a clip that travels is to arrive. Give it to [`State::set_warp`](crate::State::set_warp).
///
/// The change is spread over the time in which the clip itself travels, and the feet refit their steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Warp {
    pub(crate) clip: usize,
    pub(crate) span: [f32; 2],
    target: Vec3,
    facing: Option<Vec3>,
    joint: Option<usize>,
    has_height: bool,
    most_stretch: f32,
}

/// How a [`Warp`] is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WarpStatus {
    /// Its span has begun, and the target can be reached.
    UnderWay,
    /// Its span has ended on the target.
    Arrived,
    /// The clip cannot be stretched so far, and goes as far as it can; or its span has ended short of the target.
    TooFar,
}

/// One frame of a warp.
pub(crate) struct Passage<'a> {
    pub skeleton: &'a Skeleton,
    pub rest_axes: &'a RestAxes,
    /// In place.
    pub clip: &'a Clip,
    pub model_from_world: Affine,
    /// The clip's times in the last frame and in this one.
    pub times: [f32; 2],
    /// The move that the blend of clips makes by itself.
    pub blended: Place,
}

/// What a warp makes of a frame, in model space.
pub(crate) struct Warped {
    pub moved: Place,
    pub is_in_reach: bool,
    /// In the frame in which the span ends, where the root is due.
    pub due: Option<Vec3>,
}

impl Warp {
    /// Takes the root to `target`, in world space, by the end of the rig's clip of this index.
    pub fn new(clip: usize, target: Vec3) -> Self {
        Self { clip, span: [0.0, f32::MAX], target, facing: None, joint: None, has_height: true, most_stretch: 0.5 }
    }

    /// Bends only this part of the clip, in seconds from its first key, and arrives at its end. Default: all of it.
    pub fn with_span(self, from: f32, to: f32) -> Self {
        Self { span: [from, to], ..self }
    }

    /// The direction in which the character is to face by then, in world space.
    /// Default: it turns by as much as its way is turned.
    pub fn with_facing(self, facing: Vec3) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// Makes the joint of this index arrive, such as a hand, in place of the root.
    pub fn with_joint(self, joint: usize) -> Self {
        Self { joint: Some(joint), ..self }
    }

    /// Whether it goes to the target's height too. Default true. Turn it off where a controller follows the ground.
    pub fn with_height(self, has_height: bool) -> Self {
        Self { has_height, ..self }
    }

    /// By what share of its own length the path may be lengthened. Default 0.5.
    pub fn with_most_stretch(self, most_stretch: f32) -> Self {
        Self { most_stretch, ..self }
    }

    pub(crate) fn is_usable(&self, joints: usize) -> bool {
        self.target.is_finite()
            && self.facing.is_none_or(Vec3::is_finite)
            && self.joint.is_none_or(|joint| joint < joints)
            && self.span[0] <= self.span[1]
            && self.most_stretch >= 0.0
    }

    /// How far a root `is` from where it was `due`, as far as that matters.
    pub(crate) fn miss(&self, is: Vec3, due: Vec3, up: Vec3) -> f32 {
        if self.has_height { is.distance(due) } else { (is - due).across(up).length() }
    }

    /// Each frame takes its share of what is still wrong, so the target may move and the host may hold the root back.
    /// `None` outside the span.
    pub(crate) fn bend(&self, passage: &Passage<'_>) -> Option<Warped> {
        let &Passage { clip, times: [before, now], blended, rest_axes: &RestAxes { up, size, .. }, .. } = passage;
        let (motion, end) = (clip.root_motion()?, self.span[1].at_most(clip.duration()));
        if now <= self.span[0] || before >= end || now <= before {
            return None;
        }
        let [start, reached, last] =
            [before.at_least(self.span[0]), now.at_most(end), end].map(|time| motion.progress(time));
        let (step, left) = (reached.level - start.level, last.level - start.level);
        let (climbed, to_climb) = (reached.vertical - start.vertical, last.vertical - start.vertical);
        let share = |step: f32, left: f32| if left > 0.0 { (step / left).at_most(1.0) } else { 0.0 };

        let own = motion.between(before, end);
        let (turn, turning_room, target) = self.aim(passage, own, end, left);
        let (level_way, own_way) = (target.across(up), own.position.across(up));
        let longest = own_way.length() + self.most_stretch * left + ARRIVED * size;
        let highest = MOST_CLIMB * to_climb + left + ARRIVED * size;
        let rise = if self.has_height { (target - own.position).dot(up) } else { 0.0 };

        // The blend may hold less than all of this clip.
        let lacking = motion.between(before, now).plus(blended, -1.0);
        let along =
            level_way * (longest / level_way.length().at_least(longest)) - own_way + lacking.position.across(up);
        let above = rise.within(-highest, highest) + lacking.position.dot(up);
        let correction = Place {
            position: along * share(step, left) + up * (above * share(climbed + RAMP * step, to_climb + RAMP * left)),
            heading: (turn + lacking.heading) * share(step, left.at_most(turning_room)),
        };
        let overrun = || Quat::from_axis_angle(up, own.heading + turn) * motion.between(end, now).position;
        Some(Warped {
            moved: blended.plus(correction, 1.0),
            is_in_reach: level_way.length() <= longest && rise.abs() <= highest,
            due: (now >= end).then(|| target + overrun()),
        })
    }

    /// The turn that is wanted beyond the clip's `own`, the travel over which to make it, and where the root must end.
    fn aim(&self, passage: &Passage<'_>, own: Place, end: f32, left: f32) -> (f32, f32, Vec3) {
        let &Passage { skeleton, clip, model_from_world, rest_axes: &RestAxes { up, facing, size }, .. } = passage;
        let part = self.joint.map_or(Vec3::ZERO, |joint| clip.position_of(skeleton, joint, end));
        let (target, ending) = (model_from_world.transform_point(self.target), own.transform(up));
        let (from, to) = (ending.transform_point(part).across(up), target.across(up));
        let steered = atan2(from.cross(to).dot(up), from.dot(to) + NEAR * NEAR * size * size);
        let faced = self
            .facing
            .map(|wanted| angle_about(up, ending.rotation * facing, model_from_world.transform_vector(wanted)));
        let root = target - Quat::from_axis_angle(up, own.heading + faced.unwrap_or(steered)) * part;
        match faced.filter(|_| left < TURNING * size) {
            Some(turn) => (turn, f32::MAX, root),
            None => (steered, STEERING * size, root),
        }
    }
}
