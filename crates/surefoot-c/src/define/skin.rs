//! The host's vertex buffers.

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of};

use surefoot::{Skeleton, SkinBinding, SkinPoint};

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
    /// Three floats each, in model space with the skeleton at rest. With `inverse_binds`, in the space that those take.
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
    /// For each entry of the palette, or with none for each joint, the matrix that takes a vertex to that joint's
    /// space: 16 floats, with the translation at 12 to 14. With them, the skeleton may be given in any pose, and
    /// rests as the skins were bound. May be null.
    pub inverse_binds: *const c_void,
    pub inverse_bind_stride: usize,
    /// If `has_holder`, the joint that the mesh hangs from, since some exporters store vertices in its space.
    pub holder: i32,
    /// Whether `holder` counts.
    pub has_holder: bool,
}

impl Growable for SfSkin {
    const FIRST_SIZE: usize = offset_of!(Self, inverse_binds);
}

type Reader = unsafe fn(*const c_void, usize, usize, &str) -> Result<Vec<[f64; 4]>>;
const READERS: [Reader; 4] = [fours::<f32>, fours::<u8>, fours::<u16>, fours::<u32>];

unsafe fn fours<T>(first: *const c_void, stride: usize, count: usize, name: &str) -> Result<Vec<[f64; 4]>>
where
    T: Copy + Into<f64>,
{
    Ok(Strided::<[T; 4]>::new(first, stride, count, name)?.iter().map(|four| four.map(T::into)).collect())
}

impl SfSkin {
    /// How many indices there can be, and the joint of each.
    unsafe fn palette<'a>(&self, layout: &'a Layout) -> Result<(usize, impl Fn(i64) -> Result<usize> + 'a)> {
        let palette = array(self.palette, self.palette_count, "palette")?;
        let joint = move |index: i64| match palette.get(index as usize) {
            _ if palette.is_empty() => layout.joint_in(index),
            Some(&joint) => layout.joint_in(joint.into()),
            None => Err(SfResult::SfErrorMesh.because(format!("the palette has no entry {index}"))),
        };
        Ok((if palette.is_empty() { layout.hosts.len() } else { palette.len() }, joint))
    }

    pub(super) unsafe fn binding(&self, layout: &Layout) -> Result<Option<SkinBinding>> {
        if self.inverse_binds.is_null() {
            return Ok(None);
        }
        let (count, joint) = self.palette(layout)?;
        let matrices =
            Strided::<[[f32; 4]; 4]>::new(self.inverse_binds, self.inverse_bind_stride, count, "inverse_binds")?;
        let bind = |(index, matrix): (usize, [[f32; 4]; 4])| {
            if !matrix.as_flattened().iter().all(|number| number.is_finite()) {
                return Err(SfResult::SfErrorMesh.because(format!("inverse bind matrix {index} is not finite")));
            }
            Ok((joint(index as i64)?, layout.space.matrix_in(matrix)))
        };
        let binds = matrices.iter().enumerate().map(bind).collect::<Result<Vec<_>>>()?;
        let holder = self.has_holder.then(|| layout.joint_in(self.holder.into())).transpose()?;
        Ok(Some(SkinBinding::new(binds).with_holder(holder)))
    }

    /// `binding` is its own, and `skeleton` rests as it was bound.
    pub(super) unsafe fn points(
        &self,
        binding: Option<&SkinBinding>,
        skeleton: &Skeleton,
        layout: &Layout,
    ) -> Result<Vec<SkinPoint>> {
        let (count, (_, joint)) = (self.count, self.palette(layout)?);
        let positions = Strided::<SfVec3>::new(self.positions, self.position_stride, count, "positions")?;
        let joints = choice(self.joint_type, &READERS, "joint_type")?(self.joints, self.joint_stride, count, "joints")?;
        let read_weights = choice(self.weight_type, &READERS, "weight_type")?;
        let weights = read_weights(self.weights, self.weight_stride, count, "weights")?;
        let point = |vertex: usize| {
            let (position, weights) = (layout.space.point_in(positions.get(vertex)), weights[vertex].map(|w| w as f32));
            if !position.is_finite() || !weights.iter().all(|weight| (0.0..=f32::MAX).contains(weight)) {
                return Err(SfResult::SfErrorMesh.because("a number is not finite, or a weight is negative"));
            }
            let mut ours = [0; 4];
            for slot in (0..4).filter(|&slot| weights[slot] > 0.0) {
                let index = joints[vertex][slot] as i64;
                ours[slot] = joint(index).map(|joint| if binding.is_some() { index as usize } else { joint })?;
            }
            Ok(SkinPoint::new(position, ours, weights))
        };
        let point = |vertex| point(vertex).map_err(|error| error.within(format_args!("vertex {vertex}")));
        let points = (0..count).map(point).collect::<Result<Vec<_>>>()?;
        Ok(match binding {
            Some(binding) => binding.points(skeleton, points),
            None => points,
        })
    }
}
