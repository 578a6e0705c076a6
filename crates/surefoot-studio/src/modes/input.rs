//! The keys and clicks that the modes share.

use eframe::egui::{Key, Ui};

use crate::viewport::{Posed, View};
use crate::work::Desk;

/// Whether a key was just pressed, and was meant for the viewport.
pub(super) fn is_pressed(ui: &Ui, key: Key) -> bool {
    has_keys(ui) && ui.input(|input| input.key_pressed(key))
}

/// The key that a Mac calls delete is Backspace.
pub(super) fn is_deleting(ui: &Ui) -> bool {
    is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace)
}

pub(super) fn has_keys(ui: &Ui) -> bool {
    let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
    !is_covered && !ui.ctx().text_edit_focused() && !ui.input(|input| input.modifiers.command)
}

/// Names the bone under the pointer, and selects it on a click. Returns it.
pub(super) fn pick_bone(view: &View, posed: &Posed, desk: &mut Desk) -> Option<usize> {
    let pointed = view.hover().and_then(|pointer| posed.bone_at(&view.lens, pointer, desk.shows_bones));
    match pointed {
        Some(bone) if view.response.clicked() => desk.selection.select(bone),
        None if view.response.clicked() => desk.selection.bone = None,
        _ => {}
    }
    pointed.inspect(|&bone| view.tip(&desk.character.bone_name(bone)))
}
