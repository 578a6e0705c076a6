//! The character that a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use surefoot::{Clip, Humanoid};
use surefoot_io::{ClipFile, ErrorKind, Level, Model, OpenOptions};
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

/// What a file turned out to be.
pub enum Opened {
    Model(Box<Model>),
    Level(Level),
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

    /// As [`load`](Self::load), but a file that can only be a level is opened as one.
    pub fn load_any(&self) -> Result<Opened> {
        let error = match self.load() {
            Ok(model) => return Ok(Opened::Model(Box::new(model))),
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

    /// What `--clip` names: one of the model's own clips, or else `FILE` or `FILE#NAME`, made to play on it.
    pub fn clip(&self, model: &Model, reference: &str) -> Result<Clip> {
        // A mistyped path is better reported as a missing file than as a missing clip.
        let is_file = |name: &str| {
            let extension = Path::new(name).extension().unwrap_or_default();
            ["glb", "gltf", "vrm", "fbx", "bvh"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        match model.find_clip(reference) {
            Err(_) if ClipFile::exists(reference) || reference.split('#').any(is_file) => {
                let file = self.clip_file(reference.as_ref())?;
                self.adapt(model, &file, file.clip()?)
            }
            index => Ok(model.clips()[index?].clone()),
        }
    }

    /// Opens `FILE` or `FILE#NAME`, and prints its warnings.
    pub fn clip_file(&self, reference: &Path) -> Result<ClipFile> {
        let file = ClipFile::open(reference, &self.open_options())?;
        let label = file.model().label();
        file.model().warnings().iter().for_each(|warning| terminal::warn(format_args!("{label}: {warning}")));
        Ok(file)
    }

    /// One of a file's clips, made to play on the model. Prints what was lost.
    pub fn adapt(&self, model: &Model, file: &ClipFile, clip: &Clip) -> Result<Clip> {
        let fitted = model.adapt_clip(self.humanoid(model)?.as_ref(), file.model(), clip)?;
        fitted.warnings.iter().for_each(terminal::warn);
        Ok(fitted.clip)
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
