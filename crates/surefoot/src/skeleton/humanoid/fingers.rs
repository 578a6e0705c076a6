//! The fingers of a hand.

use super::label::{Duty, Word};
use super::limb::Limb;
use super::part::Part;
use super::survey::{BodyAxes, Survey, keep_best};
use crate::math::{Vec3, best, direction};

const FINGERS: usize = 5;
const KNUCKLES: usize = 3;
/// The most joints that are followed along a finger, with exporters' pivots.
const LONGEST_FINGER: usize = 24;

/// Whether `end` is only one of the fingers that hang straight from a forearm, in an arm with no hand joint.
pub(super) fn is_one_of_several(survey: &Survey, arm: &Limb, end: usize) -> bool {
    let is_beside = |&&joint: &&usize| {
        joint != end && survey[joint].depth > 0 && survey.between(end, joint).length() < 0.2 * arm.length()
    };
    let neighbours = survey[end].parent.map_or(0, |parent| survey[parent].children.iter().filter(is_beside).count());
    let is_named = survey[end].label.is(&[Word::Hand, Word::Wrist]);
    let is_finger = matches!(survey[end].label.word, Some(Word::Finger(_)));
    !is_named && survey.branches(end).count() < 2 && (neighbours >= 2 || is_finger)
}

pub(super) fn parts(
    survey: &Survey,
    arm: &Limb,
    hand: Option<usize>,
    is_left: bool,
    body_axes: BodyAxes,
) -> Vec<(Part, Option<usize>)> {
    let Some(palm) = hand.or(arm.lower) else { return Vec::new() };
    let mut chains = chains(survey, palm);
    chains.retain(|chain| survey[chain[0]].position.distance(arm.tip) < 0.5 * arm.length());
    let wrist = if hand.is_some() { arm.tip } else { guess_wrist(survey, palm, &chains) };
    let mut slots: [Option<Vec<usize>>; FINGERS] = Default::default();
    let mut unnamed = Vec::new();
    for chain in chains {
        let finger = chain.iter().find_map(|&joint| match survey[joint].label.word {
            Some(Word::Finger(finger)) => Some(finger),
            _ => None,
        });
        match finger {
            Some(Some(finger)) => _ = slots[usize::from(finger)].get_or_insert(chain),
            Some(None) => unnamed.push((true, chain)),
            None if chain.len() > 1 => unnamed.push((false, chain)),
            None => {}
        }
    }
    // One chain with no name is as likely to be a prop, and so is any beside fingers that have names.
    let names_say = slots[1..].iter().any(Option::is_some) || unnamed.iter().any(|(is_finger, _)| *is_finger);
    let is_alone = unnamed.len() < 2 && slots[0].is_none();
    unnamed.retain(|(is_finger, _)| *is_finger || !(names_say || is_alone));
    place_by_shape(survey, wrist, body_axes, unnamed.into_iter().map(|(_, chain)| chain).collect(), &mut slots);

    let first = if is_left { Part::LeftThumbMetacarpal } else { Part::RightThumbMetacarpal };
    let fingers = Part::ALL[first as usize..].chunks(KNUCKLES).zip(slots).enumerate();
    let knuckles = fingers.flat_map(|(finger, (parts, chain))| {
        let chain = chain.unwrap_or_default();
        let skipped = if finger == 0 { 0 } else { usize::from(starts_in_palm(survey, wrist, &chain)) };
        parts.iter().copied().zip(chain.into_iter().skip(skipped).map(Some))
    });
    knuckles.collect()
}

/// Where two fingers start together, or else a little short of where the nearest starts.
fn guess_wrist(survey: &Survey, forearm: usize, chains: &[Vec<usize>]) -> Vec3 {
    let starts: Vec<Vec3> = chains.iter().take(2 * FINGERS).map(|chain| survey.between(forearm, chain[0])).collect();
    let is_shared =
        |start: &&Vec3| starts.iter().filter(|other| other.distance(**start) < 0.01 * start.length()).count() > 1;
    let along = direction(starts.iter().fold(Vec3::ZERO, |sum, &start| sum + start));
    let nearest = best(&starts, |start| -start.dot(along)).map_or(0.0, |start| start.dot(along));
    survey[forearm].position + starts.iter().find(is_shared).copied().unwrap_or(along * (0.9 * nearest))
}

/// The runs of bones that spread from `palm`, without their pivots and end markers.
fn chains(survey: &Survey, palm: usize) -> Vec<Vec<usize>> {
    let (mut chains, mut starts) = (Vec::new(), survey[palm].children.clone());
    starts.reverse();
    while let Some(start) = starts.pop() {
        let onward = |&joint: &usize| best(survey[joint].children.iter().copied(), |&child| survey[child].depth as f32);
        let mut chain: Vec<usize> = core::iter::successors(Some(start), onward).take(LONGEST_FINGER).collect();
        if let Some(&fork) = chain.iter().take(2).find(|&&joint| survey.branches(joint).count() > 1) {
            starts.extend(survey[fork].children.iter().rev());
            continue;
        }
        chain.retain(|&joint| {
            let label = &survey[joint].label;
            let is_other = label.is(&[Word::Extra, Word::Hand, Word::Wrist, Word::Forearm]);
            label.duty == Duty::Bone && !is_other && !survey.is_marker(joint, palm)
        });
        chain.dedup_by(|next, previous| survey[*next].is_stacked && survey[*next].parent == Some(*previous));
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}

/// Fills the free slots: the thumb is the one that starts nearest the wrist, and the rest lie in order beside it.
fn place_by_shape(
    survey: &Survey,
    wrist: Vec3,
    body_axes: BodyAxes,
    mut chains: Vec<Vec<usize>>,
    slots: &mut [Option<Vec<usize>>; FINGERS],
) {
    keep_best(&mut chains, FINGERS, |chain| chain.len() as f32);
    let knuckle = |chain: &[usize]| survey[chain[usize::from(starts_in_palm(survey, wrist, chain))]].position - wrist;
    let along = direction(chains.iter().fold(Vec3::ZERO, |sum, chain| sum + knuckle(chain)));
    if slots[0].is_none() && chains.len() > 1 {
        let start = |chain: &[usize]| {
            let is_metacarpal = chain.len() > KNUCKLES || survey[chain[0]].position.distance(wrist) == 0.0;
            if is_metacarpal { knuckle(chain) } else { survey[chain[0]].position - wrist }.dot(along)
        };
        chains.sort_by(|a, b| start(a).total_cmp(&start(b)));
        if chains.len() == FINGERS || start(&chains[0]) < 0.8 * start(&chains[1]) {
            slots[0] = Some(chains.remove(0));
        }
    }
    let thumb = slots[0].as_ref().and_then(|thumb| thumb.get(1).or(thumb.first())).map(|&joint| survey[joint].position);
    let middle = chains.iter().fold(Vec3::ZERO, |sum, chain| sum + knuckle(chain)) / chains.len().max(1) as f32;
    let thumbward = thumb.map_or(body_axes.forward, |thumb| (thumb - wrist).across(direction(middle)));
    chains.sort_by(|a, b| knuckle(b).dot(thumbward).total_cmp(&knuckle(a).dot(thumbward)));
    for (slot, chain) in slots[1..].iter_mut().filter(|slot| slot.is_none()).zip(chains) {
        *slot = Some(chain);
    }
}

/// Whether a finger's first joint is a metacarpal, which only a thumb has a part for.
fn starts_in_palm(survey: &Survey, wrist: Vec3, chain: &[usize]) -> bool {
    let [first, second, ..] = *chain else { return false };
    let (lead, bone) = (survey[first].position.distance(wrist), survey.between(first, second).length());
    survey[first].label.in_palm || lead < if chain.len() > KNUCKLES { bone } else { 0.25 * bone }
}
