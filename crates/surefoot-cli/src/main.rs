//! The `surefoot` command.

mod character;
mod clips;
mod commands;
mod help;
mod input;
mod output;
mod picture;
mod posing;
mod setup;
mod terminal;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const EXAMPLES: &[&str] = &[
    "surefoot demo",
    "surefoot inspect knight.glb",
    "surefoot bake knight.glb --clip Walking_A --world castle.obj --path \"0,0,0 0,0,8\" -o walk.glb",
];

/// Inverse kinematics for game characters
#[derive(Parser)]
#[command(name = "surefoot", bin_name = "surefoot", version, max_term_width = 120)]
#[command(help_template = help::with_examples(EXAMPLES))]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run(Cli::command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}
