//! A chain as the directions of its bones: measuring it, the start and the finish that FABRIK and CCD share, and
//! the way back to joint rotations.

use super::link::{ChainTarget, Link, Outcome, per_root, rarely, rough_arc, unit_or, unit_turn};
use super::pole::turn_to_pole;
use super::symmetric::Symmetric;
use super::two_bone::{SAME_REACH, soft_reach};
use crate::math::{Lane, Mask, Quats, Vec3, Vec3s};

/// A bone shorter than this share of the chain has no direction of its own.
const NO_LENGTH: f32 = 1e-5;
/// A chain that lies nearer than this to its own line, in chain lengths, says little about which way it bends.
const NEARLY_STRAIGHT: f32 = 0.01;
/// The sine of the angle from a straight chain's line beyond which the target alone picks the side that it arcs to.
const CLEARLY_ASIDE: f32 = 0.25;
/// Solvers work to this share of the chain's length however loose the tolerance, so that a slow target moves the
/// joints smoothly.
const PRECISION: f32 = 1e-5;
/// The most steps in one finish. Two or three are usual.
const FINISHING_STEPS: usize = 8;

/// The settings that every iterating solver reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Effort {
    pub soft_reach: f32,
    pub tolerance: f32,
    pub max_iterations: u32,
    pub textbook: bool,
}

/// A chain as it is animated, and what it must become.
#[derive(Clone, Copy)]
pub(super) struct Shape<L> {
    pub length: L,
    /// The least distance from root to tip that the bones allow.
    pub nearest: L,
    pub longest_bone: L,
    last_bone: L,
    /// The animated distance from root to tip, and its unit direction.
    pub span: L,
    pub axis: Vec3s<L>,
    /// The unit direction across `axis` to which the chain bends.
    pub side: Vec3s<L>,
    /// The distance that the chain must span, and its unit direction.
    pub reach: L,
    pub aim: Vec3s<L>,
    /// An error in the span that is too small to work on.
    pub precision: L,
}

impl<L: Lane> Shape<L> {
    /// Also turns each `animated` bone into a length and a direction.
    #[inline(always)]
    pub fn measure(bones: &mut [Link<L>], goal: &ChainTarget<L>, knows_its_side: bool, effort: &Effort) -> Self {
        let zero = goal.target.x.splat(0.0);
        let (mut length, mut longest_bone, mut chord) = (zero, zero, Vec3::ZERO.splat(zero));
        let mut bulge = chord;
        for bone in bones.iter_mut() {
            bone.length = bone.animated.length();
            bulge += (chord + bone.animated * (zero + 0.5)) * bone.length;
            (length, longest_bone, chord) =
                (length + bone.length, longest_bone.at_least(bone.length), chord + bone.animated);
        }
        let (span, wanted) = (chord.length(), goal.target.length());
        let axis = unit_or(chord, Vec3::Y.splat(zero));
        let (mut before, mut last_bone) = (axis, zero);
        for bone in bones {
            let has_length = bone.length.above(length * NO_LENGTH);
            before = Vec3s::select(has_length, bone.animated * ((zero + 1.0) / bone.length), before);
            last_bone = L::select(has_length, bone.length, last_bone);
            (bone.animated, bone.direction, bone.length) = (before, before, L::select(has_length, bone.length, zero));
        }

        let aim = goal.target.normalize_or(axis);
        let nearest = (longest_bone * 2.0 - length).at_least(zero);
        let mut reach = wanted.at_most(length);
        if effort.soft_reach > 0.0 {
            reach = soft_reach(wanted / length, span / length, zero + effort.soft_reach) * length;
        }
        let precision = length * (effort.tolerance * 0.5).within(PRECISION * 0.1, PRECISION);
        let bulge = (bulge * ((zero + 1.0) / length)).across(axis);
        let doubt = length * NEARLY_STRAIGHT - bulge.length();
        let (mut side, is_in_doubt) = (bulge * per_root(bulge.dot(bulge)), !doubt.below(zero));
        if is_in_doubt.any() {
            let natural = natural_side(goal, axis, aim, knows_its_side);
            side = Vec3s::select(is_in_doubt, unit_or((bulge + natural * doubt).across(axis), natural), side);
        }
        let reach = reach.at_least(nearest).at_least(precision);
        Self { length, nearest, longest_bone, last_bone, span, axis, side, reach, aim, precision }
    }

    #[inline(always)]
    pub fn outcome(&self, iterations: L) -> Outcome<L> {
        Outcome { nearest: self.nearest, length: self.length, reach: self.reach, iterations }
    }

    #[inline(always)]
    pub fn must_be_straight(&self) -> L::Mask {
        self.reach.above(self.length * (1.0 - SAME_REACH))
    }

    /// The axis that the chain's joints turn about as it bends to its side.
    #[inline(always)]
    pub fn hinge(&self) -> Vec3s<L> {
        self.side.cross(self.axis)
    }

    /// The turn of the whole animated chain that points it at the target, with its side to the pole.
    #[inline(always)]
    pub fn swing(&self, pole: Vec3s<L>) -> Quats<L> {
        let swing = Quats::from_arc_or_about(self.axis, self.aim, self.hinge());
        turn_to_pole(self.aim, swing * self.side, pole) * swing
    }

    /// The first half of the start. A chain that must shorten is bent further to its side, evenly along its length.
    /// Iterating alone would leave a straight chain stuck, or put the whole bend in one joint.
    #[inline(always)]
    pub fn curl(&self, bones: &mut [Link<L>]) {
        let extra = self.arc_angle(self.reach) - self.arc_angle(self.span);
        let (zero, one) = (extra.splat(0.0), extra.splat(1.0));
        let curls = extra.above(zero);
        if !curls.any() {
            return;
        }
        let (hinge, rate, mut start) = (self.hinge(), extra / self.length * 0.25, -self.length);
        for bone in bones {
            let quarter = (start + bone.length) * rate;
            let tangent = quarter + quarter * quarter * quarter * 0.42;
            let (grown, across) = (tangent * tangent + 1.0, hinge.cross(bone.direction));
            let share = tangent * 4.0 / (grown * grown);
            let change = across * (one - tangent * tangent) + hinge.cross(across) * (tangent * 2.0);
            bone.direction = Vec3s::select(curls, bone.direction + change * share, bone.direction);
            start = start + bone.length * 2.0;
        }
    }

    /// The second half of the start: the swing of the chain to the target, short of what one iteration can do without
    /// hooking the last bone round or bending a joint backwards.
    #[inline(always)]
    pub fn approach(&self, chord: Vec3s<L>) -> Quats<L> {
        let left =
            (self.arc_angle(self.reach) * 0.5).within(0.0, 1.0) * (self.last_bone * 0.7 / self.reach).within(0.0, 0.5);
        let heading = unit_or(self.aim + self.axis.across(self.aim) * left, self.aim);
        let back = self.arc(unit_or(chord, self.axis), self.axis);
        unit_turn(self.arc(self.axis, heading) * back)
    }

    /// The shortest turn between two unit vectors, one of which is the axis. It is of any length.
    #[inline(always)]
    fn arc(&self, from: Vec3s<L>, to: Vec3s<L>) -> Quats<L> {
        rough_arc(
            from,
            to,
            #[inline(always)]
            || self.hinge(),
        )
    }

    /// Roughly the angle between the chord and either end of an even arc that spans `span`.
    #[inline(always)]
    fn arc_angle(&self, span: L) -> L {
        let slack = (-span / self.length + 1.0).within(0.0, 1.0);
        (slack * 6.0).root() * ((slack * 0.133 + 0.15) * slack + 1.0)
    }

    /// Opens or closes the whole chain until it spans its reach. It takes the `chord`, and returns the new one.
    ///
    /// Each step is Newton's, and moves the bones' directions over the sphere by one Möbius map. That needs no angles,
    /// keeps a flat chain flat and an arc an arc, and is exact for a nearly straight chain, where FABRIK and CCD crawl.
    #[inline(always)]
    pub fn fit_span(&self, bones: &mut [Link<L>], mut chord: Vec3s<L>, mut active: L::Mask) -> Vec3s<L> {
        let one = self.length.splat(1.0);
        for _ in 0..FINISHING_STEPS {
            let span = chord.length();
            active = active & (self.reach - span).magnitude().above(self.precision);
            if !active.any() {
                break;
            }
            let drift = self.drift(bones, chord, span);
            active = active & drift.dot(drift).below(one);
            let squeeze = (one - drift.dot(drift)).root();
            let lean = one / (squeeze + 1.0);
            let mut moved_chord = Vec3::ZERO.splat(one);
            for bone in bones.iter_mut() {
                let along = bone.direction.dot(drift);
                let moved = (bone.direction * squeeze + drift * (along * lean + 1.0)) * (one / (along + 1.0));
                bone.direction = Vec3s::select(active, moved, bone.direction);
                moved_chord += moved * bone.length;
            }
            chord = Vec3s::select(active, moved_chord, chord);
        }
        chord
    }

    /// The point that the Möbius map moves the sphere's centre to, for a step from `span` to the reach.
    #[inline(always)]
    fn drift(&self, bones: &[Link<L>], chord: Vec3s<L>, span: L) -> Vec3s<L> {
        let one = span.splat(1.0);
        let per_length = one / self.length;
        let axis = unit_or(chord, self.aim);
        let (gap, span) = ((self.reach - span) * per_length, span * per_length);
        // How the tip moves for a small drift.
        let mut give = Symmetric::identity_times(one + 1e-6);
        for bone in bones {
            give.add(bone.direction, -bone.length * per_length);
        }
        // A long chord may turn as it changes. A short one must be followed straight in, or the tip circles the root.
        let (steepest, eased) = (give.times(axis), give.plus_identity_times(span * 0.5 + 1e-4).adjugate());
        let way = eased.times(eased.times(steepest));
        // The first form is exact for two equal bones. The second keeps the map away from its singularity.
        let rate = (way.dot(steepest) - gap * span * way.dot(axis)).at_least(way.length() * gap.magnitude() * 1.05);
        way * (gap / rate)
    }

    /// The turn that swings a chain with this `chord` onto the target, of any length.
    #[inline(always)]
    pub fn home(&self, chord: Vec3s<L>) -> Quats<L> {
        let axis = unit_or(chord, self.aim);
        rough_arc(
            axis,
            self.aim,
            #[inline(always)]
            || self.hinge().across(axis).normalize_or(axis.any_perpendicular()),
        )
    }

    /// Points every bone at a target that needs the whole length.
    #[inline(always)]
    pub fn straighten_if_needed(&self, bones: &mut [Link<L>]) {
        let straight = self.must_be_straight();
        if straight.any() {
            for bone in bones {
                bone.direction = Vec3s::select(straight, self.aim, bone.direction);
            }
        }
    }
}

/// The unit direction across `axis` to which the chain would bend if it were straight. One that has no side of its
/// own and no pole arcs over to the target as a rod does.
#[inline(always)]
fn natural_side<L: Lane>(goal: &ChainTarget<L>, axis: Vec3s<L>, aim: Vec3s<L>, knows_its_side: bool) -> Vec3s<L> {
    let given = goal.natural_side.across(axis).normalize_or(axis.any_perpendicular());
    if knows_its_side {
        return given;
    }
    let aside = aim.across(axis);
    let doubt = (-aside.length() + CLEARLY_ASIDE).within(0.0, 1.0);
    Vec3s::select(goal.has_pole(), given, (given * doubt - aside).normalize_or(given))
}

/// From the root to the tip.
#[inline(always)]
pub(super) fn chord_of<L: Lane>(bones: &[Link<L>]) -> Vec3s<L> {
    let mut chord = Vec3::ZERO.splat(bones[0].length);
    for bone in bones {
        chord += bone.direction * bone.length;
    }
    chord
}

pub(super) fn turn_all(bones: &mut [Link<f32>], turn: Quats<f32>) {
    for bone in bones {
        bone.direction = turn * bone.direction;
    }
}

/// Gives each joint the shortest turn that points its bone along `swing` times its direction, so that none twists.
/// Before that, the whole chain takes the turn `carried`.
#[inline(always)]
pub(super) fn directions_to_rotations<L: Lane>(bones: &mut [Link<L>], swing: Quats<L>, carried: Quats<L>) {
    let (zero, mut parent) = (swing.w.splat(0.0), swing.inverse());
    let (mut carried, mut size) = (parent * carried, zero + 1.0);
    for bone in bones.iter_mut() {
        let (has_length, (turned, turned_size)) =
            (bone.length.above(zero), pointed(carried, size, bone.animated, bone.direction));
        if (!has_length).any() {
            rarely();
            (carried, size) = (Quats::select(has_length, turned, carried), L::select(has_length, turned_size, size));
        } else {
            (carried, size) = (turned, turned_size);
        }
        let own = carried * bone.frame.rotation;
        (bone.rotation, parent) = (parent.inverse() * own, own);
    }
    // In a loop of their own, the square roots need not wait for each other.
    let mut scale = Vec3::ONE.splat(zero);
    for bone in bones {
        bone.rotation = unit_turn(bone.rotation);
        if scale.x.at_most(scale.y).at_most(scale.z).below(zero).any() {
            bone.rotation = bone.rotation.mirrored(scale);
        }
        scale = bone.frame.scale;
    }
}

/// The rotation nearest to `turn` that takes the unit vector `from` to `to`. Each comes with its squared length.
#[inline(always)]
fn pointed<L: Lane>(turn: Quats<L>, size: L, from: Vec3s<L>, to: Vec3s<L>) -> (Quats<L>, L) {
    // As quaternions, this is (turn - to * turn * from) / 2.
    let (vector, half) = (turn.vector(), to * turn.w.splat(0.5));
    let (across, along) = (from.cross(half), from.dot(half));
    let quick = Quats::from_parts(
        vector * (-along + 0.5) + across * turn.w + (from * half.dot(vector) + half * from.dot(vector)),
        turn.w * (along + 0.5) + across.dot(vector),
    );
    // Its length falls with each bend, and near half a turn leaves no precision.
    let quick_size = quick.dot(quick);
    let is_faint = quick_size.below(size * 1e-2 + 1e-10);
    if !is_faint.any() {
        return (quick, quick_size);
    }
    rarely();
    let turn = turn.normalize();
    let careful = turn * Quats::from_arc(from, turn.inverse() * to);
    (Quats::select(is_faint, careful, quick), L::select(is_faint, size.splat(1.0), quick_size))
}
