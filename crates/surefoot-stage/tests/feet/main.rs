//! The feet, in the situations that games put them in. Lengths are in metres.

mod character;
mod crowds;
mod ground;
mod hazards;
mod known_failures;
mod named_legs;
mod odd_rigs;
mod pace;
mod platforms;
mod player;
mod root_motion;
mod soles;
mod standing;
mod time;
mod walking;
