//! The limb, FABRIK, CCD and bend solvers, through the public API. Each test measures the pose that a solve leaves.

mod convergence;
mod distinct;
mod faults;
mod flat;
mod humanoid;
mod input;
mod limits;
mod options;
mod rigs;
