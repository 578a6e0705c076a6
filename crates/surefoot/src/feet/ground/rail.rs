//! The ground's height along one line, as a polyline.

use arrayvec::ArrayVec;

use crate::math::Lane;

/// Enough for a stride over five treads, or over ground that bends at every sample.
const MOST_VERTICES: usize = 40;
/// A vertex within this of the line between its neighbours, in leg lengths, adds nothing.
const STRAIGHT: f32 = 0.0007;
/// The height recorded where there is no ground within a step.
pub(super) const VOID: f32 = -1e3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Vertex {
    pub along: f32,
    pub height: f32,
    /// How much the ground climbs to the left.
    pub camber: f32,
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
pub(super) struct Rail {
    vertices: ArrayVec<Vertex, MOST_VERTICES>,
}

impl Rail {
    pub fn clear(&mut self) {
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
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The ground at a distance. Beyond the ends it is taken to be level.
    pub fn at(&self, along: f32) -> Vertex {
        let after = self.vertices.iter().position(|vertex| vertex.along > along).unwrap_or(self.vertices.len());
        match (self.vertices.get(after.wrapping_sub(1)), self.vertices.get(after)) {
            (Some(a), Some(b)) => {
                let amount = (along - a.along) / (b.along - a.along);
                Vertex { along, height: a.height.mix(b.height, amount), camber: a.camber.mix(b.camber, amount) }
            }
            (Some(end), None) | (None, Some(end)) => Vertex { along, ..*end },
            (None, None) => Vertex { along, height: VOID, camber: 0.0 },
        }
    }

    /// Each edge's distance, and the heights before and after it.
    pub fn edges(&self) -> impl Iterator<Item = (f32, f32, f32)> {
        self.vertices
            .windows(2)
            .filter(|pair| pair[0].along == pair[1].along)
            .map(|pair| (pair[0].along, pair[0].height, pair[1].height))
    }

    /// The ground from `rear` to `front`, as vertices.
    pub fn between(&self, rear: f32, front: f32) -> impl Iterator<Item = Vertex> {
        let inside = self.vertices.iter().copied().filter(move |vertex| vertex.along > rear && vertex.along <= front);
        [self.at(rear)].into_iter().chain(inside).chain([self.at(front)])
    }
}
