//! The character that a command works on.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use surefoot::Humanoid;
use surefoot_io::{ErrorKind, Level, Model, OpenOptions};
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

pub struct Character {
    pub model: Model,
    /// Its rig file, if one was given, which has been checked against it.
    pub setup: Setup,
    /// For any other file that the command opens.
    pub open_options: OpenOptions,
}

/// What a file turned out to be.
pub enum Opened {
    Character(Box<Character>),
    Level(Level),
}

impl CharacterArgs {
    /// Opens the character and its rig file, and prints their warnings.
    pub fn load(&self) -> Result<Character> {
        self.with_model(self.model()?)
    }

    /// As [`load`](Self::load), but a file that can only be a level is opened as one.
    pub fn load_any(&self) -> Result<Opened> {
        let error = match self.model() {
            Ok(model) => return Ok(Opened::Character(Box::new(self.with_model(model)?))),
            Err(error) => error,
        };
        let level = || Level::open_with(&self.character, &self.open_options()).map(Opened::Level);
        match error.downcast_ref().map(surefoot_io::Error::kind) {
            Some(ErrorKind::NoSkeleton) => Ok(level()?),
            // A level may have more nodes and points than a character.
            Some(ErrorKind::TooLarge) => level().map_err(|_| error),
            _ => Err(error),
        }
    }

    pub fn with_model(&self, model: Model) -> Result<Character> {
        Ok(Character { setup: self.rig.load(&model)?, model, open_options: self.open_options() })
    }

    fn model(&self) -> Result<Model> {
        if let Some(height) = self.mannequin_height() {
            return Ok(mannequin::model(height?)?);
        }
        let model = Model::open_with(&self.character, &self.open_options())?;
        model.warnings().iter().for_each(terminal::warn);
        Ok(model)
    }

    /// `None` if the argument is a file. One that is called `mannequin` can be given as `./mannequin`.
    fn mannequin_height(&self) -> Option<Result<f32>> {
        let text = self.character.to_str()?;
        let (word, height) = text.split_once(':').map_or((text, None), |(word, height)| (word, Some(height)));
        let parsed = |height| values::number(height).map_err(|cause| anyhow!("{text} has no usable height\n  {cause}"));
        let height = || height.map_or(Ok(mannequin::DEFAULT_HEIGHT), |height| Ok(parsed(height)? as f32));
        word.eq_ignore_ascii_case("mannequin").then(height)
    }

    fn open_options(&self) -> OpenOptions {
        OpenOptions::new().with_outside_files(self.allow_outside_files)
    }
}

impl Character {
    /// Which joint is which part: as detected or declared, with whatever the rig file says.
    pub fn humanoid(&self) -> Result<Option<Humanoid>> {
        if self.setup.file.is_none() {
            return Ok(self.model.humanoid());
        }
        Ok(self.setup.rig(&self.model, &[])?.humanoid().cloned())
    }
}
