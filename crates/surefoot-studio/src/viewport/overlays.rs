//! The runtime's debug lines, and the switches for them.

use eframe::egui::{self, Color32, Ui};
use surefoot::{Line, LineKind};
use surefoot_stage::draw::{DrawList, Mark};

use crate::theme;

/// Each kind, with its name, its colour, its width and whether it starts on.
const KINDS: [(LineKind, &str, Color32, f32, bool); 8] = [
    (LineKind::Ray, "Rays", Color32::from_rgb(236, 120, 20), 1.2, false),
    (LineKind::Hit, "Hits", Color32::from_rgb(226, 40, 60), 2.5, false),
    (LineKind::Sole, "Soles", Color32::from_rgb(0, 150, 170), 2.0, false),
    (LineKind::Foothold, "Planned footholds", Color32::from_rgb(20, 170, 70), 2.5, true),
    (LineKind::Swing, "Swing paths", Color32::from_rgb(30, 110, 240), 2.0, true),
    (LineKind::Ground, "Traced ground", Color32::from_rgb(150, 100, 40), 2.0, false),
    (LineKind::Target, "Hand and other targets", Color32::from_rgb(220, 40, 190), 2.0, true),
    (LineKind::Sight, "Line of sight", Color32::from_rgb(140, 80, 230), 1.5, false),
];

pub struct Overlays([bool; KINDS.len()]);

impl Default for Overlays {
    fn default() -> Self {
        Self(KINDS.map(|(.., is_on)| is_on))
    }
}

impl Overlays {
    pub fn menu(&mut self, ui: &mut Ui) {
        let button = ui.add(egui::Button::new("Overlays").frame_when_inactive(false));
        egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            for ((_, name, color, ..), is_on) in KINDS.into_iter().zip(&mut self.0) {
                ui.horizontal(|ui| {
                    let (key, _) = ui.allocate_exact_size(egui::vec2(14.0, 4.0), egui::Sense::hover());
                    ui.painter().rect_filled(key, 2.0, color);
                    ui.checkbox(is_on, name);
                });
            }
        });
    }

    pub fn draw(&self, lines: &[Line], list: &mut DrawList) {
        for ((kind, _, color, width, _), _) in KINDS.into_iter().zip(self.0).filter(|(_, is_on)| *is_on) {
            let mark = |line: &Line| Mark::line(line.from, line.to, theme::linear(color)).with_width(width).through();
            list.marks.extend(lines.iter().filter(|line| line.kind == kind).map(mark));
        }
    }
}
