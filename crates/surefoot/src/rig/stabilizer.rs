//! Keeping a humanoid's chest and head steady while the feet roll and lean its hips.

use super::state::Journal;
use crate::feet::Feet;
use crate::math::{Quat, Transform};
use crate::skeleton::{Humanoid, Part, Skeleton};

/// The joints that take the feet's [counter turns](Feet::counter_turns).
#[derive(Clone, Debug, Default)]
pub(super) struct Stabilizer {
    /// From the waist up. The lowest undoes the roll of the hips, and all share the turn of the legs.
    spine: Vec<usize>,
    /// The neck and the head, or whichever of them there is. They share their turn equally.
    neck: Vec<usize>,
    /// For each of the groups, from the top of the skeleton to its last joint.
    lineages: [Vec<usize>; 3],
}

impl Stabilizer {
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, feet: &Feet) -> Self {
        // A joint that the hips do not carry has nothing to undo, and one that carries a leg would move its foot.
        let rides_on_hips = |&joint: &usize| {
            feet.written_joints().any(|moved| skeleton.is_under(joint, moved))
                && !feet.written_joints().any(|moved| skeleton.is_under(moved, joint))
        };
        let joint = |part| humanoid.joint(part).filter(rides_on_hips);
        let mut stabilizer = Self {
            spine: [Part::Spine, Part::Chest, Part::UpperChest].into_iter().filter_map(joint).collect(),
            neck: [Part::Neck, Part::Head].into_iter().filter_map(joint).collect(),
            lineages: Default::default(),
        };
        stabilizer.lineages = stabilizer.groups().map(|joints| {
            let upwards: Vec<_> = joints.last().into_iter().flat_map(|&last| skeleton.lineage(last)).collect();
            upwards.into_iter().rev().collect()
        });
        stabilizer
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.groups().into_iter().flatten().copied()
    }

    pub fn has_spine(&self) -> bool {
        !self.spine.is_empty()
    }

    fn groups(&self) -> [&[usize]; 3] {
        [self.spine.get(..1).unwrap_or_default(), &self.spine, &self.neck]
    }

    /// The turns are in model space: the waist's, the spine's, and then the head's.
    pub fn turn(&self, turns: [Option<Quat>; 3], journal: &mut Journal, pose: &mut [Transform]) {
        for ((joints, lineage), turn) in self.groups().into_iter().zip(&self.lineages).zip(turns) {
            let Some(turn) = turn else { continue };
            journal.keep(joints.iter().copied(), pose);
            let mut share = match joints.len() {
                1 => turn,
                2 => Quat::IDENTITY.nlerp(turn, 0.5),
                count => Quat::IDENTITY.slerp(turn, 1.0 / count as f32),
            };
            for joint in lineage {
                let (local, outer) = (&mut pose[*joint], share);
                share = local.localize_turn(outer);
                if joints.contains(joint) {
                    local.rotation = (outer * local.rotation).normalize();
                }
            }
        }
    }
}
