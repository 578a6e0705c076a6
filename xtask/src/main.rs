//! Chores for Surefoot's developers. Each has a file of its own.

mod bench;
mod pictures;
mod shell;

use clap::Parser;

/// Chores for Surefoot's developers
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    Bench(bench::Bench),
    Pictures(pictures::Pictures),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(chore) => chore.run(),
        Chore::Pictures(chore) => chore.run(),
    }
}
