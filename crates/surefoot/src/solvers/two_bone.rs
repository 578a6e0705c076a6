//! The geometry of two bones and a hinge: how each must turn to put the tip on a target.

use super::pole::turn_to_pole;
use crate::math::{Lane, Mask, Quats, Vec3, Vec3s};

/// A middle joint nearer than this to the root-to-tip line, in limb lengths, says little about which way it bends.
pub(super) const NEARLY_STRAIGHT: f32 = 0.05;
/// Distances that differ by less than this, in limb lengths, are the same. Near full reach, rounding alone would
/// otherwise bend a straight limb.
pub(crate) const SAME_REACH: f32 = 2e-6;

/// A limb as it is animated. Every vector is in one space, in which the bones are rigid.
#[derive(Clone, Copy)]
pub(crate) struct TwoBone<L> {
    /// From the root joint to the middle one.
    pub upper: Vec3s<L>,
    /// From the middle joint to the tip.
    pub lower: Vec3s<L>,
    /// Roughly where the middle joint goes when the straight limb starts to bend. Of any length.
    pub natural_side: Vec3s<L>,
    /// Whether a joint that is bent against its natural side is taken to be bent as much with it.
    pub bends_one_way: bool,
}

/// The whole turn of each bone, in the limb's space.
#[derive(Clone, Copy)]
pub(crate) struct Bend<L> {
    pub upper: Quats<L>,
    pub lower: Quats<L>,
    /// From the root joint to where the tip ends up.
    pub tip: Vec3s<L>,
    /// The unit direction from the root to the target.
    axis: Vec3s<L>,
    /// The unit direction from that line to the middle joint.
    side: Vec3s<L>,
}

impl<L: Lane> TwoBone<L> {
    /// Bends in the plane of the animated joint, then swings onto `target`, which is relative to the root.
    /// `softness` is the share of the full reach over which the limb eases into being straight; 0 is off.
    #[inline(always)]
    pub fn solve(&self, target: Vec3s<L>, softness: L) -> Bend<L> {
        let zero = softness.splat(0.0);
        let (upper_length, lower_length) = (self.upper.length(), self.lower.length());
        let length = upper_length + lower_length;
        let tip = self.upper + self.lower;
        let axis =
            tip.normalize_or(self.natural_side.normalize_or(Vec3s::new(zero, zero, zero + 1.0)).any_perpendicular());

        let (animated, wanted) = (tip.length(), target.length());
        let reach = soft_reach(wanted / length, animated / length, softness) * length;
        let reach = reach.at_least((upper_length - lower_length).magnitude()).at_least(length * 1e-6);

        let offset = self.upper.across(axis);
        let along = (reach + (upper_length - lower_length) * length / reach) * 0.5;
        let radius = ((upper_length - along) * (upper_length + along)).at_least(zero).root();
        let unchanged = (reach - animated).magnitude().below(length * SAME_REACH);
        let radius = L::select(unchanged, offset.length(), radius);
        let side = self.side(axis, offset, radius, length);

        let hinge = side.cross(axis);
        let upper = axis * along + side * radius;
        let new_axis = target.normalize_or(axis);
        let swing = Quats::from_arc_or_about(axis, new_axis, hinge);
        Bend {
            upper: swing * turn(self.upper, upper, axis, hinge),
            lower: swing * turn(self.lower, axis * reach - upper, axis, hinge),
            tip: new_axis * reach,
            axis: new_axis,
            side: swing * side,
        }
    }

    /// The unit direction from the root-to-tip line in which the middle joint will lie, `radius` away.
    #[inline(always)]
    fn side(&self, axis: Vec3s<L>, offset: Vec3s<L>, radius: L, length: L) -> Vec3s<L> {
        let zero = length.splat(0.0);
        let natural = self.natural_side.across(axis).normalize_or(axis.any_perpendicular());
        let offset =
            if self.bends_one_way { offset - natural * (offset.dot(natural).at_most(zero) * 2.0) } else { offset };
        let bent = offset.length();
        let doubt = (radius - bent).at_most(length * NEARLY_STRAIGHT - bent).at_least(length * 1e-5);
        (offset + natural * doubt).across(axis).normalize_or(natural)
    }
}

impl<L: Lane> Bend<L> {
    /// Turns the limb about the line to its target until the middle joint faces `pole`, which is relative to the
    /// root. A pole of no length changes nothing.
    #[inline(always)]
    pub fn facing(self, pole: Vec3s<L>) -> Self {
        let twist = turn_to_pole(self.axis, self.side, pole);
        Self { upper: twist * self.upper, lower: twist * self.lower, side: twist * self.side, ..self }
    }

    /// Turns the middle joint towards `way`, whose length is the tangent of the angle. With no length, no bit changes.
    #[inline(always)]
    pub fn leaning(self, way: Vec3s<L>) -> Self {
        let (turned, turns) = (self.facing(self.side + way), way.has_length());
        Self {
            upper: Quats::select(turns, turned.upper, self.upper),
            lower: Quats::select(turns, turned.lower, self.lower),
            side: Vec3s::select(turns, turned.side, self.side),
            ..self
        }
    }
}

/// The shortest turn from one direction of a bone to another. A bone of no length stays as it is.
#[inline(always)]
fn turn<L: Lane>(from: Vec3s<L>, to: Vec3s<L>, fallback: Vec3s<L>, hinge: Vec3s<L>) -> Quats<L> {
    let from = from.normalize_or(fallback);
    Quats::from_arc_or_about(from, to.normalize_or(from), hinge)
}

/// How far a limb reaches when `wanted` is asked of it, all as shares of its full length.
///
/// The middle joint's speed is unbounded as a limb straightens. So over the last `softness` of the reach, its
/// distance from the line follows a parabola instead, which is bent to pass through the `animated` reach:
/// a limb that is asked for what it already has does not move.
#[inline(always)]
pub(crate) fn soft_reach<L: Lane>(wanted: L, animated: L, softness: L) -> L {
    let (zero, one) = (wanted.splat(0.0), wanted.splat(1.0));
    if !softness.above(zero).any() {
        return wanted.at_most(one);
    }
    let start = one - softness;
    let bend_at_start = (one - start * start).root();
    let width = bend_at_start * bend_at_start * 2.0 / start;

    let animated = animated.at_most(one);
    let animated_at = (animated - start) / width;
    let needed_at = one - ((one - animated * animated).root() / bend_at_start).root();
    let hurry = ((needed_at - animated_at) / (animated_at * animated_at)).at_least(zero);
    let hurry = L::select(animated_at.above(one * 0.01), hurry, zero);

    let at = (wanted - start) / width;
    let left = (one - at - hurry * at * at).at_least(zero);
    let bend = bend_at_start * left * left;
    let eased = (one - bend * bend).root();
    L::select(wanted.above(start) & softness.above(zero), eased, wanted.at_most(one))
}

/// How well a joint at `middle` would serve as a limb's one bend: the more, the further it lets it stretch and fold.
pub(crate) fn room_to_bend(root: Vec3, middle: Vec3, tip: Vec3) -> f32 {
    let (upper, lower) = (middle.distance(root), middle.distance(tip));
    upper + lower + 0.25 * upper.at_most(lower)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_direction;

    /// The middle joint and the tip, relative to the root.
    fn solved(upper: Vec3, lower: Vec3, target: Vec3, softness: f32) -> (Vec3, Vec3) {
        let limb = TwoBone {
            upper: upper.splat(0.0),
            lower: lower.splat(0.0),
            natural_side: Vec3::Z.splat(0.0),
            bends_one_way: false,
        };
        let bend = limb.solve(target.splat(0.0), softness);
        let middle = bend.upper.lane(0) * upper;
        (middle, middle + bend.lower.lane(0) * lower)
    }

    #[test]
    fn tip_lands_on_any_target_within_reach() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let [upper, lower] = [(); 2].map(|()| random_direction(&mut rng) * (0.2 + rng.f32()));
            let (near, far) = ((upper.length() - lower.length()).abs(), upper.length() + lower.length());
            let target = random_direction(&mut rng) * near.mix(far, rng.f32());
            assert!(solved(upper, lower, target, 0.0).1.distance(target) < 1e-4, "{upper:?} {lower:?} {target:?}");
        }
    }

    #[test]
    fn soft_reach_keeps_the_animated_limb_and_bounds_the_speed_of_its_joint() {
        for knee_forward in [0.0_f32, 0.02, 0.1, 0.3] {
            let drop = (0.25 - knee_forward * knee_forward).sqrt();
            let (upper, lower) = (Vec3::new(0.0, -drop, knee_forward), Vec3::new(0.0, -drop, -knee_forward));
            assert!(solved(upper, lower, upper + lower, 0.05).0.distance(upper) < 1e-3);
            let knees: Vec<Vec3> =
                (800..1300).map(|mm| solved(upper, lower, Vec3::Y * (mm as f32 * -1e-3), 0.05).0).collect();
            assert!(knees.windows(2).all(|pair| pair[0].distance(pair[1]) < 5e-3), "{knee_forward}");
        }
    }
}
