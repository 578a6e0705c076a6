//! Which of a character's mesh is its body, and not a sword, a shield or a plinth.

use crate::skeleton::{Humanoid, Part, Skeleton, SkinPoint};

/// What hangs from one of these is worn, as a shoe or a helmet is.
const CLOTHED: [Part; 5] = [Part::LeftFoot, Part::RightFoot, Part::LeftToes, Part::RightToes, Part::Head];

/// The points of the body, each with the share of it that goes where the body goes.
///
/// A prop is a rigid piece, on a joint of its own, that hangs from a part which has skin of its own.
pub(super) fn flesh(skeleton: &Skeleton, humanoid: &Humanoid, skin: &[SkinPoint]) -> Vec<(SkinPoint, f32)> {
    let count = skeleton.joints().len();
    let (mut is_skinned, mut is_blended) = (vec![false; count], vec![false; count]);
    for point in skin {
        for (&joint, _) in point.joints.iter().zip(point.weights).filter(|&(_, weight)| weight > 0.0) {
            is_skinned[joint] = true;
            is_blended[joint] |= point.share(|other| other != joint) > 0.0;
        }
    }
    let (mut nearest_part, mut bears_part) = (vec![None; count], vec![false; count]);
    for (part, joint) in humanoid.parts().filter(|&(_, joint)| joint < count) {
        nearest_part[joint] = Some((part, joint));
        skeleton.lineage(joint).for_each(|above| bears_part[above] = true);
    }
    for (index, joint) in skeleton.joints().iter().enumerate() {
        nearest_part[index] = nearest_part[index].or(joint.parent.and_then(|parent| nearest_part[parent]));
    }
    let is_flesh = |joint: usize| {
        nearest_part[joint].is_some_and(|(part, own)| {
            bears_part[joint] || is_blended[joint] || !is_skinned[own] || CLOTHED.contains(&part)
        })
    };
    skin.iter().map(|&point| (point, point.share(is_flesh))).filter(|&(_, share)| share > 0.5).collect()
}
