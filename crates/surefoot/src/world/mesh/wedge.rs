//! A closer fit than a box for long, thin triangles that lie side by side, as in a fan.

use super::triangle::Triangle;
use crate::math::Vec3;

type Vector = [f64; 3];

/// Covers rounding, as a share of the size of the numbers, so that no triangle that would be hit is passed over.
const MARGIN: f64 = 1e-9;

/// The space between three pairs of planes: along the two edges that diverge the most, and along the first triangle.
pub(super) struct Wedge([Slab; 3]);

struct Slab {
    normal: Vector,
    low: f64,
    high: f64,
}

impl Wedge {
    /// There must be a triangle.
    pub fn around(triangles: &[Triangle]) -> Self {
        let [along, _] = long_edges(&triangles[0]);
        let up = wide(triangles[0].normal.to_array());
        let across = cross(up, along);
        let edges = triangles.iter().flat_map(long_edges);
        let slopes = edges.map(|edge| dot(edge, across) / dot(edge, along)).filter(|slope| slope.is_finite());
        let [left, right] = extent(slopes).map(|slope| [0, 1, 2].map(|axis| across[axis] - slope * along[axis]));
        Self([up, left, right].map(|normal| {
            let corners = || triangles.iter().flat_map(|triangle| triangle.corners.map(wide));
            let [low, high] = extent(corners().map(|corner| dot(corner, normal)));
            let margin = extent(corners().map(|corner| rounding(corner, normal)))[1] + f64::MIN_POSITIVE;
            Slab { normal, low: low - margin, high: high + margin }
        }))
    }

    /// Whether a ray may be inside it anywhere from `near` to `far`.
    pub fn is_met(&self, origin: [f32; 3], direction: Vec3, near: f32, far: f32) -> bool {
        let (origin, direction) = (wide(origin), wide(direction.to_array()));
        let (mut near, mut far) = (f64::from(near), f64::from(far));
        for &Slab { normal, low, high } in &self.0 {
            let (start, rate, margin) = (dot(origin, normal), dot(direction, normal), rounding(origin, normal));
            let [entry, exit] = extent([low - margin, high + margin].map(|plane| (plane - start) / rate));
            (near, far) = (extent([near, entry])[1], extent([far, exit])[0]);
        }
        near <= far
    }
}

/// The longest edge, and the next.
fn long_edges(triangle: &Triangle) -> [Vector; 2] {
    let corners = triangle.corners.map(wide);
    let mut edges = [0, 1, 2].map(|from| [0, 1, 2].map(|axis| corners[(from + 1) % 3][axis] - corners[from][axis]));
    edges.sort_by(|a, b| dot(*b, *b).total_cmp(&dot(*a, *a)));
    [edges[0], edges[1]]
}

/// The least and the most of some numbers, without any NaN.
pub(super) fn extent(numbers: impl IntoIterator<Item = f64>) -> [f64; 2] {
    numbers.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], number| {
        [if number < least { number } else { least }, if number > most { number } else { most }]
    })
}

fn rounding(a: Vector, b: Vector) -> f64 {
    MARGIN * dot(a.map(f64::abs), b.map(f64::abs))
}

fn wide(vector: [f32; 3]) -> Vector {
    vector.map(f64::from)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
