//! The character that a command works on.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use surefoot::Humanoid;
use surefoot_io::{Model, OpenOptions};
use surefoot_stage::mannequin;
use surefoot_stage::walk::Setup;

use crate::setup::RigFileArgs;
use crate::{terminal, values};

/// The argument that names a character. Flatten it into any command that takes one.
#[derive(clap::Args)]
#[group(args = ["character"])]
pub struct CharacterArgs {
    /// A character's file, or `mannequin`, or `mannequin:HEIGHT` in metres
    character: PathBuf,

    #[command(flatten)]
    rig: RigFileArgs,

    /// Let a glTF file read buffers from outside its own folder
    #[arg(long, display_order = 900)]
    allow_outside_files: bool,
}

impl CharacterArgs {
    /// Opens the character, and prints its file's warnings.
    pub fn load(&self) -> Result<Model> {
        if let Some(height) = self.mannequin_height() {
            return Ok(mannequin::model(height?)?.with_label("the mannequin"));
        }
        let model = Model::open_with(&self.character, &self.open_options())?;
        model.warnings().iter().for_each(terminal::warn);
        Ok(model)
    }

    /// The rig file, if one was given, checked against the character.
    pub fn setup(&self, model: &Model) -> Result<Setup> {
        self.rig.load(model)
    }

    /// Which joint is which part: as detected or declared, with whatever the rig file says.
    pub fn humanoid(&self, model: &Model) -> Result<Option<Humanoid>> {
        if !self.rig.is_given() {
            return Ok(model.humanoid());
        }
        Ok(self.setup(model)?.rig(model, &[])?.humanoid().cloned())
    }

    /// `None` if the argument is a file. One that is called `mannequin` can be given as `./mannequin`.
    fn mannequin_height(&self) -> Option<Result<f32>> {
        let text = self.character.to_str()?;
        let (word, height) = text.split_once(':').map_or((text, None), |(word, height)| (word, Some(height)));
        let parsed = |height| values::number(height).map_err(|cause| anyhow!("{text} has no usable height\n  {cause}"));
        let height = || height.map_or(Ok(mannequin::DEFAULT_HEIGHT), |height| Ok(parsed(height)? as f32));
        word.eq_ignore_ascii_case("mannequin").then(height)
    }

    /// For this file, and for any other that the command opens.
    pub fn open_options(&self) -> OpenOptions {
        OpenOptions::new().with_outside_files(self.allow_outside_files)
    }
}
