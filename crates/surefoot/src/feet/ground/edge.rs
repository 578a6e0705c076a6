//! Risers, ledges and walls, as lines in plan.
//!
//! Two touches that no slope joins have an edge between them. One level ray finds where it is and which way it runs.
//! It is then taken to go on to both sides, until another touch shows that it does not.

use arrayvec::ArrayVec;

use super::scout::{FAR, GAP, Scout, Touch};
use super::side_view::SideView;
use crate::feet::body::{PerPoint, SOLE_POINTS, SolePoints};
use crate::feet::place::{Carry, left_of, level};
use crate::math::{Lane, Vec3};

const MOST_EDGES: usize = 14;
/// A smaller step than this, in leg lengths, is only uneven ground.
const LEAST_STEP: f32 = 0.051;
/// How far an edge is taken to run to each side of where it was found.
const HALF_SPAN: f32 = 0.25;
/// How far back from an edge its top is taken to go.
const DEPTH: f32 = 0.16;
/// Lines within this of each other are one.
const SAME_LINE: f32 = 0.0083;
/// The level ray goes this far under the top, so that it meets even a thin tread with no riser.
const UNDER_TOP: f32 = 0.012;
/// Where there is no face for it to meet, the edge is found by halving, this many times.
const HALVINGS: usize = 4;
/// A tall stair's tread is at least as long as the first of these, and the next stair is felt for at the others.
const GOINGS: [f32; 3] = [0.5, 0.9, 1.3];
/// A wall may be a door, so it is looked for again after this many seconds.
const WALL_RECHECK: f32 = 0.3;
/// How far over the place where a wall was met, or over the root, its top is looked for.
const HIGHEST_TOP: f32 = 0.6;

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
    span: [f32; 2],
    age: f32,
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

/// The edges that are near one place.
pub(in crate::feet) type Near<'a> = ArrayVec<&'a Edge, 6>;

impl Edge {
    fn new(top: Touch, bottom: f32, outward: Vec3) -> Self {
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
    fn is_topless(&self) -> bool {
        self.top.point.y > 0.5 * FAR
    }

    fn height(&self) -> f32 {
        self.top.point.y - self.bottom
    }

    /// Whether a tread and another face as high come after it, on the side away from the root.
    fn starts_a_flight(&self, scout: &mut Scout<'_>) -> bool {
        let (way, tread, rise) = match self.depth(Vec3::ZERO) < 0.0 {
            true => (-self.outward, self.top.point.y, self.height()),
            false => (self.outward, self.bottom, -self.height()),
        };
        let places = GOINGS.map(|going| Vec3 { y: tread + 0.5 * rise, ..self.top.point + way * going });
        let [first, further @ ..] = scout.feel(places).map(|(touch, _)| touch.point.y - tread);
        first.abs() < LEAST_STEP && further.iter().any(|height| (height - rise).abs() < LEAST_STEP)
    }

    /// It depends on the height of the root's own ground: what the root has climbed, a foot can.
    fn classify(&mut self, under_root: f32, tall: f32) {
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
    fn agree_with(&mut self, touch: &Touch) -> bool {
        let (depth, is_low) = (self.depth(touch.point), touch.point.y < self.top.height_at(touch.point) - LEAST_STEP);
        let is_wrong = (SAME_LINE..DEPTH).contains(&if is_low { depth } else { -depth });
        // A ray that starts inside a wall finds what is buried there.
        self.is_wall() || !is_wrong || !self.spans(touch.point, 0.0) || self.end_before(touch.point)
    }

    /// Returns whether any of it is left.
    fn end_before(&mut self, point: Vec3) -> bool {
        let aside = self.aside(point);
        self.span[usize::from(aside > 0.0)] = aside - SAME_LINE * aside.signum();
        aside.abs() > SAME_LINE
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Edges {
    known: ArrayVec<Edge, MOST_EDGES>,
    /// The height of the root's own ground.
    under_root: f32,
    /// How high the stairs of a flight that is near may be. Alone, such a face would be a wall.
    pub tall_stair: f32,
}

impl Edges {
    pub fn iter(&self) -> impl Iterator<Item = &Edge> {
        self.known.iter()
    }

    /// Those within `radius` of a point, and walls that part it from the root, or the nearest few of them.
    pub fn near(&self, point: Vec3, radius: f32) -> Near<'_> {
        let (mut near, distance) = (Near::new(), |edge: &Edge| edge.depth(point).abs());
        let is_in = |edge: &Edge| edge.is_wall() && edge.crossing(Vec3::ZERO, point).is_some();
        for edge in self
            .iter()
            .filter(|edge| (distance(edge) < radius) & edge.spans(point, radius.at_most(0.25)) || is_in(edge))
        {
            if near.try_push(edge).is_err()
                && let Some(furthest) = near.iter_mut().max_by(|a, b| distance(a).total_cmp(&distance(b)))
                && distance(edge) < distance(furthest)
            {
                *furthest = edge;
            }
        }
        near
    }

    #[inline]
    pub fn carry(&mut self, by: &Carry) {
        for edge in &mut self.known {
            edge.bottom += by.travel(edge.top.point).y;
            edge.top = edge.top.carried(by);
            edge.outward = by.level_vector(edge.outward);
        }
    }

    /// Forgets those that are further than `range` from the root, and walls that have gone or that the root is in.
    pub fn review(&mut self, range: f32, under_root: f32, scout: &mut Scout<'_>, dt: f32) {
        self.under_root = under_root;
        self.known.retain(|edge| {
            edge.age += dt;
            edge.classify(under_root, scout.tall);
            if edge.is_wall() && edge.age > WALL_RECHECK {
                let face = Vec3 { y: edge.bottom.at_least(under_root) + 0.9 * scout.tall, ..edge.top.point };
                edge.age = 0.0;
                if scout.face(face + edge.outward * SAME_LINE, face - edge.outward * SAME_LINE).is_none() {
                    return false;
                }
            }
            level(edge.top.point).length() < range
                && (edge.is_wall()
                    || edge.top.point.y - under_root < 2.0 * scout.tall
                    || edge.is_step() && !edge.is_topless())
        });
        if !self.iter().any(|edge| (edge.height() - self.tall_stair).abs() < LEAST_STEP) {
            self.tall_stair = 0.0;
        }
    }

    pub fn agree_with(&mut self, touch: &Touch) {
        self.known.retain(|edge| edge.agree_with(touch));
    }

    /// Finds the edge between two touches, if there is one and it is not known.
    pub fn join(&mut self, a: &Touch, b: &Touch, scout: &mut Scout<'_>) {
        if a.is_void() && b.is_void() {
            return;
        }
        // A crease leaves each touch on the same side of the other's plane.
        let (a_over, b_over) = (a.point.y - b.height_at(a.point), b.point.y - a.height_at(b.point));
        if a_over * b_over >= 0.0 || a_over.abs().at_most(b_over.abs()) < LEAST_STEP {
            return;
        }
        let (low, high) = if b_over > 0.0 { (a, b) } else { (b, a) };
        let parts = |edge: &Edge| edge.depth(high.point) > 0.0 && edge.crossing(low.point, high.point).is_some();
        if !self.iter().any(parts) {
            let edge = trace(low, high, scout);
            if edge.top.point.y - edge.bottom > scout.tall {
                // Between open treads, or boards, the ground goes on just past the drop.
                let [(beyond, _)] = scout.feel([edge.top.point + edge.outward * GAP]);
                if beyond.point.y > edge.top.point.y - scout.tall {
                    let drop = edge.top.point.y - beyond.point.y;
                    if drop > LEAST_STEP {
                        self.add(Edge { bottom: beyond.point.y, ..edge }, scout);
                    }
                    return;
                }
            }
            self.add(edge, scout);
        }
    }

    /// Looks for a wall over the ground between `from`, which is in the open, and `to`. Returns where it is.
    pub fn look_for_wall(&mut self, from: Vec3, to: Vec3, scout: &mut Scout<'_>) -> Option<Vec3> {
        self.look_for_face(from, to, scout.tall, scout)
    }

    /// The same for anything that a toe could catch on.
    pub fn look_for_kerb(&mut self, from: Vec3, to: Vec3, scout: &mut Scout<'_>) {
        self.look_for_face(from, to, LEAST_STEP, scout);
    }

    fn look_for_face(&mut self, from: Vec3, to: Vec3, height: f32, scout: &mut Scout<'_>) -> Option<Vec3> {
        let (from, to) = (from + Vec3::Y * height, to + Vec3::Y * height);
        let hit = scout.face(from, to);
        let open_to = hit.map_or(to, |(point, _)| point + (from - point).normalize_or(Vec3::ZERO) * SAME_LINE);
        self.known.retain(|edge| match edge.crossing(from, open_to).map(|share| from.lerp(open_to, share)) {
            // A ray that starts inside a wall leaves it unseen.
            Some(_) if edge.is_wall() && edge.depth(from) > 0.0 => true,
            Some(passed) if passed.y < edge.top.height_at(passed) => edge.end_before(passed),
            _ => true,
        });
        let (point, outward) = hit?;
        let is_known = |edge: &Edge| {
            (edge.is_wall() || height < scout.tall)
                && edge.depth(point).abs() < SAME_LINE
                && edge.spans(point, -0.25 * HALF_SPAN)
        };
        if !self.iter().any(is_known) {
            let highest = HIGHEST_TOP + (self.under_root - point.y).at_least(0.0);
            let [(top, _)] = scout.feel_between([point - outward * SAME_LINE], highest, 0.0);
            let top = if top.is_void() {
                Touch { point: Vec3 { y: FAR, ..point }, ..top }
            } else {
                Touch { point: top.at(point), ..top }
            };
            let [(bottom, _)] = scout.feel_between([point + outward * SAME_LINE], 0.0, 2.0 * scout.tall);
            let bottom = if bottom.is_void() { point.y - height } else { bottom.point.y };
            self.add(Edge::new(top, bottom, outward), scout);
        }
        Some(point)
    }

    /// The share of the way from the root to `point` that is before any wall or ledge.
    pub fn open_share(&self, point: Vec3, blocks: impl Fn(&Edge) -> bool) -> f32 {
        self.iter()
            .filter(|edge| blocks(edge))
            .filter_map(|edge| edge.crossing(Vec3::ZERO, point))
            .fold(1.0, f32::at_most)
    }

    fn add(&mut self, mut new: Edge, scout: &mut Scout<'_>) {
        if (scout.tall..scout.step_down).contains(&new.height()) && new.starts_a_flight(scout) {
            self.tall_stair = new.height() + UNDER_TOP;
            scout.tall = self.tall_stair;
        }
        new.classify(self.under_root, scout.tall);
        let continues = |old: &&mut Edge| {
            old.outward.dot(new.outward) > 0.99
                && old.depth(new.top.point).abs() < SAME_LINE
                && ((old.top.height_at(new.top.point) - new.top.point.y).abs() < LEAST_STEP
                    || old.is_topless() && new.is_topless())
                && old.spans(new.top.point, HALF_SPAN)
        };
        if let Some(old) = self.known.iter_mut().find(continues) {
            let aside = old.aside(new.top.point);
            *old = Edge {
                span: [(old.span[0] - aside).within(-1.0, -HALF_SPAN), (old.span[1] - aside).within(HALF_SPAN, 1.0)],
                ..new
            };
        } else if self.known.try_push(new).is_err() {
            let uselessness = |edge: &Edge| level(edge.top.point).length() + edge.age.at_most(1.0);
            if let Some(least) = self.known.iter_mut().max_by(|a, b| uselessness(a).total_cmp(&uselessness(b))) {
                *least = new;
            }
        }
    }
}

fn trace(low: &Touch, high: &Touch, scout: &mut Scout<'_>) -> Edge {
    let under_top = |point: Vec3| Vec3 { y: high.height_at(point) - UNDER_TOP, ..point };
    let (point, outward) = scout.face(under_top(low.point), under_top(high.point)).unwrap_or_else(|| {
        let (mut off, mut on) = (low.point, high.point);
        for _ in 0..HALVINGS {
            let middle = under_top(off.lerp(on, 0.5));
            let [(touch, _)] = scout.feel([middle]);
            *if touch.point.y > middle.y - UNDER_TOP { &mut on } else { &mut off } = middle;
        }
        (off.lerp(on, 0.5), level(low.point - high.point).normalize_or(Vec3::Z))
    });
    let top = Touch { point: high.at(point), ..*high };
    Edge::new(top, low.height_at(point), outward)
}
