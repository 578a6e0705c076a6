//! Chores for Surefoot's developers. Each has a file of its own.

mod bench;
mod bevy;
mod c_header;
mod c_package;
mod c_test;
mod pictures;
mod shell;
mod studio;

use clap::Parser;

/// Chores for Surefoot's developers
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    Bench(bench::Bench),
    HeaderC(c_header::HeaderC),
    InstallC(c_package::InstallC),
    Pictures(pictures::Pictures),
    TestBevy(bevy::TestBevy),
    TestC(c_test::TestC),
    TestStudio(studio::TestStudio),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(chore) => chore.run(),
        Chore::HeaderC(chore) => chore.run(),
        Chore::InstallC(chore) => chore.run(),
        Chore::Pictures(chore) => chore.run(),
        Chore::TestBevy(chore) => chore.run(),
        Chore::TestC(chore) => chore.run(),
        Chore::TestStudio(chore) => chore.run(),
    }
}
