//! Triangles, their boxes, and the test of one against a ray.

use crate::math::{Lane, Vec3};

/// A box along the axes.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: [f32; 3],
    pub high: [f32; 3],
}

impl Bounds {
    pub const EMPTY: Self = Self { low: [f32::INFINITY; 3], high: [f32::NEG_INFINITY; 3] };

    pub fn around(triangles: &[Triangle]) -> Self {
        triangles.iter().map(Triangle::bounds).fold(Self::EMPTY, Self::union)
    }

    pub fn of_point(point: [f32; 3]) -> Self {
        Self { low: point, high: point }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].at_most(other.low[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].at_least(other.high[axis])),
        }
    }

    /// Half of its surface, which goes as the chance that a ray meets it.
    pub fn area(&self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(self.high[axis]) - f64::from(self.low[axis]));
        x * y + y * z + z * x
    }

    pub fn centre(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.low[axis] * 0.5 + self.high[axis] * 0.5)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [[f32; 3]; 3],
    pub normal: Vec3,
}

impl Triangle {
    /// `None` if it has no area.
    pub fn new(corners: [[f32; 3]; 3]) -> Option<Self> {
        // In double precision, no triangle is too thin, small or large to have a normal.
        let [u, v] =
            [1, 2].map(|end| [0, 1, 2].map(|axis| f64::from(corners[end][axis]) - f64::from(corners[0][axis])));
        let cross = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let length = (cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]).sqrt();
        (length > 0.0).then(|| Self { corners, normal: cross.map(|part| (part / length) as f32 + 0.0).into() })
    }

    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners.map(Bounds::of_point);
        a.union(b).union(c)
    }
}

/// A ray, as the space in which it runs from the origin along the third axis. A corner has the same place in that
/// space whichever triangle it belongs to, which makes the test watertight (Woop, Benthin and Wald, 2013).
pub(super) struct RaySpace {
    axes: [usize; 3],
    origin: [f64; 3],
    shear: [f64; 3],
}

impl RaySpace {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        let (x, y, z) = (direction.x.abs(), direction.y.abs(), direction.z.abs());
        let axes = match (y >= x && y >= z, x >= z) {
            (true, _) => [2, 0, 1],
            (false, true) => [1, 2, 0],
            (false, false) => [0, 1, 2],
        };
        let [origin, direction] = [origin, direction].map(|vector| axes.map(|axis| f64::from(vector.to_array()[axis])));
        let along = 1.0 / direction[2];
        Self { axes, origin, shear: [direction[0] * along, direction[1] * along, along] }
    }

    /// How far along the ray's line the triangle is, if the line meets it. Negative behind the origin.
    #[inline]
    pub fn distance_to(&self, triangle: &Triangle) -> Option<f32> {
        let place = |corner: &[f32; 3]| {
            let offset = |index: usize| f64::from(corner[self.axes[index]]) - self.origin[index];
            let depth = offset(2);
            [offset(0) - self.shear[0] * depth, offset(1) - self.shear[1] * depth, self.shear[2] * depth]
        };
        let [a, b, c] = &triangle.corners;
        depth_at_origin(place(a), place(b), place(c))
    }
}

/// The third coordinate of a triangle where its first two are zero, edges included. NaN if it is seen edge on.
#[inline(always)]
pub(super) fn depth_at_origin(a: [f64; 3], b: [f64; 3], c: [f64; 3]) -> Option<f32> {
    let side = |from: [f64; 3], to: [f64; 3]| from[0] * to[1] - from[1] * to[0];
    let (u, v, w) = (side(b, c), side(c, a), side(a, b));
    let inside = ((u >= 0.0) & (v >= 0.0) & (w >= 0.0)) | ((u <= 0.0) & (v <= 0.0) & (w <= 0.0));
    inside.then(|| (a[2] + (v * (b[2] - a[2]) + w * (c[2] - a[2])) / (u + v + w)) as f32)
}

/// The nearest triangle that a ray has met so far.
pub(super) struct Nearest {
    /// The ray's length, until something is met.
    pub distance: f32,
    pub triangle: Option<usize>,
}

impl Nearest {
    /// Of two at one distance, the later triangle is kept, so the order of the search does not matter.
    #[inline(always)]
    pub fn offer(&mut self, triangle: usize, distance: Option<f32>) {
        let Some(distance) = distance else { return };
        let is_nearer = distance < self.distance || (distance == self.distance && Some(triangle) > self.triangle);
        if distance >= 0.0 && is_nearer {
            *self = Self { distance: distance.abs(), triangle: Some(triangle) };
        }
    }
}
