//! Keeping a humanoid's chest and head steady while the feet roll and lean its hips.

use super::state::Journal;
use crate::feet::Feet;
use crate::{Humanoid, Part, Quat, Skeleton, Transform};

/// The sine of half of a turn that is only rounding. Skipping it leaves every bit alone on a level floor.
const NO_TURN: f32 = 1e-6;

/// The joints that take the feet's [counter turns](Feet::counter_turns).
#[derive(Clone, Debug, Default)]
pub(super) struct Steadier {
    /// From the waist up. The lowest undoes the roll of the hips, and all share the turn of the legs.
    spine: Vec<usize>,
    /// The neck and the head, or whichever of them there is. They share their turn equally.
    neck: Vec<usize>,
}

impl Steadier {
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid, feet: &Feet) -> Self {
        // A joint that the hips do not carry has nothing to undo, and one that carries a leg would move its foot.
        let rides_on_hips = |&joint: &usize| {
            feet.written_joints().any(|moved| skeleton.is_under(joint, moved))
                && !feet.written_joints().any(|moved| skeleton.is_under(moved, joint))
        };
        let joint = |part| humanoid.joint(part).filter(rides_on_hips);
        Self {
            spine: [Part::Spine, Part::Chest, Part::UpperChest].into_iter().filter_map(joint).collect(),
            neck: [Part::Neck, Part::Head].into_iter().filter_map(joint).collect(),
        }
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
    pub fn turn(&self, turns: [Quat; 3], skeleton: &Skeleton, journal: &mut Journal, pose: &mut [Transform]) {
        for (joints, turn) in self.groups().into_iter().zip(turns) {
            if turn.vector().length() < NO_TURN {
                continue;
            }
            journal.keep(joints.iter().copied(), pose);
            for &joint in joints {
                let share = Quat::IDENTITY.slerp(turn, 1.0 / joints.len() as f32);
                let parent = skeleton.joints()[joint].parent;
                let local = parent.map_or(share, |parent| skeleton.model_affine(pose, parent).localize_turn(share));
                pose[joint].rotation = (local * pose[joint].rotation).normalize();
            }
        }
    }
}
