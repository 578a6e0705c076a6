//! Names the shared library, so that a program records that name and not the path that it was linked from.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libsurefoot_c.dylib");
    } else if var("CARGO_CFG_UNIX").is_ok() {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libsurefoot_c.so");
    }
}
