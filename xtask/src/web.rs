//! `cargo xtask build-web`, `playground` and `test-web`

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::notices;
use crate::shell::{cargo, root, run};

const TARGET: &str = "wasm32-unknown-unknown";
/// Names the `bin` folder of a toolchain that has the target, for machines whose own has not.
const TOOLCHAIN: &str = "SUREFOOT_WASM_TOOLCHAIN";

/// Build the npm package, and pack it into target/web
#[derive(clap::Args)]
pub struct BuildWeb {}

/// Serve the web playground on this machine
#[derive(clap::Args)]
pub struct Playground {
    /// The port on 127.0.0.1
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

/// Install the packed npm package in an empty project, and test it in Node and in headless Chromium
///
/// CHROMIUM names the browser, if it is not on the path. SUREFOOT names a built `surefoot` command, to save building one.
#[derive(clap::Args)]
pub struct TestWeb {
    /// A humanoid .glb to send up the stairs as well as the mannequin, and the name of its walk
    #[arg(long, num_args = 2, value_names = ["FILE", "CLIP"])]
    character: Vec<String>,
    /// A humanoid .glb whose feet must keep to a clip with root motion, and the name of that clip
    #[arg(long, num_args = 2, value_names = ["FILE", "CLIP"])]
    lunge: Vec<String>,
    /// A .vrm to send up the stairs under three-vrm, and to open in the playground
    #[arg(long, value_name = "FILE")]
    vrm: Vec<String>,
    /// A humanoid .glb to steer round the playground as well as the mannequin
    #[arg(long, value_name = "FILE")]
    steer: Vec<String>,
}

impl BuildWeb {
    pub fn run(self) -> Result<()> {
        build_package()?;
        run(npm(&["pack", "--silent", "--pack-destination"]).arg(output()))
    }
}

impl Playground {
    pub fn run(self) -> Result<()> {
        build_package()?;
        run(npm(&["run", "--silent", "playground", "--"]).arg(self.port.to_string()))
    }
}

impl TestWeb {
    pub fn run(self) -> Result<()> {
        let mut test = npm(&["run", "--silent", "test", "--"]);
        test.arg(output());
        let samples = serde_json::json!({
            "character": samples(&self.character, 2)?,
            "lunge": samples(&self.lunge, 2)?,
            "vrm": samples(&self.vrm, 1)?,
            "steer": samples(&self.steer, 1)?,
        });
        test.env("SUREFOOT_SAMPLES", samples.to_string());
        BuildWeb {}.run()?;
        run(test.env("SUREFOOT", surefoot_command()?))
    }
}

/// Each use of a flag, of so many words, as `test/files.ts` reads it.
fn samples(words: &[String], count: usize) -> Result<serde_json::Value> {
    let sample = |words: &[String]| {
        let file = Path::new(&words[0]).canonicalize().with_context(|| format!("could not find {}", words[0]))?;
        Ok(serde_json::json!({"file": file.to_string_lossy(), "clip": words.get(1)}))
    };
    words.chunks(count).map(sample).collect()
}

fn output() -> PathBuf {
    root().join("target/web")
}

pub fn package() -> PathBuf {
    root().join("crates/surefoot-web/package")
}

pub fn npm(arguments: &[&str]) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(package()).args(arguments);
    command
}

/// The tests load the characters and rig files that the command writes.
fn surefoot_command() -> Result<PathBuf> {
    if let Some(path) = env::var_os("SUREFOOT") {
        return Ok(std::path::absolute(path)?);
    }
    run(&mut cargo(&["build", "--release", "--package", "surefoot-cli", "--target-dir", "target"]))?;
    Ok(root().join("target/release/surefoot"))
}

pub fn build_package() -> Result<()> {
    npm(&["--version"]).output().context("could not start npm\n  install Node.js 20 or newer")?;
    let module = build_modules(&[])?.join("surefoot_web.wasm");
    let mut bindgen = cargo(&["run", "--package", "xtask", "--bin", "web-bindgen"]);
    bindgen.args(["--features", "wasm-bindgen-cli-support", "--target-dir"]).arg(output().join("bindgen"));
    run(bindgen.arg("--").arg(module).arg(package().join("wasm")))?;
    std::fs::write(package().join("THIRD-PARTY.txt"), notices::on_target(TARGET, &["surefoot-web"])?)?;
    install_tools()?;
    run(&mut npm(&["run", "--silent", "build"]))
}

/// Installs what the package is built with.
pub fn install_tools() -> Result<()> {
    run(&mut npm(&["ci", "--silent", "--no-audit", "--no-fund", "--prefer-offline"]))
}

/// Builds the package's module, and those of `others` on the same runtime. Returns their folder.
pub fn build_modules(others: &[&str]) -> Result<PathBuf> {
    let mut build = wasm_cargo()?;
    build.args(["build", "--release", "--lib", "--target", TARGET, "--target-dir"]).arg(output());
    build.args(["surefoot-web"].iter().chain(others).flat_map(|package| ["--package", package]));
    // A module that is published should not hold the paths of the machine that built it.
    let homes = [env::home_dir(), Some(root())].into_iter().flatten();
    let mut flags: Vec<String> = homes.map(|home| format!("--remap-path-prefix={}=", home.display())).collect();
    flags.push("-Ctarget-feature=+simd128".to_owned());
    run(build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    Ok(output().join(TARGET).join("release"))
}

/// A cargo that can build for the web: the one that the environment names, or else ours.
fn wasm_cargo() -> Result<Command> {
    let (mut command, mut rustc) = (cargo(&[]), PathBuf::from("rustc"));
    if let Some(folder) = env::var_os(TOOLCHAIN) {
        let folder = std::path::absolute(folder)?;
        rustc = folder.join("rustc");
        command = Command::new(folder.join("cargo"));
        command.current_dir(root()).env("RUSTC", &rustc);
    }
    let answer = Command::new(&rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    let answer = answer.with_context(|| format!("could not start {}", rustc.display()))?;
    ensure!(
        Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir(),
        "{} cannot build for {TARGET}\n  run `rustup target add {TARGET}`, or set {TOOLCHAIN} to the bin folder of a \
         toolchain that can",
        rustc.display()
    );
    Ok(command)
}
