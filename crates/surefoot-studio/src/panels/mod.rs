//! What is there in every mode: menus, the clip list, the bone tree and the status bar.

mod bone_tree;
mod commands;

use eframe::egui::{self, Align, Button, Context, Label, Layout, RichText, ScrollArea, Ui};

use crate::files::{Errand, Export, Files, Role};
use crate::modes::ModeKind;
use crate::theme;
use crate::widgets::{self, Icon};
use crate::work::Desk;
pub use bone_tree::BoneTree;
pub use commands::Command;

/// The clips that show before the list scrolls.
const CLIP_ROWS: f32 = 7.0;

/// What no menu lists.
const KEYS: [(&str, &str); 12] = [
    ("Drag, or right-drag", "Orbit"),
    ("Shift-drag, or middle-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Space", "Play or pause; in Play mode, jump"),
    ("P", "Play or pause, in any mode"),
    ("Comma, full stop", "Step back or forward"),
    ("Home, End", "Go to the start or the end"),
    ("W, A, S, D or the arrows", "Walk, in Play mode; Shift runs"),
    ("K", "Key the pose, in Pose mode"),
    ("Delete or Backspace", "Remove the selected key or contact"),
    ("1 to 5", "Change mode"),
    ("Escape", "Cancel a drag or a tool, or select nothing"),
];

pub fn menus(ui: &mut Ui, desk: &Desk, files: &Files, mode: ModeKind) -> Option<Command> {
    use Command::{Choose, CloseLevel, Frame, Keys, New, Quit, Redo, Save, ShowBones, Undo};
    let exports = Export::ALL.map(|export| Choose(Errand::Export(export)));
    let [open, add_clips, open_level] = [Role::Any, Role::Clips, Role::Level].map(|role| Choose(Errand::Open(role)));
    let menus: [(&str, &[&[Command]]); 4] = [
        (
            "File",
            &[
                &[New],
                &[open, add_clips, open_level, CloseLevel],
                &[Save, Choose(Errand::SaveProject)],
                &exports,
                &[Quit],
            ],
        ),
        ("Edit", &[&[Undo, Redo]]),
        ("View", &[&[Frame, ShowBones]]),
        ("Help", &[&[Keys]]),
    ];
    let (mut chosen, bar) = (None, ui.max_rect().with_max_y(ui.max_rect().top() + 24.0));
    ui.spacing_mut().interact_size.y = bar.height();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (name, groups) in menus {
            ui.menu_button(name, |ui| chosen = chosen.or(menu(ui, groups, desk)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.set_max_width(0.5 * bar.width() - 245.0);
            ui.add(Label::new(RichText::new(files.caption(desk)).weak()).truncate());
        });
    });
    let middle = egui::Rect::from_center_size(bar.center(), egui::vec2(450.0, bar.height()));
    let current = ModeKind::ALL.iter().position(|&kind| kind == mode);
    let tabs = &mut ui.new_child(egui::UiBuilder::new().max_rect(middle));
    chosen.or(widgets::segments(tabs, &ModeKind::ALL.map(ModeKind::name), current)
        .map(|tab| Command::Mode(ModeKind::ALL[tab])))
}

fn menu(ui: &mut Ui, groups: &[&[Command]], desk: &Desk) -> Option<Command> {
    let mut chosen = None;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui.add_enabled(command.is_possible(desk), Button::new(command.name()).shortcut_text(keys)).clicked() {
                chosen = Some(command);
            }
        }
    }
    chosen
}

pub fn keys(context: &Context, is_open: &mut bool) {
    let window = egui::Window::new("Mouse and keys").open(is_open).collapsible(false).resizable(false);
    window.pivot(egui::Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        egui::Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
            let snapping = format!("{}, while turning", context.format_modifiers(egui::Modifiers::COMMAND));
            for (keys, effect) in KEYS.into_iter().chain([(snapping.as_str(), "Snap to 15°")]) {
                ui.label(keys);
                ui.weak(effect);
                ui.end_row();
            }
        });
    });
}

pub fn clips(ui: &mut Ui, desk: &mut Desk, files: &mut Files) {
    ui.horizontal(|ui| {
        ui.label(widgets::title("Clips"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if Icon::Add.button(ui, "Add clips from a file").clicked() {
                files.choose(Errand::Open(Role::Clips));
            }
        });
    });
    let (character, height) = (desk.character.clone(), ui.spacing().interact_size.y);
    let (id, mut list) =
        (ui.scope_id().with("shown clip"), ScrollArea::vertical().id_salt("clips").max_height(CLIP_ROWS * height));
    // A clip that was chosen by opening a file is scrolled to.
    if ui.data(|data| data.get_temp(id)) != Some((desk.revision.subject, desk.clip)) {
        list = list.vertical_scroll_offset((desk.clip as f32 - 3.0).max(0.0) * height);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, height, character.clips.len(), |ui, rows| {
            for clip in rows {
                let (name, length) = (character.clip_name(clip), format!("{:.1} s", character.clips[clip].duration()));
                let row = Button::selectable(clip == desk.clip, &name).right_text(RichText::new(length).small().weak());
                if ui.add_sized([ui.available_width(), height], row.truncate()).accessible_name(name).clicked() {
                    desk.clip = clip;
                }
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(id, (desk.revision.subject, desk.clip)));
}

pub fn status(ui: &mut Ui, desk: &Desk, files: &Files, hint: &str) {
    let row = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let warnings = desk.character.warnings.iter().map(ToString::to_string).collect::<Vec<_>>();
        if !warnings.is_empty() {
            let count = format!("{} file warning{}", warnings.len(), if warnings.len() == 1 { "" } else { "s" });
            ui.colored_label(theme::WARNING, count).on_hover_text(widgets::sentences(&warnings.join("\n")));
        }
        let news = files.loading_name().map_or(desk.notice.replace('\n', " "), |name| format!("Opening {name}…"));
        ui.scope(|ui| {
            ui.set_max_width(0.4 * row.x);
            ui.add(Label::new(RichText::new(news).color(theme::ACCENT)).truncate());
        });
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(hint).weak()).truncate())
        });
    });
}
