//! Built-in levels, and the pieces to build more. Lengths are metres.

mod terrain;

pub use terrain::{Piece, Terrain};

use surefoot::{Transform, Vec3};

/// The height of one stair.
pub const RISE: f32 = 0.17;
/// The depth of one stair.
pub const GOING: f32 = 0.30;

/// A level, and a way through it.
#[derive(Clone, Debug)]
pub struct Course {
    /// The level.
    pub terrain: Terrain,
    /// Points on the ground, in world space.
    pub path: Vec<Vec3>,
}

/// Along +Z from the origin: a slope, rocks, stairs up, a landing, stairs down, and a stop 0.8 m before a wall.
pub fn demo_course() -> Course {
    const TERRACE: f32 = 2.0 * RISE;
    const LANDING: f32 = 7.0 * RISE;
    let x = || -0.75..0.75;
    let [slope, terrace, up, down, end] = [1.2, 2.9, 6.4, 9.0, 12.6];
    let (landing, bottom) = (up + 4.0 * GOING, down + 6.0 * GOING);
    let rocks = Terrain::new().rocks(-0.5..0.5, terrace + 0.5..up - 0.6, 0.58, 0.16, 3);
    let terrain = Terrain::new()
        .floor(60.0)
        .ramp(x(), slope..terrace, [0.0, TERRACE])
        .ramp(x(), terrace..up, [TERRACE; 2])
        .with(rocks, Transform::from_translation(Vec3::new(0.2, TERRACE, 0.0)))
        .stairs(x(), up..landing, 4, TERRACE + RISE, RISE)
        .block(x(), landing..down, LANDING)
        .stairs(x(), down..bottom, 6, LANDING - RISE, -RISE)
        .wall(-0.75..1.5, end + 0.8..end + 1.05, 2.2);
    let path = [(0.0, 0.0), (TERRACE, terrace + 0.1), (LANDING, (landing + down) / 2.0), (0.0, end)];
    Course { terrain, path: path.map(|(y, z)| Vec3::new(0.0, y, z)).into() }
}
