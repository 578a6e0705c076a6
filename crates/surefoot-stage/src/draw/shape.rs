//! A mesh, ready to draw.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::texture::Texture;

/// Two-sided, opaque triangles of one material. Its buffers are shared, so a clone is cheap, and a renderer can tell
/// by their addresses which it has seen before.
#[derive(Clone, Debug)]
pub struct Shape {
    /// In world space.
    pub points: Arc<[Vec3]>,
    /// Indices into `points`. A triangle with a corner that is missing or not finite is not drawn.
    pub triangles: Arc<[[u32; 3]]>,
    /// One for each point. Without them, faces are shaded flat.
    pub normals: Option<Arc<[Vec3]>>,
    /// Multiplied by the texture.
    pub color: Color,
    /// A picture, and each point's place on it, from (0, 0) at its top left to (1, 1).
    pub texture: Option<(Arc<Texture>, Arc<[Vec2]>)>,
}

impl Shape {
    /// A flat-shaded shape of one colour.
    pub fn new(points: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>, color: Color) -> Self {
        Self { points: points.into(), triangles: triangles.into(), normals: None, color, texture: None }
    }

    /// A ball, such as a target to watch.
    pub fn ball(centre: impl Into<[f32; 3]>, radius: f32, color: Color) -> Self {
        const RINGS: u32 = 12;
        const SIDES: u32 = 2 * RINGS;
        let centre = Vec3::from(centre.into());
        let angle = |step: u32| (step as f32 / RINGS as f32 * core::f32::consts::PI).sin_cos();
        let grid = |rings: u32| (0..rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
        let normals: Arc<[Vec3]> = grid(RINGS + 1)
            .map(|(ring, side)| (angle(ring), angle(side)))
            .map(|((out, y), (x, z))| Vec3::new(out * x, y, out * z))
            .collect();
        let triangles = grid(RINGS).flat_map(|(ring, side)| {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            [[a, a + SIDES, b + SIDES], [a, b + SIDES, b]]
        });
        let points = normals.iter().map(|&normal| centre + normal * radius).collect();
        Self { points, triangles: triangles.collect(), normals: Some(normals), color, texture: None }
    }

    /// The first triangle on a ray, and how many `direction`s along it is.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<(usize, f32)> {
        let hits = self.faces().filter_map(|(index, corners)| Some((index, crossing(corners, origin, direction)?)));
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The index and the corners of each triangle that can be drawn.
    pub fn faces(&self) -> impl Iterator<Item = (usize, [Vec3; 3])> + '_ {
        let point = |corner: u32| self.points.get(corner as usize).copied().filter(|point| point.is_finite());
        self.triangles
            .iter()
            .enumerate()
            .filter_map(move |(index, &[a, b, c])| Some((index, [point(a)?, point(b)?, point(c)?])))
    }
}

/// How many `line`s from `from` a triangle is crossed, if it lies ahead.
pub(super) fn crossing(corners: [Vec3; 3], from: Vec3, line: Vec3) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner - from);
    let normal = (b - a).cross(c - a);
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(line) * normal.dot(line));
    let along = normal.dot(a) / normal.dot(line);
    (sides.iter().all(|&side| side >= 0.0) && (0.0..f32::INFINITY).contains(&along)).then_some(along)
}

/// Linear red, green, blue and alpha.
pub type Color = [f32; 4];
