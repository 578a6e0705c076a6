//! The small matrix that the solvers' Newton steps are made with.

use crate::math::{Lane, Vec3s};

/// A symmetric 3×3 matrix.
#[derive(Clone, Copy)]
pub(super) struct Symmetric<L> {
    /// xx, yy and zz.
    diagonal: Vec3s<L>,
    /// yz, zx and xy.
    mixed: Vec3s<L>,
}

impl<L: Lane> Symmetric<L> {
    #[inline(always)]
    pub fn identity_times(value: L) -> Self {
        let zero = value.splat(0.0);
        Self { diagonal: Vec3s::new(value, value, value), mixed: Vec3s::new(zero, zero, zero) }
    }

    /// Adds `weight` times the outer product of `vector` with itself.
    #[inline(always)]
    pub fn add(&mut self, vector: Vec3s<L>, weight: L) {
        let weighted = vector * weight;
        self.diagonal += weighted.scaled(vector);
        self.mixed += Vec3s::new(weighted.y * vector.z, weighted.z * vector.x, weighted.x * vector.y);
    }

    #[inline(always)]
    pub fn plus_identity_times(self, value: L) -> Self {
        Self { diagonal: self.diagonal + Vec3s::new(value, value, value), ..self }
    }

    #[inline(always)]
    pub fn times(&self, vector: Vec3s<L>) -> Vec3s<L> {
        let (m, v) = (self.mixed, vector);
        self.diagonal.scaled(v) + Vec3s::new(m.z * v.y + m.y * v.z, m.z * v.x + m.x * v.z, m.y * v.x + m.x * v.y)
    }

    /// The vector that this matrix takes to `result`.
    #[inline(always)]
    pub fn solve(&self, result: Vec3s<L>) -> Vec3s<L> {
        let (d, m) = (self.diagonal, self.mixed);
        let (x, y, z) = (Vec3s::new(d.x, m.z, m.y), Vec3s::new(m.z, d.y, m.x), Vec3s::new(m.y, m.x, d.z));
        let (a, b, c) = (y.cross(z), z.cross(x), x.cross(y));
        Vec3s::new(a.dot(result), b.dot(result), c.dot(result)) * (d.x.splat(1.0) / x.dot(a))
    }

    /// Its inverse, times its determinant.
    #[inline(always)]
    pub fn adjugate(&self) -> Self {
        let (d, m) = (self.diagonal, self.mixed);
        Self {
            diagonal: Vec3s::new(d.y * d.z - m.x * m.x, d.z * d.x - m.y * m.y, d.x * d.y - m.z * m.z),
            mixed: Vec3s::new(m.y * m.z - d.x * m.x, m.z * m.x - d.y * m.y, m.x * m.y - d.z * m.z),
        }
    }
}
