//! How a pair of legs and a pair of arms are set on a trunk: as a person's, or as a beast's.

use super::pair::Pair;
use super::survey::{Survey, fading};
use crate::math::{Lane, Vec3, direction};

/// The cosine of the widest angle between a standing body's trunk and its legs.
const UPRIGHT: f32 = 0.6;

pub(super) struct Build<'a> {
    survey: &'a Survey,
    legs: &'a Pair,
    arms: &'a Pair,
    base: usize,
    /// Unit vectors: from the hips to the shoulders, and from the feet to the hips.
    spine: Vec3,
    stance: Vec3,
    trunk_length: f32,
    /// From one limb's top to the other's.
    hip_line: Vec3,
    shoulder_line: Vec3,
}

impl<'a> Build<'a> {
    pub fn new(survey: &'a Survey, legs: &'a Pair, arms: &'a Pair, base: usize) -> Self {
        let [hip_line, shoulder_line] =
            [legs, arms].map(|pair| survey.between(pair.limbs[0].upper, pair.limbs[1].upper));
        let (trunk, stance) = (arms.centre - legs.centre, direction(legs.centre - legs.tips()));
        let (spine, trunk_length) = (direction(trunk), trunk.length());
        Self { survey, legs, arms, base, spine, stance, trunk_length, hip_line, shoulder_line }
    }

    /// 1 if the hips and the shoulders are parallel, and both at right angles to the spine.
    fn squareness(&self) -> f32 {
        direction(self.hip_line).across(self.spine).dot(direction(self.shoulder_line).across(self.spine)).abs()
    }

    /// Whether it has a back that runs across its legs.
    pub fn is_level(&self) -> bool {
        let has_back = self.arms.fork != self.legs.fork && self.trunk_length > 0.3 * self.legs.length();
        has_back && self.stance != Vec3::ZERO && self.spine.dot(self.stance).abs() < UPRIGHT && self.squareness() > 0.7
    }

    pub fn is_on_all_fours(&self) -> bool {
        let (legs, arms) = (self.legs, self.arms);
        let drop = (legs.centre - legs.tips()).length();
        (arms.tips() - legs.tips()).dot(self.stance).abs() < 0.3 * drop
            && (arms.centre - arms.tips()).dot(self.stance) > 0.4 * drop
    }

    /// Whether its shape alone could be a person's.
    pub fn stands_upright(&self) -> bool {
        let (legs, length) = (&self.legs.limbs, self.legs.length());
        let stands = legs.iter().all(|leg| direction(self.survey[leg.upper].position - leg.tip).dot(self.spine) > 0.3);
        let splay = (legs[1].tip - legs[0].tip - self.hip_line).dot(direction(self.hip_line)) / length;
        let has_trunk = self.arms.fork != self.base && (0.2..4.0).contains(&(self.trunk_length / length));
        let is_in_proportion = (0.25..3.5).contains(&(self.arms.length() / length)) && splay < 1.2;
        self.spine.dot(self.stance) > UPRIGHT && stands && self.squareness() > 0.7 && has_trunk && is_in_proportion
    }

    /// From 0 to 1. It tells arms from wings, plaits and the clavicles that lead to them.
    pub fn likeness(&self) -> f32 {
        let (survey, arms) = (self.survey, self.arms);
        let posture = self.spine.dot(self.stance).at_least(0.0) * self.squareness() * self.squareness();
        // Length speaks for arms only up to a point.
        let excess = (arms.length() / (0.5 * (self.legs.length() + self.trunk_length))).at_least(1.0);
        let breadth = 0.6 + 0.4 * (self.shoulder_line.length() / (0.35 * arms.length())).at_most(1.0);
        let lift = ((arms.tips() - arms.centre).dot(self.spine) / arms.length()).within(0.0, 0.4);
        let setback = (arms.centre - survey[arms.fork].position).across(self.spine).length() / self.trunk_length;
        let neck = if self.has_neck() { 1.0 } else { 0.4 };
        posture * breadth * neck * fading(lift, 0.4) * fading(setback.at_most(0.4), 0.4) / (excess * excess)
    }

    /// Whether something with some substance rises from between the arms.
    fn has_neck(&self) -> bool {
        let (survey, fork) = (self.survey, self.arms.fork);
        survey[fork].children.iter().take(32).any(|&child| {
            let (node, offset) = (&survey[child], survey.between(fork, child));
            let is_central = offset.dot(direction(self.shoulder_line)).abs() < 0.05 * self.shoulder_line.length();
            let rises = node.is_stacked || direction(offset).dot(self.spine) > 0.3;
            let carries_arm = self.arms.limbs.iter().any(|arm| survey.is_under(arm.upper, child));
            is_central && rises && !carries_arm && (node.depth > 0 || node.skin > 0.0)
        })
    }
}
