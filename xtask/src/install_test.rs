//! `cargo xtask test-install`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::shell::{cargo, root, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 4] = ["surefoot", "surefoot-io", "surefoot-mannequin", "surefoot-stage"];
/// Only the renderer needs optimising for the demo to end in a minute, and nothing here tests speed.
const QUICK_BUILD: [&str; 3] =
    ["profile.dev.opt-level=0", "profile.dev.debug=false", "profile.dev.package.surefoot-stage.opt-level=1"];
/// A larger picture is slow to open, and some sites refuse it.
const LARGEST_FILM: usize = 4_000_000;

/// Install the command from the last commit, by Git and from packed crates, and run its demo in an empty folder
#[derive(clap::Args)]
pub struct TestInstall {}

impl TestInstall {
    pub fn run(self) -> Result<()> {
        // Outside the checkout, or cargo would take the unpacked crates for members of the workspace.
        let work = tempfile::tempdir()?;
        let crates = work.path().join("crates");
        unpack_crates(&crates)?;
        test(&mut install_from_git(), &work.path().join("from-git"))?;
        test(&mut install_from_crates(&crates)?, &work.path().join("from-crates"))?;
        println!("both installs ran the demo");
        Ok(())
    }
}

fn install_from_git() -> Command {
    let path = root().to_string_lossy().replace('\\', "/");
    cargo(&["install", "--git", &format!("file:///{}", path.trim_start_matches('/')), "surefoot-cli"])
}

fn unpack_crates(folder: &Path) -> Result<()> {
    run(&mut cargo(&["package", "--workspace", "--no-verify", "--quiet", "--target-dir", "target"]))?;
    fs::create_dir_all(folder)?;
    LIBRARIES.iter().chain(&["surefoot-cli"]).try_for_each(|name| {
        let packed = root().join("target").join("package").join(format!("{name}-{VERSION}.crate"));
        run(Command::new("tar").args(["-xzf", "-"]).stdin(fs::File::open(packed)?).current_dir(folder))
    })
}

/// The unpacked libraries stand in for those of the registry.
fn install_from_crates(folder: &Path) -> Result<Command> {
    let unpacked = |name: &str| -> PathBuf { folder.join(format!("{name}-{VERSION}")) };
    let patches = LIBRARIES.map(|name| format!("--config=patch.crates-io.{name}.path={:?}", unpacked(name)));
    // This moves the lock file over to them, and keeps every other version.
    let mut relock = cargo(&["tree", "--quiet", "--manifest-path"]);
    run(relock.arg(unpacked("surefoot-cli").join("Cargo.toml")).args(&patches).stdout(Stdio::null()))?;
    let mut install = cargo(&["install", "--path"]);
    install.arg(unpacked("surefoot-cli")).args(patches);
    Ok(install)
}

fn test(install: &mut Command, prefix: &Path) -> Result<()> {
    install.args(["--debug", "--locked", "--target-dir"]).arg(root().join("target").join("install"));
    run(install.args(QUICK_BUILD.map(|setting| format!("--config={setting}"))).arg("--root").arg(prefix))?;
    let empty = prefix.join("empty");
    fs::create_dir(&empty)?;
    let surefoot =
        |arguments: &[&str]| run(Command::new(prefix.join("bin").join("surefoot")).args(arguments).current_dir(&empty));
    surefoot(&["demo"])?;
    surefoot(&["convert", "demo.glb", "-o", "demo.gltf"])?;
    let film = fs::read(empty.join("demo.gif")).context("the demo wrote no film")?;
    ensure!(film.starts_with(b"GIF89a"), "demo.gif is not a GIF");
    ensure!(film.len() <= LARGEST_FILM, "demo.gif has grown to {} bytes", film.len());
    Ok(())
}
