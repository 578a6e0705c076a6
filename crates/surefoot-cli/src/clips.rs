//! The clips that `--clip` names.

use std::path::Path;

use anyhow::Result;
use surefoot::Clip;
use surefoot_io::{ClipExtras, ClipFile, Model};

use crate::character::Character;
use crate::terminal;

/// A clip that plays on a character, and what is saved with it.
pub type Motion = (Clip, ClipExtras);

impl Character {
    /// One of its own clips, or else `FILE` or `FILE#CLIP`, made to play on it.
    pub fn clip(&self, reference: &str) -> Result<Motion> {
        // A mistyped path is better reported as a missing file than as a missing clip.
        let is_file = |name: &str| {
            let extension = Path::new(name).extension().unwrap_or_default();
            ["glb", "gltf", "vrm", "vrma", "fbx", "bvh"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        match self.model.find_clip(reference) {
            Err(_) if ClipFile::exists(reference) || reference.split('#').any(is_file) => {
                self.only_clip_in(reference.as_ref())
            }
            index => Ok(index.map(|index| (self.model.clips()[index].clone(), self.model.clip_extras(index)))?),
        }
    }

    /// The one clip of `FILE` or `FILE#CLIP`, made to play on it.
    pub fn only_clip_in(&self, reference: &Path) -> Result<Motion> {
        let file = self.open_clips(reference)?;
        self.adapt(&file, file.clip()?)
    }

    /// Every clip of `FILE`, or the one of `FILE#CLIP`, made to play on it.
    pub fn clips_in(&self, reference: &Path) -> Result<Vec<Motion>> {
        let file = self.open_clips(reference)?;
        file.clips().iter().map(|clip| self.adapt(&file, clip)).collect()
    }

    fn open_clips(&self, reference: &Path) -> Result<ClipFile> {
        let file = ClipFile::open(reference, &self.open_options)?;
        self.spare(file.model().sources())?;
        let label = file.model().label();
        file.model().warnings().iter().for_each(|warning| terminal::warn(format_args!("{label}: {warning}")));
        Ok(file)
    }

    fn adapt(&self, file: &ClipFile, clip: &Clip) -> Result<Motion> {
        let fitted = self.model.adapt_clip(self.humanoid()?.as_ref(), file.model(), clip)?;
        fitted.warnings.iter().for_each(terminal::warn);
        Ok((fitted.clip, fitted.extras))
    }
}

/// Says so if a new clip of this name will take the place of one of the model's own.
pub fn warn_if_replacing(model: &Model, name: &str) {
    if !name.is_empty() && model.clips().iter().any(|own| own.name() == name) {
        terminal::warn(format_args!("{} replaces the clip of that name in {}", terminal::plain(name), model.label()));
    }
}
