//! Slow work on another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::thread::JoinHandle;

/// Dropping it asks the work to stop.
pub struct Job<T> {
    thread: Option<JoinHandle<T>>,
    is_dropped: Arc<AtomicBool>,
}

impl<T: Send + 'static> Job<T> {
    /// `work` is given a way to ask whether it is still wanted.
    pub fn spawn(work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static) -> Self {
        let is_dropped = Arc::new(AtomicBool::new(false));
        let flag = is_dropped.clone();
        Self { thread: Some(std::thread::spawn(move || work(&|| !flag.load(Ordering::Relaxed)))), is_dropped }
    }

    /// Ready once, with nothing if the work panicked.
    pub fn poll(&mut self) -> Poll<Option<T>> {
        match self.thread.take_if(|thread| thread.is_finished()) {
            Some(thread) => Poll::Ready(thread.join().ok()),
            None => Poll::Pending,
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}
