//! The ground under a foot's way, traced onwards a few rays at a time along both sides of the sole.
//!
//! Each ray starts a step's height above the last hit: only continuity tells a stair from an overhang.

use super::rail::{Rail, VOID, Vertex};
use super::{Ground, Line};
use crate::Vec3;
use crate::feet::place::{Carry, left_of, level};
use crate::math::Lane;
use crate::prefetch::prefetch_front;

/// The distance between rays, in leg lengths. Anything narrower may be missed.
const SPACING: f32 = 0.08;
/// A long stride is traced more coarsely, so that it takes no more samples than this.
const MOST_SAMPLES: f32 = 36.0;
/// A change of height that the slopes on both sides miss by this much is an edge.
const EDGE: f32 = 0.015;
/// Each halves the doubt about where an edge is.
const EDGE_RAYS: u32 = 3;
const HALF_A_FOOT: f32 = 0.12;
const KEPT_BEHIND: f32 = 0.4;
/// The most that one more sample of both rails can cost.
const RAYS_A_SAMPLE: u32 = 2 * (1 + EDGE_RAYS);

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
struct Side {
    last: Option<Vertex>,
    /// The height of the last ground that was found.
    footing: f32,
    rail: Rail,
}

/// Distances are along `direction` and heights are above `origin`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(in crate::feet) struct Profile {
    pub origin: Vec3,
    pub direction: Vec3,
    start: f32,
    /// Where the next sample is due.
    next: f32,
    end: f32,
    spacing: f32,
    /// How far to the left of the line each side runs.
    offsets: [f32; 2],
    /// For each rail, the vertex that the foot was last found by.
    pub near: [u8; 2],
    sides: [Side; 2],
}

impl Profile {
    /// Forgets the ground, and aims to trace from `start` to `end` on rails at these `offsets` to the left.
    pub fn restart(&mut self, origin: Vec3, direction: Vec3, [start, end]: [f32; 2], offsets: [f32; 2]) {
        (self.origin, self.direction) = (origin, direction);
        (self.start, self.next, self.end) = (start, start, end);
        self.spacing = SPACING.at_least((end - start) / MOST_SAMPLES);
        self.offsets = offsets;
        for side in &mut self.sides {
            (side.last, side.footing) = (None, 0.0);
            side.rail.clear();
        }
    }

    pub fn forget(&mut self) {
        self.restart(Vec3::ZERO, Vec3::ZERO, [0.0; 2], [0.0; 2]);
        (self.spacing, self.start) = (0.0, f32::MAX);
    }

    /// Keeps the line, but measures from beside `point` and forgets what is well behind it.
    pub fn move_up_to(&mut self, point: Vec3) {
        let origin = Vertex { along: self.locate(point).0, height: point.y - self.origin.y, ..Vertex::default() };
        if origin.along < KEPT_BEHIND || !self.covers(origin.along, origin.along) {
            return;
        }
        self.origin += self.direction * origin.along + Vec3::Y * origin.height;
        (self.start, self.next, self.end) = (-KEPT_BEHIND, self.next - origin.along, self.end - origin.along);
        for side in &mut self.sides {
            side.rail.move_up(origin.along - KEPT_BEHIND, origin);
            side.last.iter_mut().for_each(|last| *last = last.relative_to(origin));
            side.footing -= origin.height;
        }
    }

    pub fn extend_to(&mut self, end: f32) {
        self.end = self.end.at_least(end);
    }

    pub fn is_complete(&self) -> bool {
        self.next - self.spacing >= self.end
    }

    /// Casts up to `budget` more rays.
    pub fn trace(&mut self, ground: &mut Ground<'_>, max_step: f32, budget: u32) {
        let limit = ground.rays.saturating_add(budget);
        while !self.is_complete() && ground.rays + RAYS_A_SAMPLE <= limit {
            for (side, offset) in self.sides.iter_mut().zip(self.offsets) {
                let line = self.origin + left_of(self.direction) * offset;
                side.advance(self.next, |along, footing| {
                    let point = line + self.direction * along + Vec3::Y * footing;
                    let touch = ground.touch(point, max_step, max_step);
                    let gradient = touch.map_or(Vec3::ZERO, |touch| touch.gradient);
                    let height = touch.map_or(VOID, |touch| touch.height - line.y);
                    let camber = gradient.dot(left_of(self.direction));
                    Vertex { along, height, camber, slope: gradient.dot(self.direction) }
                });
            }
            self.next += self.spacing;
        }
    }

    /// How far along the line a point is, and how far to its left.
    pub fn locate(&self, point: Vec3) -> (f32, f32) {
        let from_origin = point - self.origin;
        (from_origin.dot(self.direction), from_origin.dot(left_of(self.direction)))
    }

    /// Whether the ground from `rear` to `front` is known.
    pub fn covers(&self, rear: f32, front: f32) -> bool {
        self.start <= rear && front <= self.next - self.spacing
    }

    pub fn starts_before(&self, along: f32) -> bool {
        self.spacing > 0.0 && self.start <= along
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch_front(self, core::mem::offset_of!(Self, sides));
        self.sides.iter().for_each(|side| prefetch_front(&side.rail, 1));
    }

    #[inline]
    pub fn prefetch_near(&self) {
        const UNDER_A_FOOT: usize = 7;
        for (side, near) in self.sides.iter().zip(self.near) {
            prefetch_front(
                side.rail.vertices().get(near.into()..).unwrap_or_default(),
                UNDER_A_FOOT * size_of::<Vertex>(),
            );
        }
    }

    #[inline]
    pub fn line(&self) -> Line {
        let known = [self.start, self.next - self.spacing];
        Line { origin: self.origin, direction: self.direction, known, offsets: self.offsets }
    }

    #[inline(always)]
    pub(super) fn rails(&self) -> [(f32, &Rail); 2] {
        [(self.offsets[0], &self.sides[0].rail), (self.offsets[1], &self.sides[1].rail)]
    }

    /// The mean height of the risers on the way between two points, negative going down, if there are any.
    pub fn rise_between(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let way = self.locate(from).0..self.locate(to).0;
        let risers = self
            .sides
            .iter()
            .flat_map(|side| side.rail.edges())
            .filter(|&(along, before, after)| way.contains(&along) && before.at_most(after) > VOID);
        let (net, total, count) = risers.fold((0.0, 0.0, 0.0), |(net, total, count), (_, before, after)| {
            (net + after - before, total + (after - before).abs(), count + 1.0)
        });
        (count > 0.0).then(|| if net < -0.05 * total { -total / count } else { total / count })
    }

    pub fn has_edges(&self) -> bool {
        self.sides.iter().any(|side| side.rail.edges().next().is_some())
    }

    /// The slope of the straight line that best fits the ground within `reach` of a distance; 0 if any is missing.
    pub(super) fn trend(&self, along: f32, reach: f32) -> f32 {
        const PAIRS: usize = 6;
        let height = |along: f32| self.sides[0].rail.at(along).height.at_least(self.sides[1].rail.at(along).height);
        let (mut moment, mut spread) = (0.0, 0.0);
        for arm in (1..=PAIRS).map(|pair| reach * pair as f32 / PAIRS as f32) {
            let [behind, ahead] = [height(along - arm), height(along + arm)];
            if behind.at_most(ahead) < 0.5 * VOID {
                return 0.0;
            }
            moment += arm * (ahead - behind);
            spread += 2.0 * arm * arm;
        }
        moment / spread.at_least(1e-6)
    }

    /// How far the ground under a foot at `point` lies below it; 0 if it does not, or is not there.
    pub fn hollow_under(&self, point: Vec3) -> f32 {
        let along = self.locate(point).0;
        let reach = if self.has_edges() { HALF_A_FOOT } else { 0.0 };
        let under = self.sides.iter().map(|side| side.rail.between(along - reach, along + reach).top());
        let ground = self.origin.y + under.fold(VOID, f32::at_least);
        if self.covers(along, along) && ground > 0.5 * VOID { (point.y - ground).at_least(0.0) } else { 0.0 }
    }

    /// The ground that was found, as lines.
    pub fn segments(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.rails().into_iter().flat_map(move |(offset, rail)| {
            let line = self.origin + left_of(self.direction) * offset;
            let point = move |vertex: Vertex| line + self.direction * vertex.along + Vec3::Y * vertex.height;
            let on_ground = rail.vertices().windows(2).filter(|pair| pair[0].height.at_most(pair[1].height) > VOID);
            on_ground.map(move |pair| (point(pair[0]), point(pair[1])))
        })
    }

    pub fn carry(&mut self, by: &Carry) {
        self.origin = by.point(self.origin);
        self.direction = level(by.turn * self.direction).normalize_or(self.direction);
    }
}

impl Side {
    /// Adds the sample at `along`, and whatever edge or crease lies between it and the last.
    fn advance(&mut self, along: f32, mut sample: impl FnMut(f32, f32) -> Vertex) {
        let next = sample(along, self.footing);
        if let Some(last) = self.last {
            let (mut before, mut after) = (last, next);
            for _ in 0..EDGE_RAYS {
                if unexplained(&before, &after) > EDGE {
                    let middle = sample(before.along.mix(after.along, 0.5), self.footing);
                    if unexplained(&before, &middle) > unexplained(&middle, &after) {
                        after = middle
                    } else {
                        before = middle
                    }
                }
            }
            if unexplained(&before, &after) > EDGE {
                // The doubt goes to the higher side, which keeps feet out of it.
                let along = if before.height < after.height { before.along } else { after.along };
                self.rail.push(Vertex { along, ..before });
                self.rail.push(Vertex { along, ..after });
            } else if let Some(crease) = crease(&last, &next) {
                self.rail.push(crease);
            }
        }
        self.rail.push(next);
        self.last = Some(next);
        if next.height > VOID {
            self.footing = next.height;
        }
    }
}

/// How much of the change in height from one sample to the next neither of their slopes accounts for.
fn unexplained(a: &Vertex, b: &Vertex) -> f32 {
    let (run, rise) = (b.along - a.along, b.height - a.height);
    (rise - a.slope.at_least(b.slope) * run).at_least(a.slope.at_most(b.slope) * run - rise)
}

/// Where the slopes of two samples meet, if they differ enough for a straight line to cut the corner.
fn crease(a: &Vertex, b: &Vertex) -> Option<Vertex> {
    let (run, rise) = (b.along - a.along, b.height - a.height);
    let gone = (rise - b.slope * run) / (a.slope - b.slope);
    let is_crease = (a.slope - b.slope).abs() > 0.15 && gone > 0.05 * run && gone < 0.95 * run;
    is_crease.then_some(Vertex { along: a.along + gone, height: a.height + a.slope * gone, ..*a })
}
