//! Asking for memory before it is needed. A large crowd's states are not in the cache, and waiting for them would
//! take as long as stepping them.

const CACHE_LINE: usize = 64;

/// Starts to load the first `bytes` of `value`, or all of it if it is shorter.
#[inline(always)]
pub(crate) fn prefetch_front<T: ?Sized>(value: &T, bytes: usize) {
    let (start, bytes) = (core::ptr::from_ref(value).cast::<i8>(), bytes.min(size_of_val(value)));
    for offset in (0..bytes).step_by(CACHE_LINE) {
        line(start.wrapping_add(offset));
    }
    line(start.wrapping_add(bytes.saturating_sub(1)));
}

#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_front(value, usize::MAX);
}

/// Starts to load the front of one item, which need not exist.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    line(items.as_ptr().wrapping_add(index).cast());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code)]
fn line(address: *const i8) {
    use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing and cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn line(_: *const i8) {}
