//! What follows every solver: the weight, the tip, the sliding root, and measuring the result.

use core::ops::Range;

use super::Chain;
use super::read::{Source, Space, each_place, is_finite};
use crate::math::{Lane, Mask, Quats, Transform, Vec3, Vec3s};
use crate::solvers::link::{Link, Outcome, rarely, tip_of};
use crate::solvers::reach::{Reach, ReachStatus};
use crate::solvers::settings::Tip;

/// The end of a solve. Lengths are in model units.
pub(super) struct Settled<L: Lane> {
    root_translation: Vec3s<L>,
    distance: L,
    tolerance: L,
    out_by: L,
    iterations: L,
    moves: L::Mask,
    turns_tip: L::Mask,
    is_sound: L::Mask,
}

impl Chain {
    /// Takes each solved rotation back towards the animated one, by the weight.
    #[inline(always)]
    pub(super) fn blend<L: Lane, const IS_BARE: bool>(&self, links: &mut [Link<L>], space: &Space<L>) {
        if !space.weight.below(space.weight.splat(1.0)).any() {
            return;
        }
        each_place::<IS_BARE>(
            0..links.len() - 1,
            #[inline(always)]
            |place| {
                if self.rules[place].turns() {
                    links[place].rotation = weighted(links[place].local.rotation, links[place].rotation, space.weight);
                }
            },
        );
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
    pub(super) fn settle<L: Lane>(
        &self,
        links: &[Link<L>],
        space: &Space<L>,
        outcome: &Outcome<L>,
        source: &Source<'_>,
    ) -> Settled<L> {
        let (zero, one, target) = (space.weight.splat(0.0), space.weight.splat(1.0), space.goal.target);
        let (wanted, mut furthest, mut scale) = (target.length(), outcome.length, space.scale);
        let (mut root_translation, miss) = (links[0].local.translation, target - tip_of(links));
        let (mut distance, slides) = (miss.length() * scale, self.settings.root_slide > 0.0);
        if slides || space.is_skewed.any() {
            let (parent, mut slide) = (self.parent(zero, source), Vec3::ZERO.splat(zero));
            if slides {
                let along = target * (one / wanted.at_least(outcome.length * 1e-6));
                let most = zero.splat(self.settings.root_slide) / parent.transform_vector(along).length();
                slide = along * ((wanted - outcome.reach).at_most(most).at_least(zero) * space.weight);
                (root_translation, furthest) = (root_translation + slide, furthest + most);
            }
            let miss = miss - slide;
            distance = L::select(space.is_skewed, parent.transform_vector(miss).length(), miss.length() * scale);
            // Under an uneven scale, the smallest is the one that never flatters the result.
            let least = parent.x.dot(parent.x).at_most(parent.y.dot(parent.y)).at_most(parent.z.dot(parent.z));
            scale = L::select(space.is_skewed, least.root(), scale);
        }
        let moves = space.weight.above(zero);
        Settled {
            root_translation,
            distance,
            tolerance: outcome.length * scale * self.settings.tolerance,
            out_by: (wanted - furthest).at_least(outcome.nearest - wanted) * scale,
            iterations: L::select(moves, outcome.iterations, zero),
            moves,
            turns_tip: space.turns_tip,
            is_sound: space.is_sound & is_finite(distance) & outcome.length.above(one * 1e-12),
        }
    }
}

impl<L: Lane> Settled<L> {
    /// Writes the `chosen` lanes into their poses.
    #[inline(always)]
    pub fn write<const IS_BARE: bool>(
        &self,
        chain: &Chain,
        links: &[Link<L>],
        poses: &mut [&mut [Transform]],
        chosen: L::Mask,
    ) {
        let (moves, tip) = (chosen & self.is_sound & self.moves, links.len() - 1);
        each_place::<IS_BARE>(
            0..links.len(),
            #[inline(always)]
            |place| {
                let lanes = if place == tip { moves & self.turns_tip } else { moves }.bits();
                if lanes != 0 && (place == tip || chain.rules[place].turns()) {
                    let (joint, rotations) = (chain.joints[place], links[place].rotation.rows());
                    each_pose::<L>(poses, lanes, |lane, pose| pose[joint].rotation = rotations[lane].into());
                }
            },
        );
        if chain.settings.root_slide > 0.0 {
            let (root, translations) = (chain.joints[0], self.root_translation);
            each_pose::<L>(poses, moves.bits(), |lane, pose| pose[root].translation = translations.lane(lane));
        }
    }

    /// As [`Reach::measured`], with no branch for each lane.
    #[inline(always)]
    pub fn report(&self, reaches: &mut [Reach]) {
        use ReachStatus::{BadInput, HeldBack, OutOfReach, Reached};
        let zero = self.distance.splat(0.0);
        let missed = L::select(self.out_by.above(self.tolerance), zero + 1.0, zero + 2.0);
        let status = L::select(self.distance.above(self.tolerance), missed, zero);
        // A float of 2 to the 23rd and a little more holds that little in its lowest bits.
        let packed = L::select(self.is_sound, self.iterations * 4.0 + status, zero + 3.0) + 8_388_608.0;
        let distance = L::select(self.is_sound, self.distance, zero + f32::INFINITY);
        for (lane, reach) in (0..L::WIDTH).zip(reaches) {
            let bits = packed.lane(lane).to_bits() & 0x7f_ffff;
            let status = [Reached, OutOfReach, HeldBack, BadInput][bits as usize % 4];
            *reach = Reach { status, distance: distance.lane(lane), iterations: bits / 4 };
        }
    }
}

/// Visits the poses whose bits are set in `lanes`.
#[inline(always)]
fn each_pose<L: Lane>(poses: &mut [&mut [Transform]], lanes: u32, mut visit: impl FnMut(usize, &mut [Transform])) {
    if lanes + 1 == 1 << L::WIDTH && poses.len() == L::WIDTH {
        for (lane, pose) in poses[..L::WIDTH].iter_mut().enumerate() {
            visit(lane, pose);
        }
    } else {
        rarely();
        for (lane, pose) in (0..L::WIDTH).zip(poses).filter(|(lane, _)| lanes >> lane & 1 != 0) {
            visit(lane, pose);
        }
    }
}

#[inline(always)]
fn weighted<L: Lane>(animated: Quats<L>, solved: Quats<L>, weight: L) -> Quats<L> {
    let partial = weight.below(weight.splat(1.0));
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
