//! What a file is being chosen for.

use std::path::PathBuf;

use super::dialog::Request;
use super::export::Export;
use super::load::Role;
use super::project;
use crate::work::Desk;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Open(Role),
    SaveProject,
    Export(Export),
}

impl Errand {
    pub(super) fn request(self, folder: PathBuf, desk: &Desk) -> Request {
        let (title, extensions, stem) = match self {
            Self::Open(role) => (role.title(), role.extensions(), None),
            Self::SaveProject => ("Save the project", &[project::EXTENSION][..], Some(desk.character.name())),
            Self::Export(export) => (export.title(), export.extensions(), Some(export.stem(desk))),
        };
        Request { title, folder, extensions, new_name: stem.map(|stem| format!("{stem}.{}", extensions[0])) }
    }
}
