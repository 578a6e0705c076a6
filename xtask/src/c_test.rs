//! `cargo xtask test-c`

use std::fs::read_to_string;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::c_header;
use crate::c_package::{example, install_native, reference, source};
use crate::shell::{cargo, printed, root, run};

const STRICT: &str = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror";

/// Install the C package, and test it as a C and C++ host. It needs Linux, CMake, GCC, Clang and valgrind
#[derive(clap::Args)]
pub struct TestC {
    /// Also time a crowd, and count its batches of rays
    #[arg(long)]
    measure: bool,
}

impl TestC {
    pub fn run(self) -> Result<()> {
        for tool in ["cmake", "gcc", "g++", "clang", "valgrind"] {
            run(Command::new(tool).arg("--version").stdout(Stdio::null()))
                .with_context(|| format!("install {tool}"))?;
        }
        c_header::check()?;
        let work = root().join("target").join("c");
        if work.exists() {
            std::fs::remove_dir_all(&work)?;
        }
        // Moved after it is installed, as an unpacked download would be.
        let prefix = work.join("a prefix");
        run(&mut cargo(&["build-checks"]))?;
        install_native(&work.join("installed"))?;
        std::fs::rename(work.join("installed"), &prefix)?;

        compile_header(&prefix.join("include").join("surefoot.h"))?;
        check_calling_convention(&prefix.join("include").join("surefoot.h"))?;
        check_notices(&prefix)?;
        check_manual(&example(&prefix))?;
        build(&example(&prefix), &work.join("example"), &prefix, &[])?;
        check_example(&mut under_valgrind(&work.join("example").join("walk")))?;

        let tests = work.join("tests");
        build(&source("tests/c"), &tests, &prefix, &[])?;
        run(under_valgrind(&tests.join("with_shared")).current_dir(reference()))?;
        run(Command::new(tests.join("with_static")).current_dir(reference()))?;
        if self.measure {
            run(Command::new(tests.join("measure")).current_dir(reference()))?;
        }
        Ok(())
    }
}

/// Clang stands in for MSVC, with its ABI and its `dllimport`.
fn compile_header(header: &Path) -> Result<()> {
    let msvc = "--target=x86_64-pc-windows-msvc -ffreestanding -DSF_SHARED";
    for (compiler, target) in [("gcc", ""), ("clang", ""), ("clang", msvc)] {
        for language in ["-x c -std=c99 -Wstrict-prototypes", "-x c++ -std=c++17"] {
            let flags = [STRICT, target, language, "-fsyntax-only /dev/null -include"].join(" ");
            run(Command::new(compiler).args(flags.split_whitespace()).arg(header))?;
        }
    }
    Ok(())
}

/// As under MSVC's `/Gv`, whatever names no convention has `__vectorcall`, and would not link or would be miscalled.
fn check_calling_convention(header: &Path) -> Result<()> {
    let flags = "--target=x86_64-pc-windows-msvc -ffreestanding -Xclang -fdefault-calling-conv=vectorcall \
                 -Xclang -ast-dump -fsyntax-only -x c";
    let tree = printed(Command::new("clang").args(flags.split_whitespace()).arg(header))?;
    // The static functions are compiled into the host, so they may follow its default.
    let (own, shared): (Vec<_>, Vec<_>) = (tree.lines())
        .filter(|line| line.contains("-FunctionDecl") || line.contains("-TypedefDecl"))
        .filter(|line| line.contains("vectorcall"))
        .partition(|line| line.ends_with("static inline"));
    ensure!(!own.is_empty(), "Clang did not take the default calling convention");
    ensure!(shared.is_empty(), "these have no calling convention:\n{}", shared.join("\n"));
    Ok(())
}

fn check_notices(prefix: &Path) -> Result<()> {
    let notices = read_to_string(prefix.join("share").join("surefoot").join("THIRD-PARTY.txt"))?;
    ensure!(
        notices.contains("serde_json v") && notices.contains("Permission is hereby granted"),
        "notices are missing"
    );
    Ok(())
}

fn check_manual(example: &Path) -> Result<()> {
    let manual = read_to_string(root().join("docs").join("c.md"))?;
    for (language, file) in [("c", "walk.c"), ("cmake", "CMakeLists.txt")] {
        let block = manual.split(&format!("```{language}\n")).nth(1).and_then(|rest| rest.split("```").next());
        let text = read_to_string(example.join(file))?;
        ensure!(block == Some(&text), "the first {language} block of docs/c.md is not the example's {file}");
    }
    Ok(())
}

/// CMake, set to configure a project against the package in `prefix`.
pub fn configure(project: &Path, folder: &Path, prefix: &Path) -> Command {
    let mut cmake = Command::new("cmake");
    cmake.arg("-S").arg(project).arg("-B").arg(folder).arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));
    cmake.arg("--no-warn-unused-cli");
    cmake
}

pub fn build(project: &Path, folder: &Path, prefix: &Path, options: &[&str]) -> Result<()> {
    let strict = [format!("-DCMAKE_C_FLAGS=-std=c99 {STRICT}"), format!("-DCMAKE_CXX_FLAGS=-std=c++17 {STRICT}")];
    run(configure(project, folder, prefix).args(strict).args(options).stdout(Stdio::null()))?;
    run(Command::new("cmake").arg("--build").arg(folder).args(["--parallel", "2"]).stdout(Stdio::null()))
}

fn under_valgrind(program: &Path) -> Command {
    let mut command = Command::new("valgrind");
    let leaks = ["--leak-check=full", "--show-leak-kinds=all", "--errors-for-leak-kinds=all"];
    command.args(["--quiet", "--error-exitcode=1"]).args(leaks).arg(program);
    // Cargo puts its own folder there, which would take the place of the installed library.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

pub fn check_example(example: &mut Command) -> Result<()> {
    let (printed, expected) = (printed(example)?.replace('\r', ""), read_to_string(reference().join("walk.txt"))?);
    print!("{printed}");
    ensure!(printed.contains("the clip's steps"), "the example's feet fell back to live mode");
    ensure!(printed.contains("0.18 m up"), "the example did not climb its step");
    ensure!(printed == expected, "the example differs from Rust, which gives:\n{expected}");
    Ok(())
}
