//! Working space on the stack, so that a solve allocates nothing.

use arrayvec::ArrayVec;

/// The most joints that a chain can have. Solving such a chain takes about 400 kB of stack.
pub(super) const MAX_JOINTS: usize = 1024;

/// Lends `count` copies of `blank`, without the cost of a deep stack for a short chain.
#[inline(always)]
pub(super) fn with_scratch<T: Copy, R>(count: usize, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
    match count {
        0..=16 => lend::<16, T, R>(count, blank, work),
        17..=128 => lend::<128, T, R>(count, blank, work),
        _ => lend::<MAX_JOINTS, T, R>(count, blank, work),
    }
}

#[inline(never)]
fn lend<const CAPACITY: usize, T: Copy, R>(count: usize, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
    let mut items = ArrayVec::<T, CAPACITY>::new();
    items.extend(core::iter::repeat_n(blank, count.min(CAPACITY)));
    work(&mut items)
}
