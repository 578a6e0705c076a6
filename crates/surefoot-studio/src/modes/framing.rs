//! Keeping the character in view.

use eframe::egui::Ui;

use crate::viewport::{Orbit, Posed};
use crate::widgets;
use crate::work::Desk;

/// A mode's camera, and whether it is to be aimed afresh.
pub struct Framing {
    pub orbit: Orbit,
    pub(super) wanted: Option<Aim>,
    /// How much room the whole character gets, as a multiple of the least.
    room: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Whole,
    Selection,
}

impl Framing {
    pub(super) fn new(yaw: f32, elevation: f32, room: f32) -> Self {
        Self { orbit: Orbit::new(yaw, elevation), wanted: Some(Aim::Whole), room }
    }

    pub(super) fn aim(&mut self, posed: &Posed, desk: &Desk) {
        if let Some(aim) = self.wanted.take() {
            let bone = desk.selection.bone.filter(|_| aim == Aim::Selection);
            let (centre, radius) = posed.bounds(bone);
            self.orbit.frame((centre, if bone.is_some() { radius } else { radius * self.room }), posed.size());
        }
    }

    /// The buttons that every toolbar starts with.
    pub(super) fn tools(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if widgets::tool(ui, "Frame", false, "Frame the selected bone, or the whole character (F)").clicked() {
            self.wanted = Some(Aim::Selection);
        }
        widgets::toggle(ui, "Bones", &mut desk.shows_bones, "Draw the skeleton through the mesh (B)");
    }
}
