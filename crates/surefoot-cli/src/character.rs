//! The character that a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use surefoot::{Clip, Humanoid};
use surefoot_io::{ErrorKind, Level, Model, OpenOptions};
use surefoot_stage::mannequin;
use surefoot_stage::walk::Setup;

use crate::output::Output;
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

    /// Let a file take buffers and textures from outside its own folder
    #[arg(long, display_order = 900)]
    allow_outside_files: bool,
}

pub struct Character {
    pub model: Model,
    /// Its rig file, if one was given, which has been checked against it.
    pub setup: Setup,
    /// For any other file that the command opens.
    pub open_options: OpenOptions,
    /// What no such file may be. There is none when the character is written back over itself.
    output: Option<Output>,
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
        match self.model() {
            Ok(model) => Ok(Opened::Character(Box::new(self.with_model(model)?))),
            Err(error) if error.downcast_ref().map(surefoot_io::Error::kind) == Some(ErrorKind::NoSkeleton) => {
                Ok(Opened::Level(open_level(&self.character, &self.open_options())?))
            }
            Err(error) => Err(error),
        }
    }

    /// As [`load`](Self::load), for a command that writes `output`.
    pub fn load_for(&self, output: &Output) -> Result<Character> {
        self.sparing(self.load()?, output)
    }

    /// Fails if `output` would overwrite a file that the character came from, and so will whatever it opens later.
    pub fn sparing(&self, character: Character, output: &Output) -> Result<Character> {
        let sources = character.model.sources();
        if output.holds_a_model() && output.spare(sources.first()).is_err() {
            return Ok(character);
        }
        output.spare(sources.iter().chain(self.rig.path()))?;
        Ok(Character { output: Some(output.clone()), ..character })
    }

    /// The files that were named.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.character].into_iter().chain(self.rig.path())
    }

    pub fn with_model(&self, model: Model) -> Result<Character> {
        Ok(Character { setup: self.rig.load(&model)?, model, open_options: self.open_options(), output: None })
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
        self.humanoid_for(&[])
    }

    /// As [`humanoid`](Self::humanoid). Of several in the file, it is the one that `clips` move.
    pub fn humanoid_for(&self, clips: &[Clip]) -> Result<Option<Humanoid>> {
        if self.setup.file.is_none() {
            return Ok(self.model.humanoid_for(clips));
        }
        Ok(self.setup.rig(&self.model, clips)?.humanoid().cloned())
    }

    /// Fails if the command's output is one of these files.
    pub fn spare(&self, inputs: &[PathBuf]) -> Result<()> {
        self.output.iter().try_for_each(|output| output.spare(inputs))
    }

    pub fn open_level(&self, path: &Path) -> Result<Level> {
        let level = open_level(path, &self.open_options)?;
        self.spare(level.sources()).map(|()| level)
    }
}

fn open_level(path: &Path, options: &OpenOptions) -> Result<Level> {
    let level = Level::open_with(path, options)?;
    level.warnings().iter().for_each(|warning| terminal::warn(format_args!("{}: {warning}", path.display())));
    Ok(level)
}
