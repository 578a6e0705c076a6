//! Finding edges, and keeping those that are near.
//!
//! Two touches that no slope joins have an edge between them. One level ray finds where it is and which way it runs.
//! It is then taken to go on to both sides, until another touch shows that it does not.

use arrayvec::ArrayVec;

use super::edge::{Edge, HALF_SPAN, LEAST_STEP, SAME_LINE};
use super::probe::{FAR, GAP, Probe, Touch};
use crate::feet::planar::{SurfaceMotion, level};
use crate::math::{Lane, Vec3};

const MOST_EDGES: usize = 14;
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

/// The edges that are near one place.
pub(in crate::feet) type Near<'a> = ArrayVec<&'a Edge, 6>;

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
    pub fn carry(&mut self, by: &SurfaceMotion) {
        for edge in &mut self.known {
            edge.bottom += by.travel(edge.top.point).y;
            edge.top = edge.top.carried(by);
            edge.outward = by.level_vector(edge.outward);
        }
    }

    /// Forgets those that are further than `range` from the root, and walls that have gone or that the root is in.
    pub fn review(&mut self, range: f32, under_root: f32, probe: &mut Probe<'_>, dt: f32) {
        self.under_root = under_root;
        self.known.retain(|edge| {
            edge.age += dt;
            edge.classify(under_root, probe.tall);
            if edge.is_wall() && edge.age > WALL_RECHECK {
                let face = Vec3 { y: edge.bottom.at_least(under_root) + 0.9 * probe.tall, ..edge.top.point };
                edge.age = 0.0;
                if probe.face(face + edge.outward * SAME_LINE, face - edge.outward * SAME_LINE).is_none() {
                    return false;
                }
            }
            level(edge.top.point).length() < range
                && (edge.is_wall()
                    || edge.top.point.y - under_root < 2.0 * probe.tall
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
    pub fn join(&mut self, a: &Touch, b: &Touch, probe: &mut Probe<'_>) {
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
            let edge = trace(low, high, probe);
            if edge.top.point.y - edge.bottom > probe.tall {
                // Between open treads, or boards, the ground goes on just past the drop.
                let [(beyond, _)] = probe.feel([edge.top.point + edge.outward * GAP]);
                if beyond.point.y > edge.top.point.y - probe.tall {
                    let drop = edge.top.point.y - beyond.point.y;
                    if drop > LEAST_STEP {
                        self.add(Edge::new(edge.top, beyond.point.y, edge.outward), probe);
                    }
                    return;
                }
            }
            self.add(edge, probe);
        }
    }

    /// Looks for a wall over the ground between `from`, which is in the open, and `to`. Returns where it is.
    pub fn look_for_wall(&mut self, from: Vec3, to: Vec3, probe: &mut Probe<'_>) -> Option<Vec3> {
        self.look_for_face(from, to, probe.tall, probe)
    }

    /// The same for anything that a toe could catch on.
    pub fn look_for_kerb(&mut self, from: Vec3, to: Vec3, probe: &mut Probe<'_>) {
        self.look_for_face(from, to, LEAST_STEP, probe);
    }

    fn look_for_face(&mut self, from: Vec3, to: Vec3, height: f32, probe: &mut Probe<'_>) -> Option<Vec3> {
        let (from, to) = (from + Vec3::Y * height, to + Vec3::Y * height);
        let hit = probe.face(from, to);
        let open_to = hit.map_or(to, |(point, _)| point + (from - point).normalize_or(Vec3::ZERO) * SAME_LINE);
        self.known.retain(|edge| match edge.crossing(from, open_to).map(|share| from.lerp(open_to, share)) {
            // A ray that starts inside a wall leaves it unseen.
            Some(_) if edge.is_wall() && edge.depth(from) > 0.0 => true,
            Some(passed) if passed.y < edge.top.height_at(passed) => edge.end_before(passed),
            _ => true,
        });
        let (point, outward) = hit?;
        let is_known = |edge: &Edge| {
            (edge.is_wall() || height < probe.tall)
                && edge.depth(point).abs() < SAME_LINE
                && edge.spans(point, -0.25 * HALF_SPAN)
        };
        if !self.iter().any(is_known) {
            let highest = HIGHEST_TOP + (self.under_root - point.y).at_least(0.0);
            let [(top, _)] = probe.feel_between([point - outward * SAME_LINE], highest, 0.0);
            let top = if top.is_void() {
                Touch { point: Vec3 { y: FAR, ..point }, ..top }
            } else {
                Touch { point: top.at(point), ..top }
            };
            let [(bottom, _)] = probe.feel_between([point + outward * SAME_LINE], 0.0, 2.0 * probe.tall);
            let bottom = if bottom.is_void() { point.y - height } else { bottom.point.y };
            self.add(Edge::new(top, bottom, outward), probe);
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

    fn add(&mut self, mut new: Edge, probe: &mut Probe<'_>) {
        if (probe.tall..probe.step_down).contains(&new.height()) && starts_a_flight(&new, probe) {
            self.tall_stair = new.height() + UNDER_TOP;
            probe.allow_stairs(self.tall_stair);
        }
        new.classify(self.under_root, probe.tall);
        let continues = |old: &&mut Edge| {
            old.outward.dot(new.outward) > 0.99
                && old.depth(new.top.point).abs() < SAME_LINE
                && ((old.top.height_at(new.top.point) - new.top.point.y).abs() < LEAST_STEP
                    || old.is_topless() && new.is_topless())
                && old.spans(new.top.point, HALF_SPAN)
        };
        if let Some(old) = self.known.iter_mut().find(continues) {
            let aside = old.aside(new.top.point);
            new.span = [(old.span[0] - aside).within(-1.0, -HALF_SPAN), (old.span[1] - aside).within(HALF_SPAN, 1.0)];
            *old = new;
        } else if self.known.try_push(new).is_err() {
            let uselessness = |edge: &Edge| level(edge.top.point).length() + edge.age.at_most(1.0);
            if let Some(least) = self.known.iter_mut().max_by(|a, b| uselessness(a).total_cmp(&uselessness(b))) {
                *least = new;
            }
        }
    }
}

fn trace(low: &Touch, high: &Touch, probe: &mut Probe<'_>) -> Edge {
    let under_top = |point: Vec3| Vec3 { y: high.height_at(point) - UNDER_TOP, ..point };
    let (point, outward) = probe.face(under_top(low.point), under_top(high.point)).unwrap_or_else(|| {
        let (mut off, mut on) = (low.point, high.point);
        for _ in 0..HALVINGS {
            let middle = under_top(off.lerp(on, 0.5));
            let [(touch, _)] = probe.feel([middle]);
            *if touch.point.y > middle.y - UNDER_TOP { &mut on } else { &mut off } = middle;
        }
        (off.lerp(on, 0.5), level(low.point - high.point).normalize_or(Vec3::Z))
    });
    let top = Touch { point: high.at(point), ..*high };
    Edge::new(top, low.height_at(point), outward)
}

/// Whether a tread and another face as high come after an edge, on the side away from the root.
fn starts_a_flight(edge: &Edge, probe: &mut Probe<'_>) -> bool {
    let (way, tread, rise) = match edge.depth(Vec3::ZERO) < 0.0 {
        true => (-edge.outward, edge.top.point.y, edge.height()),
        false => (edge.outward, edge.bottom, -edge.height()),
    };
    let places = GOINGS.map(|going| Vec3 { y: tread + 0.5 * rise, ..edge.top.point + way * going });
    let [first, further @ ..] = probe.feel(places).map(|(touch, _)| touch.point.y - tread);
    first.abs() < LEAST_STEP && further.iter().any(|height| (height - rise).abs() < LEAST_STEP)
}
