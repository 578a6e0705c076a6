//! One finger as a line of capsules, and how far it can curl before it touches something.

use arrayvec::ArrayVec;

use super::settings::Pad;
use crate::math::{Affine, Lane, Quat, Transform, Vec3};
use crate::skeleton::Skeleton;

/// The furthest that each joint of a finger, and of a thumb, curls.
const FIST: [Curls; 2] = [[1.6, 1.9, 1.3], [1.2, 1.2, 1.4]];
/// The share of the way to its first touch that a joint goes before the next one starts.
const ARCHED: f32 = 0.75;
/// How far back a finger bends when it is pressed on a floor.
const BENT_BACK: Curls = [-0.7, 0.0, 0.0];
/// A thumb that is about to grip points this far forward, and its tip curls this far inward, as tangents.
const THUMB_FORWARD: f32 = 0.05;
const THUMB_INWARD: f32 = 0.6;
/// Turning a bone hardly moves this share of it, so a touch there does not stop it.
const NEAR_ITS_JOINT: f32 = 0.4;
/// A curl is tried in this many strides, each too short to pass through a bar, and the last is halved this often.
const STRIDES: u32 = 8;
const HALVINGS: u32 = 6;

/// The angle of each joint from the knuckle on, in radians from the flat hand.
pub(super) type Curls = [f32; 3];

pub(super) enum Solid {
    /// A bar along a unit axis, or with an axis of no length, a ball.
    Round {
        centre: Vec3,
        axis: Vec3,
        radius: f32,
    },
    Floor {
        point: Vec3,
        normal: Vec3,
    },
}

impl Solid {
    fn touches(&self, from: Vec3, to: Vec3, thickness: f32) -> bool {
        match *self {
            Self::Round { centre, axis, radius } => {
                let (start, line) = ((from - centre).across(axis), (to - from).across(axis));
                let nearest = (-start.dot(line) / line.dot(line).at_least(1e-20)).within(0.0, 1.0);
                (start + line * nearest).length() < radius + thickness
            }
            Self::Floor { point, normal } => (to - point).dot(normal) < thickness,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bone {
    joint: usize,
    /// Its local rotation with no curl, and the axis that it curls about in its parent's space.
    straight: Quat,
    local_axis: Vec3,
    /// These are in the hand's space, with no curl in any joint.
    pivot: Vec3,
    axis: Vec3,
    pad: Pad,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Finger {
    bones: ArrayVec<Bone, 3>,
    fist: Curls,
}

impl Finger {
    /// `pose` has the hand flat, and `palm` has the axes of the palm in that joint's space.
    pub fn new(
        pads: &[(usize, Pad)],
        is_thumb: bool,
        hand: usize,
        palm: Quat,
        skeleton: &Skeleton,
        pose: &mut [Transform],
    ) -> Self {
        let to_hand = skeleton.model_affine(pose, hand).inverse();
        let place = |pose: &[Transform], joint: usize| to_hand * skeleton.model_affine(pose, joint);
        let above = |pose: &[Transform], joint: usize| place(pose, skeleton.joints()[joint].parent.unwrap_or(hand));
        let [across, forward, inward] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| palm * axis);
        let along = |place: &Affine, pad: &Pad| place.transform_vector(pad.to - pad.from).normalize_or(forward);
        if let Some((&(root, _), (last, pad))) = pads.first().zip(pads.last()).filter(|_| is_thumb) {
            let line = place(pose, *last).transform_point(pad.to) - place(pose, root).origin;
            let spread = across * line.dot(across).signum() + forward * THUMB_FORWARD;
            let turn = Quat::from_arc(line.across(inward).normalize_or(forward), spread.normalize_or(forward));
            pose[root].rotation = (above(pose, root).localize_turn(turn) * pose[root].rotation).normalize();
        }
        let bone = |(index, &(joint, pad)): (usize, &(usize, Pad))| {
            let own = place(pose, joint);
            let towards = if is_thumb && index > 0 { forward + inward * THUMB_INWARD } else { inward };
            let axis = along(&own, &pad).cross(towards).normalize_or(across);
            let radius = pad.radius * own.x.length();
            Bone {
                joint,
                straight: pose[joint].rotation,
                local_axis: above(pose, joint).localize_turn(Quat::from_parts(axis, 0.0)).vector(),
                pivot: own.origin,
                axis,
                pad: Pad { from: own.transform_point(pad.from), to: own.transform_point(pad.to), radius },
            }
        };
        Self { bones: pads.iter().enumerate().take(3).map(bone).collect(), fist: FIST[usize::from(is_thumb)] }
    }

    /// The local rotation of `joint`, if it is one of this finger's.
    pub(super) fn rotation(&self, joint: usize, curls: &Curls) -> Option<Quat> {
        let (bone, &curl) = self.bones.iter().zip(curls).find(|(bone, _)| bone.joint == joint)?;
        Some(Quat::from_axis_angle(bone.local_axis, curl) * bone.straight)
    }

    /// Curls each joint in turn, from the knuckle, until what is beyond it touches. Each first stops a little short,
    /// so that the finger is an arc and not a straight line from a sharp knuckle.
    pub(super) fn wrap(&self, solid: &Solid) -> Curls {
        let close = |curls: Curls, bone: usize| {
            let mut closed = curls;
            closed[bone] = self.fist[bone];
            self.first_touch(solid, bone, curls, closed)
        };
        let arc = (0..self.bones.len()).fold([0.0; 3], |curls, bone| {
            let mut curls = close(curls, bone);
            curls[bone] *= ARCHED;
            curls
        });
        (0..self.bones.len()).rev().fold(arc, close)
    }

    /// The same curls, or if they are under the floor, those that rest on it.
    pub(super) fn kept_above(&self, floor: &Solid, curls: Curls) -> Curls {
        if self.touches(floor, 0, &curls) { self.first_touch(floor, 0, BENT_BACK, curls) } else { curls }
    }

    /// The last curls on the way from `open` to `closed` in which the bones from `first` on are clear.
    fn first_touch(&self, solid: &Solid, first: usize, open: Curls, closed: Curls) -> Curls {
        let at = |share: f32| core::array::from_fn(|bone| open[bone].mix(closed[bone], share));
        let touches = |share: f32| self.touches(solid, first, &at(share));
        let stride = 1.0 / STRIDES as f32;
        let Some(clear) = (0..STRIDES).find(|&done| touches((done + 1) as f32 * stride)) else { return closed };
        at((1..=HALVINGS).fold(clear as f32 * stride, |share, halving| {
            let further = share + stride / (1 << halving) as f32;
            if touches(further) { share } else { further }
        }))
    }

    fn touches(&self, solid: &Solid, first: usize, curls: &Curls) -> bool {
        let (mut turn, mut shift) = (Quat::IDENTITY, Vec3::ZERO);
        self.bones.iter().zip(curls).enumerate().any(|(index, (bone, &curl))| {
            let pivot = shift + turn * bone.pivot;
            turn = turn * Quat::from_axis_angle(bone.axis, curl);
            shift = pivot - turn * bone.pivot;
            let Pad { from, to, radius } = bone.pad;
            let from = if index == first { from.lerp(to, NEAR_ITS_JOINT) } else { from };
            index >= first && solid.touches(shift + turn * from, shift + turn * to, radius)
        })
    }
}
