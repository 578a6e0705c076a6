//! Runs the command as a user would. Each subcommand has a file of its own.

mod bake;
mod clean;
mod convert;
mod demo;
mod examples;
mod help;
mod inspect;
mod overwriting;
mod pose;
mod reach;
mod rig;
mod samples;
mod sandbox;
mod scenery;
mod terminal;
