//! The ground along the root's way, from a little behind it to well ahead.
//!
//! Each station is within a step of the one before, so all of it can be walked to from under the root.

use arrayvec::ArrayVec;

use super::edges::Edges;
use super::probe::{GAP, Probe, RECHECK, Surface, Touch};
use super::stations::{Grade, MOST_STATIONS, Stations};
use crate::feet::planar::{SurfaceMotion, left_of, level};
use crate::math::{Lane, Vec3};

/// In leg lengths: close enough to find a kerb at a walk, and every tread at a run.
const SPACING: [f32; 2] = [0.15, 0.21];
/// A root that is this many spacings from its station has left the profile.
const LEFT_BEHIND: f32 = 0.93;
/// The stations that one frame may add.
const MOST_NEW: usize = 5;
/// A station is laid again once it is off the way by the first, and by the second for each unit ahead.
const ASTRAY: [f32; 2] = [0.15, 0.096];
/// Ground that has moved by more than this is not what was laid.
const CHANGED: f32 = 0.005;
/// How far ground is looked for under a root that is off it.
const DEEPEST: f32 = 2.0;
/// How high a seat is looked for.
const HIPS: f32 = 1.0;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Profile {
    stations: Stations,
    /// The index of the one that the root is at.
    here: u8,
    /// The level direction in which it was last laid.
    pub direction: Vec3,
    /// What is under the root.
    pub surface: Surface,
    /// Something is between the root and the hips, so a ray from there would start inside it.
    pub is_seated: bool,
    unchecked: f32,
}

impl Profile {
    pub fn stations(&self) -> impl Iterator<Item = Touch> {
        self.stations.starting_at(0)
    }

    /// The ground at the root, if there is any.
    pub fn under_root(&self) -> Option<Touch> {
        self.stations.get(usize::from(self.here))
    }

    pub fn station_near(&self, point: Vec3) -> Option<Touch> {
        self.stations.near(point)
    }

    /// The height of the nearest station's plane at a point, or that of the root if there is no ground.
    pub fn height_near(&self, point: Vec3) -> f32 {
        self.station_near(point).map_or(0.0, |station| station.height_at(point))
    }

    /// The line along the profile that fits it within `radius` of a point.
    pub fn grade(&self, point: Vec3, radius: f32) -> Grade {
        let level = || Grade { height: self.height_near(point), slope: 0.0 };
        self.stations.grade(point, self.direction, radius).unwrap_or_else(level)
    }

    pub fn carry(&mut self, by: &SurfaceMotion) {
        self.stations.carry(by);
    }

    pub fn forget(&mut self) {
        self.stations.truncate(0);
    }

    /// Keeps up with the root, and lays the profile as far as `ahead`.
    pub fn extend(&mut self, ahead: Vec3, edges: &mut Edges, probe: &mut Probe<'_>, dt: f32) {
        let length = ahead.length();
        let spacing = (length / (MOST_STATIONS / 2) as f32).within(SPACING[0], SPACING[1]);
        self.direction = ahead.normalize_or(self.direction);
        self.keep_what_is_on_the_way(spacing);
        self.check_under_root(spacing, edges, probe, dt);
        let Some(last) = self.stations.last() else { return };
        let first = last.point.dot(self.direction) + spacing;
        let open = length * edges.open_share(ahead, |edge| !edge.is_step());
        let mut laid = ArrayVec::<Touch, MOST_NEW>::new();
        for along in (0..MOST_NEW).map(|index| first + index as f32 * spacing).take_while(|&along| along <= open) {
            let before = *laid.last().unwrap_or(&last);
            let next = self.feel_after(&before, self.direction * along, probe);
            laid.push(next);
            if !probe.has_rays_to_spare() || (next.point.y - before.height_at(next.point)).abs() > probe.tall {
                break;
            }
        }
        self.add(last, &laid, edges, probe);
    }

    /// Keeps those that come before any wall or ledge.
    fn add(&mut self, mut last: Touch, laid: &[Touch], edges: &mut Edges, probe: &mut Probe<'_>) {
        let Some(end) = laid.last() else { return };
        // A ray that starts inside a wall finds whatever is buried there.
        let over = laid.iter().map(|station| station.point.y).fold(last.point.y, f32::at_least);
        let end = Vec3 { y: if end.point.y < over - probe.tall { over } else { end.point.y }, ..end.point };
        let wall = if self.is_seated { None } else { edges.look_for_wall(last.point, end, probe) };
        for next in laid.iter().take_while(|next| wall.is_none_or(|wall| (wall - next.point).dot(self.direction) > 0.0))
        {
            edges.agree_with(next);
            edges.join(&last, next, probe);
            if (next.point.y - last.height_at(next.point)).abs() > probe.tall
                || self.stations.len() == MOST_STATIONS && self.here == 0
            {
                return;
            }
            self.here -= u8::from(self.stations.push(*next));
            last = *next;
        }
    }

    fn keep_what_is_on_the_way(&mut self, spacing: f32) {
        let (direction, first) = (self.direction, usize::from(self.here) + 1);
        let is_on_the_way = |station: &Touch| {
            let along = station.point.dot(direction);
            along > -2.0 * spacing && station.point.dot(left_of(direction)).abs() < ASTRAY[0] + ASTRAY[1] * along.abs()
        };
        let ahead = || self.stations.starting_at(first);
        let kept = ahead().take_while(is_on_the_way).count();
        let passed = ahead().take(kept).take_while(|station| station.point.dot(direction) < 0.5 * spacing).count();
        self.stations.truncate(first + kept);
        self.here += passed as u8;
    }

    /// Starts again if the ground has changed, or the root is no longer on it.
    fn check_under_root(&mut self, spacing: f32, edges: &Edges, probe: &mut Probe<'_>, dt: f32) {
        self.unchecked += dt;
        let is_parted = |station: &Touch| edges.open_share(station.point, |edge| !edge.is_step()) < 1.0;
        let station = self
            .under_root()
            .filter(|station| level(station.point).length() < LEFT_BEHIND * spacing && !is_parted(station));
        if station
            .is_some_and(|station| self.unchecked < RECHECK && (-probe.tall..probe.step_up).contains(&station.point.y))
        {
            return;
        }
        self.unchecked = 0.0;
        let point = station
            .map_or(Vec3::ZERO, |station| Vec3 { y: station.point.y.within(0.0, probe.step_up), ..station.point });
        let [(mut touch, mut surface)] = probe.feel_between([point], HIPS.at_least(probe.step_up), DEEPEST);
        self.is_seated = touch.point.y > point.y + probe.step_up;
        if self.is_seated {
            [(touch, surface)] = probe.feel_between([point], probe.step_up, DEEPEST);
        }
        probe.stand_on(&mut self.surface, surface);
        if station.is_none_or(|station| (station.point.y - touch.point.y).abs() > CHANGED) {
            self.forget();
            if !touch.is_void() {
                self.stations.push(touch);
            }
            self.here = 0;
        }
    }

    fn feel_after(&self, last: &Touch, point: Vec3, probe: &mut Probe<'_>) -> Touch {
        let point = last.at(point);
        let [(touch, _)] = probe.feel([point]);
        if touch.point.y > point.y - GAP {
            return touch;
        }
        let [(beyond, _)] = probe.feel([point + self.direction * GAP]);
        if beyond.point.y > touch.point.y + GAP { beyond } else { touch }
    }
}
