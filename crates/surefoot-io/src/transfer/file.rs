//! Naming a clip in another file: `walk.fbx` or `pack.glb#Walk`.

use std::path::Path;

use surefoot::Clip;

use crate::error::{Error, ErrorKind, Result};
use crate::model::Model;
use crate::options::OpenOptions;

/// The clips that `FILE` or `FILE#NAME_OR_INDEX` stands for, and the model that they were made on.
#[derive(Clone, Debug)]
pub struct ClipFile {
    model: Model,
    clips: Vec<Clip>,
}

impl ClipFile {
    /// Whether the file in `FILE` or `FILE#NAME` is there, to tell it from the name of a character's own clip.
    pub fn exists(reference: impl AsRef<Path>) -> bool {
        split(reference.as_ref()).0.is_file()
    }

    /// Reads `FILE` or `FILE#NAME_OR_INDEX`. A `#` that is part of an existing file's name stays part of it.
    pub fn open(reference: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let (path, name) = split(reference.as_ref());
        let model = Model::open_with(path, options)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let after_file = |clip: &Clip, suffix: String| Clip::new(format!("{stem}{suffix}"), clip.tracks().to_vec());
        let named = |index: usize| match &model.clips()[index] {
            clip if clip.name().is_empty() => after_file(clip, format!("_{index}")),
            clip => Ok(clip.clone()),
        };
        let clips = match (name, model.clips()) {
            (Some(name), _) => vec![named(model.find_clip(name)?)?],
            (None, []) => {
                let message = format!("{} has no clips\n  export it with its animation", model.label());
                return Err(Error::new(ErrorKind::UnknownClip, message));
            }
            (None, [clip]) => vec![after_file(clip, String::new())?],
            (None, clips) => (0..clips.len()).map(named).collect::<Result<_, _>>()?,
        };
        Ok(Self { model, clips })
    }

    /// The whole file, with the skeleton that the clips move.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The clip after the `#`, or else all of them. A file's only clip is named after the file, since exporters
    /// call them all `Take 001` or `mixamo.com`; so is a clip with no name.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The one clip that is meant. If the file has several and none was named, the error lists them.
    pub fn clip(&self) -> Result<&Clip, Error> {
        let [clip] = &self.clips[..] else {
            let (label, count, list) = (self.model.label(), self.clips.len(), self.model.clips_like(""));
            let message = format!("{label} has {count} clips: choose one, as in {label}#NAME\n  {list}");
            return Err(Error::new(ErrorKind::UnknownClip, message));
        };
        Ok(clip)
    }
}

/// Both a path and a clip's name may hold `#`, so the disk decides.
fn split(reference: &Path) -> (&Path, Option<&str>) {
    let text = reference.to_str().filter(|_| !reference.is_file()).unwrap_or_default();
    let mut splits = text.rmatch_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    splits.clone().find(|(path, _)| path.is_file()).or(splits.next()).unwrap_or((reference, None))
}
