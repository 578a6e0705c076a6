//! The shape that props are made of.

use surefoot::{Transform, Vec3};

use crate::draw::{Color, Shape};

/// A box between two corners in the space of `place`.
pub(super) fn block(place: &Transform, [low, high]: [[f32; 3]; 2], color: Color) -> Shape {
    let corner = |index: usize| std::array::from_fn(|axis| if index >> axis & 1 == 0 { low[axis] } else { high[axis] });
    let points: Vec<_> =
        (0..8).map(|index| place.transform_point(Vec3::from(corner(index))).to_array().into()).collect();
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Shape::new(points, faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect::<Vec<_>>(), color)
}
