//! Pairs limbs, and picks the legs and arms that make the most likely body.

use super::build::Build;
use super::label::Word;
use super::limb::{Kind, Limb, candidates};
use super::survey::{Survey, best, fading, keep_best, mismatch};
use crate::Vec3;
use crate::math::Lane;

/// The most joints from where a pair forks to the top of its limbs, or from the hips to where the legs fork.
const LONGEST_LEAD: usize = 10;
/// These bound the search, so that its time stays in proportion to the number of joints.
const LIMBS_AT_A_FORK: usize = 32;
const PAIRS_AT_A_FORK: usize = 12;
const PAIRS_OF_LEGS: usize = 32;

/// Two limbs that mirror each other.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub limbs: [Limb; 2],
    /// The lowest joint that both hang from.
    pub fork: usize,
    /// Midway between their tops.
    pub centre: Vec3,
    score: f32,
}

impl Pair {
    fn new(survey: &Survey, fork: usize, limbs: [Limb; 2]) -> Self {
        let [a, b] = &limbs;
        let length = (a.length() + b.length()) / 2.0;
        let leads = limbs.map(|limb| survey.between(fork, limb.upper).length());
        let width = survey.between(a.upper, b.upper).length() / length;
        let difference = mismatch(a.lengths[0], b.lengths[0]) + mismatch(a.lengths[1], b.lengths[1]);
        let [steps_a, steps_b] = limbs.map(|limb| survey.ancestors(limb.upper).position(|joint| joint == fork));
        let symmetry = (if steps_a == steps_b { 1.0 } else { 0.8 })
            * fading(difference, 0.16)
            * fading((leads[0] - leads[1]) / length, 0.15);
        let sides = match survey[a.upper].label.is_left.zip(survey[b.upper].label.is_left) {
            Some((first, second)) if first == second => 0.0,
            Some(_) => 1.0,
            None => 1.0 - fading(width, 0.03),
        };
        let shares_end = a.end.is_some() && a.end == b.end;
        let crossing = if (b.tip - a.tip).dot(survey.between(a.upper, b.upper)) < 0.0 { 0.5 } else { 1.0 };
        let fit =
            if shares_end { 0.0 } else { symmetry * sides * crossing * fading((leads[0] / length).at_most(1.0), 1.0) };
        let centre = survey[a.upper].position.lerp(survey[b.upper].position, 0.5);
        Self { limbs, fork, centre, score: a.score.sqrt() * b.score.sqrt() * fit }
    }

    pub fn length(&self) -> f32 {
        (self.limbs[0].length() + self.limbs[1].length()) / 2.0
    }

    /// Midway between their tips.
    pub fn tips(&self) -> Vec3 {
        self.limbs[0].tip.lerp(self.limbs[1].tip, 0.5)
    }

    /// Whether `joint` is in either limb.
    pub fn holds(&self, survey: &Survey, joint: usize) -> bool {
        self.limbs.iter().any(|limb| survey.is_under(joint, limb.upper))
    }

    fn overlaps(&self, survey: &Survey, other: &Self) -> bool {
        let holds_any = |a: &Self, b: &Self| b.limbs.iter().any(|limb| a.holds(survey, limb.upper));
        holds_any(self, other) || holds_any(other, self)
    }

    fn is_named(&self) -> bool {
        self.limbs.iter().all(|limb| limb.is_named)
    }
}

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
