//! The level that a player roams.

use std::ops::Range;

use surefoot::{MeshWorld, Quat, Transform, Vec3};
use surefoot_io::Error;

use crate::draw::Shape;
use crate::levels::{GOING, RISE, Terrain};

const PLATFORM_SURFACE: u64 = 1;
const PLATFORM_COLOR: [f32; 4] = [0.75, 0.42, 0.12, 1.0];
/// It is a plate that slides under a foot at its edge. A thick one would need the host's physics to push the character.
const PLATFORM_HEIGHT: f32 = 0.012;
const TREADS: u32 = 6;
const FLIGHT: f32 = TREADS as f32 * GOING;
const STAIRS_X: Range<f32> = -2.0..2.0;
const UP_FROM: f32 = 3.0;
const DOWN_FROM: f32 = 8.0;

/// Stairs up and down along +Z at x = 0, and the way back at x = 6: a ramp, a deck with a ledge, and a platform.
#[derive(Debug)]
pub struct Yard {
    /// What stays still.
    pub terrain: Terrain,
    /// What feet stand on.
    pub world: MeshWorld,
    /// The same with a ramp over each flight of stairs, as many games give their capsules.
    pub ramped: MeshWorld,
    platform: (Vec<Vec3>, Vec<[u32; 3]>),
    platform_place: Transform,
}

impl Yard {
    /// The middle of the platform at time 0.
    pub const PLATFORM: Vec3 = Vec3::new(6.0, 0.0, -0.5);
    /// The side of the deck at which it drops away.
    pub const LEDGE_X: f32 = 7.5;

    /// The yard at time 0.
    pub fn new() -> Result<Self, Error> {
        Self::beside(Terrain::new())
    }

    /// The yard with more to try: a corner of walls, rocks, kerbs and a steeper slope.
    pub fn furnished() -> Result<Self, Error> {
        let extras = Terrain::new()
            .wall(-4.25..-4.0, -2.0..2.5, 2.2)
            .wall(-4.0..-2.0, 2.25..2.5, 2.2)
            .wall(-2.0..-1.75, 5.0..8.0, 3.2)
            .rocks(-6.0..-3.5, 4.0..8.0, 0.58, 0.16, 3)
            .kerbs(-2.0..2.0, -7.0..-3.5, 3, 0.12)
            .ramp(-6.5..-3.5, 9.0..11.0, [0.0, 1.0])
            .ramp(-6.5..-3.5, 11.0..13.0, [1.0, 0.0]);
        Self::beside(extras)
    }

    /// Any level in place of the yard, with no terrain to draw and no platform.
    pub fn of_level(world: MeshWorld) -> Self {
        let (terrain, platform) = Default::default();
        Self { terrain, ramped: world.clone(), world, platform, platform_place: Transform::IDENTITY }
    }

    fn beside(extras: Terrain) -> Result<Self, Error> {
        let top = RISE * TREADS as f32;
        let terrain = extras
            .floor(40.0)
            .stairs(STAIRS_X, UP_FROM..UP_FROM + FLIGHT, TREADS, RISE, RISE)
            .block(STAIRS_X, UP_FROM + FLIGHT..DOWN_FROM, top)
            .stairs(STAIRS_X, DOWN_FROM..DOWN_FROM + FLIGHT - GOING, TREADS - 1, top - RISE, -RISE)
            .ramp(4.0..Self::LEDGE_X, 8.0..11.0, [0.9, 0.0])
            .block(4.0..Self::LEDGE_X, 5.0..8.0, 0.9);
        let half = GOING / 2.0;
        let ramps = terrain.clone().ramp(STAIRS_X, UP_FROM - half..UP_FROM + FLIGHT - half, [0.0, top]).ramp(
            STAIRS_X,
            DOWN_FROM - half..DOWN_FROM + FLIGHT - half,
            [top, 0.0],
        );
        let platform = Terrain::new().block(-1.6..1.6, -1.6..1.6, PLATFORM_HEIGHT).merged();
        let [mut world, mut ramped] = [terrain.level()?.world()?, ramps.level()?.world()?];
        for world in [&mut world, &mut ramped] {
            world.add_mesh(PLATFORM_SURFACE, &platform.0, &platform.1)?;
        }
        let mut yard = Self { terrain, world, ramped, platform, platform_place: Transform::IDENTITY };
        yard.set_time(0.0)?;
        Ok(yard)
    }

    /// Slides and turns the platform to where it is at `seconds`.
    pub fn set_time(&mut self, seconds: f64) -> Result<(), Error> {
        if self.platform.1.is_empty() {
            return Ok(());
        }
        let sway = Vec3::X * (0.6 * (0.9 * seconds).sin() as f32);
        self.platform_place =
            Transform::new(Self::PLATFORM + sway, Quat::from_axis_angle(Vec3::Y, 0.25 * seconds as f32));
        for world in [&mut self.world, &mut self.ramped] {
            world.set_transform(PLATFORM_SURFACE, self.platform_place)?;
        }
        Ok(())
    }

    /// The platform as it is now, to draw.
    pub fn platform(&self) -> Shape {
        let placed = |&point: &Vec3| glam::Vec3::from(self.platform_place.transform_point(point).to_array());
        let points: Vec<glam::Vec3> = self.platform.0.iter().map(placed).collect();
        Shape::new(points, self.platform.1.clone(), PLATFORM_COLOR)
    }
}
