//! The host's vertex buffers.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use surefoot::SkinPoint;

use crate::boundary::{Growable, array, choice};
use crate::conventions::SfVec3;
use crate::error::{Result, SfResult};
use crate::joints::Layout;
use crate::strided::Strided;

/// The type of a skin's joint indices or weights.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "C chooses")]
pub enum SfNumberType {
    SfNumberFloat = 0,
    SfNumberUint8 = 1,
    SfNumberUint16 = 2,
    SfNumberUint32 = 3,
}

/// The vertices of one mesh. A stride is in bytes; 0 means packed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfSkin {
    pub size: usize,
    /// How many vertices there are.
    pub count: usize,
    /// Three floats each, in model space with the skeleton at rest.
    pub positions: *const c_void,
    pub position_stride: usize,
    /// Four indices each. One whose weight is 0 may hold anything.
    pub joints: *const c_void,
    pub joint_stride: usize,
    /// Four weights each, with any sum.
    pub weights: *const c_void,
    pub weight_stride: usize,
    /// The skeleton's joint for each index. With none, the indices are the skeleton's own.
    pub palette: *const i32,
    pub palette_count: usize,
    /// Default `SF_NUMBER_UINT16`.
    pub joint_type: MaybeUninit<SfNumberType>,
    /// Default `SF_NUMBER_FLOAT`.
    pub weight_type: MaybeUninit<SfNumberType>,
}

impl Growable for SfSkin {}

type Reader = unsafe fn(*const c_void, usize, usize, &str) -> Result<Vec<[f64; 4]>>;
const READERS: [Reader; 4] = [fours::<f32>, fours::<u8>, fours::<u16>, fours::<u32>];

unsafe fn fours<T>(first: *const c_void, stride: usize, count: usize, name: &str) -> Result<Vec<[f64; 4]>>
where
    T: Copy + Into<f64>,
{
    Ok(Strided::<[T; 4]>::new(first, stride, count, name)?.iter().map(|four| four.map(T::into)).collect())
}

impl SfSkin {
    pub(super) unsafe fn points(&self, layout: &Layout) -> Result<Vec<SkinPoint>> {
        let count = self.count;
        let positions = Strided::<SfVec3>::new(self.positions, self.position_stride, count, "positions")?;
        let joints = choice(self.joint_type, &READERS, "joint_type")?(self.joints, self.joint_stride, count, "joints")?;
        let read_weights = choice(self.weight_type, &READERS, "weight_type")?;
        let weights = read_weights(self.weights, self.weight_stride, count, "weights")?;
        let palette = array(self.palette, self.palette_count, "palette")?;
        let joint = |index: f64| match palette.get(index as usize) {
            _ if palette.is_empty() => layout.joint_in(index as i64),
            Some(&joint) => layout.joint_in(joint.into()),
            None => Err(SfResult::SfErrorMesh.because(format!("the palette has no entry {index}"))),
        };
        let point = |vertex: usize| {
            let (position, weights) = (layout.space.point_in(positions.get(vertex)), weights[vertex].map(|w| w as f32));
            if !position.is_finite() || !weights.iter().all(|weight| (0.0..=f32::MAX).contains(weight)) {
                return Err(SfResult::SfErrorMesh.because("a number is not finite, or a weight is negative"));
            }
            let mut ours = [0; 4];
            for slot in (0..4).filter(|&slot| weights[slot] > 0.0) {
                ours[slot] = joint(joints[vertex][slot])?;
            }
            Ok(SkinPoint::new(position, ours, weights))
        };
        (0..count).map(|vertex| point(vertex).map_err(|error| error.within(format_args!("vertex {vertex}")))).collect()
    }
}
