//! What every later release must keep.
//!
//! The files in `v1` are of format version 1, and must always load. Never edit one: a new field gets a new file.

#![cfg(feature = "json")]

mod coverage;
mod posing;
mod rig;
mod types;

use std::path::{Path, PathBuf};

use serde_json::Value;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises/v1")
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(folder().join(name)).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
