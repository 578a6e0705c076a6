//! Along +Z: a slope, stairs up and a landing, with a wall on the left.

use surefoot::{Hit, Ray, Vec3};

/// In metres, where the wall stands on the X axis.
const WALL: f32 = 0.55;
const STAIRS: u8 = 8;

pub fn cast_ray(ray: &Ray) -> Option<Hit> {
    let between = |from: f32, to: f32, height: f32, normal: Vec3| {
        let hit = ray.hit_plane(Vec3::new(0.0, height, from), normal.normalize_or(Vec3::Y))?;
        (from..=to).contains(&ray.point_at(hit.distance).z).then_some(hit)
    };
    let stair = |stair: u8| {
        let (from, height) = (3.0 + 0.3 * f32::from(stair), 0.55 + 0.15 * f32::from(stair));
        between(from, if stair == STAIRS { 1e3 } else { from + 0.3 }, height, Vec3::Y)
    };
    let others = [
        between(-1e3, 1.0, 0.0, Vec3::Y),
        between(1.0, 3.0, 0.0, Vec3::new(0.0, 1.0, -0.2)),
        ray.hit_plane(Vec3::X * WALL, -Vec3::X),
    ];
    let hits = others.into_iter().chain((0..=STAIRS).map(stair)).zip(0..);
    hits.filter_map(|(hit, surface)| Some(hit?.with_surface(surface))).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
