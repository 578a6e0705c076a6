//! Poses, hand shapes and moves as JSON.

mod moves;
mod names;
mod pose;
mod shapes;
#[cfg(test)]
mod tests;

use super::pose::LARGEST_VALUE;
use crate::error::{Error, ErrorKind};
use crate::math::Vec3;

/// Six decimals: a millionth of a radian or of a leg.
fn rounded(value: f32) -> f32 {
    ((f64::from(value) * 1e6).round() / 1e6) as f32 + 0.0
}

/// `None` for a vector that a file can leave out.
fn written(vector: Vec3) -> Option<[f32; 3]> {
    Some(vector.to_array().map(rounded)).filter(|&values| values != [0.0; 3])
}

fn in_range<const N: usize>(values: [f32; N]) -> Result<[f32; N], Error> {
    match values.iter().find(|value| value.abs() > LARGEST_VALUE) {
        Some(value) => {
            Err(fault(format!("{value:e} is too large; angles are in radians, and distances in leg lengths")))
        }
        None => Ok(values),
    }
}

fn fault(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Format, message)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
