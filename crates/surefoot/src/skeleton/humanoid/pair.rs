//! Two limbs that fork from one joint.

use super::limb::Limb;
use super::survey::{Survey, fading, mismatch};
use crate::math::{Lane, Vec3};

/// Two limbs that mirror each other.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub limbs: [Limb; 2],
    /// The lowest joint that both hang from.
    pub fork: usize,
    /// Midway between their tops.
    pub centre: Vec3,
    pub score: f32,
}

impl Pair {
    pub fn new(survey: &Survey, fork: usize, limbs: [Limb; 2]) -> Self {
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

    pub fn overlaps(&self, survey: &Survey, other: &Self) -> bool {
        let holds_any = |a: &Self, b: &Self| b.limbs.iter().any(|limb| a.holds(survey, limb.upper));
        holds_any(self, other) || holds_any(other, self)
    }

    pub fn is_named(&self) -> bool {
        self.limbs.iter().all(|limb| limb.is_named)
    }
}
