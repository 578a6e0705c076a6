//! An open level, and somewhere to walk in it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use surefoot::{MeshWorld, Ray, Vec3, World};
use surefoot_io::{Level, OpenOptions};
use surefoot_stage::draw::Scenery;

/// Places along each side of the level from which a route is tried.
const STARTS: u8 = 9;
// Lengths are in legs.
const STRIDE: f32 = 0.25;
const MOST_STRIDES: usize = 64;
const STEP: f32 = 0.35;
/// The room that a walker needs ahead and to either side.
const ROOM: f32 = 0.45;
/// Ground that rises or falls counts for this many times more than its length.
const CLIMB_WORTH: f32 = 3.0;

pub struct Site {
    pub path: PathBuf,
    pub level: Level,
    pub world: MeshWorld,
    pub scenery: Scenery,
    /// The least and the greatest corner of a box round it.
    bounds: [glam::Vec3; 2],
}

impl Site {
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let level = Level::open_with(path, options)?;
        let points = || level.points().iter().map(|point| glam::Vec3::from(point.to_array()));
        let bounds = [glam::Vec3::min, glam::Vec3::max].map(|pick| points().reduce(pick).unwrap_or_default());
        Ok(Self { path: path.to_owned(), world: level.world()?, scenery: Scenery::from(&level), level, bounds })
    }

    /// The ends of a straight, clear walk, over as much rise and fall as can be found. There is one point if the level
    /// has no room to walk, and none if it has nothing to stand on.
    pub fn route(&self, leg: f32) -> Vec<Vec3> {
        let ([low, high], share) = (self.bounds, |index: u8| (f32::from(index) + 0.5) / f32::from(STARTS));
        let over = |x, z| (low + (high - low) * glam::vec3(share(x), 1.0, share(z))).to_array().into();
        let places = (0..STARTS).flat_map(|x| (0..STARTS).map(move |z| over(x, z)));
        let starts = places.filter_map(|place: Vec3| self.ground(place + Vec3::Y * leg, high.y - low.y + 2.0 * leg));
        let walks =
            starts.flat_map(|start| [Vec3::Z, Vec3::X, -Vec3::Z, -Vec3::X].map(|way| self.walk(start, way, leg)));
        let worth = |walk: &Vec<Vec3>| -> f32 {
            walk.windows(2).map(|ends| STRIDE * leg + CLIMB_WORTH * (ends[1].y - ends[0].y).abs()).sum()
        };
        let mut best = walks.max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default();
        if best.len() > 2 {
            best.drain(1..best.len() - 1);
        }
        best
    }

    fn walk(&self, start: Vec3, way: Vec3, leg: f32) -> Vec<Vec3> {
        let (across, lift) = (way.cross(Vec3::Y), Vec3::Y * (STEP * leg));
        let next = |&here: &Vec3| {
            let is_walled = |way: Vec3| self.world.cast_ray(&Ray::new(here + lift * 2.0, way, ROOM * leg)).is_some();
            let footing =
                |aside: f32| self.ground(here + lift + (way * STRIDE + across * aside) * leg, 2.0 * STEP * leg);
            let is_clear = ![way, across, -across].into_iter().any(is_walled);
            footing(0.0).filter(|_| is_clear && footing(0.5 * ROOM).and(footing(-0.5 * ROOM)).is_some())
        };
        std::iter::successors(Some(start), next).take(MOST_STRIDES).collect()
    }

    /// What is under a point, unless it is too steep to stand on.
    fn ground(&self, from: Vec3, depth: f32) -> Option<Vec3> {
        let ray = Ray::new(from, -Vec3::Y, depth);
        self.world.cast_ray(&ray).filter(|hit| hit.normal.y.abs() > 0.8).map(|hit| ray.point_at(hit.distance))
    }
}
