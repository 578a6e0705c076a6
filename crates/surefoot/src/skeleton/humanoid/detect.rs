//! From a skeleton to a map of its parts.

use super::body::Body;
use super::label::{Duty, Word};
use super::limb::Limb;
use super::pair::Pair;
use super::part::Part;
use super::survey::{BodyAxes, Survey};
use super::{Humanoid, fingers, trunk};
use crate::math::{Vec3, best, direction};
use crate::skeleton::Skeleton;
use crate::skeleton::skin::SkinPoint;

impl Humanoid {
    /// Finds the parts of a person from the joints' names and from the skeleton's shape at rest, in any unit and
    /// whichever way it stands. `skin` may be empty; if given, it tells the bones from the controls.
    ///
    /// `None` means that the skeleton is not a person's. Otherwise the map has the hips, both upper legs, and whatever
    /// else the skeleton has. The hips carry both the spine and the legs. A foot may not hang from its lower leg.
    pub fn detect(skeleton: &Skeleton, skin: &[SkinPoint]) -> Option<Self> {
        let survey = &Survey::new(skeleton, skin);
        let (body, body_axes) = put_left_first(survey, Body::find(survey)?);
        let mut found: Vec<(Part, Option<usize>)> = trunk::parts(survey, &body, body_axes);
        // Where shape is all the evidence, there must be a head.
        if !body.is_named() && found.contains(&(Part::Head, None)) {
            return None;
        }
        for (parts, leg) in Part::LEGS.into_iter().zip(&body.legs.limbs) {
            let foot = real_end(survey, leg);
            let toes = foot.and_then(|foot| toes(survey, leg, foot, body_axes));
            found.extend(parts.into_iter().zip([Some(leg.upper), leg.lower, foot, toes]));
        }
        for (side, arms) in body.arms.iter().flat_map(|arms| [(0, arms), (1, arms)]) {
            let arm = &arms.limbs[side];
            let hand = hand(survey, arm);
            found.extend(Part::ARMS[side].into_iter().zip([
                shoulder(survey, arms, arm),
                Some(arm.upper),
                arm.lower,
                hand,
            ]));
            found.extend(fingers::parts(survey, arm, hand, side == 0, body_axes));
        }
        // Limbs come first, as they are the surest: no joint plays two parts.
        found.sort_by_key(|(part, _)| !Part::LEGS.iter().chain(&Part::ARMS).any(|limb| limb.contains(part)));
        Some(found.into_iter().fold(Self::from_parts([]), |humanoid, (part, joint)| {
            let unused = joint.filter(|&joint| humanoid.parts().all(|(_, taken)| taken != joint));
            humanoid.with_part(part, unused)
        }))
    }
}

fn put_left_first(survey: &Survey, mut body: Body) -> (Body, BodyAxes) {
    let across = |pair: &Pair| survey.between(pair.limbs[1].upper, pair.limbs[0].upper);
    let up = body.arms.map_or(body.legs.centre - body.legs.tips(), |arms| arms.centre - body.legs.centre);
    let up = up.normalize_or(Vec3::Y);
    let axis = direction(across(&body.legs).across(up));
    let by_shape = if leftward(survey, &body.legs, up).dot(axis) >= 0.0 { axis } else { -axis };
    let by_arm_names = body.arms.and_then(|arms| Some(across(&arms) * named_order(survey, &arms)?));
    let left = named_order(survey, &body.legs).map(|order| axis * order).or(by_arm_names).unwrap_or(by_shape);
    for pair in core::iter::once(&mut body.legs).chain(&mut body.arms) {
        if named_order(survey, pair).unwrap_or(across(pair).dot(left)) < 0.0 {
            pair.limbs.swap(0, 1);
        }
    }
    let left = direction(left.across(up));
    (body, BodyAxes { up, left, forward: left.cross(up) })
}

/// 1 if the names put the left limb first, and -1 if they put it second.
fn named_order(survey: &Survey, pair: &Pair) -> Option<f32> {
    match pair.limbs.map(|limb| survey[limb.upper].label.is_left) {
        [Some(true), _] | [_, Some(false)] => Some(1.0),
        [Some(false), _] | [_, Some(true)] => Some(-1.0),
        _ => None,
    }
}

/// Points to the body's left, judged by the way that feet point and knees bend, which holds in mid-stride too.
fn leftward(survey: &Survey, legs: &Pair, up: Vec3) -> Vec3 {
    // With no other sign, characters face +Z, or -Y where Z is up.
    let mut left = up.cross(Vec3::Z - Vec3::Y) * 0.01;
    for leg in &legs.limbs {
        let Some(lower) = leg.lower else { continue };
        let shin = direction(leg.tip - survey[lower].position);
        left += direction(survey.between(leg.upper, lower)).cross(shin);
        let Some(foot) = leg.end else { continue };
        let toe = best(survey.descendants(foot), |&joint| survey.between(foot, joint).across(shin).length());
        for offset in [toe.map(|toe| survey.between(foot, toe)), survey[foot].skin_offset()].into_iter().flatten() {
            left += (offset / leg.length()).cross(shin) * 10.0;
        }
    }
    left
}

fn real_end(survey: &Survey, limb: &Limb) -> Option<usize> {
    let lower = limb.lower?;
    limb.end.filter(|&end| !survey.is_marker(end, lower) && survey[end].label.duty != Duty::Twist)
}

fn hand(survey: &Survey, arm: &Limb) -> Option<usize> {
    let end = real_end(survey, arm).filter(|&end| !fingers::is_one_of_several(survey, arm, end))?;
    // Where a wrist only carries a hand, users mean the hand.
    Some(match survey[end].children[..] {
        [hand] if survey[end].label.is(&[Word::Wrist]) && survey[hand].label.is(&[Word::Hand]) => hand,
        _ => end,
    })
}

fn toes(survey: &Survey, leg: &Limb, foot: usize, body_axes: BodyAxes) -> Option<usize> {
    let is_bone = |&joint: &usize| {
        let node = &survey[joint];
        let is_other = survey.is_marker(joint, foot) || node.label.is(&[Word::Extra]);
        node.label.duty == Duty::Bone && !is_other
    };
    let skinned = |joint: usize| if survey[joint].skin > 0.0 { 1.0 } else { 0.0 };
    let named = survey.descendants(foot).filter(|&joint| survey[joint].label.is(&[Word::Toes]));
    best(named, |&joint| skinned(joint)).or_else(|| {
        let shin = direction(leg.tip - survey[leg.lower?].position);
        let ahead = direction(body_axes.left.cross(-shin));
        let is_next = |&joint: &usize| {
            let above = survey.ancestors(joint).take_while(|&above| above != foot).take(8);
            !survey[joint].is_stacked && above.into_iter().all(|above| survey[above].is_stacked)
        };
        let is_placed = |&joint: &usize| {
            let offset = survey.between(foot, joint);
            // Under an "ankle", the "foot" is the ball. Anywhere else it is the foot's mesh.
            let is_low = if survey[joint].label.is(&[Word::Foot]) {
                offset.dot(body_axes.up) < 0.0
            } else {
                direction(offset).dot(shin) > -0.5
            };
            offset.dot(ahead) > 0.02 * leg.length() && is_low
        };
        let candidates = survey.descendants(foot).filter(is_next).filter(is_bone).filter(is_placed);
        best(candidates, |&joint| survey.between(foot, joint).dot(ahead) + survey[joint].reach)
    })
}

fn shoulder(survey: &Survey, arms: &Pair, arm: &Limb) -> Option<usize> {
    let mut lead = survey.path(arms.fork, arm.upper);
    lead.pop();
    let named = lead.iter().find(|&&joint| survey[joint].label.is(&[Word::Clavicle, Word::Shoulder]));
    let is_apart = |joint: usize| survey.between(joint, arm.upper).length() > 0.02 * arm.length();
    named.or_else(|| lead.iter().rfind(|&&joint| is_apart(joint))).copied()
}
