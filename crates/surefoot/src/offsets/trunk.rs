//! Bending a humanoid's spine and neck by an offset.

use super::{Offset, Offsets};
use crate::math::{Transform, Vec3, turn_of};
use crate::near::Space;
use crate::posing::BodyReach;
use crate::skeleton::{Humanoid, Part, Skeleton};

/// In leg lengths: the levers by which the spine moves the shoulders, and the neck the face.
const LEVERS: [f32; 2] = [0.42, 0.2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Trunk {
    pub(super) hips: Option<usize>,
    pub(super) feet: Vec<usize>,
    /// The joints that take the offset of the chest, and those that take the head's.
    lines: [Vec<usize>; 2],
}

impl Trunk {
    /// `planted` are joints that must not move.
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, planted: &[usize]) -> Self {
        let is_free = |joint: &usize| !planted.iter().any(|&foot| skeleton.is_under(foot, *joint));
        let joints = |parts: &[Part]| parts.iter().filter_map(|&part| humanoid.joint(part)).filter(is_free).collect();
        Self {
            hips: humanoid.joint(Part::Hips),
            feet: [Part::LeftFoot, Part::RightFoot].into_iter().filter_map(|part| humanoid.joint(part)).collect(),
            lines: [joints(&[Part::Spine, Part::Chest, Part::UpperChest]), joints(&[Part::Neck, Part::Head])],
        }
    }

    pub fn spine(&self) -> &[usize] {
        &self.lines[0]
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().flatten().copied()
    }

    /// Moves the hips over feet that stay, and then the chest and the head.
    pub fn apply(&self, offsets: &Offsets, legs: Option<&BodyReach>, space: &Space<'_>, pose: &mut [Transform]) {
        // A spine cannot shorten, so the legs take that part.
        let rise = space.up * (offsets.chest.shift + offsets.head.shift).dot(space.up);
        let hips = Offset { shift: offsets.hips.shift + rise, ..offsets.hips }.bounded(space.size);
        if let Some(legs) = legs.filter(|_| hips != Offset::default()) {
            let shift = space.from_model.inverse().transform_vector(hips.shift);
            legs.move_hips(pose, shift, space.from_model.localize_turn(turn_of(hips.turn)));
        }
        for ((joints, offset), lever) in self.lines.iter().zip([offsets.chest, offsets.head]).zip(LEVERS) {
            let turn = offset.turn + space.up.cross(offset.shift) / (lever * space.size);
            let turn = Offset { turn, ..offset }.bounded(space.size).turn;
            for &joint in joints.iter().filter(|_| turn != Vec3::ZERO) {
                let local = space.above(pose, joint).localize_turn(turn_of(turn / joints.len() as f32));
                pose[joint].rotation = (local * pose[joint].rotation).normalize();
            }
        }
    }
}
