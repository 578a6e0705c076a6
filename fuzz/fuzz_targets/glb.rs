//! The binary container, and the data in its buffer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    surefoot_fuzz::model(&[b"glTF", bytes.get(4..).unwrap_or_default()].concat());
});
