//! A riser, a ledge or a wall, as a line in plan.

use super::probe::{FAR, Touch};
use super::side_view::SideView;
use crate::feet::body::{PerPoint, SOLE_POINTS, SolePoints};
use crate::feet::planar::left_of;
use crate::math::{Lane, Vec3};

/// A smaller step than this, in leg lengths, is only uneven ground.
pub(super) const LEAST_STEP: f32 = 0.051;
/// How far an edge is taken to run to each side of where it was found.
pub(super) const HALF_SPAN: f32 = 0.25;
/// How far back from an edge its top is taken to go.
const DEPTH: f32 = 0.16;
/// Lines within this of each other are one.
pub(super) const SAME_LINE: f32 = 0.0083;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Edge {
    /// The upper ground, at a point of the edge.
    pub top: Touch,
    /// The height of the other side there.
    pub bottom: f32,
    kind: Kind,
    /// Level, towards the lower side.
    pub outward: Vec3,
    /// How far it runs to the right and to the left of that direction.
    pub(super) span: [f32; 2],
    /// The seconds since it was found, or last checked.
    pub(super) age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    /// Either side can be stood on.
    Step,
    /// Only the lower side can, or only the upper.
    Wall,
    Ledge,
}

impl Edge {
    pub(super) fn new(top: Touch, bottom: f32, outward: Vec3) -> Self {
        Self { top, bottom, kind: Kind::Step, outward, span: [-HALF_SPAN, HALF_SPAN], age: 0.0 }
    }

    /// How far a point is past the edge, on its upper side.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        (self.top.point.x - point.x) * self.outward.x + (self.top.point.z - point.z) * self.outward.z
    }

    /// How far along it a point is.
    #[inline]
    pub fn aside(&self, point: Vec3) -> f32 {
        (point.x - self.top.point.x) * self.outward.z - (point.z - self.top.point.z) * self.outward.x
    }

    /// Whether it runs past a point, or to within `margin` of doing so.
    #[inline]
    pub fn spans(&self, point: Vec3, margin: f32) -> bool {
        let aside = self.aside(point);
        (aside >= self.span[0] - margin) & (aside < self.span[1] + margin)
    }

    pub fn is_wall(&self) -> bool {
        self.kind == Kind::Wall
    }

    pub fn is_step(&self) -> bool {
        self.kind == Kind::Step
    }

    pub fn is_ledge(&self) -> bool {
        self.kind == Kind::Ledge
    }

    /// Only its face has been seen.
    pub(super) fn is_topless(&self) -> bool {
        self.top.point.y > 0.5 * FAR
    }

    pub(super) fn height(&self) -> f32 {
        self.top.point.y - self.bottom
    }

    /// It depends on the height of the root's own ground: what the root has climbed, a foot can.
    pub(super) fn classify(&mut self, under_root: f32, tall: f32) {
        let top = self.top.height_at(self.outward * self.depth(Vec3::ZERO)).at_most(self.top.point.y + 0.1);
        self.kind = match () {
            () if top - self.bottom <= tall => Kind::Step,
            () if top - under_root > tall && self.depth(Vec3::ZERO) < 1e-3 => Kind::Wall,
            () if self.depth(Vec3::ZERO) > -SAME_LINE => Kind::Ledge,
            () => Kind::Step,
        };
    }

    /// The share of the way from `a` to `b` at which that line crosses it, if it does.
    #[inline]
    pub fn crossing(&self, a: Vec3, b: Vec3) -> Option<f32> {
        let (from, to) = (self.depth(a), self.depth(b));
        ((from > 0.0) != (to > 0.0)).then(|| from / (from - to)).filter(|&share| self.spans(a.lerp(b, share), 0.0))
    }

    /// Whether it passes between two points, each given as its depth and how far aside it is. It has no branch.
    #[inline(always)]
    pub fn parts(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        let aside = from[1].mix(to[1], from[0] / (from[0] - to[0]));
        ((from[0] > 0.0) != (to[0] > 0.0)) & (aside >= self.span[0]) & (aside < self.span[1])
    }

    pub fn ends(&self) -> [Vec3; 2] {
        let height = if self.is_topless() { self.bottom - self.top.point.y } else { 0.0 };
        self.span.map(|aside| self.top.point + left_of(self.outward) * aside + Vec3::Y * height)
    }

    /// A sole that is moved by `at`, seen along the edge, if it is over it.
    pub fn side_view(&self, sole: &SolePoints, at: Vec3) -> Option<SideView> {
        let mut depths = PerPoint::of(|index| self.depth(sole.get(index) + at));
        if depths.most() <= 0.0 || !self.is_wall() && depths.least() > DEPTH {
            return None;
        }
        let mut sinks = PerPoint::of(|index| self.top.height_at(sole.get(index) + at) - (sole.y[index] + at.y));
        let asides = PerPoint::of(|index| self.aside(sole.get(index) + at));
        if asides.least() < self.span[0] || asides.most() >= self.span[1] {
            // A point that is beyond its ends gives its place to one that is not.
            let is_spanned = |index: &usize| (self.span[0]..self.span[1]).contains(&asides.0[*index]);
            let spanned = (0..SOLE_POINTS).find(is_spanned)?;
            for index in (0..SOLE_POINTS).filter(|index| !is_spanned(index)) {
                (depths.0[index], sinks.0[index]) = (depths.0[spanned], sinks.0[spanned]);
            }
        }
        (depths.most() > 0.0 && (self.is_wall() || depths.least() <= DEPTH)).then_some(SideView { depths, sinks })
    }

    /// Shortens it so that it no longer says otherwise than `touch`. Returns whether any is left.
    pub(super) fn agree_with(&mut self, touch: &Touch) -> bool {
        let (depth, is_low) = (self.depth(touch.point), touch.point.y < self.top.height_at(touch.point) - LEAST_STEP);
        let is_wrong = (SAME_LINE..DEPTH).contains(&if is_low { depth } else { -depth });
        // A ray that starts inside a wall finds what is buried there.
        self.is_wall() || !is_wrong || !self.spans(touch.point, 0.0) || self.end_before(touch.point)
    }

    /// Returns whether any of it is left.
    pub(super) fn end_before(&mut self, point: Vec3) -> bool {
        let aside = self.aside(point);
        self.span[usize::from(aside > 0.0)] = aside - SAME_LINE * aside.signum();
        aside.abs() > SAME_LINE
    }
}
