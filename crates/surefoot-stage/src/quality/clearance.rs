//! How far a point is from the ground, found with nothing but rays.

use std::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

use surefoot::{Ray, Vec3, World};

/// In metres: the clearance of a point with no ground under it.
pub(super) const FAR: f32 = 2.0;
/// In metres: how far over a point the ground that buries it may be.
const DEEPEST: f32 = 0.45;
/// In metres: how near a riser must be to a point in the open for it to matter.
const BESIDE: f32 = 0.04;
/// World X and Z. Points in the open use only the first four.
const SIDES: [(f32, f32); 8] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, 1.0),
    (0.0, -1.0),
    (DIAGONAL, DIAGONAL),
    (DIAGONAL, -DIAGONAL),
    (-DIAGONAL, DIAGONAL),
    (-DIAGONAL, -DIAGONAL),
];
/// The rise of slanting rays for each unit of their run.
const SLOPES: [f32; 6] = [0.25, 0.5, 0.8, 1.2, 2.0, 4.0];

#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// In metres; below 0 inside the ground.
    pub distance: f32,
    /// What is under the point, or over it.
    pub surface: Option<u64>,
}

/// `hip` is a point of the same body that is surely in the open, and `scale` is world units for each metre.
pub(super) fn clearance(world: &dyn World, point: Vec3, hip: Vec3, scale: f32) -> Clearance {
    let down_from = |lift: f32| {
        let hit = world.cast_ray(&Ray::new(point + Vec3::Y * lift, -Vec3::Y, lift + FAR * scale))?;
        Some(((hit.distance - lift) * hit.normal.y.abs(), hit.surface))
    };
    let line = point + Vec3::Y * (BESIDE * scale) - hip;
    let in_sight = || world.cast_ray(&Ray::new(hip, line.normalize_or(Vec3::Y), line.length())).is_none();
    let ground = match down_from((hip.y - point.y).max(DEEPEST * scale)) {
        // A point that the hip can see is under an overhang, not under the ground.
        Some((gap, _)) if gap < -BESIDE * scale && in_sight() => down_from(BESIDE * scale),
        ground => ground,
    };
    let (gap, surface) = ground.map_or((FAR * scale, None), |(gap, surface)| (gap, Some(surface)));

    // A toe just inside a riser is far below the tread above it, but it is not deep.
    let (sides, reach) = if gap < 0.0 { (&SIDES[..], -gap) } else { (&SIDES[..4], gap.min(BESIDE * scale)) };
    let to_side = |&(x, z): &(f32, f32)| {
        let direction = Vec3::new(x, 0.0, z);
        let hit = world.cast_ray(&Ray::new(point, direction, reach * std::f32::consts::SQRT_2))?;
        Some(hit.distance * hit.normal.dot(direction).abs())
    };
    let mut distance = sides.iter().filter_map(to_side).fold(gap.abs(), f32::min);
    if gap < 0.0 && distance > BESIDE * scale {
        distance = to_corner(world, point, distance);
    }
    Clearance { distance: distance.copysign(gap) / scale, surface }
}

/// The shortest way out for a deeply buried point, which may be aslant, to the foot of a riser.
fn to_corner(world: &dyn World, point: Vec3, known: f32) -> f32 {
    let directions = SIDES.iter().flat_map(|&(x, z)| SLOPES.map(|y| Vec3::new(x, y, z).normalize_or(Vec3::Y)));
    directions.fold(known, |best, direction| {
        world.cast_ray(&Ray::new(point, direction, best)).map_or(best, |hit| hit.distance)
    })
}
