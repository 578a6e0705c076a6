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
    Ok(with_calling_convention(&std::fs::read_to_string(draft)?))
}

/// MSVC takes it only just before a name, where cbindgen can put nothing.
fn with_calling_convention(draft: &str) -> String {
    const CONVENTION: &str = "SF_CALL ";
    let (mut header, mut is_declaring) = (String::new(), false);
    for line in draft.lines() {
        let mut line = line.to_owned();
        is_declaring |= line.starts_with("SF_API") || line.starts_with("typedef") && line.contains("(*");
        let name = line.find("(*").map(|bracket| bracket + 1).or_else(|| line.find("sf_"));
        match name {
            _ if !is_declaring => {}
            // The parameters stay under one another.
            _ if line.starts_with(' ') => line.insert_str(0, &" ".repeat(CONVENTION.len())),
            Some(name) => line.insert_str(name, CONVENTION),
            None => {}
        }
        is_declaring &= !line.ends_with(';');
        header += &(line + "\n");
    }
    header
}
