//! The sun's shadows, and the darkening of the ground just under a body.

use glam::{Mat3, Vec2, Vec3};

use super::raster::{Polygon, Triangle};
use crate::draw::{DrawList, Shape};

/// Texels along the side of a tile. Most of the ground is dismissed a tile at a time.
const TILE: usize = 8;

/// What is nearest to a distant viewer, over a square. Its coordinates are texels, with z towards the viewer.
struct DepthMap {
    side: usize,
    origin: Vec3,
    to_texels: Mat3,
    texel: f32,
    nearest: Vec<f32>,
    /// The nearest in each tile and its neighbours.
    tiles: Vec<f32>,
}

impl DepthMap {
    fn new(side: usize) -> Self {
        Self { side, origin: Vec3::ZERO, to_texels: Mat3::ZERO, texel: 0.0, nearest: Vec::new(), tiles: Vec::new() }
    }

    /// Empties the map and makes it `width` across, round `centre`.
    fn aim(&mut self, centre: Vec3, towards_viewer: Vec3, width: f32) {
        let (x, y) = towards_viewer.any_orthonormal_pair();
        let axes = Mat3::from_cols(x, y, towards_viewer);
        self.texel = width / self.side as f32;
        self.to_texels = axes.transpose() / self.texel;
        // Moving by whole tiles keeps still shadows from crawling.
        let half = (self.side / 2) as f32;
        let snapped = (self.to_texels * centre / TILE as f32).round() * TILE as f32;
        self.origin = axes * ((snapped - Vec3::new(half, half, 0.0)) * self.texel);
        self.nearest.clear();
        self.nearest.resize(self.side * self.side, f32::MIN);
    }

    fn place(&self, point: Vec3) -> Vec3 {
        self.to_texels * (point - self.origin)
    }

    fn add(&mut self, corners: [Vec3; 3]) {
        let size = [self.side; 2];
        let Some(triangle) = Triangle::new(corners.map(|corner| self.place(corner)), size) else { return };
        triangle.scan(size, [0.5; 2], |span| {
            for (step, nearest) in self.nearest[span.pixels].iter_mut().enumerate() {
                *nearest = nearest.max(span.first_z + span.z_step * step as i32 as f32);
            }
        });
    }

    fn gather_tiles(&mut self) {
        let count = self.side / TILE;
        self.tiles.clear();
        self.tiles.resize(count * count, f32::MIN);
        let around = |tile: usize| tile.saturating_sub(1)..(tile + 2).min(count);
        for (row, band) in self.nearest.chunks_exact(self.side * TILE).enumerate() {
            let mut columns = band[..self.side].to_vec();
            for line in band.chunks_exact(self.side) {
                columns.iter_mut().zip(line).for_each(|(most, &z)| *most = if z > *most { z } else { *most });
            }
            for (column, tile) in columns.chunks_exact(TILE).enumerate() {
                let most = tile.iter().copied().fold(f32::MIN, f32::max);
                for neighbour in around(row).flat_map(|row| around(column).map(move |column| row * count + column)) {
                    self.tiles[neighbour] = self.tiles[neighbour].max(most);
                }
            }
        }
    }

    /// The nearest thing within a tile of `at`, unless that is at the map's edge or beyond.
    #[inline]
    fn nearest_around(&self, at: Vec3) -> Option<f32> {
        let inside = TILE as f32..(self.side - TILE) as f32;
        (inside.contains(&at.x) && inside.contains(&at.y))
            .then(|| self.tiles[at.y as u32 as usize / TILE * (self.side / TILE) + at.x as u32 as usize / TILE])
    }

    /// The mean of `cover` over the `N` by `N` texels round `at`, weighted towards the middle. `cover` is given how
    /// much nearer each texel is than the plane through `at` that has the given `slope`.
    #[inline]
    fn blur<const N: usize>(&self, at: Vec3, slope: Vec2, cover: impl Fn(f32) -> f32) -> f32 {
        let radius = (N / 2) as f32;
        let taps = |middle: f32| {
            let first = (middle + 0.5 - radius) as u32;
            let offsets: [f32; N] = core::array::from_fn(|tap| (first + tap as u32) as f32 + 0.5 - middle);
            (first as usize, offsets)
        };
        let ((left, across), (top, down)) = (taps(at.x), taps(at.y));
        let mut sums = [0.0; N];
        for (row, y) in down.into_iter().enumerate() {
            let texels = &self.nearest[(top + row) * self.side + left..][..N];
            for tap in 0..N {
                sums[tap] += (radius - y.abs()) * cover(texels[tap] - at.z - slope.x * across[tap] - slope.y * y);
            }
        }
        sums.into_iter().zip(across).map(|(sum, x)| sum * (radius - x.abs())).sum::<f32>()
            / (radius * radius * radius * radius)
    }
}

pub(super) struct Shadows {
    sun: DepthMap,
    /// The bodies, seen from below.
    undersides: DepthMap,
}

impl Shadows {
    pub fn new() -> Self {
        Self { sun: DepthMap::new(640), undersides: DepthMap::new(192) }
    }

    pub fn cast(&mut self, list: &DrawList) {
        let width = list.size.max(0.3 * list.camera.distance());
        self.sun.aim(list.camera.target, list.light, 3.6 * width);
        self.undersides.aim(list.camera.target, Vec3::NEG_Y, 1.8 * width);
        for (_, corners) in list.bodies.iter().flat_map(Shape::faces) {
            self.sun.add(corners);
            self.undersides.add(corners);
        }
        // The faces turned from the sun outline every shadow, and leave open ground out of the tiles.
        self.add_scenery(list, false);
        self.sun.gather_tiles();
        self.undersides.gather_tiles();
        // The lit faces keep light from leaking in at the foot of a step.
        self.add_scenery(list, true);
    }

    fn add_scenery(&mut self, list: &DrawList, is_lit: bool) {
        /// Texels by which lit faces are sunk, so that they do not shade their own creases.
        const SINK: f32 = 4.0;
        let sink = list.light * if is_lit { SINK * self.sun.texel } else { 0.0 };
        let ceiling = list.cutaway.unwrap_or(f32::INFINITY);
        for (_, [a, b, c]) in list.scenery.iter().flat_map(Shape::faces) {
            if ((b - a).cross(c - a).dot(list.light) > 0.0) == is_lit {
                let kept = Polygon::new([a, b, c]).clip(|point| ceiling - point.y);
                kept.triangles().for_each(|corners| self.sun.add(corners.map(|corner| corner - sink)));
            }
        }
    }

    /// How much of the sun reaches a point of a face with the given `normal`, from 0 to 1.
    /// A curved surface strays from its face's plane, so it needs more room not to shade itself.
    #[inline]
    pub fn sunlight(&self, point: Vec3, normal: Vec3, is_curved: bool) -> f32 {
        /// Texels over which shadows fade out at the edge of the map.
        const FADE: f32 = 64.0;
        let map = &self.sun;
        let at = map.place(point + normal * (map.texel * if is_curved { 2.5 } else { 0.3 }));
        if map.nearest_around(at).is_none_or(|nearest| nearest < at.z) {
            return 1.0;
        }
        let facing = map.to_texels * normal * map.texel;
        let slope = -facing.truncate() / facing.z.max(0.1);
        let shade = map.blur::<6>(at, slope, |lead| lead.clamp(0.0, 1.0));
        let to_edge = at.x.min(at.y).min(map.side as f32 - at.x.max(at.y)) - TILE as f32;
        1.0 - shade * (to_edge / FADE).min(1.0)
    }

    /// How closely a body covers a point of the ground, from 0 to 1. It shows whether a foot touches or hovers.
    #[inline]
    pub fn contact(&self, point: Vec3) -> f32 {
        /// The gap, in texels, at which a body stops darkening the ground.
        const REACH: f32 = 6.0;
        let at = self.undersides.place(point);
        if self.undersides.nearest_around(at).is_none_or(|lowest| lowest < at.z - REACH) {
            return 0.0;
        }
        self.undersides.blur::<8>(at, Vec2::ZERO, |below| (1.0 - below.abs() * (1.0 / REACH)).max(0.0))
    }
}
