//! `cargo xtask install-c`

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::notices;
use crate::shell::{cargo, root, run};

/// Build the C libraries, and put them in a folder with their header, CMake package, example and licences
#[derive(clap::Args)]
pub struct InstallC {
    /// The folder to give CMake as CMAKE_PREFIX_PATH
    prefix: PathBuf,
}

impl InstallC {
    pub fn run(self) -> Result<()> {
        install(&self.prefix)
    }
}

pub fn source(name: &str) -> PathBuf {
    root().join("crates").join("surefoot-c").join(name)
}

/// Where an installation has the example.
pub fn example(prefix: &Path) -> PathBuf {
    prefix.join("share").join("surefoot").join("example")
}

/// Where `install` leaves the results that Rust gets, for the tests.
pub fn reference() -> PathBuf {
    root().join("target").join("c").join("reference")
}

pub fn install(prefix: &Path) -> Result<()> {
    // In one build, or the example's dependencies would change the runtime's features and build it twice.
    let targets = ["--package", "surefoot-c", "--lib", "--example", "c_reference"];
    run(cargo(&["build", "--release", "--locked", "--target-dir", "target"]).args(targets))?;
    install_built(prefix)
}

/// As [`install`], with whatever release build of the libraries and of `c_reference` there is.
pub fn install_built(prefix: &Path) -> Result<()> {
    let (built, lib, share) = (root().join("target").join("release"), prefix.join("lib"), prefix.join("share"));
    std::fs::create_dir_all(reference())?;
    run(Command::new(built.join("examples").join("c_reference")).arg(reference()))?;

    let archives: &[&str] = match () {
        () if cfg!(target_env = "msvc") => &["surefoot_c.lib", "surefoot_c.dll.lib"],
        () if cfg!(windows) => &["libsurefoot_c.a", "libsurefoot_c.dll.a"],
        () => &["libsurefoot_c.a"],
    };
    copy(&built, archives, &lib)?;
    let shared = format!("{DLL_PREFIX}surefoot_c{DLL_SUFFIX}");
    copy(&built, &[&shared], &prefix.join(if cfg!(windows) { "bin" } else { "lib" }))?;
    copy(&source("include"), &["surefoot.h"], &prefix.join("include"))?;
    copy(&source("cmake"), &["surefootConfig.cmake", "surefootConfigVersion.cmake"], &lib.join("cmake/surefoot"))?;
    copy(&source("example"), &["CMakeLists.txt", "walk.c"], &example(prefix))?;
    copy(&reference(), &["mannequin.h"], &example(prefix))?;
    std::fs::write(reference().join("THIRD-PARTY.txt"), notices::of(&["surefoot-c"])?)?;
    copy(&reference(), &["THIRD-PARTY.txt"], &share.join("surefoot"))?;
    copy(&root(), &["LICENSE-APACHE", "LICENSE-MIT"], &share.join("surefoot"))
}

/// Each is renamed into place, so that a running program keeps the library that it has loaded.
fn copy(from: &Path, names: &[&str], to: &Path) -> Result<()> {
    names.iter().try_for_each(|name| {
        let partial = to.join(format!("{name}.partial"));
        (std::fs::create_dir_all(to).and_then(|()| std::fs::copy(from.join(name), &partial)))
            .and_then(|_| std::fs::rename(&partial, to.join(name)))
            .with_context(|| format!("could not copy {name} from {} to {}", from.display(), to.display()))
    })
}
