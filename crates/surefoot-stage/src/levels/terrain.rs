//! Coloured triangles, and the shapes that levels are put together from.

use core::f32::consts::TAU;
use core::ops::Range;

use surefoot::{Quat, Transform, Vec3};

const FLOOR: [f32; 4] = [0.62, 0.66, 0.70, 1.0];
const SLOPE: [f32; 4] = [0.33, 0.47, 0.28, 1.0];
const STONE: [f32; 4] = [0.64, 0.57, 0.47, 1.0];
const ROCK: [f32; 4] = [0.40, 0.41, 0.44, 1.0];
const WALL: [f32; 4] = [0.52, 0.60, 0.68, 1.0];

/// Triangles of one colour.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What it is, such as `stairs`.
    pub name: &'static str,
    /// Linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// In world space.
    pub points: Vec<Vec3>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// A coloured level with +Y up, built by chaining shapes. Shapes run along +Z, cover the ranges `x` and `z`, and
/// stand on y = 0. Use [`with`](Self::with) to put them anywhere else.
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    pieces: Vec<Piece>,
}

impl Terrain {
    /// Nothing at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// The shapes, in the order they were added.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// All the points and triangles as one mesh.
    pub fn merged(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for piece in &self.pieces {
            triangles.extend(piece.triangles.iter().map(|corners| corners.map(|corner| corner + points.len() as u32)));
            points.extend(&piece.points);
        }
        (points, triangles)
    }

    /// The same triangles as a level to walk on. It fails if there are none.
    pub fn level(&self) -> Result<surefoot_io::Level, surefoot_io::Error> {
        let (points, triangles) = self.merged();
        surefoot_io::Level::new(points, triangles)
    }

    /// Adds `other`, moved by `place`.
    pub fn with(mut self, mut other: Self, place: Transform) -> Self {
        let points = other.pieces.iter_mut().flat_map(|piece| &mut piece.points);
        points.for_each(|point| *point = place.transform_point(*point));
        self.pieces.append(&mut other.pieces);
        self
    }

    /// Adds a square of the plane y = 0 that reaches `reach` each way from the origin.
    pub fn floor(self, reach: f32) -> Self {
        let points =
            [(-reach, -reach), (-reach, reach), (reach, reach), (reach, -reach)].map(|(x, z)| Vec3::new(x, 0.0, z));
        self.piece("floor", FLOOR, points.into(), vec![[0, 1, 2], [0, 2, 3]])
    }

    /// Adds a platform or a landing.
    pub fn block(self, x: Range<f32>, z: Range<f32>, height: f32) -> Self {
        self.prism("block", STONE, x, z, [height; 2])
    }

    /// Adds a wall.
    pub fn wall(self, x: Range<f32>, z: Range<f32>, height: f32) -> Self {
        self.prism("wall", WALL, x, z, [height; 2])
    }

    /// Adds a slope, with `heights` at the start and the end of `z`.
    pub fn ramp(self, x: Range<f32>, z: Range<f32>, heights: [f32; 2]) -> Self {
        self.prism("ramp", SLOPE, x, z, heights)
    }

    /// Adds `treads` equal treads. The first is at the height `first`, and each is `rise` above the one before.
    pub fn stairs(self, x: Range<f32>, z: Range<f32>, treads: u32, first: f32, rise: f32) -> Self {
        let edge = |tread: u32| between(&z, tread as f32 / treads as f32);
        (0..treads).fold(self, |terrain, tread| {
            terrain.prism("stairs", STONE, x.clone(), edge(tread)..edge(tread + 1), [first + rise * tread as f32; 2])
        })
    }

    /// Adds `count` kerbs across the way, each followed by a gap as long as itself.
    pub fn kerbs(self, x: Range<f32>, z: Range<f32>, count: u32, height: f32) -> Self {
        let edge = |half: u32| between(&z, half as f32 / (2 * count) as f32);
        (0..count).fold(self, |terrain, kerb| {
            terrain.prism("kerb", STONE, x.clone(), edge(2 * kerb)..edge(2 * kerb + 1), [height; 2])
        })
    }

    /// Adds a field of broad rocks, about `spacing` apart and at most `height` tall. One `seed` gives one field.
    pub fn rocks(mut self, x: Range<f32>, z: Range<f32>, spacing: f32, height: f32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let [columns, rows] = [&x, &z].map(|range| ((range.end - range.start) / spacing).round().max(1.0) as u32);
        let cell = Vec3::new((x.end - x.start) / columns as f32, 0.0, (z.end - z.start) / rows as f32);
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            // Columns are staggered, so that a left and a right foot meet different ground.
            let along = row as f32 + if column % 2 == 0 { 0.3 } else { 0.7 };
            let across = column as f32 + 0.35 + 0.3 * random.f32();
            let centre = Vec3::new(x.start + cell.x * across, 0.0, z.start + cell.z * along);
            let bulk = 0.4 + 0.6 * random.f32();
            let size = Vec3::new(cell.x * (0.3 + 0.25 * bulk), height * bulk, cell.z * (0.32 + 0.26 * bulk));
            self = self.rock(Transform::from_translation(centre).with_scale(size), &mut random);
        }
        self
    }

    /// A faceted dome with a flat, tilted top, which fills the unit cylinder before `place` moves it.
    fn rock(self, place: Transform, random: &mut fastrand::Rng) -> Self {
        const SIDES: u32 = 7;
        let start = TAU * random.f32();
        let spoke = |side: f32| Quat::from_axis_angle(Vec3::Y, start + TAU * side / SIDES as f32) * Vec3::Z;
        let tilt = spoke(SIDES as f32 * random.f32()) * 0.25;
        let mut points = Vec::new();
        for (ring, (radius, height)) in [(1.0, -0.02), (0.9, 0.55), (0.66, 0.83)].into_iter().enumerate() {
            for side in 0..SIDES {
                let out = spoke(side as f32 + 0.5 * ring as f32) * (radius * (0.88 + 0.12 * random.f32()));
                points.push(place.transform_point(out + Vec3::Y * (height * (1.0 + tilt.dot(out)))));
            }
        }
        let corner = |ring: u32, side: u32| ring * SIDES + side % SIDES;
        let mut triangles: Vec<_> =
            (1..SIDES - 1).map(|side| [corner(2, 0), corner(2, side), corner(2, side + 1)]).collect();
        for (ring, side) in (0..2).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
            triangles.push([corner(ring, side), corner(ring, side + 1), corner(ring + 1, side)]);
            triangles.push([corner(ring, side + 1), corner(ring + 1, side + 1), corner(ring + 1, side)]);
        }
        self.piece("rock", ROCK, points, triangles)
    }

    fn prism(self, name: &'static str, color: [f32; 4], x: Range<f32>, z: Range<f32>, heights: [f32; 2]) -> Self {
        const FACES: [[u32; 4]; 6] =
            [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        let profile = [(0.0, z.start), (0.0, z.end), (heights[0], z.start), (heights[1], z.end)];
        let points: Vec<Vec3> =
            [x.start, x.end].into_iter().flat_map(|x| profile.map(|(y, z)| Vec3::new(x, y, z))).collect();
        // A ramp that starts at the floor has no face there.
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            (b - a).cross(c - a).length() > 0.0
        };
        let triangles = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).filter(has_area).collect();
        self.piece(name, color, points, triangles)
    }

    fn piece(mut self, name: &'static str, color: [f32; 4], points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        self.pieces.push(Piece { name, color, points, triangles });
        self
    }
}

fn between(range: &Range<f32>, fraction: f32) -> f32 {
    range.start * (1.0 - fraction) + range.end * fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Negative if the triangles face inwards. Open bases must lie on y = 0.
    fn volume(terrain: &Terrain) -> f32 {
        let (points, triangles) = terrain.merged();
        let corners = triangles.iter().map(|corners| corners.map(|corner| points[corner as usize]));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn shapes_face_outwards_and_have_their_size() {
        let new = Terrain::new;
        for (terrain, expected) in [
            (new().block(0.0..2.0, 1.0..4.0, 0.5), 3.0),
            (new().ramp(0.0..2.0, 1.0..4.0, [0.0, 1.0]), 3.0),
            (new().stairs(0.0..1.0, 0.0..3.0, 3, 1.0, 1.0), 6.0),
            (new().kerbs(0.0..1.0, 0.0..4.0, 2, 0.5), 1.0),
        ] {
            assert!((volume(&terrain) - expected).abs() < 1e-4, "{terrain:?}");
        }
    }

    #[test]
    fn rocks_keep_to_their_height_and_their_seed() {
        let rocks = |seed| Terrain::new().rocks(-1.0..1.0, 0.0..3.0, 0.6, 0.2, seed);
        for seed in 0..20 {
            assert!(rocks(seed).merged().0.iter().all(|point| point.y <= 0.2));
            assert!(volume(&rocks(seed)) > 0.1);
        }
        assert_eq!(rocks(1).merged(), rocks(1).merged());
        assert_ne!(rocks(1).merged(), rocks(2).merged());
    }
}
