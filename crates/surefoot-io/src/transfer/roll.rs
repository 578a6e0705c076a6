//! Finding a bone whose axes are rolled about its own length, which no offset shows.

use glam::{DQuat, DVec3};
use surefoot::{Keys, Transform};

use super::pairing::{Pairing, Side, varies};
use crate::math::{decompose, wide_rotation};

/// In radians: bind poses twist a bone by less than this, and conventions for its axes by more.
const SAME_ROLL: f64 = 0.6;
/// In radians: bones that point within this of each other are in one pose, and children within it are in one line.
const SAME_WAY: f64 = 0.17;

/// One of our joints that the clip's rotations would twist.
///
/// A file with no mesh may rest on a frame of its clip, where a twist is only a pose. There, a bone counts only if it
/// points as ours does.
pub(super) fn rolled_joint(pairing: &Pairing) -> Option<usize> {
    let Pairing { ours, theirs, tracks, .. } = pairing;
    let is_bound = !theirs.model.meshes().is_empty();
    let mut children = vec![Vec::new(); ours.twins.len()];
    for (child, _) in pairing.pairs() {
        let bone = ours.bone(child).and_then(DVec3::try_normalize);
        ours.anchors[child].into_iter().for_each(|anchor| children[anchor].extend(bone));
    }
    let is_rolled = |&(our_joint, their_joint): &(usize, usize)| {
        let Some((our_turn, their_turn)) = turn(ours, our_joint).zip(turn(theirs, their_joint)) else { return false };
        let difference = our_turn.inverse() * their_turn;
        let Some((&bone, others)) = children[our_joint].split_first() else {
            let mut turns = tracks[their_joint].iter().filter(|track| matches!(track.keys, Keys::Rotation(_)));
            return is_bound && our_turn.angle_between(their_turn) > SAME_ROLL && turns.any(|it| varies(it, 1e-3));
        };
        let twist = 2.0 * difference.xyz().dot(bone).abs().atan2(difference.w.abs());
        let [our_way, their_way] = [ours.rest[our_joint], theirs.rest[their_joint]].map(|it| it.matrix3 * bone);
        // Children off the bone's line, which match, have already fixed its roll.
        others.iter().all(|other| other.cross(bone).length() < SAME_WAY)
            && twist > SAME_ROLL
            && (is_bound || our_way.angle_between(their_way) < SAME_WAY && !pairing.slides(their_joint))
    };
    pairing.pairs().find(is_rolled).map(|(ours, _)| ours)
}

/// A joint's rotation at rest, relative to its anchor.
fn turn(side: &Side, joint: usize) -> Option<DQuat> {
    let in_model = |joint: usize| wide_rotation(decompose(&side.rest[joint], &Transform::IDENTITY).rotation);
    Some(in_model(side.anchors[joint]?).inverse() * in_model(joint))
}
