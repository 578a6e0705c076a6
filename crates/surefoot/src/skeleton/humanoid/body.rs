//! Pairs limbs, and picks the legs and arms that make the most likely body.

use super::build::Build;
use super::label::Word;
use super::limb::{Kind, Limb, candidates};
use super::pair::Pair;
use super::survey::{Survey, fading, keep_best};
use crate::math::{Lane, best};

/// The most joints from where a pair forks to the top of its limbs, or from the hips to where the legs fork.
const LONGEST_LEAD: usize = 10;
/// These bound the search, so that its time stays in proportion to the number of joints.
const LIMBS_AT_A_FORK: usize = 32;
const PAIRS_AT_A_FORK: usize = 12;
const PAIRS_OF_LEGS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub legs: Pair,
    pub arms: Option<Pair>,
    /// The lowest joint that all the limbs hang from.
    pub base: usize,
}

/// A way to read the skeleton.
struct Reading {
    body: Body,
    score: f32,
    /// It competes with the rest, so that no part of a beast is taken for a small person.
    is_beast: bool,
}

impl Body {
    pub fn find(survey: &Survey) -> Option<Self> {
        let (mut legs, arms) = (pairs(survey, Kind::Leg), pairs(survey, Kind::Arm));
        keep_best(&mut legs, PAIRS_OF_LEGS, |pair| pair.score);
        let has_tail = survey.nodes.iter().any(|node| node.label.is(&[Word::Tail]));
        let readings = legs.iter().flat_map(|legs| arms.iter().filter_map(|arms| read(survey, legs, arms, has_tail)));
        match best(readings, |reading| reading.score) {
            Some(reading) => (!reading.is_beast).then_some(reading.body),
            None => Self::without_arms(survey, &legs).filter(|_| !has_tail),
        }
    }

    /// Whether the names of its limbs alone say what they are.
    pub fn is_named(&self) -> bool {
        self.legs.is_named() && self.arms.is_none_or(|arms| arms.is_named())
    }

    /// Legs alone count only if they are named in full, and are the only ones.
    fn without_arms(survey: &Survey, pairs: &[Pair]) -> Option<Self> {
        let legs = *pairs.first()?;
        let has_feet = legs.limbs.iter().all(|limb| limb.end.is_some_and(|end| survey[end].label.is(&[Word::Foot])));
        let has_rival = pairs.iter().any(|other| other.score > 0.2 * legs.score && !other.overlaps(survey, &legs));
        (legs.is_named() && has_feet && !has_rival).then_some(Self { legs, arms: None, base: legs.fork })
    }
}

fn pairs(survey: &Survey, kind: Kind) -> Vec<Pair> {
    // Each limb is listed at the joints above it, with the child through which it hangs there.
    let mut by_fork: Vec<Vec<(usize, &Limb)>> = vec![Vec::new(); survey.nodes.len()];
    let limbs = candidates(survey, kind);
    for limb in &limbs {
        let branches = core::iter::once(limb.upper).chain(survey.ancestors(limb.upper));
        for (branch, fork) in branches.zip(survey.ancestors(limb.upper)).take(LONGEST_LEAD) {
            if survey[fork].children.len() > 1 {
                by_fork[fork].push((branch, limb));
            }
        }
    }
    let pairs_at = |(fork, mut limbs): (usize, Vec<(usize, &Limb)>)| {
        keep_best(&mut limbs, LIMBS_AT_A_FORK, |(_, limb)| limb.score);
        let mut pairs = Vec::new();
        for (index, &(branch, first)) in limbs.iter().enumerate() {
            let others = limbs[index + 1..].iter().filter(|(other, _)| *other != branch);
            pairs.extend(others.map(|&(_, second)| Pair::new(survey, fork, [*first, *second])));
        }
        keep_best(&mut pairs, PAIRS_AT_A_FORK, |pair| pair.score);
        pairs
    };
    by_fork.into_iter().enumerate().flat_map(pairs_at).collect()
}

fn read(survey: &Survey, legs: &Pair, arms: &Pair, has_tail: bool) -> Option<Reading> {
    let mut above_legs = core::iter::once(legs.fork).chain(survey.ancestors(legs.fork)).take(LONGEST_LEAD);
    let base = above_legs.find(|&joint| survey.is_under(arms.fork, joint)).filter(|_| !legs.overlaps(survey, arms))?;
    let body = Body { legs: *legs, arms: Some(*arms), base };
    let build = Build::new(survey, legs, arms, base);
    let is_beast = build.is_level() && (build.is_on_all_fours() || (body.is_named() && has_tail));
    let fit = match (is_beast, build.stands_upright()) {
        (true, _) => 1.0,
        (_, true) => build.likeness(),
        // Some rest poses are not poses at all, such as every bone along one axis.
        _ if body.is_named() => 0.3 * build.likeness().at_least(0.3),
        _ => return None,
    };
    // Limbs that meet only far from the hips belong to different skeletons.
    let detour = survey[base].position.distance(legs.centre) / (legs.length() + legs.centre.distance(arms.centre));
    Some(Reading { body, score: legs.score * arms.score * fit * fading(detour.at_most(1.0), 0.5), is_beast })
}
