//! The `surefoot` command.

mod character;
mod commands;
mod input;
mod output;
mod picture;
mod setup;
mod terminal;
mod values;

use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  surefoot demo
  surefoot inspect knight.glb
  surefoot bake knight.glb --clip Walking_A --world level.obj --path \"0,0,0 0,0,8\" -o walk.glb";

/// Inverse kinematics for game characters
#[derive(Parser)]
#[command(name = "surefoot", version, propagate_version = true, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}
