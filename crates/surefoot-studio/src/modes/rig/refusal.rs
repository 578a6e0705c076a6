//! Saying why a value was refused.

use eframe::egui::Ui;

use crate::widgets;
use crate::work::Desk;

pub fn show_refusal(ui: &mut Ui, desk: &Desk, field: &str) {
    if let Some(refusal) = desk.refusals.get(field) {
        widgets::warning(ui, &refusal.reason);
    }
}
