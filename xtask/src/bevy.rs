//! `cargo xtask test-bevy`

use std::path::{PathBuf, absolute};
use std::process::Command;

use crate::shell::{cargo, run};

const PLUGIN: [&str; 4] = ["--manifest-path", "integrations/bevy/Cargo.toml", "--features", "avian3d"];

/// Test the Bevy plugin in an app with no window
#[derive(clap::Args)]
pub struct TestBevy {
    /// In place of the usual tests, walk this .glb character, which is in metres and faces +Z, over the stairs
    #[arg(long, value_name = "FILE", requires = "clip")]
    character: Option<PathBuf>,
    /// The name of its walk
    #[arg(long, value_name = "NAME", requires = "character")]
    clip: Option<String>,
    /// Take the clip for a lunge with root motion, which the feet must keep to
    #[arg(long, requires = "character", conflicts_with = "rig")]
    lunge: bool,
    /// Walk it again with this file from `surefoot rig`, which must load unchanged
    #[arg(long, value_name = "FILE", requires = "character")]
    rig: Option<PathBuf>,
}

impl TestBevy {
    pub fn run(self) -> anyhow::Result<()> {
        let mut command = cargo(&["test"]);
        command.args(PLUGIN);
        let (Some(character), Some(clip)) = (self.character, self.clip) else {
            return run(command.args(["--", "--nocapture"]));
        };
        // Cargo starts the tests in another folder.
        command.env("SUREFOOT_CHARACTER", absolute(character)?).env("SUREFOOT_CLIP", clip);
        if let Some(rig) = self.rig {
            command.env("SUREFOOT_RIG", absolute(rig)?);
        }
        let test = if self.lunge { "given_character_lunges" } else { "given_character_climbs" };
        run(command.args(["--test", "headless", test, "--", "--ignored", "--nocapture"]))
    }
}

/// The example, from the same build of Bevy as the tests.
pub fn example(arguments: &[&str]) -> Command {
    let mut command = cargo(&["run", "--quiet", "--example", "stairs"]);
    command.args(PLUGIN).arg("--").args(arguments);
    command
}
