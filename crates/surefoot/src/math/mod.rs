//! Vectors, rotations, transforms and smoothing.
//!
//! Everything here uses only `+ - * /`, `sqrt` and comparisons, so it gives the same bits on every platform and at
//! every SIMD width. Each type has a private twin, such as `Vec3s<L>`, that holds one value in each lane of `L`.

mod affine;
mod bounds;
mod convert;
mod ease;
mod gather;
mod lane;
mod quantile;
mod quat;
pub(crate) mod scalar;
mod spring;
mod transform;
mod turns;
mod twin;
mod vector;

pub(crate) use affine::{Affine, Affines};
pub(crate) use bounds::Bounded;
pub(crate) use ease::{Ease, Smooth, TOP_SPEED, half_life_to_arrive};
pub(crate) use gather::MAX_LANES;
pub(crate) use lane::{Batch, Lane, Mask, Width, with_newest_instructions};
pub(crate) use quantile::{best, quantile};
pub use quat::Quat;
pub(crate) use quat::Quats;
pub(crate) use spring::{Decay, Spring, closed_share, smoothed_rate};
pub use transform::Transform;
pub(crate) use transform::Transforms;
pub(crate) use turns::{
    angle_about, angle_between, limited, pointing, reoriented, rotation_vector, turn_of, twist, wrapped,
};
pub(crate) use twin::{Twin, all_finite, load, load_each, load_made, store, twins};
pub use vector::Vec3;
pub(crate) use vector::{Vec3s, direction, mean};
