//! What every mode does.

use eframe::egui::Ui;

use crate::viewport::Gpu;
use crate::widgets::Transport;
use crate::work::Desk;

/// Each frame calls `update` first, and `viewport` last.
pub trait Mode {
    /// Catches up with the desk, and moves on by `dt` seconds.
    fn update(&mut self, desk: &mut Desk, dt: f32);
    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk);
    fn timeline(&mut self, ui: &mut Ui, desk: &mut Desk);
    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, gpu: Option<&mut Gpu>);
    fn transport(&mut self) -> &mut Transport;
    /// What can be done now, for the status bar.
    fn hint(&self) -> &'static str;

    /// Aims the camera at the selection, or at the whole character.
    fn frame(&mut self) {}

    /// Takes back the last piece of something that is not yet in the document. Returns whether there was one.
    fn undo_draft(&mut self) -> bool {
        false
    }

    fn pause_at(&mut self, time: f32, _: &mut Desk) {
        self.transport().seek(time);
    }
}
