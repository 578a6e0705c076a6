//! `surefoot completions`

use crate::{help, terminal};

const EXAMPLES: &[&str] = &[
    "surefoot completions bash > ~/.local/share/bash-completion/completions/surefoot",
    "surefoot completions fish > ~/.config/fish/completions/surefoot.fish",
    "surefoot completions powershell > surefoot.ps1",
];

/// Print a script that makes a shell complete this command's arguments
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
pub struct Completions {
    /// The shell that will read it
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut cli: clap::Command) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "surefoot", &mut script);
        terminal::print(String::from_utf8_lossy(&script).trim_end())
    }
}
