//! How a rest pose, be it a T, an A or a crouch, differs from the neutral stance.

use super::Anatomy;
use super::limb::LimbJoints;
use crate::math::{Lane, Quat, Vec3};
use crate::posing::angles::along;
use crate::posing::parts::{NEUTRAL_THUMB, PARTS};
use crate::skeleton::{Part, Side};

/// A knee or elbow nearer than this to its limb's line, in limb lengths, does not show which way it bends.
const NEARLY_STRAIGHT: f32 = 0.06;

/// The trunk, the head, the shoulders and the feet are neutral as they rest.
pub(super) fn attitudes_at_rest(anatomy: &Anatomy) -> [Quat; PARTS] {
    let mut attitudes = [Quat::IDENTITY; PARTS];
    for joints in anatomy.limbs() {
        let [upper, lower, end] = joints.limb.parts().map(|part| part as usize);
        let [root, middle, tip] = joints.rest;
        let [upper_bone, lower_bone] = [middle - root, tip - middle].map(|bone| bone.normalize_or(-Vec3::Y));
        let hinge = hinge(joints);
        attitudes[upper] = along(upper_bone, hinge);
        attitudes[lower] = along(lower_bone, hinge);
        if !joints.limb.is_leg() {
            let side = joints.limb.side();
            // A forearm's twist shows in its knuckles.
            if let Some(thumbward) = thumbward(anatomy, side, tip) {
                attitudes[lower] = along(lower_bone, thumbward.cross(lower_bone));
            }
            attitudes[end] = hand(anatomy, joints).unwrap_or(attitudes[lower]);
            fingers(anatomy, side, &mut attitudes);
        }
    }
    attitudes
}

/// The axis of the knee or elbow, which is +X in the neutral stance.
fn hinge(joints: &LimbJoints) -> Vec3 {
    let [root, middle, tip] = joints.rest;
    let (axis, sign) = ((tip - root).normalize_or(-Vec3::Y), joints.limb.bend_sign());
    let usual = Quat::from_arc(-Vec3::Y, axis) * Vec3::Z * sign;
    let offset = (middle - root).across(axis) / joints.length();
    let is_backwards = offset.dot(usual) < -0.5 * offset.length();
    let trust = if is_backwards { 0.0 } else { (offset.length() / NEARLY_STRAIGHT * 2.0 - 1.0).within(0.0, 1.0) };
    usual.lerp(offset.normalize_or(usual), trust).cross(axis) * sign
}

fn at(anatomy: &Anatomy, part: Part) -> Option<Vec3> {
    Some(anatomy.place(&[], anatomy.joint(part)?).translation)
}

fn knuckles(anatomy: &Anatomy, side: Side) -> Vec<Vec3> {
    side.fingers()[3..].iter().step_by(3).filter_map(|&part| at(anatomy, part)).collect()
}

/// Across the palm towards the thumb, which is +Z in the neutral stance.
fn thumbward(anatomy: &Anatomy, side: Side, wrist: Vec3) -> Option<Vec3> {
    let across = match knuckles(anatomy, side)[..] {
        [first, .., last] => first - last,
        _ => return None,
    };
    let fingers = (knuckles(anatomy, side)[0] - wrist).length();
    (across.length() > 0.05 * fingers).then(|| across.normalize_or(Vec3::Z))
}

fn hand(anatomy: &Anatomy, arm: &LimbJoints) -> Option<Quat> {
    let (side, wrist) = (arm.limb.side(), arm.rest[2]);
    let thumbward = arm.end.and(thumbward(anatomy, side, wrist))?;
    let palm = knuckles(anatomy, side).into_iter().fold(Vec3::ZERO, |sum, knuckle| sum + (knuckle - wrist));
    let palm = palm.normalize_or((wrist - arm.rest[1]).normalize_or(-Vec3::Y));
    Some(along(palm, thumbward.cross(palm)))
}

/// Each bone is swung straight. One whose end is unknown is taken to be straight already.
fn fingers(anatomy: &Anatomy, side: Side, attitudes: &mut [Quat; PARTS]) {
    let joints = anatomy.skeleton.joints();
    for (finger, parts) in side.fingers().chunks(3).enumerate() {
        let neutral = if finger == 0 { NEUTRAL_THUMB } else { -Vec3::Y };
        let mut attitude = attitudes[side.arm().end() as usize];
        for (index, &part) in parts.iter().enumerate() {
            if let Some(joint) = anatomy.joint(part) {
                let next = parts[index + 1..].iter().find_map(|&next| anatomy.joint(next));
                let next = next.or_else(|| joints.iter().position(|child| child.parent == Some(joint)));
                let [from, to] = [joint, next.unwrap_or(joint)].map(|joint| anatomy.place(&[], joint).translation);
                if from.distance(to) > 1e-3 {
                    attitude = Quat::from_arc(attitude * neutral, (to - from) / from.distance(to)) * attitude;
                }
            }
            attitudes[part as usize] = attitude;
        }
    }
}
