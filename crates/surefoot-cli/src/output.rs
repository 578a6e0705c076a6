//! The file that a command writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use surefoot_io::Model;

use crate::terminal;

/// What an output file holds, as told by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Glb,
    Gltf,
    Vrm,
    Vrma,
    Bvh,
    Gif,
    Png,
    Json,
}

/// A place to write, checked before any long work begins.
#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Format {
    /// Those that can hold or show motion.
    pub const OF_MOTION: &[Self] = &[Self::Glb, Self::Gltf, Self::Gif, Self::Png];

    fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::Vrm => "vrm",
            Self::Vrma => "vrma",
            Self::Bvh => "bvh",
            Self::Gif => "gif",
            Self::Png => "png",
            Self::Json => "json",
        }
    }
}

impl Output {
    /// Fails unless `path` names one of `formats`, in a folder that exists.
    pub fn new(path: &Path, formats: &[Format]) -> Result<Self> {
        let (name, extension) = (path.display(), path.extension().unwrap_or_default());
        let Some(&format) = formats.iter().find(|format| extension.eq_ignore_ascii_case(format.extension())) else {
            let endings: Vec<String> = formats.iter().map(|format| format!(".{}", format.extension())).collect();
            bail!("cannot tell what to write to {name}\n  end its name with one of: {}", endings.join(", "));
        };
        ensure!(!path.is_dir(), "cannot write {name}, which is a folder\n  choose another name");
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            bail!("cannot write {name}: there is no folder {}\n  make the folder first", folder.display());
        }
        Ok(Self { path: path.to_owned(), format })
    }

    /// Fails if it is one of these files.
    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        Ok(surefoot_io::spare_inputs(&self.path, inputs)?)
    }

    pub fn holds_a_model(&self) -> bool {
        !matches!(self.format, Format::Gif | Format::Png | Format::Json)
    }

    /// Writes a model, and warns of whatever the format cannot hold.
    pub fn save(&self, model: &Model) -> Result<()> {
        model.losses(&self.path).iter().for_each(terminal::warn);
        Ok(model.save(&self.path)?)
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        Ok(surefoot_io::write_atomically(&self.path, bytes.as_ref())?)
    }
}
