//! Clipping and scan conversion, shared by the picture and its shadow maps.

use core::ops::Range;

use glam::{DVec3, Vec3};

/// A convex polygon: a triangle after up to three cuts.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec3; 8],
    count: usize,
}

impl Polygon {
    pub fn new(triangle: [Vec3; 3]) -> Self {
        let mut corners = [Vec3::ZERO; 8];
        corners[..3].copy_from_slice(&triangle);
        Self { corners, count: 3 }
    }

    /// The part where `margin`, which must be linear, is not negative.
    pub fn clip(&self, margin: impl Fn(Vec3) -> f32) -> Self {
        let corners = &self.corners[..self.count];
        if corners.iter().all(|&corner| margin(corner) >= 0.0) {
            return *self;
        }
        let mut kept = Self { count: 0, ..*self };
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            let is_inside = margin(corner) >= 0.0;
            if is_inside {
                kept.push(corner);
            }
            if is_inside != (margin(next) >= 0.0) {
                // Always from the inside out, so that two triangles cut their shared edge at the same point.
                let (from, to) = if is_inside { (corner, next) } else { (next, corner) };
                kept.push(from + (to - from) * (margin(from) / (margin(from) - margin(to))));
            }
        }
        kept
    }

    fn push(&mut self, corner: Vec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        (2..self.count).map(|last| [self.corners[0], self.corners[last - 1], self.corners[last]])
    }
}

/// A triangle whose x and y are in pixels, and whose z is any value that is linear across the picture.
/// It is kept in double precision because a floor's corners can be a million pixels away.
pub(super) struct Triangle {
    /// From the top down.
    corners: [DVec3; 3],
    z_per_x: f64,
    z_per_y: f64,
}

/// A run of covered pixels in one row.
pub(super) struct Span {
    /// Indices into the picture's pixels, row by row.
    pub pixels: Range<usize>,
    pub first_z: f32,
    pub z_step: f32,
}

impl Triangle {
    /// `None` if it has no area or lies outside a picture of `size`.
    pub fn new(corners: [Vec3; 3], size: [usize; 2]) -> Option<Self> {
        let (least, most) = (corners[0].min(corners[1]).min(corners[2]), corners[0].max(corners[1]).max(corners[2]));
        if most.x < 0.0 || most.y < 0.0 || least.x > size[0] as f32 || least.y > size[1] as f32 {
            return None;
        }
        let mut corners = corners.map(|corner| corner.as_dvec3());
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let (z_per_x, z_per_y) = (-normal.x / normal.z, -normal.y / normal.z);
        (z_per_x.is_finite() && z_per_y.is_finite()).then_some(Self { corners, z_per_x, z_per_y })
    }

    /// Visits the pixels whose point at `offset` from their top left is covered. Neighbours leave no gap.
    #[inline]
    pub fn scan(&self, [width, height]: [usize; 2], offset: [f32; 2], mut visit: impl FnMut(Span)) {
        let [top, middle, bottom] = self.corners;
        let [offset_x, offset_y] = offset.map(f64::from);
        // The first pixel past a coordinate, with no call to `floor`: a cast rounds down and stops at zero.
        let past = |coordinate: f64, limit: usize| ((coordinate + 1.0) as u32 as usize).min(limit);
        for row in past(top.y - offset_y, height)..past(bottom.y - offset_y, height) {
            let y = row as f64 + offset_y;
            let cross = |from: DVec3, to: DVec3| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            let short = if y <= middle.y { cross(top, middle) } else { cross(middle, bottom) };
            let [a, b] = [cross(top, bottom), short].map(|x| past(x - offset_x, width));
            let (first, end) = (a.min(b), a.max(b));
            if first < end {
                let z = top.z + self.z_per_x * (first as f64 + offset_x - top.x) + self.z_per_y * (y - top.y);
                visit(Span {
                    pixels: row * width + first..row * width + end,
                    first_z: z as f32,
                    z_step: self.z_per_x as f32,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fan_covers_every_pixel_exactly_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let hub = Vec3::new(random.f32() * 16.0, random.f32() * 16.0, 0.0);
            // Every other hub is exactly on a sample.
            let hub = if round % 2 == 0 { hub.floor() + 0.5 } else { hub };
            let rim = [(-9.5, -9.5), (30.5, -9.5), (30.5, 30.5), (-9.5, 30.5)].map(|(x, y)| Vec3::new(x, y, 0.0));
            let mut counts = [0; 256];
            for side in 0..4 {
                if let Some(triangle) = Triangle::new([hub, rim[side], rim[(side + 1) % 4]], [16, 16]) {
                    triangle
                        .scan([16, 16], [0.5; 2], |span| counts[span.pixels].iter_mut().for_each(|count| *count += 1));
                }
            }
            assert_eq!(counts, [1; 256], "hub at {hub}");
        }
    }

    #[test]
    fn clipping_keeps_the_area_on_one_side() {
        let kept = Polygon::new([Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0]).clip(|point| 1.0 - point.x);
        assert_eq!(kept.triangles().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum::<f32>(), 1.5);
    }
}
