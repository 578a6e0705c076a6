//! Lanes between walls, each of which goes up and down flights of stairs. They run along +Z, side by side along +X.

use surefoot::{Error, MeshWorld, Vec3};

pub const LANES: u32 = 24;
/// In metres, as the rest are.
pub const LANE_WIDTH: f32 = 3.0;
pub const LENGTH: f32 = (BRIDGES * BRIDGE_TREADS) as f32 * GOING;

const RISE: f32 = 0.17;
const GOING: f32 = 0.28;
const WALL_HEIGHT: f32 = 4.0;
const BRIDGES: u32 = 8;
/// A bridge is a flight up, a landing and a flight down, with level ground at each end.
const BRIDGE_TREADS: u32 = 36;
const LEVEL_TREADS: u32 = 5;
const RISERS: u32 = 8;

pub fn height(z: f32) -> f32 {
    tread_height((z / GOING) as u32)
}

fn tread_height(tread: u32) -> f32 {
    let along = tread % BRIDGE_TREADS;
    let from_end = along.min(BRIDGE_TREADS - 1 - along);
    (from_end + 1).saturating_sub(LEVEL_TREADS).min(RISERS) as f32 * RISE
}

pub fn mesh() -> Result<MeshWorld, Error> {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    let mut add = |corner: Vec3, along: Vec3, across: Vec3| {
        let first = points.len() as u32;
        points.extend([corner, corner + along, corner + along + across, corner + across]);
        triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    };
    let (across, wall) = (Vec3::X * LANE_WIDTH, Vec3::Y * WALL_HEIGHT);
    for side in (0..LANES).map(|lane| across * lane as f32) {
        for tread in 0..BRIDGES * BRIDGE_TREADS {
            let corner = side + Vec3::new(0.0, tread_height(tread), tread as f32 * GOING);
            add(corner, Vec3::Z * GOING, across);
            let rise = tread_height(tread + 1) - tread_height(tread);
            if rise != 0.0 {
                add(corner + Vec3::Z * GOING, Vec3::Y * rise, across);
            }
        }
    }
    (0..=LANES).for_each(|lane| add(across * lane as f32, wall, Vec3::Z * LENGTH));
    MeshWorld::new(&points, &triangles)
}
