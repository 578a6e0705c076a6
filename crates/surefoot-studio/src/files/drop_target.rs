//! What the window shows while a file is dragged over it.

use eframe::egui::{Align2, Context, FontId, Id, LayerId, Order};

use crate::theme;

/// Covers the window while a file is held over it.
pub fn show(context: &Context) {
    if context.input(|input| !input.raw.hovered_files.is_empty()) {
        let (painter, rect) =
            (context.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop"))), context.content_rect());
        let text = "Drop a character, clips, a level, a rig, a pose, a move or a project";
        painter.rect_filled(rect, 0.0, theme::SCRIM);
        painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(22.0), theme::TEXT);
    }
}
