//! Working space, so that a solve allocates nothing and no chain needs a deep stack.

use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;

/// The most joints that a chain can have.
pub(super) const MAX_JOINTS: usize = 1024;
/// Solving a chain of this many joints takes about 90 kB of stack.
const MOST_ON_THE_STACK: usize = 256;

/// Lends `count` copies of `blank` from the stack, and takes little more of it than those need.
#[inline(always)]
pub(super) fn with_scratch<T: Copy, R>(count: usize, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
    match count {
        0..=16 => lend::<16, T, R>(count, blank, work),
        17..=64 => lend::<64, T, R>(count, blank, work),
        65..=MOST_ON_THE_STACK => lend::<MOST_ON_THE_STACK, T, R>(count, blank, work),
        _ => lend::<MAX_JOINTS, T, R>(count, blank, work),
    }
}

#[inline(never)]
fn lend<const CAPACITY: usize, T: Copy, R>(count: usize, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
    let mut items = ArrayVec::<T, CAPACITY>::new();
    items.extend(core::iter::repeat_n(blank, count.min(CAPACITY)));
    work(&mut items)
}

/// One item for each joint of a chain. A long chain keeps them on the heap, where threads take turns with them.
pub(super) struct Scratch<T> {
    count: usize,
    kept: Option<Box<Mutex<Vec<T>>>>,
}

impl<T> Scratch<T> {
    pub fn new(count: usize) -> Self {
        let kept = (count > MOST_ON_THE_STACK).then(|| Box::new(Mutex::new(Vec::with_capacity(count))));
        // Some platforms allocate for a mutex when it is first locked.
        drop(kept.as_ref().map(|kept| kept.lock()));
        Self { count, kept }
    }
}

impl<T: Copy> Scratch<T> {
    #[inline(always)]
    pub fn lend<R>(&self, blank: T, work: impl FnOnce(&mut [T]) -> R) -> R {
        let Some(kept) = &self.kept else { return with_scratch(self.count, blank, work) };
        let mut items = kept.lock().unwrap_or_else(PoisonError::into_inner);
        items.clear();
        items.resize(self.count, blank);
        work(&mut items)
    }
}

/// A clone has its own, so that it waits for nobody.
impl<T> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::new(self.count)
    }
}

impl<T> PartialEq for Scratch<T> {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count
    }
}

impl<T> core::fmt::Debug for Scratch<T> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_tuple("Scratch").field(&self.count).finish()
    }
}
