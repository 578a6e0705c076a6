//! Surefoot's runtime as a C library. `cargo xtask header-c` makes `include/surefoot.h` from the public items here,
//! so their comments are written for C programmers.

// SAFETY: every `unsafe fn` in this crate has the one contract that opens the header. A pointer is null, or points to
// what its type and count say, for the length of the call.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![allow(clippy::enum_variant_names, reason = "C has no namespaces")]

// In the order of the header.
mod error;

mod conventions;

mod joints;

mod define;

mod rig;

mod character;

mod parameters;

mod targets;

mod actions;

mod step;

mod posing;

mod retarget;

mod boundary;
mod lease;
mod lend;
mod strided;
