//! A crowd on several threads.

use std::sync::Mutex;

use arrayvec::ArrayVec;

use super::crowd::Member;
use crate::math::MAX_LANES;
use crate::rig::Rig;
use crate::world::World;

/// How many characters a thread takes at a time: few enough that the threads finish together.
const SHARE: usize = 2 * MAX_LANES;

impl Rig {
    /// As [`step_crowd`](Self::step_crowd), with the same bits, on the threads of rayon's current pool.
    /// It needs the `rayon` feature.
    pub fn step_crowd_in_parallel<'a>(
        &self,
        members: impl IntoIterator<Item = Member<'a>, IntoIter: Send>,
        world: &(dyn World + Sync),
    ) {
        let waiting = Mutex::new(members.into_iter().fuse());
        on_threads(rayon_core::current_num_threads(), &|| {
            let mut share = ArrayVec::<Member<'a>, SHARE>::new();
            // The lock is poisoned only if the host's iterator has panicked, and rayon passes that panic on.
            while waiting.lock().map(|mut waiting| share.extend(waiting.by_ref().take(SHARE))).is_ok()
                && !share.is_empty()
            {
                self.step_crowd(share.drain(..), world);
            }
        });
    }
}

/// Runs `work` `count` times at once. Joining, unlike spawning, allocates nothing.
fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    if count > 1 {
        rayon_core::join(|| on_threads(count / 2, work), || on_threads(count - count / 2, work));
    } else {
        work();
    }
}
