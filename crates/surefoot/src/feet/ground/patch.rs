//! The ground under one sole.

use arrayvec::ArrayVec;

use super::edge::Edge;
use super::edges::Edges;
use super::probe::{Probe, RECHECK, Touch};
use super::relief::{MOST_TOUCHES, Relief};
use crate::feet::body::{PerPoint, SolePoints};
use crate::feet::planar::{SurfaceMotion, left_of, level};
use crate::math::{Lane, Vec3, with_newest_instructions};

/// Touches within this of each other's planes, in leg lengths, are of one plane.
const FLAT: f32 = 0.002;
/// How far a sole may move before the ground is felt again: on one plane with no edge near, and anywhere else.
const REUSE: [f32; 2] = [0.11, 0.034];
/// The corners are felt at this share of the way out, where a rounded sole has its outline.
const INSET: f32 = 0.85;
/// A sole that is over a step by less than this is beside it.
const BRUSHED: f32 = 0.012;
/// A sole still bears on ground that is this far under the highest.
const DIP: f32 = 0.04;
/// How far a sole is lifted for ground that none of its own rays has met.
const UNTOUCHED: f32 = 0.045;

/// The rectangle that a sole covers in plan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Footprint {
    pub middle: Vec3,
    /// The level direction of the toes.
    pub facing: Vec3,
    pub half_length: f32,
    pub half_width: f32,
}

impl Footprint {
    #[inline(always)]
    pub fn of(sole: &SolePoints, facing: Vec3) -> Self {
        let ahead = PerPoint::of(|index| sole.x[index] * facing.x + sole.z[index] * facing.z);
        let aside = PerPoint::of(|index| sole.x[index] * facing.z - sole.z[index] * facing.x);
        let [back, front, right, left] = [ahead.least(), ahead.most(), aside.least(), aside.most()];
        let middle = (facing * (back + front) + left_of(facing) * (right + left)) * 0.5;
        Self { middle, facing, half_length: 0.5 * (front - back), half_width: 0.5 * (left - right) }
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { middle: self.middle + by, ..*self }
    }

    /// How far it reaches from its middle along a level direction.
    pub fn radius(&self, direction: Vec3) -> f32 {
        let (ahead, aside) =
            (self.half_length * self.facing.dot(direction), self.half_width * left_of(self.facing).dot(direction));
        // A sole is between a rectangle and the ellipse inside it.
        (ahead * ahead + aside * aside + 0.6 * (ahead * aside).abs()).sqrt()
    }

    /// In order round it, with each arm multiplied by `share`.
    pub fn corners(&self, share: f32) -> [Vec3; 4] {
        let (ahead, left) =
            (self.facing * (self.half_length * share), left_of(self.facing) * (self.half_width * share));
        [ahead + left, ahead - left, -ahead - left, left - ahead].map(|corner| self.middle + corner)
    }
}

/// How well the ground under a sole must be known.
#[derive(Clone, Copy)]
pub(in crate::feet) enum Need {
    /// All of it, exactly.
    Stance,
    /// Uneven ground may have been felt this far away.
    Within(f32),
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Patch {
    /// Two opposite corners. Unless it only passes over plain ground, the other two and the middle as well.
    touches: ArrayVec<Touch, MOST_TOUCHES>,
    /// The plane that a flat sole would rest on.
    pub tread: Touch,
    relief: Relief,
    /// The ids of the surfaces that bear the middle and the toes.
    surface: u64,
    toe_surface: u64,
    /// Whether the tread is all that there is to know.
    pub is_plain: bool,
    /// The seconds since it was last checked, and at which touch.
    unchecked: f32,
    checked: u8,
}

impl Patch {
    #[inline(always)]
    pub fn carry(&mut self, by: &SurfaceMotion) {
        self.tread = self.tread.carried(by);
        self.touches.iter_mut().for_each(|touch| *touch = touch.carried(by));
    }

    pub fn has_ground(&self) -> bool {
        self.touches.iter().any(|touch| !touch.is_void())
    }

    /// The id of the surface that bears the foot.
    pub fn surface(&self, is_on_toes: bool) -> u64 {
        if is_on_toes { self.toe_surface } else { self.surface }
    }

    pub fn forget(&mut self) {
        self.touches.clear();
    }

    /// Makes it the ground under `print`, within a step of the height that is `expected`. Where there is none, the
    /// tread is at that height. Returns whether it had to be felt afresh.
    pub fn cover(
        &mut self,
        print: &Footprint,
        need: Need,
        expected: impl FnOnce() -> f32,
        edges: &mut Edges,
        probe: &mut Probe<'_>,
        dt: f32,
    ) -> bool {
        let [first, second, third, fourth] = print.corners(INSET);
        let is_by_edge = edges.iter().any(|edge| {
            edge.depth(print.middle).abs() < print.half_length + REUSE[0] && edge.spans(print.middle, print.half_length)
        });
        let is_stood_on = matches!(need, Need::Stance);
        let reuse = match need {
            Need::Within(_) if !is_by_edge && self.is_plain => REUSE[0],
            Need::Within(slack) if !is_by_edge => slack.within(0.75 * REUSE[0], 2.0 * REUSE[0]),
            _ => REUSE[1],
        };
        let is_at =
            |touch: &Touch, corner: Vec3| level(touch.point - corner).dot(level(touch.point - corner)) < reuse * reuse;
        self.unchecked += dt;
        if matches!(&self.touches[..], [a, b, ..] if is_at(a, first) && is_at(b, third))
            && (self.touches.is_full() || !is_stood_on)
            && self.has_ground()
            && self.holds(probe)
        {
            return false;
        }
        let height = expected();
        let at = |point: Vec3| Vec3 { y: height, ..point };
        let mut felt = ArrayVec::<_, MOST_TOUCHES>::from_iter(probe.feel_under_foot([first, third].map(at)));
        let is_on = |plane: &Touch, touch: &Touch| {
            !touch.is_void() && (plane.height_at(touch.point) - touch.point.y).abs() < FLAT
        };
        if is_stood_on || is_by_edge || !(is_on(&felt[0].0, &felt[1].0) && is_on(&felt[1].0, &felt[0].0)) {
            felt.extend(probe.feel_under_foot([second, fourth, print.middle].map(at)));
        }
        (self.touches, self.unchecked) = (felt.iter().map(|&(touch, _)| touch).collect(), 0.0);
        self.is_plain = self.touches.iter().all(|touch| {
            is_on(&self.touches[0], touch) && touch.gradient.distance(self.touches[0].gradient) < 10.0 * FLAT
        });
        let higher = |a: (Touch, u64), b: (Touch, u64)| if b.0.point.y >= a.0.point.y { b } else { a };
        let highest = felt.iter().copied().fold(felt[0], higher);
        let toe = felt.get(2).map_or(felt[0], |&toe| higher(felt[0], toe));
        // What hangs over a stair rests on nothing, and what is only under a corner does not take the foot along.
        let bearer = |own: (Touch, u64)| if own.0.point.y > highest.0.point.y - DIP { own.1 } else { highest.1 };
        (self.surface, self.toe_surface) = (bearer(felt.get(4).copied().unwrap_or(highest)), bearer(toe));
        self.touches.iter().for_each(|touch| edges.agree_with(touch));
        if let [corners @ .., middle] = &self.touches[..]
            && !self.is_plain
        {
            corners.iter().for_each(|corner| edges.join(corner, middle, probe));
        }
        self.tread = self
            .find_tread(print, height.at_least(0.0) + probe.tall, edges)
            .unwrap_or(Touch { point: at(print.middle), gradient: Vec3::ZERO });
        if !self.is_plain {
            self.relief = Relief::of(&self.touches, &self.tread);
        }
        true
    }

    /// Makes it the plane that one ray finds at `point`, or else the level of the root.
    pub fn glance(&mut self, point: Vec3, probe: &mut Probe<'_>) {
        let [(touch, surface)] = probe.feel([point]);
        let tread = if touch.is_void() { Touch { point: level(point), ..touch } } else { touch };
        let touches = ArrayVec::from_iter([touch]);
        *self = Self { touches, tread, surface, toe_surface: surface, is_plain: true, ..Self::default() };
    }

    /// Whether the ground is still where it was. The corners take turns, as something may slide under one.
    fn holds(&mut self, probe: &mut Probe<'_>) -> bool {
        if self.unchecked < RECHECK {
            return true;
        }
        (self.unchecked, self.checked) = (0.0, self.checked.wrapping_add(1) % self.touches.len() as u8);
        let touch = self.touches[usize::from(self.checked)];
        let [(now, surface)] = probe.feel_under_foot([if touch.is_void() {
            Vec3 { y: self.tread.point.y, ..touch.point }
        } else {
            touch.point
        }]);
        let is_highest = self.touches.iter().all(|other| other.point.y < touch.point.y + FLAT);
        (now.point.y - touch.point.y).abs() < FLAT && (surface == self.surface || !is_highest || !self.is_plain)
            || now.is_void() && touch.is_void()
    }

    /// It goes through the highest touch, and leans as the corners on the same side of every edge do. What is as high
    /// as `wall_height` is the top of a wall.
    fn find_tread(&self, print: &Footprint, wall_height: f32, edges: &Edges) -> Option<Touch> {
        let is_brushed =
            |edge: &Edge| edge.is_wall() || edge.depth(print.middle) + print.radius(edge.outward) < BRUSHED;
        let is_under = |touch: &&Touch| {
            let is_beyond =
                |edge: &Edge| edge.crossing(print.middle, touch.point).is_some() && edge.depth(touch.point) > 0.0;
            !touch.is_void()
                && touch.point.y < wall_height
                && !edges.iter().any(|edge| is_beyond(edge) && is_brushed(edge))
        };
        let highest = self.touches.iter().filter(is_under).max_by(|a, b| a.point.y.total_cmp(&b.point.y))?;
        let is_joined = |touch: &&Touch| {
            !touch.is_void()
                && touch.point.y < wall_height
                && !edges.iter().any(|edge| edge.crossing(touch.point, highest.point).is_some())
        };
        let gradient = match &self.touches[..] {
            [front_left, rear_right, front_right, rear_left, _]
                if !self.is_plain && self.touches.iter().all(|touch| is_joined(&touch)) =>
            {
                let (rising, falling) =
                    (front_left.point.y - rear_right.point.y, front_right.point.y - rear_left.point.y);
                let slope = |rise: f32, half: f32| (rise / (4.0 * INSET * half.at_least(0.02))).within(-1.0, 1.0);
                print.facing * slope(rising + falling, print.half_length)
                    + left_of(print.facing) * slope(rising - falling, print.half_width)
            }
            _ => highest.gradient,
        };
        let heights =
            self.touches.iter().filter(is_joined).map(|touch| Touch { gradient, ..*touch }.height_at(print.middle));
        Some(Touch { point: Vec3 { y: heights.fold(f32::MIN, f32::at_least), ..print.middle }, gradient })
    }

    /// How high a sole that is moved by `at` must be raised for its lowest point to touch the ground.
    pub fn seat(&self, sole: &SolePoints, at: Vec3, edges: &[&Edge]) -> f32 {
        let on_points = if self.is_plain || !self.has_ground() {
            PerPoint::of(|index| self.tread.height_at(sole.get(index) + at) - (sole.y[index] + at.y)).most()
        } else {
            with_newest_instructions(
                #[inline(always)]
                || self.seat_on_relief(sole, at, edges),
            )
        };
        // An edge may end before it is taken to, so a sole is not lifted far for one that it has not touched.
        let is_touched =
            |edge: &Edge| self.touches.iter().any(|touch| touch.point.y > edge.top.height_at(touch.point) - BRUSHED);
        let over = |edge: &&Edge| {
            edge.side_view(sole, at)
                .map(|view| view.way_up())
                .filter(|&up| up < on_points + UNTOUCHED || is_touched(edge))
        };
        edges.iter().filter(|edge| !edge.is_wall()).filter_map(over).fold(on_points, f32::at_least)
    }

    #[inline(always)]
    fn seat_on_relief(&self, sole: &SolePoints, at: Vec3, edges: &[&Edge]) -> f32 {
        let points = SolePoints::from_fn(|index| sole.get(index) + at);
        let ground = self.relief.heights(&self.touches, &points.x, &points.z, edges);
        let needs = PerPoint::of(|index| ground[index] - points.y[index]);
        let most = needs.most();
        // A crest may pass between the points.
        let between = PerPoint::of(|index| (1.0 - (most - needs.0[index]) / UNTOUCHED).at_least(0.0)).weigh(&points);
        most.at_least(self.relief.heights(&self.touches, &[between.x], &[between.z], edges)[0] - between.y)
    }

    /// Whether a sole with this `print`, whose lowest point is at `height`, is over the plane of every touch.
    pub fn is_under(&self, print: &Footprint, height: f32) -> bool {
        let left = left_of(print.facing);
        self.touches.iter().chain([&self.tread]).all(|touch| {
            let (ahead, aside) = (touch.gradient.dot(print.facing), touch.gradient.dot(left));
            touch.height_at(print.middle) + ahead.abs() * print.half_length + aside.abs() * print.half_width < height
        })
    }
}
