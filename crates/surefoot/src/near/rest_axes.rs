//! A character's own directions and size.

use crate::math::Vec3;

/// A character's axes at rest in model space, and the length that its defaults are shares of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RestAxes {
    pub up: Vec3,
    pub facing: Vec3,
    pub size: f32,
}
