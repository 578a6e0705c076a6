//! A field that holds a bone.

use eframe::egui::{
    Button, Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, StrokeKind, TextEdit, Ui, vec2,
};

use super::icon::Icon;
use crate::theme;
use crate::work::Desk;

/// What the tree hands to a field.
pub struct DraggedBone(pub usize);

pub struct BoneField<'a> {
    pub name: &'a str,
    pub bone: Option<usize>,
    /// Only this bone and those under it are offered.
    pub root: Option<usize>,
    /// What to call having no bone, if that is allowed.
    pub none: Option<&'a str>,
}

/// Whether a name holds every word of a search, in any case and order.
pub fn matches(name: &str, search: &str) -> bool {
    let name = name.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| name.contains(word))
}

impl BoneField<'_> {
    /// Returns what was picked or dropped.
    pub fn show(&self, ui: &mut Ui, desk: &mut Desk) -> Option<Option<usize>> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let text = match self.bone {
            Some(bone) => RichText::new(desk.character.bone_name(bone)),
            None => RichText::new(self.none.unwrap_or("none")).weak(),
        };
        let size = vec2(ui.available_width() - Icon::SIZE - 2.0, ui.spacing().interact_size.y);
        let field = ui.add_sized(size, Button::new(text).right_text("").truncate().fill(theme::WELL));
        let help = "Click to ping the bone, or double-click to select it. Drop a bone from the tree to change it.";
        let field = field.accessible_name(format!("{} bone", self.name)).on_hover_text(help);
        match self.bone {
            Some(bone) if field.double_clicked() => desk.selection.select(bone),
            Some(bone) if field.clicked() => desk.selection.start_ping(bone),
            Some(bone) if field.hovered() => desk.selection.hovered = Some(bone),
            _ => {}
        }
        let opener = Icon::Open.button(ui, &format!("Search for the {} bone", self.name.to_lowercase()));
        let is_opened = opener.clicked() || field.clicked() && self.bone.is_none();
        let popup = Popup::from_response(&field.union(opener)).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let popup = popup.open_memory(is_opened.then_some(eframe::egui::SetOpenCommand::Toggle));
        let picked = popup.show(|ui| self.search(ui, desk, is_opened)).and_then(|popup| popup.inner);
        picked.or(self.dropped(ui, &field, desk).map(Some))
    }

    fn offers(&self, bone: usize, desk: &Desk) -> bool {
        self.root.is_none_or(|root| desk.character.skeleton().is_under(bone, root))
    }

    /// A bone from elsewhere is taken too, so that the rig can say what is wrong with it.
    fn dropped(&self, ui: &Ui, field: &Response, desk: &Desk) -> Option<usize> {
        let held = eframe::egui::DragAndDrop::payload::<DraggedBone>(ui.ctx())?;
        let color = if self.offers(held.0, desk) { theme::ACCENT } else { theme::WARNING };
        let width = if field.contains_pointer() { 2.5 } else { 1.0 };
        ui.painter().rect_stroke(field.rect, 4.0, (width, color), StrokeKind::Inside);
        field.dnd_release_payload::<DraggedBone>().map(|bone| bone.0)
    }

    fn search(&self, ui: &mut Ui, desk: &mut Desk, is_new: bool) -> Option<Option<usize>> {
        ui.set_width(210.0);
        let id = ui.scope_id().with("search");
        let mut text: String = ui.data(|data| data.get_temp(id)).filter(|_| !is_new).unwrap_or_default();
        let hint =
            self.root.map_or("Search".to_owned(), |root| format!("Search under {}", desk.character.bone_name(root)));
        let edit = ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY));
        let is_entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        edit.accessible_name("Bone search").request_focus();

        let bones = (0..desk.character.skeleton().joints().len()).filter(|&bone| self.offers(bone, desk));
        let found = bones.filter(|&bone| matches(&desk.character.full_bone_name(bone), &text)).map(Some);
        let choices: Vec<Option<usize>> =
            self.none.filter(|_| text.is_empty()).map(|_| None).into_iter().chain(found).collect();
        ui.data_mut(|data| data.insert_temp(id, text));
        let mut picked = choices.first().copied().filter(|_| is_entered);
        let (height, list) = (ui.spacing().interact_size.y, ScrollArea::vertical().auto_shrink(false));
        list.min_scrolled_height(220.0).max_height(220.0).show_rows(ui, height, choices.len(), |ui, rows| {
            for &choice in &choices[rows] {
                let name =
                    choice.map_or(self.none.unwrap_or_default().to_owned(), |bone| desk.character.bone_name(bone));
                let row = Button::selectable(choice == self.bone, name).right_text("").truncate();
                let row = ui.add_sized([ui.available_width(), height], row);
                if row.hovered() {
                    desk.selection.hovered = choice;
                }
                picked = picked.or(row.clicked().then_some(choice));
            }
            if choices.is_empty() {
                ui.weak("No bone matches");
            }
        });
        picked.inspect(|_| ui.close())
    }
}
