//! `cargo xtask bench`

use crate::shell::{cargo, run};

/// Build the benchmarks in benches/ and run them
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Bench {
    /// Passed on to the benchmarks; `--help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<String>,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        // One target folder for both workspaces, so that what they share is built once.
        let mut command =
            cargo(&["run", "--release", "--manifest-path", "benches/Cargo.toml", "--target-dir", "target"]);
        run(command.arg("--").args(self.options))
    }
}
