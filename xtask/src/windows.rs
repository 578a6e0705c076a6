//! `cargo xtask test-windows`

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::c_package::{install_built, libraries, source};
use crate::c_test::{build, check_example, configure};
use crate::shell::{cargo, printed, root, run};

const MINGW: &str = "x86_64-pc-windows-gnu";
const MSVC: &str = "x86_64-pc-windows-msvc";
const FOR_WINDOWS: &str = "-DCMAKE_SYSTEM_NAME=Windows";
const GCC: &str = "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc";
/// CMake's options for each compiler, and the Rust target whose static library it can link.
const COMPILERS: [(&[&str], &str); 4] = [
    (&[GCC], MINGW),
    (&["-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32"], MINGW),
    (&["-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_COMPILER_TARGET=x86_64-pc-windows-msvc"], MSVC),
    (&["-DCMAKE_C_COMPILER=clang;--driver-mode=cl"], MSVC),
];

/// Build the C library for Windows, and run its example and the hash under Wine
///
/// It needs Linux with CMake, Clang, MinGW's GCC, Wine and the Rust target x86_64-pc-windows-gnu.
#[derive(clap::Args)]
pub struct TestWindows {}

impl TestWindows {
    pub fn run(self) -> Result<()> {
        run(&mut cargo(&["build-checks"]))?;
        // Unoptimised, since that builds in a fraction of the time and must give the same bits.
        let mut cross = cargo(&["build", "--locked", "--config=profile.dev.opt-level=0", "--target", MINGW]);
        run(cross.args([
            "--target-dir",
            "target/platforms",
            "--package",
            "surefoot-c",
            "--package",
            "surefoot-replay",
        ]))?;

        let (built, work) = (root().join("target/platforms").join(MINGW).join("debug"), tempfile::tempdir()?);
        let (prefix, hosts) = (work.path().join("a prefix"), work.path().join("hosts"));
        install_built(&built, MINGW, &prefix)?;
        for (compiler, own_target) in COMPILERS {
            for target in [MINGW, MSVC] {
                check_names(compiler, target, target == own_target)
                    .with_context(|| format!("with {compiler:?} and a package for {target}"))?;
            }
        }
        build(&source("tests/windows"), &hosts, &prefix, &[FOR_WINDOWS, GCC])?;
        check_example(&mut wine(&hosts, "with_static.exe"))?;
        check_example(wine(&hosts, "with_shared.exe").env("WINEPATH", prefix.join("bin")))?;
        fs::copy(built.join("surefoot-replay.exe"), hosts.join("replay.exe"))?;
        check_hash(&hosts)
    }
}

fn wine(folder: &Path, program: &str) -> Command {
    let mut command = Command::new("wine");
    command
        .current_dir(folder)
        .arg(program)
        .env("WINEPREFIX", root().join("target/platforms/wine"))
        .env("WINEDEBUG", "-all");
    command
}

/// CMake must give a compiler only libraries that are there and that it can link. Microsoft's own libraries are not
/// free to fetch, so the package holds empty files and nothing is built.
fn check_names(compiler: &[&str], target: &str, can_link_statically: bool) -> Result<()> {
    let work = tempfile::tempdir()?;
    let (prefix, folder) = (work.path().join("prefix"), work.path().join("build"));
    for (place, name) in libraries(target) {
        fs::create_dir_all(prefix.join(place))?;
        fs::write(prefix.join(place).join(name), "")?;
    }
    fs::create_dir_all(prefix.join("lib/cmake/surefoot"))?;
    fs::copy(source("cmake/surefootConfig.cmake"), prefix.join("lib/cmake/surefoot/surefootConfig.cmake"))?;

    let mut cmake = configure(&source("tests/windows/names"), &folder, &prefix);
    let said = printed(cmake.args([FOR_WINDOWS, "-DCMAKE_C_COMPILER_FORCED=ON"]).args(compiler))?;
    ensure!(said.contains("found surefoot::shared"), "there is no shared library:\n{said}");
    ensure!(said.contains("found surefoot::static") == can_link_statically, "the static library is wrong:\n{said}");
    ensure!(said.contains("--target") != can_link_statically, "the advice is wrong:\n{said}");
    Ok(())
}

fn check_hash(hosts: &Path) -> Result<()> {
    let mut native = Command::new(root().join("target/release/surefoot-replay"));
    let recorded = printed(native.current_dir(hosts).args(["scene.bin", "record"]))?;
    let replayed = printed(wine(hosts, "replay.exe").args(["scene.bin", "threads", "2"]))?;
    print!("{replayed}");
    ensure!(replayed.trim() == recorded.trim(), "Windows gave {replayed}but the recording gave {recorded}");
    Ok(())
}
