//! One mesh's triangles, checked and arranged for rays.

use super::columns::Columns;
use super::tree::Tree;
use super::triangle::{Nearest, Triangle};
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Vec3};
use crate::world::Hit;

/// Stands for an infinite length, and stays finite under the tree's slack, so that an empty box is never entered.
const LONGEST_RAY: f32 = f32::MAX / 2.0;

pub(super) struct Shape {
    triangles: Vec<Triangle>,
    tree: Tree,
    columns: Columns,
}

impl Shape {
    pub fn new(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let mut triangles = checked_triangles(points, triangles)?;
        let tree = Tree::new(&mut triangles);
        let columns = Columns::new(&triangles);
        Ok(Self { triangles, tree, columns })
    }

    /// Distances are in lengths of `direction`. The normal follows the triangle's winding.
    #[inline]
    pub fn cast(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        if !(origin.is_finite() & direction.is_finite() & (length >= 0.0)) || direction == Vec3::ZERO {
            return None;
        }
        let mut nearest = Nearest { distance: length.at_most(LONGEST_RAY), triangle: None };
        let is_vertical = (direction.x == 0.0) & (direction.z == 0.0);
        if !(is_vertical && self.columns.cast(&self.triangles, origin, direction.y, &mut nearest)) {
            self.tree.cast(&self.triangles, origin, direction, &mut nearest);
        }
        Some(Hit::new(nearest.distance, self.triangles[nearest.triangle?].normal))
    }
}

fn checked_triangles(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Vec<Triangle>, Error> {
    let error = |message: String| Error::new(ErrorKind::Mesh, message);
    if triangles.len() > i32::MAX as usize {
        return Err(error(format!("{} triangles are too many for one mesh; split it", triangles.len())));
    }
    let mut kept = Vec::with_capacity(triangles.len());
    for (number, &[a, b, c]) in triangles.iter().enumerate() {
        let corner = |index: u32| match points.get(index as usize) {
            Some(point) if point.is_finite() => Ok(point.to_array()),
            Some(_) => {
                Err(error(format!("triangle {number} uses point {index}, which is not finite; repair the mesh")))
            }
            None => Err(error(format!(
                "triangle {number} uses point {index}, but there are only {} points; indices count from 0",
                points.len()
            ))),
        };
        kept.extend(Triangle::new([corner(a)?, corner(b)?, corner(c)?]));
    }
    Ok(kept)
}
