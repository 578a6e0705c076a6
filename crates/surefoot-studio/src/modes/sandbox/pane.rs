//! One solver's quarter of the sandbox.

use eframe::egui::{self, Align2, Color32, CursorIcon, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::attempts::Attempt;
use crate::theme;
use crate::work::Sandbox;

/// The part of the plane that a pane shows, in chain lengths: its middle and its size.
const WINDOW: (Pos2, egui::Vec2) = (pos2(0.25, 0.42), vec2(1.5, 1.35));

pub struct Pane {
    painter: Painter,
    rect: Rect,
    /// Points to the chain's length.
    zoom: f32,
}

impl Pane {
    pub fn new(ui: &Ui, rect: Rect) -> Self {
        Self { painter: ui.painter_at(rect), rect, zoom: (rect.size() / WINDOW.1).min_elem().max(1.0) }
    }

    fn on_screen(&self, point: impl Into<Pos2>) -> Pos2 {
        self.rect.center() + (point.into() - WINDOW.0) * vec2(self.zoom, -self.zoom)
    }

    pub fn drag_handles(&self, ui: &Ui, solver: &str, setup: &mut Sandbox) {
        let pole = setup.pole;
        for (name, point) in [("pole", &mut setup.pole), ("target", &mut setup.target)] {
            let rect = Rect::from_center_size(self.on_screen(*point), egui::Vec2::splat(28.0));
            let response =
                ui.interact(rect, ui.scope_id().with((solver, name)), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
            response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, format!("{solver} {name}")));
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let from_middle = self.rect.shrink(10.0).clamp(pointer) - self.rect.center();
                *point = (WINDOW.0 + from_middle / vec2(self.zoom, -self.zoom)).into();
            }
        }
        setup.has_pole |= setup.pole != pole;
    }

    pub fn paint(&self, attempts: &[Attempt], setup: &Sandbox, color: Color32) {
        let (painter, root) = (&self.painter, self.on_screen([0.0, 0.0]));
        painter.rect_filled(self.rect, 6.0, theme::WELL);
        painter.circle(root, self.zoom, theme::PANEL.gamma_multiply(0.5), (1.0, theme::LINE));
        let path = |attempt: &Attempt| attempt.joints.iter().map(|&joint| self.on_screen(joint)).collect::<Vec<_>>();
        let Some((last, earlier)) = attempts.split_last() else { return };
        for (index, attempt) in earlier.iter().enumerate() {
            painter.line(
                path(attempt),
                (1.5, if index == 0 { theme::FAINT.gamma_multiply(0.6) } else { color.gamma_multiply(0.25) }),
            );
        }
        path(last).windows(2).for_each(|ends| _ = painter.line_segment([ends[0], ends[1]], (5.0, color)));
        path(last).into_iter().for_each(|joint| _ = painter.circle(joint, 4.0, theme::WELL, (1.5, theme::TEXT)));
        painter.rect_filled(Rect::from_center_size(root, egui::Vec2::splat(11.0)), 2.0, theme::TEXT);
        let pole = if setup.has_pole { ("pole", theme::POLE) } else { ("pole: drag to use", theme::FAINT) };
        for ((name, color), point) in [(pole, setup.pole), (("target", theme::GOLD), setup.target)] {
            painter.circle(self.on_screen(point), 9.0, color.gamma_multiply(0.25), (2.0, color));
            painter.text(self.on_screen(point) + vec2(0.0, 14.0), Align2::CENTER_TOP, name, theme::small(), color);
        }
    }

    pub fn caption(&self, solver: &str, attempt: Option<&Attempt>, color: Color32) {
        let room = self.rect.shrink(10.0);
        self.painter.text(room.left_top(), Align2::LEFT_TOP, solver, egui::FontId::proportional(16.0), color);
        let outcome = match attempt {
            Some(Attempt { reach: Some(reach), .. }) if reach.reached() => {
                format!("Reached in {}", reach.iterations.max(1))
            }
            Some(attempt) => format!("Misses by {:.1}%", attempt.miss * 1e2),
            None => "It cannot solve this chain".to_owned(),
        };
        self.painter.text(room.right_top(), Align2::RIGHT_TOP, outcome, theme::body(), theme::TEXT);
    }
}
