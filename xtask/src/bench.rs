//! `cargo xtask bench`

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{cargo, root, run};
use crate::{c_package, web};

const OZZ: &str = "ozz-animation-rs";
/// A package whose only use is to make cargo fetch ozz.
const FETCHER: &str = r#"
[workspace]
[package]
name = "fetcher"
edition = "2024"
[lib]
path = "lib.rs"
[dependencies]
ozz-animation-rs = { version = "=0.11.0", default-features = false }
"#;

/// Run Surefoot beside its peers
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Bench {
    /// Passed on to the benchmarks; `--help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<String>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let peers = root().join("target/peers");
        if !peers.join(OZZ).join("Cargo.toml").exists() {
            patch_ozz(&peers).context("could not make a patched copy of ozz")?;
        }
        let has = |flag: &str| self.options.iter().any(|option| option == flag);
        if has("--hosts") {
            build_hosts(&root().join("target/benches/hosts"))?;
        }
        let profile = if has("--check") { "dev" } else { "release" };
        let mut command = cargo(&["run", "--profile", profile, "--manifest-path", "benches/Cargo.toml"]);
        // ozz uses unstable Rust. Build scripts notice that, so a shared target folder would be rebuilt at every turn.
        command.env("RUSTC_BOOTSTRAP", "1").args(["--target-dir", "target/benches"]);
        if has("--avx2") {
            let flags = r#"profile.release.package.surefoot.rustflags=["--cfg", "disable_dispatch_avx512"]"#;
            command.args(["-Zprofile-rustflags", "--config", flags]);
        }
        run(command.arg("--").args(self.options))
    }
}

/// Builds the npm package, and in `folder`, the program that steps a crowd through the C library.
fn build_hosts(folder: &Path) -> Result<()> {
    web::build_package()?;
    c_package::install(folder)?;
    let mut compile = Command::new("cc");
    compile.args(["-O2", "-I"]).arg(folder.join("include")).arg("-I").arg(c_package::example(folder));
    compile.arg(root().join("benches/hosts/crowd.c")).arg(folder.join("lib/libsurefoot_c.a"));
    run(compile.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(folder.join("crowd")))
}

/// Makes a copy of ozz in `peers` that today's Rust can build.
fn patch_ozz(peers: &Path) -> Result<()> {
    let fetcher = peers.join("fetcher");
    fs::create_dir_all(&fetcher)?;
    fs::write(fetcher.join("Cargo.toml"), FETCHER)?;
    fs::write(fetcher.join("lib.rs"), "")?;
    run(cargo(&["vendor", "--quiet", "--respect-source-config", "vendor"]).current_dir(&fetcher))?;

    let copy = fetcher.join("vendor").join(OZZ);
    let (math, library) = (copy.join("src/math.rs"), copy.join("src/lib.rs"));
    let source = fs::read_to_string(&math)?;
    ensure!(source.matches(".to_int()").count() == 4, "{} lacks the four calls to `to_int`", math.display());
    fs::write(&math, source.replace(".to_int()", ".to_simd()"))?;
    // Cargo hides a dependency's warnings only if it comes from a registry.
    fs::write(&library, format!("#![allow(warnings)]\n{}", fs::read_to_string(&library)?))?;
    if peers.join(OZZ).exists() {
        fs::remove_dir_all(peers.join(OZZ))?;
    }
    fs::rename(copy, peers.join(OZZ))?;
    Ok(fs::remove_dir_all(fetcher)?)
}
