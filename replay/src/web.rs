//! What a WebAssembly host calls: it asks for room, copies a recording there, and replays it.

use std::sync::Mutex;

use crate::replay;
use crate::scene::Stepping;

static FILE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn room_for_recording(bytes: usize) -> *mut u8 {
    FILE.lock().map_or(std::ptr::null_mut(), |mut file| {
        file.resize(bytes, 0);
        file.as_mut_ptr()
    })
}

/// The hash, or 0 if the replay fails.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn replay_recording(is_batched: bool) -> u64 {
    let stepping = if is_batched { Stepping::Batched } else { Stepping::OneAtATime };
    FILE.lock().ok().and_then(|file| replay(&file, stepping).ok()).unwrap_or(0)
}
