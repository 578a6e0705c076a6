//! The pieces that panels and inspectors are made of.

mod bone_field;
mod icon;
mod transport;

use std::ops::RangeInclusive;

use eframe::egui::{self, Align, Button, DragValue, Label, Layout, Response, RichText, Slider, Ui, vec2};

use crate::theme;
pub use bone_field::{BoneField, DraggedBone, matches};
pub use icon::Icon;
pub use transport::{Ruler, Transport};

// The columns of an inspector's row, in points.
const NAME_WIDTH: f32 = 104.0;
const NUMBER_WIDTH: f32 = 76.0;

/// A named control, with a tooltip and a reset.
pub struct Row<'a> {
    pub name: &'a str,
    pub help: &'a str,
    /// The reset shows only when it would do something.
    pub is_changed: bool,
}

/// A number in the unit that people think in.
pub struct Number<'a> {
    pub name: &'a str,
    /// What the slider covers.
    pub range: RangeInclusive<f32>,
    pub unit: &'a str,
    pub decimals: usize,
}

impl<'a> Row<'a> {
    pub fn new(name: &'a str, help: &'a str) -> Self {
        Self { name, help, is_changed: false }
    }

    /// Returns whether it was reset.
    pub fn show(&self, ui: &mut Ui, control: impl FnOnce(&mut Ui)) -> bool {
        let row = ui.horizontal(|ui| {
            let name =
                cell(ui, NAME_WIDTH, |ui| ui.add(Label::new(self.name).truncate().show_tooltip_when_elided(false)));
            name.on_hover_text(self.help);
            cell(ui, ui.available_width() - Icon::SIZE - ui.spacing().item_spacing.x, control);
            self.is_changed && Icon::Reset.button(ui, &format!("Reset {}", self.name.to_lowercase())).clicked()
        });
        row.inner
    }
}

fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let cell = ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            contents(ui)
        },
    );
    cell.inner
}

impl Number<'_> {
    /// A slider, and a box to type in. Returns the value if it was changed. Typing may go beyond the slider.
    pub fn show(&self, ui: &mut Ui, value: f32) -> Option<f32> {
        let mut edited = value;
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
        let slider =
            Slider::new(&mut edited, self.range.clone()).show_value(false).clamping(egui::SliderClamping::Never);
        let slider = slider.smart_aim(false).max_decimals(self.decimals);
        let is_slid = ui.add(slider).accessible_name(format!("{} slider", self.name)).changed();
        self.field(ui, NUMBER_WIDTH, "", if is_slid { edited } else { value }).or(is_slid.then_some(edited))
    }

    /// The least change that shows.
    fn step(&self) -> f32 {
        0.1_f32.powi(self.decimals as i32)
    }

    /// The box alone.
    fn field(&self, ui: &mut Ui, width: f32, prefix: &str, value: f32) -> Option<f32> {
        // Or it could be shown as -0.
        let mut edited = if value.abs() < 0.5 * self.step() { 0.0 } else { value };
        ui.spacing_mut().button_padding.x = 2.0;
        let field = DragValue::new(&mut edited)
            .prefix(RichText::new(prefix).weak())
            .suffix(self.unit)
            .fixed_decimals(self.decimals);
        let field = field.speed((self.range.end() - self.range.start()) / 300.0).update_while_editing(false);
        let response = ui.add_sized([width, ui.spacing().interact_size.y], field.clip_text(true));
        (response.accessible_name(self.name).changed() && edited.is_finite()).then_some(edited)
    }

    /// Three boxes across, for X, Y and Z.
    pub fn triple(&self, ui: &mut Ui, values: [f32; 3]) -> Option<[f32; 3]> {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (width, mut edited) = ((ui.available_width() - 6.0) / 3.0, values);
        for (value, axis) in edited.iter_mut().zip(["x", "y", "z"]) {
            let number = Number { name: &format!("{} {axis}", self.name), range: self.range.clone(), ..*self };
            *value = number.field(ui, width, &format!("{axis} "), *value).unwrap_or(*value);
        }
        (edited != values).then_some(edited)
    }

    /// A whole row, whose reset goes back to `usual`.
    pub fn row(&self, ui: &mut Ui, label: &str, help: &str, value: f32, usual: Option<f32>) -> Option<f32> {
        let mut edited = None;
        let is_changed = usual.is_some_and(|usual| (value - usual).abs() > 0.5 * self.step());
        let is_reset = Row { name: label, help, is_changed }.show(ui, |ui| edited = self.show(ui, value));
        if is_reset { usual } else { edited.map(|value| value.clamp(*self.range.start(), *self.range.end())) }
    }
}

/// A drop-down list across the rest of the row. Returns the place of what was picked.
pub fn choose(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<usize> {
    let mut picked = None;
    let list = egui::ComboBox::from_id_salt(name).width(ui.available_width()).height(340.0).truncate();
    let list = list.selected_text(current).show_ui(ui, |ui| {
        for (index, choice) in choices.into_iter().enumerate() {
            if ui.selectable_label(choice.as_ref() == current, choice.as_ref()).clicked() {
                picked = Some(index);
            }
        }
    });
    list.response.accessible_name(name);
    picked
}

/// Buttons of one width across the row. Returns the place of the one that was clicked.
pub fn segments(ui: &mut Ui, names: &[impl AsRef<str>], current: Option<usize>) -> Option<usize> {
    let row = ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
        let (count, mut clicked) = (names.len() as f32, None);
        let size = vec2(((ui.available_width() + 2.0) / count - 2.0).floor(), ui.spacing().interact_size.y);
        for (index, name) in names.iter().enumerate() {
            if ui.add_sized(size, Button::new(name.as_ref()).selected(current == Some(index))).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    row.inner
}

/// A button for the viewport's toolbar.
pub fn tool(ui: &mut Ui, name: &str, is_on: bool, help: &str) -> Response {
    ui.add(Button::selectable(is_on, name)).on_hover_text(help)
}

pub fn toggle(ui: &mut Ui, name: &str, is_on: &mut bool, help: &str) {
    *is_on ^= tool(ui, name, *is_on, help).clicked();
}

pub fn title(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).small().color(theme::FAINT).extra_letter_spacing(0.8)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.label(title(text));
        let rest = ui.available_rect_before_wrap();
        ui.painter().hline(rest.x_range(), rest.center().y, (1.0, theme::LINE));
    });
}

pub fn fold(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(title).default_open(is_open).show_unindented(ui, contents);
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

pub fn warning(ui: &mut Ui, text: &str) {
    let frame = egui::Frame::new().fill(theme::WARNING.gamma_multiply(0.12)).inner_margin(5).corner_radius(4);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(sentences(text)).color(theme::WARNING)).wrap());
    });
}

/// Words in place of a picture.
pub fn placard(ui: &mut Ui, text: &str) {
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::WELL);
    ui.centered_and_justified(|ui| ui.label(text));
}

/// A list that fills the rest of a panel.
pub fn scrolled(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}

/// An error, which is worded for a terminal, with a capital to each line that starts with a plain word.
pub fn sentences(message: &str) -> String {
    let line = |line: &str| {
        let line = line.trim();
        let is_word = line.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
        if is_word { capitalised(line) } else { line.to_owned() }
    };
    message.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// `leftUpperArm` or `max_step` as a person would write it.
pub fn words(name: &str) -> String {
    if matches!(name, "fabrik" | "ccd") {
        return name.to_uppercase();
    }
    let spaced = name.replace(['_', '.'], " ");
    let split =
        spaced.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
    capitalised(&split.collect::<String>())
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
