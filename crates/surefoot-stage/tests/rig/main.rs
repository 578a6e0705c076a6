//! The whole rig, on the mannequin. With `SUREFOOT_CAST` set, on real characters too: see `cast`.

mod behaviours;
mod cast;
mod file;
mod gaze;
mod hands;
mod interactions;
mod measure;
mod parameters;
mod reaching;
mod restoring;
mod running;
mod steadying;
mod together;
mod trunk;
mod weapons;
mod wild;
