//! Chores for Surefoot's developers. Each has a file of its own.

mod api;
mod bench;
mod bevy;
mod c_header;
mod c_package;
mod c_test;
mod dist;
mod godot;
mod hash;
mod install_test;
mod notices;
mod pictures;
mod shell;
mod studio;
mod web;
mod windows;

use clap::Parser;

/// Chores for Surefoot's developers
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    Api(api::Api),
    Bench(bench::Bench),
    BuildWeb(web::BuildWeb),
    Dist(dist::Dist),
    Hash(hash::Hash),
    HeaderC(c_header::HeaderC),
    InstallC(c_package::InstallC),
    PackGodot(godot::PackGodot),
    Pictures(pictures::Pictures),
    Playground(web::Playground),
    TestBevy(bevy::TestBevy),
    TestC(c_test::TestC),
    TestGodot(godot::TestGodot),
    TestInstall(install_test::TestInstall),
    TestStudio(studio::TestStudio),
    TestWeb(web::TestWeb),
    TestWindows(windows::TestWindows),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Api(chore) => chore.run(),
        Chore::Bench(chore) => chore.run(),
        Chore::BuildWeb(chore) => chore.run(),
        Chore::Dist(chore) => chore.run(),
        Chore::Hash(chore) => chore.run(),
        Chore::HeaderC(chore) => chore.run(),
        Chore::InstallC(chore) => chore.run(),
        Chore::PackGodot(chore) => chore.run(),
        Chore::Pictures(chore) => chore.run(),
        Chore::Playground(chore) => chore.run(),
        Chore::TestBevy(chore) => chore.run(),
        Chore::TestC(chore) => chore.run(),
        Chore::TestGodot(chore) => chore.run(),
        Chore::TestInstall(chore) => chore.run(),
        Chore::TestStudio(chore) => chore.run(),
        Chore::TestWeb(chore) => chore.run(),
        Chore::TestWindows(chore) => chore.run(),
    }
}
