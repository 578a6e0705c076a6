//! Memory grows in proportion to the input.

use surefoot_io::{Level, Model};

use crate::support::peak_bytes;

#[track_caller]
fn assert_proportional(file_of: impl Fn(usize) -> String, read: impl Fn(&[u8])) {
    let [small, large] = [2_000, 20_000].map(file_of).map(|text| peak_bytes(|| read(text.as_bytes())));
    // A list that doubles as it grows may be anywhere between full and half empty.
    assert!(large < 20 * small, "{small} bytes, then {large}");
}

#[test]
fn level_ten_times_the_size() {
    let strip = |squares: usize| {
        (0..squares).map(|x| format!("v {x} 0 0\nv {x} 0 1\nv {x}.9 0 1\nv {x}.9 0 0\nf -4 -3 -2 -1\n")).collect()
    };
    assert_proportional(strip, |bytes| _ = Level::from_bytes(bytes).unwrap());
}

#[test]
fn clip_ten_times_as_long() {
    let capture = |frames: usize| crate::bvh::arm("Xposition Zrotation", &vec!["1 2"; frames]);
    assert_proportional(capture, |bytes| {
        _ = Model::from_bytes(&Model::from_bytes(bytes).unwrap().to_glb().unwrap()).unwrap()
    });
}
