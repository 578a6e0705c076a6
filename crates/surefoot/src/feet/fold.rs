//! Shortens or lengthens a leg of three or more bones at all of its joints together.
//!
//! Each joint keeps its animated plane and direction, and the tangents of half their angles are all scaled by one
//! factor. So a hind leg closes like a pantograph, a spider's leg keeps its arch, and both can become straight.

use super::body::MOST_BENDS;
use crate::math::{Lane, Quat, Quats, Vec3, Vec3s};
use crate::solvers::soft_reach;

/// The range of one over the factor's square. What a nearly straight leg cannot fold within it is left to its knee.
const OPENNESS: [f32; 2] = [1.0 / 9.0, 1e6];
/// One over the slack is nearly linear in the openness, so the chord method needs few rounds.
const ROUNDS: usize = 3;
/// Slack under this, in leg lengths, is rounding.
const LEAST_SLACK: f32 = 1e-5;

/// A leg as it is animated, in a space in which its bones are rigid.
pub(super) struct Chain<L> {
    bones: [Vec3s<L>; MOST_BENDS + 1],
    /// From the direction of each bone to that of the next.
    bends: [Quats<L>; MOST_BENDS],
    count: usize,
    length: L,
}

pub(super) struct Fold<L> {
    /// What each joint adds, in the chain's space as it was animated.
    pub turns: [Quats<L>; MOST_BENDS],
    /// The whole turn of the last bone.
    pub last: Quats<L>,
    /// From the hip to the ankle.
    pub tip: Vec3s<L>,
}

impl<L: Lane> Chain<L> {
    /// `count` is the number of joints between the `bones` that are in use.
    #[inline(always)]
    pub fn new(bones: [Vec3s<L>; MOST_BENDS + 1], count: usize) -> Self {
        let mut length = bones[0].length();
        let mut bends = [Quat::IDENTITY.splat(length); MOST_BENDS];
        let mut above = bones[0].normalize_or(Vec3::Y.splat(length));
        for (bend, bone) in bends.iter_mut().zip(&bones[1..=count]) {
            let below = bone.normalize_or(above);
            (*bend, above, length) = (Quats::from_arc(above, below), below, length + bone.length());
        }
        Self { bones, bends, count, length }
    }

    /// The fold that spans about `wanted`, and the distance that is to be spanned once the reach is softened.
    #[inline(always)]
    pub fn solve(&self, wanted: L, softness: L) -> (Fold<L>, L) {
        let one = wanted.splat(1.0);
        let mut animated = self.bones[0];
        for &bone in &self.bones[1..=self.count] {
            animated += bone;
        }
        let reach = soft_reach(wanted / self.length, animated.length() / self.length, softness) * self.length;
        let (from, to) = (self.tautness(animated.length()), self.tautness(reach));
        let mut openness = (to / from).within(OPENNESS[0], OPENNESS[1]);
        for _ in 0..ROUNDS {
            let gained = self.tautness(self.folded(openness).tip.length()) - from;
            let better = (one + (openness - one) * (to - from) / gained).within(OPENNESS[0], OPENNESS[1]);
            // Too small a change, or a leg so curled that it lengthens again, gives no slope to go by.
            let is_sound = gained.magnitude().above(from * 1e-4) & (gained * (openness - one)).above(one * 0.0);
            openness = L::select(is_sound, better, openness);
        }
        (self.folded(openness), reach)
    }

    #[inline(always)]
    fn tautness(&self, span: L) -> L {
        self.length / (self.length - span).at_least(self.length * LEAST_SLACK)
    }

    #[inline(always)]
    fn folded(&self, openness: L) -> Fold<L> {
        let (weight, none) = (openness.root(), Quat::IDENTITY.splat(openness));
        let mut fold = Fold { turns: [none; MOST_BENDS], last: none, tip: self.bones[0] };
        for joint in 0..self.count {
            let bend = self.bends[joint];
            fold.turns[joint] = Quats::from_parts(bend.vector(), bend.w * weight).normalize() * bend.inverse();
            fold.last = fold.last * fold.turns[joint];
            fold.tip += fold.last * self.bones[joint + 1];
        }
        fold
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_rotation;
    use crate::{Quat, Vec3};

    #[test]
    fn zigzags_and_arches_span_what_is_asked_with_every_joint() {
        let mut rng = fastrand::Rng::with_seed(9);
        for case in 0..2000 {
            let (count, mut turn) = (rng.usize(2..=3), random_rotation(&mut rng));
            let mut bones = [Vec3::ZERO.splat(0.0); MOST_BENDS + 1];
            for (index, bone) in bones.iter_mut().enumerate().take(count + 1) {
                let sign = if case % 2 == 0 && index % 2 == 0 { -1.0 } else { 1.0 };
                turn = turn * Quat::from_axis_angle(Vec3::X, sign * (0.7 + 0.4 * rng.f32()));
                *bone = (turn * Vec3::Y * (0.7 + 0.3 * rng.f32())).splat(0.0);
            }
            let chain = Chain::new(bones, count);
            let animated = chain.folded(1.0).tip.length();
            let wanted = (0.8 * animated).mix(chain.length, rng.f32());
            let (fold, _) = chain.solve(wanted, 0.0);
            assert!((fold.tip.length() - wanted).abs() < 2e-3 * chain.length, "case {case}");
            let moves = |turn: &Quats<f32>| turn.vector().length() > 1e-3;
            assert!((wanted - animated).abs() < 0.02 || fold.turns[..count].iter().all(moves), "case {case}");
            assert!(!chain.solve(animated, 0.05).0.turns.iter().any(moves), "case {case}");
        }
    }
}
