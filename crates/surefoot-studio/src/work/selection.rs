//! The bones that the tree, the fields and the viewport point at.

use eframe::egui;

/// In seconds.
const PING_LENGTH: f32 = 1.6;

#[derive(Default)]
pub struct Selection {
    pub bone: Option<usize>,
    /// Under the pointer in a list, during this frame.
    pub hovered: Option<usize>,
    /// The tree is yet to open and scroll to this one.
    pub unrevealed: Option<usize>,
    /// A bone that flashes, and the share of that which is over.
    pub ping: Option<(usize, f32)>,
}

impl Selection {
    pub fn select(&mut self, bone: usize) {
        (self.bone, self.unrevealed) = (Some(bone), Some(bone));
    }

    /// Shows where a bone is, and leaves the selection alone.
    pub fn start_ping(&mut self, bone: usize) {
        (self.ping, self.unrevealed) = (Some((bone, 0.0)), Some(bone));
    }

    pub fn end_frame(&mut self, context: &egui::Context) {
        self.hovered = None;
        if let Some((bone, age)) = self.ping {
            let age = age + context.input(|input| input.stable_dt).min(0.1) / PING_LENGTH;
            self.ping = (age < 1.0).then_some((bone, age));
            context.request_repaint();
        }
    }
}
