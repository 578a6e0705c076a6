//! Choosing a file: with the desktop's dialog, or on a desktop that has none, with a plain one of our own.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{self, Button, Key, ScrollArea, TextEdit, Ui};

use super::{file_name, prompts};
use crate::{theme, widgets};

/// Nobody cancels a dialog this quickly, so one that returns sooner never appeared.
const NEVER_SHOWN: Duration = Duration::from_millis(400);
const LIST_HEIGHT: f32 = 250.0;

pub struct Request {
    pub title: &'static str,
    /// The first is added to a new name that has none of them.
    pub extensions: &'static [&'static str],
    /// What to suggest, if the file is to be written.
    pub new_name: Option<String>,
}

pub struct Browser {
    request: Request,
    folder: PathBuf,
    /// Each name, and whether it is a file. Folders come first.
    entries: Vec<(bool, String)>,
    name: String,
    is_new: bool,
    /// The file that the user has been warned will be replaced.
    replacing: Option<PathBuf>,
}

pub enum Outcome {
    Chosen(PathBuf),
    Cancelled,
    Undecided,
}

impl Request {
    fn takes(&self, path: &Path) -> bool {
        path.extension().is_some_and(|own| self.extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    fn completed(&self, mut path: PathBuf) -> PathBuf {
        if self.new_name.is_some() && !self.takes(&path) {
            path.add_extension(self.extensions[0]);
        }
        path
    }
}

impl Browser {
    pub fn new(request: Request, folder: &Path) -> Self {
        let name = request.new_name.clone().unwrap_or_default();
        let mut browser =
            Self { request, folder: PathBuf::new(), entries: Vec::new(), name, is_new: true, replacing: None };
        browser.enter(folder);
        browser
    }

    /// The answer to the desktop's dialog, or `None` if there is no such dialog.
    pub fn ask_system(&self) -> Option<Option<PathBuf>> {
        let Request { title, extensions, new_name } = &self.request;
        let endings: Vec<String> = extensions.iter().flat_map(|&end| [end.to_owned(), end.to_uppercase()]).collect();
        let dialog = rfd::FileDialog::new().set_title(*title).set_directory(&self.folder);
        let (dialog, start) = (dialog.add_filter(extensions.join(", "), &endings), Instant::now());
        let answer = match new_name {
            Some(name) => dialog.set_file_name(name).save_file(),
            None => dialog.pick_file(),
        };
        // The dialog asked before replacing only the name that was typed.
        let complete =
            |typed: PathBuf| Some(self.request.completed(typed.clone())).filter(|it| !it.exists()).unwrap_or(typed);
        (answer.is_some() || start.elapsed() > NEVER_SHOWN).then(|| answer.map(complete))
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let listed = paths.filter(|path| path.is_dir() || self.request.takes(path));
        self.entries = listed.map(|path| (!path.is_dir(), file_name(&path))).collect();
        self.entries.retain(|(_, name)| !name.starts_with('.'));
        self.entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.entries.insert(0, (false, "..".to_owned()));
    }

    pub fn show(&mut self, ui: &mut Ui) -> Outcome {
        ui.heading(self.request.title);
        ui.add(egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak()).truncate());
        let well = egui::Frame::new().fill(theme::WELL).inner_margin(4).corner_radius(4);
        let is_double_clicked = well.show(ui, |ui| self.list(ui)).inner;
        let edit =
            TextEdit::singleline(&mut self.name).hint_text("A name, or a whole path").desired_width(f32::INFINITY);
        let mut edit = edit.show(ui);
        edit.response.response.clone().accessible_name("File name");
        if std::mem::take(&mut self.is_new) {
            edit.response.request_focus();
            edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
            edit.state.store(ui.ctx(), edit.response.id);
        }
        let is_entered = edit.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));

        let typed = self.folder.join(self.name.trim());
        let path = self.request.completed(typed.clone());
        let is_warned = self.replacing.as_ref() == Some(&path);
        if is_warned {
            widgets::warning(ui, &format!("{} already exists", file_name(&path)));
        }
        let verb = self.request.new_name.as_ref().map_or("Open", |_| if is_warned { "Replace" } else { "Save" });
        match prompts::buttons(ui, &[verb, "Cancel"]).or((is_entered || is_double_clicked).then_some(0)) {
            None => return Outcome::Undecided,
            Some(1) => return Outcome::Cancelled,
            _ if typed.is_dir() => {
                self.enter(&typed);
                self.name = self.request.new_name.clone().unwrap_or_default();
            }
            _ if verb == "Save" && path.exists() => self.replacing = Some(path),
            _ => return Outcome::Chosen(path),
        }
        self.is_new = true;
        Outcome::Undecided
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (mut entered, mut is_double_clicked) = (None, false);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).min_scrolled_height(LIST_HEIGHT);
        area.max_height(LIST_HEIGHT).show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (is_file, name) in &self.entries[rows] {
                let text = if *is_file { name.clone() } else { format!("{name}/") };
                let row = Button::selectable(*name == self.name, text).right_text("").truncate();
                let response = ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], row);
                is_double_clicked |= *is_file && *name == self.name && response.double_clicked();
                if response.clicked() {
                    if *is_file { self.name.clone_from(name) } else { entered = Some(self.folder.join(name)) }
                }
            }
        });
        entered.into_iter().for_each(|folder| self.enter(&folder));
        is_double_clicked
    }
}
