//! The ground's height along one line, as a polyline.

use arrayvec::ArrayVec;

use crate::math::{Lane, twins};

/// Enough for a stride over five treads, or over ground that bends at every sample.
const MOST_VERTICES: usize = 40;
/// A vertex within this of the line between its neighbours, in leg lengths, adds nothing.
const STRAIGHT: f32 = 0.0007;
/// The height recorded where there is no ground within a step.
pub(super) const VOID: f32 = -1e3;

twins! {
    pub(super) struct Vertex, Vertices {
        pub along: f32,
        pub height: f32,
        /// How much the ground climbs to the left, and along the rail.
        pub camber: f32,
        pub slope: f32,
    }
}

impl Vertex {
    pub fn relative_to(self, origin: Self) -> Self {
        let height = if self.height > VOID { self.height - origin.height } else { VOID };
        Self { along: self.along - origin.along, height, ..self }
    }
}

/// Vertices are in order. Two at the same distance are an edge: a riser, or a ledge.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Rail {
    /// False on smooth ground, which spares every search for them.
    may_have_edges: bool,
    vertices: ArrayVec<Vertex, MOST_VERTICES>,
}

impl Rail {
    pub fn clear(&mut self) {
        self.may_have_edges = false;
        self.vertices.clear();
    }

    pub fn push(&mut self, next: Vertex) {
        if self.vertices.last().is_some_and(|last| last.along == next.along && last.height == next.height) {
            return;
        }
        if let [.., before, last] = self.vertices[..]
            && before.along < last.along
            && last.along < next.along
        {
            let on_line = before.height.mix(next.height, (last.along - before.along) / (next.along - before.along));
            if (on_line - last.height).abs() < STRAIGHT && (last.camber - next.camber).abs() < 0.05 {
                self.vertices.pop();
            }
        }
        if self.vertices.is_full() {
            // A long stride over rough ground needs both of its ends, so the slightest bend is given up.
            let bend = |index: usize| {
                let [before, at, after] = [index - 1, index, index + 1].map(|index| self.vertices[index]);
                let on_line = before.height.mix(after.height, (at.along - before.along) / (after.along - before.along));
                (before.along < at.along && at.along < after.along).then(|| (index, (on_line - at.height).abs()))
            };
            let slightest = (1..MOST_VERTICES - 1).filter_map(bend).min_by(|a, b| a.1.total_cmp(&b.1));
            self.vertices.remove(slightest.map_or(0, |(index, _)| index));
        }
        self.may_have_edges |= self.vertices.last().is_some_and(|last| last.along == next.along);
        self.vertices.push(next);
    }

    /// Drops what is before `rear`, and measures from `origin` on.
    pub fn move_up(&mut self, rear: f32, origin: Vertex) {
        let first = self.at(rear);
        if self.vertices.first().is_some_and(|vertex| vertex.along < rear) {
            self.vertices.retain(|vertex| vertex.along > rear);
            self.vertices.insert(0, first);
        }
        self.vertices.iter_mut().for_each(|vertex| *vertex = vertex.relative_to(origin));
        self.may_have_edges = self.vertices.windows(2).any(|pair| pair[0].along == pair[1].along);
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The index of the last vertex that is before a distance, or else 0. It is likely to be `guess` or the next.
    #[inline(always)]
    pub fn last_before(&self, along: f32, guess: usize) -> usize {
        let is_before = |index: usize| self.vertices.get(index).is_some_and(|vertex| vertex.along < along);
        let index = guess + usize::from(is_before(guess + 1));
        if (is_before(index) | (index == 0)) & !is_before(index + 1) {
            return index;
        }
        self.vertices.partition_point(|vertex| vertex.along < along).saturating_sub(1)
    }

    /// The ground at a distance. Beyond the ends it is taken to be level.
    #[inline]
    pub fn at(&self, along: f32) -> Vertex {
        self.before(self.first_after(along), along)
    }

    #[inline]
    fn first_after(&self, along: f32) -> usize {
        self.vertices.partition_point(|vertex| vertex.along <= along)
    }

    /// The ground at a distance that is on the way to the vertex at index `after`.
    #[inline]
    fn before(&self, after: usize, along: f32) -> Vertex {
        match (self.vertices.get(after.wrapping_sub(1)), self.vertices.get(after)) {
            (Some(a), Some(b)) => {
                let amount = (along - a.along) / (b.along - a.along);
                Vertex { along, height: a.height.mix(b.height, amount), camber: a.camber.mix(b.camber, amount), ..*a }
            }
            (Some(end), None) | (None, Some(end)) => Vertex { along, ..*end },
            (None, None) => Vertex { along, height: VOID, ..Vertex::default() },
        }
    }

    /// Each edge's distance, and the heights before and after it.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (f32, f32, f32)> {
        self.vertices[..if self.may_have_edges { self.vertices.len() } else { 0 }]
            .windows(2)
            .filter(|pair| pair[0].along == pair[1].along)
            .map(|pair| (pair[0].along, pair[0].height, pair[1].height))
    }

    /// The ground from `rear` to `front`.
    #[inline]
    pub fn between(&self, rear: f32, front: f32) -> Piece<'_> {
        let (first, last) = (self.first_after(rear), self.first_after(front));
        let inside = self.vertices.get(first..last).unwrap_or_default();
        Piece { rear: self.before(first, rear), inside, front: self.before(last, front) }
    }
}

/// A part of a rail.
pub(super) struct Piece<'a> {
    pub rear: Vertex,
    inside: &'a [Vertex],
    pub front: Vertex,
}

impl Piece<'_> {
    /// Goes through its vertices in order, with both ends.
    #[inline]
    pub fn fold<T>(&self, start: T, mut add: impl FnMut(T, &Vertex) -> T) -> T {
        let first = add(start, &self.rear);
        let inside = self.inside.iter().fold(first, &mut add);
        add(inside, &self.front)
    }

    #[inline]
    pub fn top(&self) -> f32 {
        self.fold(VOID, |top, vertex| top.at_least(vertex.height))
    }
}
