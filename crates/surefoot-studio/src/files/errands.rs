//! Choosing a file for some purpose, and saving to it.

use std::path::PathBuf;

use super::dialog::{NOTHING_CHOSEN, Request};
use super::errand::Errand;
use super::export::Export;
use super::load::file_name;
use super::{Files, project};
use crate::work::{Desk, Document};

impl Files {
    /// Writes the project. Someone who opened a rig file, and has changed only the rig, means that file.
    pub fn save(&mut self, desk: &mut Desk) {
        let is_rig_alone =
            desk.document.is_same_work(&Document { rig: desk.document.rig.clone(), ..self.saved.clone() });
        match (self.project.clone(), self.rig_file.clone().filter(|_| is_rig_alone)) {
            (Some(path), _) => self.run(Errand::SaveProject, path, desk),
            (None, Some(path)) => self.run(Errand::Export(Export::Rig), path, desk),
            (None, None) => self.choose(Errand::SaveProject),
        }
    }

    /// Has the window ask for a file once this frame is done.
    pub fn choose(&mut self, errand: Errand) {
        self.choosing = Some(errand);
    }

    /// If a file is to be chosen, gets it from `dialog` and runs the errand. Returns whether one was.
    pub fn finish_choosing(&mut self, desk: &mut Desk, dialog: impl FnOnce(&Request) -> Option<PathBuf>) -> bool {
        let Some(errand) = self.choosing.take() else { return false };
        let request = errand.request(self.folder.clone(), desk);
        match dialog(&request) {
            Some(path) => self.run(errand, request.completed(path), desk),
            None => (self.leaving, desk.notice) = (None, NOTHING_CHOSEN.to_owned()),
        }
        true
    }

    fn run(&mut self, errand: Errand, path: PathBuf, desk: &mut Desk) {
        let written = match errand {
            Errand::Open(role) => return self.waiting.push_back((path, role)),
            Errand::SaveProject => project::save(desk, &path).map(|()| Vec::new()),
            Errand::Export(export) => export.write(desk, &path),
        };
        match written {
            Ok(losses) => desk.notice = [vec![format!("Saved {}", file_name(&path))], losses].concat().join(". "),
            Err(error) => return self.show_failure(&error),
        }
        self.remember_folder(&path);
        match errand {
            Errand::SaveProject => {
                self.project = Some(path);
                self.mark_saved(desk);
            }
            Errand::Export(Export::Rig) if self.project.is_none() => {
                (self.rig_file, self.saved.rig) = (Some(path), desk.document.rig.clone());
            }
            _ => {}
        }
        self.finish_leaving(desk);
    }
}
