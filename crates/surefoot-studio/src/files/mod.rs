//! Opening and saving, and every question that goes with them. Open work is replaced only once its successor has
//! loaded, and only with leave if it is unsaved.

mod dialog;
mod drop_target;
mod errand;
mod errands;
mod export;
mod load;
mod project;
mod prompts;

pub use dialog::Request;
pub use errand::Errand;
pub use export::Export;
pub use load::Role;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::task::Poll;

use anyhow::{Context as _, Result, anyhow};
use eframe::egui::{Context, ViewportCommand};
use surefoot_io::OpenOptions;
use surefoot_stage::walk::Setup;

use self::load::{Loaded, file_name};
use crate::job::Job;
use crate::work::{Desk, Document};

pub struct Files {
    options: OpenOptions,
    choosing: Option<Errand>,
    /// Where dialogs start.
    folder: PathBuf,
    project: Option<PathBuf>,
    rig_file: Option<PathBuf>,
    /// The document as its files have it.
    saved: Document,
    saved_links: Vec<PathBuf>,
    waiting: VecDeque<(PathBuf, Role)>,
    loading: Option<(PathBuf, Job<Result<Loaded>>)>,
    question: Option<Question>,
    /// What unsaved work is holding up.
    leaving: Option<Leaving>,
    may_close: bool,
}

enum Question {
    Failure(String),
    Unsaved,
    /// A file with clips and no mesh may be either.
    CharacterOrClips(PathBuf),
}

enum Leaving {
    Quit,
    /// For other work, and the project that it is from.
    For(Box<Desk>, Option<PathBuf>),
}

impl Files {
    pub fn new(options: OpenOptions) -> Self {
        Self {
            options,
            choosing: None,
            folder: std::env::current_dir().unwrap_or_default(),
            project: None,
            rig_file: None,
            saved: Document::default(),
            saved_links: Vec::new(),
            waiting: VecDeque::new(),
            loading: None,
            question: None,
            leaving: None,
            may_close: false,
        }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some() || !self.waiting.is_empty() && !self.is_asking()
    }

    pub fn loading_name(&self) -> Option<String> {
        self.loading.as_ref().map(|(path, _)| file_name(path))
    }

    pub fn is_unsaved(&self, desk: &Desk) -> bool {
        !desk.document.is_same_work(&self.saved) || self.project.is_some() && desk.links() != self.saved_links
    }

    fn mark_saved(&mut self, desk: &Desk) {
        (self.saved, self.saved_links) = (desk.document.clone(), desk.links());
    }

    /// The name of what is open, with a star if it is unsaved.
    pub fn caption(&self, desk: &Desk) -> String {
        let file = self.project.as_ref().or(self.rig_file.as_ref()).map(|path| format!(" · {}", file_name(path)));
        format!(
            "{}{}{}",
            desk.character.name(),
            file.unwrap_or_default(),
            if self.is_unsaved(desk) { " *" } else { "" }
        )
    }

    pub fn show(&mut self, context: &Context, desk: &mut Desk) {
        let dropped = context.input(|input| input.raw.dropped_files.clone());
        self.waiting.extend(dropped.iter().map(|file| (file.path().to_owned(), Role::Any)));
        if context.input(|input| input.viewport().close_requested()) && !self.may_close && self.is_unsaved(desk) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Leaving::Quit, desk);
        }
        if !self.is_asking() {
            self.carry_on_loading(desk).unwrap_or_else(|error| self.show_failure(&error));
        }
        drop_target::show(context);
        self.ask(context, desk);
        if self.may_close {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    pub fn show_failure(&mut self, error: &anyhow::Error) {
        (self.question, self.leaving) = (Some(Question::Failure(format!("{error:#}"))), None);
    }

    /// Opens a file before there is a window.
    pub fn open_now(&mut self, desk: &mut Desk, path: &Path, role: Role) -> Result<()> {
        let loaded = load::load(path, role, &desk.character, &self.options)?;
        self.take(loaded, path, desk)?;
        self.mark_saved(desk);
        desk.forget_history();
        Ok(())
    }

    fn carry_on_loading(&mut self, desk: &mut Desk) -> Result<()> {
        if let Some((path, mut job)) = self.loading.take() {
            match job.poll() {
                Poll::Pending => self.loading = Some((path, job)),
                Poll::Ready(loaded) => {
                    self.take(loaded.ok_or_else(|| anyhow!("cannot read {}", path.display()))??, &path, desk)?;
                }
            }
        } else if let Some((path, role)) = self.waiting.pop_front() {
            let (source, character, options) = (path.clone(), desk.character.clone(), self.options.clone());
            self.loading = Some((path, Job::spawn(move |_| load::load(&source, role, &character, &options))));
        }
        Ok(())
    }

    fn take(&mut self, loaded: Loaded, path: &Path, desk: &mut Desk) -> Result<()> {
        let (name, stem) = (file_name(path), path.file_stem().unwrap_or_default().to_string_lossy());
        let unfit = || format!("{name} does not fit {}", desk.character.name());
        let mut notice = format!("Opened {name}");
        match loaded {
            Loaded::Character(character) => {
                let next = Desk::with(*character, Document::default(), desk.site.clone())?;
                self.leave(Leaving::For(Box::new(next), None), desk);
            }
            Loaded::Project(next) => self.leave(Leaving::For(next, Some(path.to_owned())), desk),
            Loaded::CharacterOrClips => self.question = Some(Question::CharacterOrClips(path.to_owned())),
            Loaded::Clips(character) => {
                let first = desk.character.model().clips().len();
                desk.update_character(*character);
                desk.clip = first;
            }
            Loaded::Level(site) => {
                site.level.warnings().iter().for_each(|warning| notice += &format!(". {warning}"));
                desk.set_site(Some(*site));
            }
            Loaded::Rig(file) => {
                let (context, was_saved) = (unfit(), desk.document.rig == self.saved.rig);
                desk.rebuild(&Setup { file: Some(file), ..Setup::default() }).context(context)?;
                desk.refusals.clear();
                self.rig_file = Some(path.to_owned());
                if was_saved && self.project.is_none() {
                    self.saved.rig = desk.document.rig.clone();
                }
            }
            Loaded::Posing(kind, file) => {
                let added =
                    kind.read_into(&mut desk.document, &stem, &file).with_context(|| format!("cannot read {name}"));
                notice = format!("{notice}: {}", added?);
            }
        }
        if !self.is_asking() {
            desk.notice = notice;
        }
        self.remember_folder(path);
        Ok(())
    }

    fn remember_folder(&mut self, file: &Path) {
        if let Some(folder) = std::path::absolute(file).ok().as_deref().and_then(Path::parent) {
            self.folder = folder.to_owned();
        }
    }

    /// Goes back to the mannequin.
    pub fn start_afresh(&mut self, desk: &mut Desk) {
        match Desk::new() {
            Ok(next) => self.leave(Leaving::For(Box::new(next), None), desk),
            Err(error) => self.show_failure(&error),
        }
    }

    fn leave(&mut self, leaving: Leaving, desk: &mut Desk) {
        self.leaving = Some(leaving);
        if self.is_unsaved(desk) { self.question = Some(Question::Unsaved) } else { self.finish_leaving(desk) }
    }

    fn finish_leaving(&mut self, desk: &mut Desk) {
        match self.leaving.take() {
            Some(Leaving::Quit) => self.may_close = true,
            Some(Leaving::For(next, project)) => {
                desk.replace(*next);
                (self.project, self.rig_file) = (project, None);
                self.mark_saved(desk);
            }
            None => {}
        }
    }
}
