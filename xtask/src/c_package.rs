//! `cargo xtask install-c`

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::notices;
use crate::shell::{cargo, printed, root, run};

const BUILD: [&str; 5] = ["build", "--release", "--locked", "--target-dir", "target"];

/// Build the C libraries, and put them in a folder with their header, CMake package, example and licences
#[derive(clap::Args)]
pub struct InstallC {
    /// The folder to give CMake as CMAKE_PREFIX_PATH
    prefix: PathBuf,
    /// The Rust target to build for, such as x86_64-pc-windows-gnu for MinGW [default: this machine's]
    #[arg(long, value_name = "TUPLE")]
    target: Option<String>,
}

impl InstallC {
    pub fn run(self) -> Result<()> {
        let Some(target) = self.target else { return install(&self.prefix) };
        build()?;
        run(cargo(&BUILD).args(["--package", "surefoot-c", "--target", &target]))?;
        install_built(&root().join("target").join(&target).join("release"), &target, &self.prefix)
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
    build()?;
    install_native(prefix)
}

fn build() -> Result<()> {
    // In one build, or the example's dependencies would change the runtime's features and build it twice.
    run(cargo(&BUILD).args(["--package", "surefoot-c", "--lib", "--example", "c_reference"]))
}

/// As [`install`], with whatever release build there is.
pub fn install_native(prefix: &Path) -> Result<()> {
    let target = printed(Command::new("rustc").args(["--print", "host-tuple"]))?;
    install_built(&root().join("target").join("release"), target.trim(), prefix)
}

/// The files that Rust makes for a target, each with its folder in an installation.
pub fn libraries(target: &str) -> &'static [(&'static str, &'static str)] {
    match () {
        () if target.ends_with("-msvc") => {
            &[("lib", "surefoot_c.lib"), ("lib", "surefoot_c.dll.lib"), ("bin", "surefoot_c.dll")]
        }
        () if target.contains("-windows-") => {
            &[("lib", "libsurefoot_c.a"), ("lib", "libsurefoot_c.dll.a"), ("bin", "surefoot_c.dll")]
        }
        () if target.contains("-apple-") => &[("lib", "libsurefoot_c.a"), ("lib", "libsurefoot_c.dylib")],
        () => &[("lib", "libsurefoot_c.a"), ("lib", "libsurefoot_c.so")],
    }
}

/// Installs the libraries for `target` that are in `built`. It needs this machine's release build of `c_reference`.
pub fn install_built(built: &Path, target: &str, prefix: &Path) -> Result<()> {
    let (lib, share) = (prefix.join("lib"), prefix.join("share"));
    std::fs::create_dir_all(reference())?;
    run(Command::new(root().join("target/release/examples/c_reference")).arg(reference()))?;

    libraries(target).iter().try_for_each(|(folder, name)| copy(built, &[name], &prefix.join(folder)))?;
    copy(&source("include"), &["surefoot.h"], &prefix.join("include"))?;
    copy(&source("cmake"), &["surefootConfig.cmake", "surefootConfigVersion.cmake"], &lib.join("cmake/surefoot"))?;
    copy(&source("example"), &["CMakeLists.txt", "walk.c"], &example(prefix))?;
    copy(&reference(), &["mannequin.h"], &example(prefix))?;
    std::fs::write(reference().join("THIRD-PARTY.txt"), notices::on_target(target, &["surefoot-c"])?)?;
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
