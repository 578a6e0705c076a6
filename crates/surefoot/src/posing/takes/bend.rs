//! Moves the end of one limb, and keeps its attitude.

use crate::math::scalar::atan2;
use crate::math::{Lane, Quat, Transform, Vec3, angle_about};
use crate::posing::anatomy::{Anatomy, Bones, LimbJoints};

/// A limb is made no straighter and no shorter than these shares of its length, unless the take has it so.
pub(super) const STRAIGHTEST: f32 = 0.996;
const SHORTEST: f32 = 0.25;
/// The sine of the bend under which a limb's own hinge says more than the plane of its bones.
const NEARLY_STRAIGHT: f32 = 0.3;
/// In radians.
const MOST_SWIVEL: f32 = 0.4;
/// A smaller offset is rounding.
const NO_OFFSET: f32 = 1e-5;

/// Offsets from where the limb is.
#[derive(Clone, Copy, Default)]
pub(super) struct LimbOffsets {
    pub tip: Vec3,
    /// Of a knee on the floor. The limb swivels towards it, by its weight.
    pub middle: Vec3,
    pub middle_weight: f32,
}

pub(super) fn bend(anatomy: &Anatomy, limb: &LimbJoints, pose: &mut [Transform], goal: LimbOffsets) {
    if goal.tip.length() < NO_OFFSET && goal.middle_weight == 0.0 {
        return;
    }
    let (bones, [upper_part, lower_part, end_part]) = (limb.bones(anatomy, pose), limb.limb.parts());
    let (upper, lower, tip) = (bones.middle - bones.root, bones.tip - bones.middle, bones.tip + goal.tip);
    let arc = |from: Vec3, to: Vec3| Quat::from_arc(from.normalize_or(Vec3::Y), to.normalize_or(Vec3::Y));
    let fold = fold(&bones, bones.upper * Vec3::X * limb.limb.bend_sign(), tip.distance(bones.root));
    let (aim, axis) = (arc(upper + fold * lower, tip - bones.root), (tip - bones.root).normalize_or(Vec3::Y));
    let swivel = angle_about(axis, aim * upper, upper + goal.middle).within(-MOST_SWIVEL, MOST_SWIVEL);
    let upper_turn = Quat::from_axis_angle(axis, swivel * goal.middle_weight) * aim;
    let lower_turn = upper_turn * fold;
    let end = limb.end.map(|end| (end, anatomy.place(pose, end)));
    anatomy.set_attitude(pose, upper_part, upper_turn * bones.upper);
    anatomy.set_attitude(pose, lower_part, lower_turn * bones.lower);
    match end {
        Some((_, place)) if limb.is_attached => {
            anatomy.set_attitude(pose, end_part, anatomy.attitude_of(end_part, &place))
        }
        Some((end, place)) => {
            let moved = bones.root + upper_turn * upper + lower_turn * lower - bones.tip;
            anatomy.set_position(pose, end, place.translation + moved);
        }
        None => {}
    }
}

/// The turn of the lower bone that puts the tip at about this distance from the root.
fn fold(bones: &Bones, own_hinge: Vec3, distance: f32) -> Quat {
    let (upper, lower) = (bones.middle - bones.root, bones.tip - bones.middle);
    let ([a, b], span) = (bones.lengths(), bones.root.distance(bones.tip));
    let distance = distance.within(span.at_most(SHORTEST * (a + b)), span.at_least(STRAIGHTEST * (a + b)));
    let normal = upper.cross(lower) / (a * b);
    let doubt = (NEARLY_STRAIGHT - normal.length()).at_least(0.0);
    let side = if doubt > 0.0 && normal.dot(own_hinge) < 0.0 { -normal } else { normal };
    let hinge = (side + own_hinge * doubt).normalize_or(own_hinge);
    let (across, along) =
        (upper.across(hinge).length() * lower.across(hinge).length(), upper.dot(hinge) * lower.dot(hinge));
    let cosine = ((0.5 * (distance * distance - a * a - b * b) - along) / across).within(-1.0, 1.0);
    let (now, wanted) = (angle_about(hinge, upper, lower), atan2((1.0 - cosine * cosine).sqrt(), cosine));
    // A joint that the take bends a little backwards stays so if its length does, and otherwise comes forwards.
    Quat::from_axis_angle(hinge, wanted - now.abs())
}
