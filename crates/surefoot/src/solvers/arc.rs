//! Lays a chain out with every joint on one circle, which is the smoothest arc that its bones can make.

use core::f32::consts::PI;

use super::link::Link;
use super::search::SpanSearch;
use super::shape::Shape;
use crate::math::{Lane, Mask, Vec3s};

/// The most guesses at the circle's size. Four or five are usual.
const GUESSES: usize = 24;
/// The ends of the range of `curl`, which runs from a straight chain to one folded back along its longest bone.
const CURL: [f32; 2] = [1e-4, 0.999];

/// An angle, as its cosine and sine.
#[derive(Clone, Copy)]
struct Angle<L> {
    cos: L,
    sin: L,
}

impl<L: Lane> Angle<L> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { cos: self.cos * other.cos - self.sin * other.sin, sin: self.sin * other.cos + self.cos * other.sin }
    }
}

/// Gives each bone, in order, half of the angle that it takes up on the circle.
struct Circle<L: Lane> {
    /// That of the longest bone, which alone may take up more than half of the circle.
    longest: Angle<L>,
    longest_bone: L,
    per_longest_bone: L,
    longest_is_past: L::Mask,
}

impl<L: Lane> Circle<L> {
    #[inline(always)]
    fn new(curl: L, longest_bone: L) -> Self {
        let (rest, one) = (-curl + 1.0, curl.splat(1.0));
        let shrink = one / (rest * rest + curl * curl);
        let longest = Angle { cos: (rest - curl) * shrink, sin: rest * curl * shrink * 2.0 };
        Self { longest, longest_bone, per_longest_bone: one / longest_bone, longest_is_past: one.below(one) }
    }

    #[inline(always)]
    fn next(&mut self, length: L) -> Angle<L> {
        let Angle { cos, sin } = self.longest;
        let is_longest = !length.below(self.longest_bone) & !self.longest_is_past;
        self.longest_is_past = self.longest_is_past | is_longest;
        let (share, rest) = (length * self.per_longest_bone, (self.longest_bone - length) * self.per_longest_bone);
        let acute = (cos * cos + sin * sin * rest * (share + 1.0)).root();
        Angle { cos: L::select(is_longest, cos, acute), sin: sin * share }
    }

    /// Half of the angle that the whole chain takes up, and its span, which is negative once it passes its own root.
    #[inline(always)]
    fn whole(mut self, bones: &[Link<L>]) -> (Angle<L>, L) {
        let mut sum = Angle { cos: self.longest_bone.splat(1.0), sin: self.longest_bone.splat(0.0) };
        for bone in bones {
            sum = sum.plus(self.next(bone.length));
        }
        (sum, self.longest_bone * sum.sin / self.longest.sin)
    }
}

/// In the `active` lanes, makes the bones an arc that spans `shape.reach` along `shape.aim`, and bulges to `side`.
#[inline(always)]
pub(super) fn lay<L: Lane>(bones: &mut [Link<L>], shape: &Shape<L>, side: Vec3s<L>, active: L::Mask) {
    let curl = find_curl(bones, shape, active);
    let (mut heading, _) = Circle::new(curl, shape.longest_bone).whole(bones);
    let mut circle = Circle::new(curl, shape.longest_bone);
    for bone in bones {
        let half = circle.next(bone.length);
        let back = Angle { cos: half.cos, sin: -half.sin };
        heading = heading.plus(back);
        let direction = (shape.aim * heading.cos + side * heading.sin).normalize_or(shape.aim);
        bone.direction = Vec3s::select(active, direction, bone.direction);
        heading = heading.plus(back);
    }
}

#[inline(always)]
fn find_curl<L: Lane>(bones: &[Link<L>], shape: &Shape<L>, mut active: L::Mask) -> L {
    let (zero, one) = (shape.length.splat(0.0), shape.length.splat(1.0));
    // Here the chain has closed, or else its longest bone is a diameter.
    let sin = (shape.longest_bone / shape.length * PI).at_most(one);
    let mut curl = sin / (sin + (one - sin * sin).root() + 1.0);
    let span = Circle::new(curl, shape.longest_bone).whole(bones).1;
    let folds = span.above(shape.reach);
    let folded = shape.longest_bone * 2.0 - shape.length;
    let end = [L::select(folds, one * CURL[1], zero), L::select(folds, folded, shape.length)];
    let mut search = SpanSearch::new(shape.length, shape.reach, end, [curl, span]);
    for _ in 0..GUESSES {
        curl = L::select(active, search.guess().within(CURL[0], CURL[1]), curl);
        let span = Circle::new(curl, shape.longest_bone).whole(bones).1;
        active = active & (span - shape.reach).magnitude().above(shape.precision);
        if !active.any() {
            break;
        }
        search.learn(curl, span);
    }
    curl
}
