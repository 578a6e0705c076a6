//! The feet, in the situations that games put them in. Lengths are in metres.

mod character;
mod crowds;
mod ground;
mod odd_rigs;
mod player;
mod standing;
mod time;
mod walking;
