//! Keeping a humanoid's chest and head steady while the feet roll and lean its hips.

use super::state::Journal;
use crate::feet::Feet;
use crate::{Humanoid, Part, Quat, Skeleton, Transform};

/// The sine of half of a turn that is only rounding. Skipping it leaves every bit alone on a level floor.
const NO_TURN: f32 = 1e-6;

/// The joints that take the feet's [counter turns](Feet::counter_turns).
#[derive(Clone, Debug, Default)]
pub(super) struct Steadier {
    spine: Option<usize>,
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
            spine: [Part::Spine, Part::Chest, Part::UpperChest].into_iter().find_map(joint),
            neck: [Part::Neck, Part::Head].into_iter().filter_map(joint).collect(),
        }
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.spine.into_iter().chain(self.neck.iter().copied())
    }

    /// The turns are in model space: the spine's, and then the head's.
    pub fn turn(&self, turns: [Quat; 2], skeleton: &Skeleton, journal: &mut Journal, pose: &mut [Transform]) {
        for (joints, turn) in [self.spine.as_slice(), &self.neck].into_iter().zip(turns) {
            if turn.vector().length() < NO_TURN {
                continue;
            }
            journal.keep(joints.iter().copied(), pose);
            for &joint in joints {
                let share = Quat::IDENTITY.nlerp(turn, 1.0 / joints.len() as f32);
                let parent = skeleton.joints()[joint].parent;
                let local = parent.map_or(share, |parent| skeleton.model_affine(pose, parent).localize_turn(share));
                pose[joint].rotation = (local * pose[joint].rotation).normalize();
            }
        }
    }
}
