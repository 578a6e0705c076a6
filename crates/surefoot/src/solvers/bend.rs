//! The bend solver: opens or closes all of a chain's bends by one factor, then swings it onto the target.

use super::arc;
use super::link::{ChainTarget, Link, turn_by};
use super::pole::turn_to_pole;
use super::scratch::with_scratch;
use super::search::SpanSearch;
use super::shape::{Shape, chord_of, turn_all};
use crate::math::{Lane, Quat, Quats, Vec3, Vec3s, angle_between};

/// Bends that add up to less than this, in radians, are noise and not a shape.
const NO_SHAPE: f32 = 0.03;
/// Scaling closes no joint further than this, in radians, which is just short of folding it flat.
const TIGHTEST: f32 = 3.0;
/// Each trial closes the bends by this much more than the last. More could step over a coil that closes on its root.
const TRIAL_GROWTH: f32 = 1.25;
/// The most guesses in one search.
const GUESSES: usize = 32;

/// A joint and the bone after it, on the chain as it would lie if it were straightened along its first bone.
#[derive(Clone, Copy, Default)]
struct Kink {
    length: f32,
    /// The joint's axis times its angle.
    bend: Vec3,
    /// Its angle when the chain is closed into a circle.
    in_circle: f32,
}

/// The shapes that one chain can take.
struct Family<'a> {
    kinks: &'a mut [Kink],
    shape: &'a Shape<f32>,
    first_bone: Vec3,
    /// The axis that the circle curls about.
    hinge: Vec3,
}

/// One of a [`Family`]: every bend times `factor`, then `roundness` of the way to the circle.
#[derive(Clone, Copy)]
struct Blend {
    factor: f32,
    roundness: f32,
}

/// Finds the bones' directions, and returns the turn that the whole chain took.
pub(super) fn solve(bones: &mut [Link<f32>], shape: &Shape<f32>, goal: &ChainTarget<f32>) -> Quats<f32> {
    reshape(bones, shape, shape.hinge().lane(0), |_| 1.0);
    let back = Quats::from_arc_or_about(chord_of(bones).normalize_or(shape.axis), shape.axis, shape.hinge());
    let swing = Quats::from_arc_or_about(shape.axis, shape.aim, shape.hinge());
    // The animated side settles it for a chain that ends up straight, or bends both ways evenly.
    let side = swing * ((back * bulge(bones)).across(shape.axis) + shape.side * (shape.length * 1e-4));
    let turn =
        turn_to_pole(shape.aim, side.across(shape.aim).normalize_or(swing * shape.side), goal.pole) * swing * back;
    turn_all(bones, turn);
    turn
}

/// Makes the chain span its reach, and leaves its first bone as it is. Each bend is first multiplied by the `share`
/// of its joint. A straight chain curls about `hinge`.
pub(super) fn reshape(bones: &mut [Link<f32>], shape: &Shape<f32>, hinge: Vec3, share: impl Fn(usize) -> f32) {
    with_scratch(bones.len(), Kink::default(), |kinks| {
        let mut family = Family::of(kinks, bones, shape, hinge, share);
        let blend = family.fit(bones);
        let mut frame = Quat::IDENTITY;
        for (bone, kink) in bones.iter_mut().zip(&*family.kinks) {
            frame = frame * family.turn(kink, blend);
            bone.direction = (frame * family.first_bone).normalize_or(family.first_bone).splat(0.0);
        }
    });
}

/// The middle of the chain's mass, from its root.
fn bulge(bones: &[Link<f32>]) -> Vec3s<f32> {
    let (mut joint, mut sum, mut length) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    for bone in bones {
        let step = bone.direction.lane(0) * bone.length;
        sum += (joint + step * 0.5) * bone.length;
        (joint, length) = (joint + step, length + bone.length);
    }
    (sum / length).splat(0.0)
}

impl<'a> Family<'a> {
    fn of(
        kinks: &'a mut [Kink],
        bones: &[Link<f32>],
        shape: &'a Shape<f32>,
        hinge: Vec3,
        share: impl Fn(usize) -> f32,
    ) -> Self {
        let first_bone = bones[0].direction.lane(0);
        let hinge = hinge.across(first_bone).normalize_or(first_bone.any_perpendicular());
        let (mut frame, mut net) = (Quat::IDENTITY, Vec3::ZERO);
        kinks[0].length = bones[0].length;
        for (index, (kink, bone)) in kinks.iter_mut().zip(bones).enumerate().skip(1) {
            let next = frame.inverse() * bone.direction.lane(0);
            let axis = first_bone.cross(next).across(first_bone).normalize_or(hinge);
            let angle = angle_between(first_bone, next);
            frame = frame * Quat::from_axis_angle(axis, angle);
            (kink.length, kink.bend) = (bone.length, axis * (angle * share(index)));
            net += kink.bend;
        }
        let hinge = (net + hinge * (2.0 * (NO_SHAPE - net.length()).at_least(0.0))).normalize_or(hinge);
        Self { kinks, shape, first_bone, hinge }
    }

    fn turn(&self, kink: &Kink, blend: Blend) -> Quat {
        turn_by((kink.bend * blend.factor).lerp(self.hinge * kink.in_circle, blend.roundness))
    }

    fn span(&self, blend: Blend) -> f32 {
        let onwards = |below: Vec3, kink: &Kink| self.turn(kink, blend) * (below + self.first_bone * kink.length);
        self.kinks.iter().rev().fold(Vec3::ZERO, onwards).length()
    }

    /// The shape that spans the reach. `bones` is working space.
    fn fit(&mut self, bones: &mut [Link<f32>]) -> Blend {
        let scaled = |factor| Blend { factor, roundness: 0.0 };
        let now = [1.0, self.span(scaled(1.0))];
        if self.shape.must_be_straight() {
            return scaled(0.0);
        } else if now[1] <= self.shape.reach {
            return self.search([0.0, self.shape.length], now, scaled);
        }
        let (open, closed) = self.close(now);
        if closed[1] <= self.shape.reach {
            return self.search(open, closed, scaled);
        }
        let circle = {
            let mut circle = *self.shape;
            circle.reach = circle.nearest;
            circle
        };
        arc::lay(bones, &circle, circle.aim.any_perpendicular(), true);
        for (kink, pair) in self.kinks[1..].iter_mut().zip(bones.windows(2)) {
            kink.in_circle = angle_between(pair[0].direction.lane(0), pair[1].direction.lane(0));
        }
        let rounded = |roundness| Blend { factor: closed[0], roundness };
        self.search([0.0, closed[1]], [1.0, self.span(rounded(1.0))], rounded)
    }

    /// Closes the bends until the span is short enough, or as short as scaling can make it.
    /// Returns a factor before that and the last factor, each with its span.
    fn close(&self, now: [f32; 2]) -> ([f32; 2], [f32; 2]) {
        let angles = || self.kinks.iter().map(|kink| kink.bend.length());
        let (total, widest) = (angles().sum::<f32>(), angles().fold(0.0, f32::at_least));
        let shaped = (total / NO_SHAPE - 1.0).at_least(0.0) * 3.0;
        let most = (1.0 + shaped * shaped).at_most(TIGHTEST / widest);
        let trial = |factor| [factor, self.span(Blend { factor, roundness: 0.0 })];
        let (mut before, mut last) = (now, now);
        while last[0] < most && last[1] > self.shape.reach {
            let next = trial((last[0] * TRIAL_GROWTH).at_least(last[0] + 0.5 / total).at_most(most));
            if next[1] > last[1] {
                return (before, lowest(before[0], next[0], trial));
            }
            (before, last) = (last, next);
        }
        (before, last)
    }

    fn search(&self, from: [f32; 2], to: [f32; 2], blend: impl Fn(f32) -> Blend) -> Blend {
        let mut search = SpanSearch::new(self.shape.length, self.shape.reach, from, to);
        for _ in 0..GUESSES {
            let guess = search.guess();
            let span = self.span(blend(guess));
            if (span - self.shape.reach).abs() <= self.shape.precision {
                break;
            }
            search.learn(guess, span);
        }
        blend(search.guess())
    }
}

/// The bottom of a valley between `low` and `high`, by golden section.
fn lowest(mut low: f32, mut high: f32, trial: impl Fn(f32) -> [f32; 2]) -> [f32; 2] {
    const GOLDEN: f32 = 0.381_966;
    let mut best = trial(low.mix(high, GOLDEN));
    for _ in 0..14 {
        // `high` is always the further end.
        let next = trial(best[0].mix(high, GOLDEN));
        if next[1] < best[1] {
            (low, best) = (best[0], next);
        } else {
            (low, high) = (next[0], low);
        }
    }
    best
}
