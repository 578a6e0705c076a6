//! The open character, the document, and the rig that the two make.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use surefoot::posing::Pose;
use surefoot::{Clip, Rig, RigSettings, Scope, Value};
use surefoot_io::OpenOptions;
use surefoot_stage::walk::{Setup, in_place};

use super::character::Character;
use super::cleaning::Cleaning;
use super::document::Document;
use super::history::{History, Snapshot};
use super::selection::Selection;
use super::site::Site;
use super::trials::{Ground, Staging};

/// The legs that the built-in levels suit, in metres, and the one that any other is scaled to.
const HUMAN_LEGS: std::ops::Range<f32> = 0.65..1.05;
const USUAL_LEG: f32 = 0.85;

pub struct Desk {
    pub character: Arc<Character>,
    pub site: Option<Arc<Site>>,
    pub document: Document,
    pub history: History,
    pub selection: Selection,
    /// Among the character's clips.
    pub clip: usize,
    /// It knows the chosen clip as number 0.
    pub rig: Rig,
    /// Edits that the rig would not take, by the names of their fields.
    pub refusals: BTreeMap<String, Refusal>,
    pub shows_bones: bool,
    /// What Pose mode last showed, which may be a frame of the move.
    pub shown_pose: Option<Pose>,
    /// The latest news, for the status bar.
    pub notice: String,
    pub revision: Revision,
    /// What `rig` and `character` were made from, besides the rig's own settings.
    built_clip: Option<usize>,
    built_height: f32,
}

/// Counts of changes, by which a mode tells what it must make again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Another character was opened.
    pub subject: u64,
    /// The character, the level, the clip or anything that is measured changed.
    pub stage: u64,
    /// Any of those, or any setting.
    pub rig: u64,
}

pub struct Refusal {
    pub value: Value,
    pub reason: String,
}

impl Desk {
    pub fn new() -> Result<Self> {
        let document = Document::default();
        Self::with(Character::mannequin(document.height)?, document, None)
    }

    /// Fails if the document's rig does not fit the character.
    pub fn with(character: Character, mut document: Document, site: Option<Arc<Site>>) -> Result<Self> {
        document.trials.staging = first_staging(site.as_deref());
        let (clip, character) = (character.first_clip(), Arc::new(character));
        let start = Snapshot {
            document: document.clone(),
            character: character.clone(),
            height: document.height,
            site: site.clone(),
        };
        Ok(Self {
            rig: build(&character, clip, &setup(&document.rig))?,
            character,
            history: History::new(start),
            built_height: document.height,
            built_clip: Some(clip),
            selection: Selection::default(),
            refusals: BTreeMap::new(),
            shows_bones: false,
            shown_pose: None,
            notice: String::new(),
            revision: Revision::default(),
            site,
            document,
            clip,
        })
    }

    /// Clears the desk for other work.
    pub fn replace(&mut self, other: Self) {
        let Revision { subject, stage, rig } = self.revision;
        let revision = Revision { subject: subject + 1, stage: stage + 1, rig: rig + 1 };
        *self = Self { revision, shows_bones: self.shows_bones, ..other };
    }

    /// Takes the same skeleton at another size, or with more clips.
    pub fn update_character(&mut self, character: Character) {
        self.clip = self.clip.min(character.clips.len() - 1);
        (self.character, self.built_clip) = (Arc::new(character), None);
    }

    pub fn set_site(&mut self, site: Option<Site>) {
        self.document.trials.staging = first_staging(site.as_ref());
        (self.site, self.built_clip) = (site.map(Arc::new), None);
    }

    /// Brings the character and the rig up to date with the document. Returns whether either changed.
    pub fn refresh(&mut self) -> bool {
        if self.built_height != self.document.height {
            self.built_height = self.document.height;
            self.resize_mannequin().unwrap_or_else(|error| self.notice = format!("{error:#}"));
        }
        let is_stale = self.built_clip != Some(self.clip) || *self.rig.settings() != self.document.rig;
        if is_stale && let Err(error) = self.rebuild(&self.setup()) {
            self.notice = error.to_string();
            self.clip = self.built_clip.unwrap_or(self.clip);
            (self.built_clip, self.document.rig) = (Some(self.clip), self.rig.settings().clone());
        }
        is_stale
    }

    fn resize_mannequin(&mut self) -> Result<()> {
        if self.character.path.is_none() {
            let add = |character: Character, file: &PathBuf| character.with_clips(file, &OpenOptions::new());
            let bare = Character::mannequin(self.document.height)?;
            self.update_character(self.character.clip_files.iter().try_fold(bare, add)?);
        }
        Ok(())
    }

    /// The files besides the character's that a project refers to.
    pub fn links(&self) -> Vec<PathBuf> {
        self.character.clip_files.iter().chain(self.site.as_ref().map(|site| &site.path)).cloned().collect()
    }

    /// The document's rig, as the stage takes it.
    pub fn setup(&self) -> Setup {
        setup(&self.document.rig)
    }

    pub fn clip(&self) -> &Clip {
        &self.character.clips[self.clip]
    }

    /// How the chosen clip is to be cleaned.
    pub fn cleaning(&self) -> Cleaning {
        self.document.cleaning.get(&self.character.clip_name(self.clip)).cloned().unwrap_or_default()
    }

    pub fn set_cleaning(&mut self, cleaning: Cleaning) {
        self.document.cleaning.insert(self.character.clip_name(self.clip), cleaning);
        self.document.cleaning.retain(|_, cleaning| *cleaning != Cleaning::default());
    }

    /// How many of the character's units the built-in levels have to the metre.
    pub fn scale(&self) -> f32 {
        let leg = if self.rig.legs().len() > 0 { self.rig.leg_length() } else { 0.5 * self.character.size };
        if HUMAN_LEGS.contains(&leg) { 1.0 } else { leg / USUAL_LEG }
    }

    /// What a field shows: the rig's value, unless it has refused another.
    pub fn value(&self, name: &str) -> Value {
        self.refusals.get(name).map_or_else(|| self.rig.get(name).unwrap_or_default(), |refusal| refusal.value.clone())
    }

    /// Sets one of the rig's named parameters.
    pub fn set(&mut self, name: &str, value: Value) {
        let outcome = if self.rig.parameter(name).is_ok_and(|parameter| parameter.scope() == Scope::Build) {
            self.rebuild(&Setup { parameters: vec![(name.to_owned(), value.to_string())], ..self.setup() })
        } else {
            self.rig.set(name, value.clone()).map(|()| self.adopt_rig())
        };
        self.note(name, value, outcome);
    }

    /// Makes a change that has no name in the table. If it is refused, `field` shows `value` and the reason.
    pub fn set_settings(&mut self, field: &str, value: Value, settings: &RigSettings) -> bool {
        let outcome = self.rebuild(&setup(settings));
        self.note(field, value, outcome)
    }

    /// Makes the rig that `setup` asks for, or changes nothing.
    pub fn rebuild(&mut self, setup: &Setup) -> Result<(), surefoot::Error> {
        self.rig = build(&self.character, self.clip, setup)?;
        self.built_clip = Some(self.clip);
        self.revision.stage += 1;
        self.adopt_rig();
        Ok(())
    }

    fn adopt_rig(&mut self) {
        self.document.rig.clone_from(self.rig.settings());
        self.revision.rig += 1;
    }

    fn note(&mut self, field: &str, value: Value, outcome: Result<(), surefoot::Error>) -> bool {
        match &outcome {
            Ok(()) => self.refusals.remove(field),
            Err(error) => self.refusals.insert(field.to_owned(), Refusal { value, reason: without_place(error) }),
        };
        outcome.is_ok()
    }

    fn snapshot(&self) -> Snapshot {
        let (document, character, site) = (self.document.clone(), self.character.clone(), self.site.clone());
        Snapshot { document, character, height: self.built_height, site }
    }

    /// Makes one step of whatever has changed since the last.
    pub fn commit(&mut self) {
        self.history.commit(self.snapshot());
    }

    pub fn forget_history(&mut self) {
        self.history = History::new(self.snapshot());
    }

    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, step: fn(&mut History) -> Option<Snapshot>) {
        self.refusals.clear();
        self.commit();
        let Some(to) = step(&mut self.history) else { return };
        if !to.has_files_of(&self.snapshot()) {
            let same_clip = to.character.clips.iter().position(|clip| clip.name() == self.clip().name());
            (self.clip, self.built_clip) = (same_clip.unwrap_or(to.character.first_clip()), None);
            (self.character, self.built_height, self.site) = (to.character, to.height, to.site);
        }
        self.document = to.document;
    }
}

/// A level is gone to as soon as it is opened.
fn first_staging(site: Option<&Site>) -> Staging {
    Staging::on(if site.is_some() { Ground::Level } else { Ground::Course })
}

fn setup(settings: &RigSettings) -> Setup {
    Setup { file: Some(settings.to_json().into_bytes()), ..Setup::default() }
}

fn build(character: &Character, clip: usize, setup: &Setup) -> Result<Rig, surefoot::Error> {
    setup.rig(character.model(), &[in_place(character.model(), &character.clips[clip])?])
}

/// Beside its field, an error has no need of its place in a file.
fn without_place(error: &surefoot::Error) -> String {
    let message = error.to_string();
    let is_place = |start: &str| start.starts_with("at ") || start.starts_with("line ");
    message.split_once(": ").filter(|(start, _)| is_place(start)).map_or(message.as_str(), |(_, rest)| rest).to_owned()
}
