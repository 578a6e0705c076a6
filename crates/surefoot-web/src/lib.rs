//! The WebAssembly module of the npm package in `package/`. Only that package calls it, so nothing here is promised.
//!
//! What happens on every frame passes numbers through the buffer in `wire`, and allocates nothing on either side.
//! Everything else passes as JSON.

mod actions;
mod actor;
mod boxes;
mod character;
mod crowd;
mod data;
mod layer;
mod poser;
mod poses;
mod report;
mod rig;
mod root_motion;
mod source;
#[cfg(test)]
mod tests;
mod wire;
mod world;
