//! One field of each of the host's own structs.

use std::ffi::c_void;
use std::marker::PhantomData;

use crate::boundary::check_span;
use crate::error::{Result, SfResult};

/// It must not outlive the call that was given the array.
#[derive(Clone, Copy)]
pub(crate) struct Strided<T> {
    first: *mut u8,
    stride: usize,
    count: usize,
    item: PhantomData<T>,
}

impl<T: Copy> Strided<T> {
    /// A stride of 0 means that the items are packed.
    pub unsafe fn new(first: *const c_void, stride: usize, count: usize, name: &str) -> Result<Self> {
        let (size, first) = (size_of::<T>(), first.cast::<u8>().cast_mut());
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            let message = format!("the stride of {name} is {stride} bytes, but each has {size}");
            return Err(SfResult::SfErrorLength.because(message));
        }
        check_span(first, count, stride, name)?;
        Ok(Self { first, stride, count, item: PhantomData })
    }

    fn place(&self, index: usize) -> *mut T {
        assert!(index < self.count);
        self.first.wrapping_add(index * self.stride).cast()
    }

    pub fn get(&self, index: usize) -> T {
        // SAFETY: `new` was promised `count` items, and the index is among them.
        unsafe { self.place(index).read_unaligned() }
    }

    /// Only for arrays that the header does not call const.
    pub fn set(&self, index: usize, value: T) {
        // SAFETY: as in `get`.
        unsafe { self.place(index).write_unaligned(value) }
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..self.count).map(|index| self.get(index))
    }
}
