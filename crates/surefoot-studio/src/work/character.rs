//! An open character. It never changes, so threads can share it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use surefoot::{Clip, Skeleton, Transform, Warning};
use surefoot_io::{ClipFile, Model, OpenOptions};
use surefoot_stage::draw::Figure;
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};

use super::names::unused_name;

/// A clip no longer than this, in seconds, is a single pose.
const STILL: f32 = 0.1;

pub struct Character {
    pub figure: Figure<'static>,
    /// None for the mannequin.
    pub path: Option<PathBuf>,
    /// Each is `FILE` or `FILE#NAME`.
    pub clip_files: Vec<PathBuf>,
    /// The files that those were read from, with the ones that they link to.
    pub clip_sources: Vec<PathBuf>,
    /// The model's own, then the mannequin's for each [`Gait`] that a humanoid lacks.
    pub clips: Vec<Clip>,
    /// The mannequin's, if it fits.
    pub jump: Option<Clip>,
    /// The longest side of a box round it at rest, in its own units.
    pub size: f32,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Idle,
    Walk,
    Run,
}

impl Gait {
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Run];

    /// What such clips are called, the likeliest first. The mannequin's has the first.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "survey"],
            Self::Walk => &["walk"],
            Self::Run => &["run", "jog", "sprint"],
        }
    }

    /// The clip whose name says this most plainly.
    pub fn find(self, clips: &[Clip]) -> Option<usize> {
        self.words().iter().find_map(|word| {
            let rank = |(index, clip): (usize, &Clip)| {
                Some((clip.name().to_lowercase().find(word)? > 0, clip.name().len(), index))
            };
            clips.iter().enumerate().filter_map(rank).min().map(|(.., index)| index)
        })
    }
}

impl Character {
    pub fn mannequin(height: f32) -> Result<Self> {
        Self::new(mannequin::model(height)?, None)
    }

    pub fn new(model: Model, path: Option<PathBuf>) -> Result<Self> {
        let (mut clips, mut jump) = (model.clips().to_vec(), None);
        if let Some(humanoid) = model.humanoid() {
            let lender = mannequin::model(DEFAULT_HEIGHT)?;
            let borrow = |name: &str| {
                let lent = &lender.clips()[lender.find_clip(name).ok()?];
                renamed(&model.adapt_clip(Some(&humanoid), &lender, lent).ok()?.clip, &format!("{name} (built in)"))
                    .ok()
            };
            let lacking = Gait::ALL.into_iter().filter(|gait| gait.find(model.clips()).is_none());
            clips.extend(lacking.filter_map(|gait| borrow(gait.words()[0])));
            jump = borrow("jump");
        }
        if clips.is_empty() {
            clips.push(Clip::new("rest pose", Vec::new())?);
        }
        let (warnings, figure) = (model.warnings().to_vec(), Figure::owning(model));
        let outline = figure.outline(&Transform::IDENTITY, figure.model().pose());
        let [low, high] = [glam::Vec3::min, glam::Vec3::max].map(|pick| outline.iter().copied().reduce(pick));
        let size = high.zip(low).map(|(high, low)| (high - low).max_element()).filter(|size| size.is_normal());
        let (clip_files, clip_sources) = Default::default();
        Ok(Self { figure, path, clip_files, clip_sources, clips, jump, size: size.unwrap_or(1.0), warnings })
    }

    /// The same character, with the clips of another file too.
    pub fn with_clips(&self, reference: &Path, options: &OpenOptions) -> Result<Self> {
        let (file, mut model) = (ClipFile::open(reference, options)?, self.model().clone());
        ensure!(!file.clips().is_empty(), "{} has no clips\n  choose a file with animation", reference.display());
        let (humanoid, mut warnings) = (model.humanoid(), file.model().warnings().to_vec());
        // Downloads give every take one name, so the file's says more.
        let stem = reference.file_stem().filter(|_| file.model().clips().len() == 1).map(|stem| stem.to_string_lossy());
        for clip in file.clips() {
            let fitted = model.adapt_clip(humanoid.as_ref(), file.model(), clip)?;
            let is_used = |name: &str| model.clips().iter().any(|own| own.name() == name);
            let name = unused_name(stem.as_deref().unwrap_or(clip.name()), is_used);
            model.add_clip_with(renamed(&fitted.clip, &name)?, fitted.extras);
            warnings.extend(fitted.warnings);
        }
        let clip_files = self.clip_files.iter().cloned().chain([reference.to_owned()]).collect();
        let clip_sources = [&self.clip_sources, file.model().sources()].concat();
        Ok(Self { clip_files, clip_sources, warnings, ..Self::new(model, self.path.clone())? })
    }

    pub fn model(&self) -> &Model {
        self.figure.model()
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.model().skeleton()
    }

    pub fn name(&self) -> String {
        self.path.as_deref().and_then(Path::file_stem).map_or("mannequin".into(), |stem| stem.to_string_lossy().into())
    }

    /// Without its namespace, which would fill a narrow list.
    pub fn bone_name(&self, bone: usize) -> String {
        let name = self.full_bone_name(bone);
        name.rsplit(':').find(|piece| !piece.trim().is_empty()).unwrap_or(&name).to_owned()
    }

    pub fn full_bone_name(&self, bone: usize) -> String {
        label(&self.skeleton().joints()[bone].name, "bone", bone)
    }

    pub fn clip_name(&self, clip: usize) -> String {
        label(self.clips[clip].name(), "clip", clip)
    }

    /// The clip to show first: its own walk, or else anything that moves.
    pub fn first_clip(&self) -> usize {
        let own = self.model().clips();
        (Gait::Walk.find(own).or_else(|| own.iter().position(|clip| clip.duration() > STILL)))
            .or_else(|| Gait::Walk.find(&self.clips))
            .unwrap_or(0)
    }
}

fn renamed(clip: &Clip, name: &str) -> Result<Clip, surefoot::Error> {
    Clip::new(name, clip.tracks().to_vec())
}

fn label(name: &str, noun: &str, index: usize) -> String {
    if name.trim().is_empty() { format!("{noun} {index}") } else { name.replace(char::is_control, " ") }
}
