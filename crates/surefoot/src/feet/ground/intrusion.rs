//! How far the traced ground rises into a foot, for many feet or many moments of one swing at once.

use super::Profile;
use super::rail::{VOID, Vertex};
use crate::Vec3;
use crate::feet::gait::Outlines;
use crate::feet::place::Places;
use crate::math::{Bounded, Lane, MAX_LANES, Mask, Vec3s, load_each, twins};

/// This share of the difference between the rails is forgiven, up to the difference that twisted ground can explain.
const TAPER: f32 = 0.25;
const TWIST: f32 = 0.016;
/// Further along than any foot is. It follows the last vertex of every rail.
const FAR: f32 = 1e9;
static END: Vertex = Vertex { along: FAR, height: VOID, camber: 0.0, slope: 0.0 };

twins! {
    /// Where a profile lies, and what it knows.
    pub(in crate::feet) struct Line, Lines {
        pub origin: Vec3,
        pub direction: Vec3,
        /// The distances between which it has been traced.
        pub(super) known: [f32; 2],
        /// How far to the left its rails run.
        pub(super) offsets: [f32; 2],
    }
}

/// A foot over a profile.
pub(in crate::feet) struct Probe<L: Lane> {
    pub place: Places<L>,
    pub outline: Outlines<L>,
    /// The room that it keeps from edges: behind it, ahead of it and under it.
    pub behind: L,
    pub ahead: L,
    pub under: L,
    /// Ground further than this above the plane of its place is left out.
    pub highest: L,
}

/// The same foot, tilted onto its place and measured along the profile's line.
struct Tilted<'a, L: Lane> {
    probe: &'a Probe<L>,
    outline: Outlines<L>,
    slope: L,
    cosine: L,
    /// The distances between which an edge matters.
    rear: L,
    front: L,
}

impl<L: Lane> Probe<L> {
    /// With no margins.
    #[inline(always)]
    pub fn new(place: Places<L>, outline: Outlines<L>, highest: L) -> Self {
        let zero = highest.splat(0.0);
        Self { place, outline, behind: zero, ahead: zero, under: zero, highest }
    }
}

impl<L: Lane> Lines<L> {
    /// How far along the line a point is, and how far to its left.
    #[inline(always)]
    pub fn locate(&self, point: Vec3s<L>) -> (L, L) {
        let from_origin = point - self.origin;
        (from_origin.dot(self.direction), from_origin.dot(self.direction.left()))
    }

    /// Whether the ground from `rear` to `front` is known.
    #[inline(always)]
    pub fn covers(&self, rear: L, front: L) -> L::Mask {
        !(rear.below(self.known[0]) | front.above(self.known[1]))
    }

    /// How far the ground rises above the underside of the foot; negative if the foot is clear of it.
    /// `profiles` are those that these lines are of: one for all lanes, or one for each that is in use.
    /// Also gives each lane's new value for [`Profile::near`].
    #[inline(always)]
    pub fn intrusion(&self, profiles: &[&Profile], probe: &Probe<L>) -> (L, [[u8; 2]; MAX_LANES]) {
        let (base, beside) = self.locate(probe.place.point);
        let gradient = probe.place.gradient();
        let (slope, camber) = (gradient.dot(self.direction), gradient.dot(self.direction.left()));
        let cosine = slope.splat(1.0) / (slope * slope + 1.0).root();
        let mut outline = probe.outline;
        for (ahead, &height) in outline.ahead.iter_mut().zip(&probe.outline.height) {
            *ahead = base + (*ahead - height * slope) * cosine;
        }
        let [a, b, c, d] = outline.ahead;
        let (rear, front) = (a.at_most(b) - probe.behind, d.at_least(c) + probe.ahead);
        let foot = Tilted { probe, outline, slope, cosine, rear, front };
        let (first, last) = (rear.at_most(c).at_most(d), front.at_least(a).at_least(b));

        let (mut depths, mut near) = ([slope; 2], [[0; 2]; MAX_LANES]);
        for (side, depth) in depths.iter_mut().enumerate() {
            let mut rails: [&[Vertex]; MAX_LANES] = [&[]; MAX_LANES];
            let mut guess = 0;
            for (lane, vertices) in rails.iter_mut().enumerate().take(L::WIDTH) {
                let rail = profiles[lane.min(profiles.len() - 1)].rails()[side].1;
                guess = profiles.get(lane).map_or(guess, |profile| profile.near[side].into());
                guess = rail.last_before(first.lane(lane), guess);
                (*vertices, near[lane][side]) = (rail.vertices().get(guess..).unwrap_or_default(), guess as u8);
            }
            let plane = probe.place.point.y - self.origin.y + camber * (self.offsets[side] - beside) - slope * base;
            *depth = foot.depth_in(&rails, plane, last.no_more_than(0.5 * FAR));
        }
        // The rails run under the sole's widest part, and its heel and toes are narrower than that.
        let [right, left] = depths;
        (right.at_least(left) - ((right - left).magnitude() * TAPER).no_more_than(TAPER * TWIST), near)
    }
}

impl<L: Lane> Tilted<'_, L> {
    /// Walks one rail of each lane as far as `last`. `plane` is the height of the foot's floor at distance 0.
    #[inline(always)]
    fn depth_in(&self, rails: &[&[Vertex]; MAX_LANES], plane: L, last: L) -> L {
        let (corners, mut deepest) = (self.outline.ahead, plane.splat(VOID));
        let mut from = vertices(plane, rails, 0);
        // For each corner of the outline, the distances and heights of the segment under it.
        let mut under = [[from.0, from.1, from.0, from.1]; 4];
        for index in 1.. {
            let ((along, height), to) = (from, vertices(plane, rails, index));
            for (segment, corner) in under.iter_mut().zip(corners) {
                for (kept, new) in segment.iter_mut().zip([along, height, to.0, to.1]) {
                    *kept = L::select(along.above(corner), *kept, new);
                }
            }
            let is_under = !(along.below(corners[0]) | along.above(corners[3]));
            if is_under.any() {
                let depth = self.depth(plane, along, height, self.outline.lowest_between(along, along));
                deepest = L::select(is_under, deepest.at_least(depth), deepest);
            }
            let is_edge = !(along.below(to.0) | along.below(self.rear) | along.above(self.front));
            if is_edge.any() {
                let lowest = self.outline.lowest_between(along - self.probe.ahead, along + self.probe.behind);
                let depth = self.depth(plane, along, height.at_least(to.1), lowest - self.probe.under);
                deepest = L::select(is_edge, deepest.at_least(depth), deepest);
            }
            if !(!to.0.above(last)).any() {
                break;
            }
            from = to;
        }
        for (corner, [from, from_height, to, to_height]) in under.into_iter().enumerate() {
            // Beyond its ends, a rail is taken to be level.
            let is_inside = to.above(from) & to.under(FAR);
            let ground = from_height.mix(to_height, ((corners[corner] - from) / (to - from)).only_if(is_inside));
            deepest = deepest.at_least(self.depth(plane, corners[corner], ground, self.outline.height[corner]));
        }
        deepest
    }

    /// How far `ground` is above a part of the foot that is `lifted` over its floor.
    #[inline(always)]
    fn depth(&self, plane: L, along: L, ground: L, lifted: L) -> L {
        let above_plane = ground - plane - self.slope * along;
        L::select(above_plane.above(self.probe.highest), plane.splat(VOID), above_plane * self.cosine - lifted)
    }
}

/// The distance and the height of each rail's vertex at `index`.
#[inline(always)]
fn vertices<L: Lane>(like: L, rails: &[&[Vertex]; MAX_LANES], index: usize) -> (L, L) {
    let vertices = load_each(
        like,
        #[inline(always)]
        |lane| rails[lane].get(index).unwrap_or(&END),
    );
    (vertices.along, vertices.height)
}
