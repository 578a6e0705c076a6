//! Makes a broken threading rule an error, where it would have been a data race.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Result, SfResult};

/// What one call at a time may use. Unlike a mutex's guard, its lease can wait in a list that is used again, and can
/// end on another thread, as it does when a job system moves a fiber.
pub(crate) struct Exclusive<T> {
    is_leased: AtomicBool,
    value: UnsafeCell<T>,
}

/// It must not outlive the call that was given the handle.
pub(crate) struct Lease<T>(NonNull<Exclusive<T>>);

impl<T> Exclusive<T> {
    pub fn new(value: T) -> Self {
        Self { is_leased: AtomicBool::new(false), value: UnsafeCell::new(value) }
    }

    pub unsafe fn lease(&self, name: &str) -> Result<Lease<T>> {
        if self.is_leased.swap(true, Ordering::Acquire) {
            let message = format!("{name} is already in use: by another thread, by a step, or earlier in this call");
            return Err(SfResult::SfErrorBusy.because(message));
        }
        Ok(Lease(self.into()))
    }
}

impl<T> Deref for Lease<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the handle outlives the call, and the flag shuts out every other lease.
        unsafe { &*self.0.as_ref().value.get() }
    }
}

impl<T> DerefMut for Lease<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.0.as_ref().value.get() }
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        // SAFETY: the handle outlives the call.
        unsafe { self.0.as_ref() }.is_leased.store(false, Ordering::Release);
    }
}
