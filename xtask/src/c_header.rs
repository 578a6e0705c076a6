//! `cargo xtask header-c`

use std::process::Command;

use anyhow::{Result, ensure};

use crate::c_package::source;
use crate::shell::{cargo, root, run};

/// Another release may lay the header out differently.
const CBINDGEN: &str = "0.29.4";

/// Make the C header again from crates/surefoot-c
#[derive(clap::Args)]
pub struct HeaderC {}

impl HeaderC {
    pub fn run(self) -> Result<()> {
        Ok(std::fs::write(source("include/surefoot.h"), generate()?)?)
    }
}

pub fn check() -> Result<()> {
    let header = std::fs::read_to_string(source("include/surefoot.h"))?;
    ensure!(header.lines().eq(generate()?.lines()), "surefoot.h is stale; run `cargo xtask header-c`");
    Ok(())
}

fn generate() -> Result<String> {
    let tools = root().join("target").join("tools");
    run(cargo(&["install", "cbindgen", "--quiet", "--locked", "--debug", "--version", CBINDGEN, "--root"]).arg(&tools))?;
    let draft = tools.join("surefoot.h");
    let mut cbindgen = Command::new(tools.join("bin").join("cbindgen"));
    cbindgen.arg("--quiet");
    run(cbindgen.arg(source("src/lib.rs")).arg("--config").arg(source("cbindgen.toml")).arg("--output").arg(&draft))?;
    Ok(std::fs::read_to_string(draft)?)
}
