//! Choosing a file with the desktop's dialog.

use std::path::PathBuf;

/// What to say when a dialog gives no file. It does not tell whether it was cancelled or could not open.
pub const NOTHING_CHOSEN: &str = if cfg!(target_os = "linux") {
    "No file was chosen. If no dialog opened, install zenity or xdg-desktop-portal"
} else {
    "No file was chosen"
};

pub struct Request {
    pub title: &'static str,
    pub folder: PathBuf,
    /// The first is added to a new name that has none of them.
    pub extensions: &'static [&'static str],
    /// What to suggest, if the file is to be written.
    pub new_name: Option<String>,
}

impl Request {
    /// Waits for the user's answer.
    pub fn show(&self) -> Option<PathBuf> {
        let endings: Vec<_> = self.extensions.iter().flat_map(|&end| [end.to_owned(), end.to_uppercase()]).collect();
        let dialog = rfd::FileDialog::new().set_title(self.title).set_directory(&self.folder);
        let dialog = dialog.add_filter(self.extensions.join(", "), &endings);
        match &self.new_name {
            Some(name) => dialog.set_file_name(name).save_file(),
            None => dialog.pick_file(),
        }
    }

    /// Adds the extension, unless that names a file: the dialog asked before replacing only the name that was typed.
    pub(super) fn completed(&self, typed: PathBuf) -> PathBuf {
        let is_known = |own: &std::ffi::OsStr| self.extensions.iter().any(|known| own.eq_ignore_ascii_case(known));
        let whole = typed.with_added_extension(self.extensions[0]);
        if self.new_name.is_none() || typed.extension().is_some_and(is_known) || whole.exists() { typed } else { whole }
    }
}
