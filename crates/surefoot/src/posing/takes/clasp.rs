//! Hands that meet in a take meet on any body, skin to skin.

use super::bend::{LimbOffsets, STRAIGHTEST, bend};
use super::curve::{HELD, fit};
use super::figure::Figure;
use super::pad::HANDS;
use super::sampled::SampledClip;
use crate::math::{Lane, Transform, Vec3};
use crate::posing::anatomy::Bones;
use crate::posing::parts::Limb;
use crate::skeleton::Part;

/// Wrists within the first of these of each other, beyond the hands' thickness, meet. Beyond the second they are free.
const MEETING: [f32; 2] = [0.2, 0.4];
/// Seconds in which hands are drawn together.
const APPROACH: f32 = 0.08;
/// The thickness of a person's hand, with room to spare.
const USUAL_HAND: f32 = 0.06;
/// Hands that are both brought within reach pull each other a little out of it again.
const REACH_ROUNDS: usize = 4;

pub(super) fn clasp(figure: &Figure, sampled: &mut SampledClip, source: &Figure, played: &SampledClip) {
    let (anatomy, their_hand) = (&figure.anatomy, thickness(source));
    let extra = thickness(figure) - their_hand;
    let theirs = played.measure(|pose| arms(source, pose).map(|[left, right]| left.tip - right.tip));
    let nearness = |apart: Vec3| {
        let gap = apart.length() - (their_hand - USUAL_HAND);
        ((MEETING[1] - gap) / (MEETING[1] - MEETING[0])).eased()
    };
    if !theirs.iter().flatten().any(|&apart| nearness(apart) > 0.0) {
        return;
    }
    let mut theirs = theirs.into_iter();
    let wishes = sampled.measure(|pose| {
        let (apart, [left, right]) = theirs.next().flatten().zip(arms(figure, pose))?;
        // Wrists that touch say little of which way the hands should part.
        let aside = (apart + anatomy.attitude(pose, Part::UpperChest) * Vec3::X * MEETING[0]).normalize_or(Vec3::X);
        Some((apart + aside * extra - (left.tip - right.tip), nearness(apart)))
    });
    let changes = fit(sampled.count, sampled.frames_in(APPROACH), |frame| {
        let (change, nearness) = wishes[frame].unwrap_or_default();
        (change * nearness, if nearness < 1.0 { 1.0 } else { HELD })
    });
    sampled.edit(|frame, pose| {
        let Some(arms) = arms(figure, pose) else { return };
        let offsets = within_reach(&arms, [0.5, -0.5].map(|share| changes[frame] * share));
        for (arm, tip) in HANDS.into_iter().filter_map(|hand| anatomy.limb(Limb::ALL[hand])).zip(offsets) {
            bend(anatomy, arm, pose, LimbOffsets { tip, ..LimbOffsets::default() });
        }
    });
}

fn arms(figure: &Figure, pose: &[Transform]) -> Option<[Bones; 2]> {
    let [left, right] = HANDS.map(|hand| Some(figure.anatomy.limb(Limb::ALL[hand])?.bones(&figure.anatomy, pose)));
    Some([left?, right?])
}

/// Moves both hands alike, until each arm is long enough.
fn within_reach(arms: &[Bones; 2], mut offsets: [Vec3; 2]) -> [Vec3; 2] {
    for side in [0, 1].repeat(REACH_ROUNDS) {
        let (own, length) = (arms[side].tip - arms[side].root, arms[side].lengths().iter().sum::<f32>());
        let wanted = own + offsets[side];
        let excess = (wanted.length() - own.length().at_least(STRAIGHTEST * length)).at_least(0.0);
        offsets = offsets.map(|offset| offset - wanted.normalize_or(Vec3::ZERO) * excess);
    }
    offsets
}

/// Of a hand, through its palm: twice the mean distance of its skin from its middle.
fn thickness(figure: &Figure) -> f32 {
    let (anatomy, pad) = (&figure.anatomy, &figure.pads[HANDS[0]]);
    let through = anatomy.at_rest[Part::LeftHand as usize] * Vec3::X;
    let depths = pad.points.iter().map(|point| anatomy.from_model.transform_point(point.skin.position).dot(through));
    let count = pad.points.len() as f32;
    let middle = depths.clone().sum::<f32>() / count;
    (2.0 * depths.map(|depth| (depth - middle).abs()).sum::<f32>() / count).at_least(USUAL_HAND)
}
