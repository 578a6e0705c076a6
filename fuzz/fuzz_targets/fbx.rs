//! What is done with the scenes that ufbx reads.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    surefoot_fuzz::model(bytes);
    surefoot_fuzz::level(bytes);
});
