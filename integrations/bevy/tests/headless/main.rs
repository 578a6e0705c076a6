//! The plugin in an app with no window, whose time is stepped by hand.

mod actions;
mod aiming;
mod blends;
mod faults;
mod gait;
mod game;
mod ground;
mod lifecycle;
mod manual;
mod posing;
mod retargeting;
mod root_motion;
mod stairs;
