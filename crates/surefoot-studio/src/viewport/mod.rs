//! The 3D view: its camera, its picture, and the handles over it.

mod gizmo;
pub mod gpu;
mod lens;
mod orbit;
pub mod overlays;
mod posed;

pub use gizmo::{Action, Control, Form, Gizmo};
pub use gpu::Gpu;
pub use lens::Lens;
pub use orbit::Orbit;
pub(crate) use orbit::drawn;
pub use posed::Posed;

use eframe::egui::{self, Color32, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use surefoot::Vec3;
use surefoot_stage::draw::{DrawList, Scenery};

use crate::theme;

/// Towards the sun, which stays put as the camera goes round.
const SUN: glam::Vec3 = glam::Vec3::new(-0.45, 0.85, 0.35);

/// One picture on the screen, during one frame.
pub struct View {
    pub response: Response,
    pub lens: Lens,
    pub painter: Painter,
    /// Where the picture goes, under whatever is painted over it.
    picture: egui::layers::ShapeIdx,
}

impl View {
    pub fn new(ui: &Ui, name: &str, rect: Rect, orbit: &Orbit) -> Self {
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let painter = ui.painter_at(rect);
        Self { response, lens: Lens::new(orbit.camera(), rect), picture: painter.add(egui::Shape::Noop), painter }
    }

    /// Orbits, pans and zooms. The left button does so only if no handle wants it.
    pub fn navigate(&mut self, orbit: &mut Orbit, is_left_free: bool) {
        let (response, context) = (&self.response, &self.response.ctx);
        let (is_shifted, drag) = (context.input(|input| input.modifiers.shift), response.drag_delta());
        if response.dragged() && (is_left_free || !response.dragged_by(PointerButton::Primary)) {
            if is_shifted || response.dragged_by(PointerButton::Middle) {
                orbit.pan(drag * self.lens.units_per_point(orbit.target()));
            } else {
                orbit.turn(drag);
            }
        }
        if response.contains_pointer() {
            orbit.zoom(context.input(|input| (input.smooth_scroll_delta.y * 0.003).exp() * input.zoom_delta()));
        }
        self.lens = Lens::new(orbit.camera(), response.rect);
    }

    /// The pointer, while it is over the picture and is dragging nothing.
    pub fn hover(&self) -> Option<Pos2> {
        self.response.hover_pos().filter(|_| !self.response.dragged())
    }

    /// An empty picture of a subject of this size.
    pub fn list(&self, size: f32, scenery: &Scenery) -> DrawList {
        DrawList { light: SUN.normalize(), scenery: scenery.shapes.clone(), ..DrawList::new(self.lens.camera, size) }
    }

    pub fn show(&self, list: &DrawList, gpu: Option<&mut Gpu>) {
        let rect = self.response.rect;
        let pixels = (rect.size() * self.painter.pixels_per_point()).round();
        let shape = match gpu {
            Some(gpu) => {
                let texture = gpu.draw(list, [pixels.x as u32, pixels.y as u32], self.painter.pixels_per_point());
                egui::Shape::image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE)
            }
            None => egui::Shape::rect_filled(rect, 0.0, theme::WELL),
        };
        self.painter.set(self.picture, shape);
        self.compass();
    }

    /// The world's axes, in a corner.
    fn compass(&self) {
        let (centre, [right, up, _]) = (self.response.rect.left_bottom() + egui::vec2(32.0, -32.0), self.lens.axes);
        self.painter.circle_filled(centre, 25.0, theme::SCRIM.gamma_multiply(0.75));
        for ((axis, color), name) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().zip(theme::AXES).zip(["x", "y", "z"]) {
            let way = egui::vec2(axis.dot(right), -axis.dot(up));
            self.painter.line_segment([centre, centre + way * 12.0], (2.0, color));
            // The letter of an axis that points nearly at the viewer would lie on the others.
            if way.length() > 0.5 {
                let place = centre + way * 12.0 + way.normalized() * 6.0;
                self.painter.text(place, egui::Align2::CENTER_CENTER, name, theme::small(), theme::TEXT);
            }
        }
    }

    /// Words on a dark plate, which read over any picture.
    pub fn tag(&self, at: Pos2, anchor: egui::Align2, text: &str, color: Color32) {
        let galley = self.painter.layout(text.to_owned(), theme::body(), color, self.response.rect.width() - 144.0);
        let plate = anchor.anchor_size(at, galley.size() + egui::vec2(14.0, 7.0));
        let room = self.response.rect.shrink(4.0);
        let plate = plate
            .translate((room.max - plate.max).min(egui::Vec2::ZERO) + (room.min - plate.min).max(egui::Vec2::ZERO));
        // On a layer of their own, so that no handle is painted over them.
        let painter = self.painter.clone().with_layer_id(egui::LayerId::new(egui::Order::Middle, self.response.id));
        painter.rect_filled(plate, 5.0, theme::SCRIM);
        painter.galley(plate.center() - galley.size() / 2.0, galley, color);
    }

    /// Words across the bottom of the picture.
    pub fn banner(&self, text: &str, color: Color32) {
        self.tag(self.response.rect.center_bottom() - egui::vec2(0.0, 12.0), egui::Align2::CENTER_BOTTOM, text, color);
    }

    /// Words that follow the pointer.
    pub fn tip(&self, text: &str) {
        if let Some(pointer) = self.hover() {
            self.tag(pointer + egui::vec2(16.0, 14.0), egui::Align2::LEFT_TOP, text, theme::TEXT);
        }
    }
}

/// A row of buttons over the top of the viewport.
pub fn toolbar(ui: &mut Ui, over: Rect, buttons: impl FnOnce(&mut Ui)) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let strip = over.shrink(8.0).with_max_y(over.top() + 14.0 + ui.spacing().interact_size.y);
    let mut row = ui.new_child(egui::UiBuilder::new().max_rect(strip).layout(layout));
    egui::Frame::new().fill(theme::BAR).inner_margin(3).corner_radius(6).show(&mut row, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        buttons(ui);
    });
}
