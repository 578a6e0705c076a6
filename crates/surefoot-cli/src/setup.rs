//! The options that shape a rig.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use surefoot_io::Model;
use surefoot_stage::walk::Setup;

use crate::{input, values};

/// Far more than the steps of a thousand clips take.
const LARGEST_FILE: u64 = 1 << 28;

/// The option that names a rig file.
#[derive(clap::Args)]
pub struct RigFileArgs {
    /// A rig file: the joints, settings and weights that differ from detection, or all that `surefoot rig` wrote
    #[arg(long, value_name = "RIG.json", display_order = 800)]
    rig: Option<PathBuf>,
}

/// The option that sets named parameters.
#[derive(clap::Args)]
pub struct SetArgs {
    /// Set a weight, a target or a setting, as in gaze.max_yaw=70deg. `surefoot rig CHARACTER --list` names them
    #[arg(long, value_name = "NAME=VALUE", value_parser = parameter, display_order = 801)]
    set: Vec<(String, String)>,
}

impl RigFileArgs {
    pub fn path(&self) -> Option<&PathBuf> {
        self.rig.as_ref()
    }

    /// Reads the file, and checks it against the model.
    pub fn load(&self, model: &Model) -> Result<Setup> {
        let Some(path) = &self.rig else { return Ok(Setup::default()) };
        let setup = Setup { file: Some(input::read(path, LARGEST_FILE)?), ..Setup::default() };
        setup.rig(model, &[]).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(setup)
    }
}

impl SetArgs {
    pub fn apply(&self, setup: Setup) -> Setup {
        Setup { parameters: self.set.clone(), ..setup }
    }
}

fn parameter(text: &str) -> Result<(String, String), String> {
    let (name, value) = values::assignment(text, "gaze.weight=0.5")?;
    Ok((name.to_owned(), value.replace('\u{2212}', "-")))
}
