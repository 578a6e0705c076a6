//! What follows every solver: the weight, the tip, the sliding root, and measuring the result.

use core::ops::Range;

use super::Chain;
use super::read::{Space, is_finite};
use crate::math::{Lane, Mask, Quats, Vec3s};
use crate::solvers::link::{Link, Outcome, tip_of};
use crate::{Reach, Tip, Transform};

/// The end of a solve. Lengths are in model units, and flags are 0 or 1.
pub(super) struct Settled<L> {
    root_translation: Vec3s<L>,
    distance: L,
    tolerance: L,
    out_by: L,
    iterations: L,
    weight: L,
    turns_tip: L,
    is_sound: L,
}

impl Chain {
    /// Takes each solved rotation back towards the animated one, by the weight.
    #[inline(always)]
    pub(super) fn blend<L: Lane>(&self, links: &mut [Link<L>], space: &Space<L>) {
        for (link, rule) in links.iter_mut().zip(&self.rules) {
            if rule.turns() {
                link.rotation = weighted(link.local.rotation, link.rotation, space.weight);
            }
        }
    }

    /// The way between two allowed rotations can leave the limit. An animation that is itself outside the limit is
    /// left alone until the weight is full, so that fading in does not pop.
    pub(super) fn hold_limits(&self, links: &mut [Link<f32>], places: Range<usize>, weight: f32) {
        for place in places.filter(|_| self.has_limits) {
            let (link, rule) = (&mut links[place], &self.rules[place]);
            let animated = link.local.rotation.lane(0);
            if (rule.turns() || place + 1 == self.rules.len()) && (weight >= 1.0 || rule.clamp(animated) == animated) {
                link.rotation = rule.clamp(link.rotation.lane(0)).splat(0.0);
            }
        }
    }

    #[inline(always)]
    pub(super) fn turn_tip<L: Lane>(&self, links: &mut [Link<L>], space: &Space<L>) {
        let Some((tip, above)) = links.split_last_mut().filter(|_| space.turns_tip.any()) else { return };
        let mut rotation = tip.local.rotation;
        if self.settings.tip == Tip::Keep {
            rotation =
                Quats::select(space.weight.above(space.weight.splat(0.0)), below(above, tip.frame.rotation), rotation);
        }
        if space.has_orientation.any() {
            let turned = weighted(rotation, below(above, space.orientation), space.weight);
            rotation = Quats::select(space.has_orientation, turned, rotation);
        }
        tip.rotation = rotation;
    }

    /// Slides the root, and measures the pose that will be written.
    #[inline(always)]
    pub(super) fn settle<L: Lane>(&self, links: &[Link<L>], space: &Space<L>, outcome: &Outcome<L>) -> Settled<L> {
        let (zero, one) = (space.weight.splat(0.0), space.weight.splat(1.0));
        let (parent, target) = (&space.parent, space.goal.target);
        let (wanted, mut furthest) = (target.length(), outcome.length);
        let (mut root_translation, mut miss) = (links[0].local.translation, target - tip_of(links));
        if self.settings.root_slide > 0.0 {
            let along = target * (one / wanted.at_least(outcome.length * 1e-6));
            let most = zero.splat(self.settings.root_slide) / parent.transform_vector(along).length();
            let slide = along * ((wanted - outcome.reach).at_most(most).at_least(zero) * space.weight);
            (root_translation, miss, furthest) = (root_translation + slide, miss - slide, furthest + most);
        }
        // Under an uneven scale, the smallest is the one that never flatters the result.
        let scale = parent.x.dot(parent.x).at_most(parent.y.dot(parent.y)).at_most(parent.z.dot(parent.z)).root();
        let distance = parent.transform_vector(miss).length();
        Settled {
            root_translation,
            distance,
            tolerance: outcome.length * scale * self.settings.tolerance,
            out_by: (wanted - furthest).at_least(outcome.nearest - wanted) * scale,
            iterations: outcome.iterations,
            weight: space.weight,
            turns_tip: L::select(space.turns_tip, one, zero),
            is_sound: L::select(space.is_sound & is_finite(distance) & outcome.length.above(one * 1e-12), one, zero),
        }
    }
}

impl<L: Lane> Settled<L> {
    /// Writes one lane into its pose.
    #[inline(always)]
    pub fn write(&self, chain: &Chain, links: &[Link<L>], lane: usize, pose: &mut [Transform]) -> Reach {
        if self.is_sound.lane(lane) == 0.0 {
            return Reach::BAD_INPUT;
        }
        let moves = self.weight.lane(lane) > 0.0;
        if moves {
            for ((link, rule), &joint) in links.iter().zip(&chain.rules).zip(&chain.joints) {
                if rule.turns() {
                    pose[joint].rotation = link.rotation.lane(lane);
                }
            }
            if self.turns_tip.lane(lane) > 0.0 {
                pose[chain.tip()].rotation = links[links.len() - 1].rotation.lane(lane);
            }
            if chain.settings.root_slide > 0.0 {
                pose[chain.joints[0]].translation = self.root_translation.lane(lane);
            }
        }
        let iterations = if moves { self.iterations.lane(lane) as u32 } else { 0 };
        Reach::measured(self.distance.lane(lane), self.tolerance.lane(lane), self.out_by.lane(lane), iterations)
    }
}

/// The solved rotation is made of length 1 again, so that a pose which is fed back does not drift.
#[inline(always)]
fn weighted<L: Lane>(animated: Quats<L>, solved: Quats<L>, weight: L) -> Quats<L> {
    let (solved, partial) = (solved.normalize(), weight.below(weight.splat(1.0)));
    if !partial.any() {
        return solved;
    }
    let blended = Quats::select(weight.above(weight.splat(0.0)), animated.nlerp(solved, weight), animated);
    Quats::select(partial, blended, solved)
}

/// The local rotation that gives a child of the last of `links` this orientation in the chain's space.
#[inline(always)]
fn below<L: Lane>(links: &[Link<L>], mut orientation: Quats<L>) -> Quats<L> {
    for link in links {
        orientation = (link.rotation.inverse() * orientation).mirrored(link.local.scale);
    }
    orientation.normalize()
}
