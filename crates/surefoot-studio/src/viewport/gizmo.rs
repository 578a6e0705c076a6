//! Handles to click, move and turn. A mode lists its [`Control`]s each frame, and is told what was done to them.

use std::f32::consts::TAU;

use eframe::egui::{self, Color32, CursorIcon, PointerButton, Pos2, Rect, Role, Sense, Ui, WidgetInfo};
use surefoot::{Quat, Vec3};

use super::View;
use super::lens::Lens;
use crate::theme;

// Sizes on the screen, in points.
const ARROW: f32 = 72.0;
const RING: f32 = 52.0;
const DOT: f32 = 7.0;
/// How far outside a handle the pointer may be.
const SLACK: f32 = 6.0;
const RING_SIDES: u32 = 48;
const SNAP: f32 = 15_f32.to_radians();
const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

pub struct Control<K> {
    pub key: K,
    pub name: String,
    /// In world space.
    pub at: Vec3,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Moves across the view.
    Dot(Color32),
    /// The same, drawn as a pin.
    Pin,
    /// Move along the world's axes.
    Arrows,
    /// Turn about these axes.
    Rings(Quat),
}

pub enum Action<K> {
    Click(K),
    Grab(K),
    /// To this point.
    Move(K, Vec3),
    /// By this much since it was grabbed.
    Turn(K, Quat),
    /// Escape was pressed, and the drag is to be undone.
    Cancel,
}

/// One piece of a control, as it lies on the screen.
struct Piece<K> {
    key: K,
    form: Form,
    axis: usize,
    at: Vec3,
    /// One point for a dot, and otherwise a line.
    path: Vec<Pos2>,
}

struct Drag<K> {
    piece: Piece<K>,
    start: Pos2,
    /// For a ring: the pointer's travel that turns it by one radian.
    tangent: egui::Vec2,
    angle: f32,
}

pub struct Gizmo<K> {
    drag: Option<Drag<K>>,
    /// The key, form and axis under the pointer.
    hot: Option<(K, Form, usize)>,
    /// Until the button comes up after Escape.
    is_cancelled: bool,
}

impl<K> Default for Gizmo<K> {
    fn default() -> Self {
        Self { drag: None, hot: None, is_cancelled: false }
    }
}

impl<K: Copy + PartialEq> Gizmo<K> {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some() || self.is_cancelled
    }

    /// Whether the pointer is on a handle.
    pub fn is_hot(&self) -> bool {
        self.hot.is_some()
    }

    pub fn interact(&mut self, view: &View, controls: &[Control<K>]) -> Vec<Action<K>> {
        let (response, context) = (&view.response, &view.response.ctx);
        let under = |pointer: Option<Pos2>| nearest(&view.lens, controls, pointer?);
        let (pointer, mut actions) = (context.pointer_interact_pos(), Vec::new());
        if response.drag_started_by(PointerButton::Primary) {
            let start = context.input(|input| input.pointer.press_origin());
            self.drag = under(start).zip(start).map(|(piece, start)| Drag::new(piece, start));
            actions.extend(self.drag.as_ref().map(|drag| Action::Grab(drag.piece.key)));
        }
        if self.drag.is_some() && context.input(|input| input.key_pressed(egui::Key::Escape)) {
            (self.drag, self.is_cancelled) = (None, true);
            actions.push(Action::Cancel);
        }
        let snaps = context.input(|input| input.modifiers.command);
        actions.extend(self.drag.as_mut().zip(pointer).and_then(|(drag, to)| drag.follow(to, &view.lens, snaps)));
        if !response.dragged_by(PointerButton::Primary) {
            (self.drag, self.is_cancelled) = (None, false);
        }
        if response.clicked() {
            let dot = under(pointer).filter(|piece| piece.path.len() == 1);
            actions.extend(dot.map(|piece| Action::Click(piece.key)));
        }
        let identity = |piece: &Piece<K>| (piece.key, piece.form, piece.axis);
        self.hot = self.drag.as_ref().map(|drag| identity(&drag.piece)).or(under(view.hover()).as_ref().map(identity));
        if self.hot.is_some() {
            context.set_cursor_icon(if self.drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        actions
    }

    pub fn paint(&self, ui: &Ui, view: &View, controls: &[Control<K>]) {
        let is_hot = |piece: &Piece<K>| {
            let is_alike = |form: Form| std::mem::discriminant(&form) == std::mem::discriminant(&piece.form);
            self.hot.is_some_and(|(key, form, axis)| key == piece.key && axis == piece.axis && is_alike(form))
        };
        for control in controls {
            for piece in pieces(&view.lens, control) {
                let is_hot = is_hot(&piece);
                // The other arrows and rings would only hide what the drag does.
                if self.drag.is_none() || is_hot || piece.path.len() == 1 {
                    piece.paint(&view.painter, is_hot);
                }
                piece.announce(ui, &control.name);
            }
        }
        let hovered =
            controls.iter().find(|control| self.hot.is_some_and(|hot| (hot.0, hot.1) == (control.key, control.form)));
        match &self.drag {
            Some(Drag { piece: Piece { form: Form::Rings(_), .. }, angle, .. }) => {
                view.banner(&format!("{:+.0}°", angle.to_degrees()), theme::TEXT);
            }
            _ => hovered.into_iter().for_each(|control| view.tip(&control.name)),
        }
    }
}

impl<K: Copy> Drag<K> {
    fn new(piece: Piece<K>, start: Pos2) -> Self {
        let sides = piece.path.windows(2).filter(|side| side[0].distance(side[1]) > 0.1);
        let side = sides.min_by(|a, b| distance_to(a, start).total_cmp(&distance_to(b, start)));
        let tangent = side.map_or(egui::Vec2::X, |side| (side[1] - side[0]).normalized()) * RING;
        Self { piece, start, tangent, angle: 0.0 }
    }

    fn follow(&mut self, pointer: Pos2, lens: &Lens, snaps: bool) -> Option<Action<K>> {
        let Piece { key, form, axis, at, .. } = self.piece;
        let travel = |normal: Vec3| Some(lens.on_plane(pointer, at, normal)? - lens.on_plane(self.start, at, normal)?);
        match form {
            Form::Dot(_) | Form::Pin => Some(Action::Move(key, at + travel(lens.axes[2])?)),
            Form::Arrows => {
                let (axis, back) = (AXES[axis], lens.axes[2]);
                Some(Action::Move(key, at + axis * travel(back - axis * back.dot(axis))?.dot(axis)))
            }
            Form::Rings(frame) => {
                let angle = (pointer - self.start).dot(self.tangent) / self.tangent.length_sq();
                self.angle = if snaps { (angle / SNAP).round() * SNAP } else { angle };
                Some(Action::Turn(key, Quat::from_axis_angle(frame * AXES[axis], self.angle)))
            }
        }
    }
}

impl<K> Piece<K> {
    fn paint(&self, painter: &egui::Painter, is_hot: bool) {
        let (tip, grown) = (self.path[self.path.len() - 1], if is_hot { 1.5 } else { 0.0 });
        let color = if is_hot { theme::GOLD } else { theme::AXES[self.axis] };
        match self.form {
            Form::Dot(color) => {
                painter.circle(tip, DOT + grown, theme::SCRIM, (2.0, if is_hot { Color32::WHITE } else { color }));
                painter.circle_filled(tip, DOT - 3.5 + grown, color);
            }
            Form::Pin => {
                let head = tip + egui::vec2(7.0, -19.0);
                painter.circle(tip, DOT + grown, theme::PIN.gamma_multiply(0.45), (2.0, theme::PIN));
                painter.line_segment([tip, head], (4.0, theme::SCRIM));
                painter.line_segment([tip, head], (2.0, Color32::WHITE));
                painter.circle(head, 6.5 + grown, theme::PIN, (1.5, Color32::WHITE));
            }
            Form::Arrows | Form::Rings(_) => {
                painter.line(self.path.clone(), (4.5 + grown, theme::SCRIM.gamma_multiply(0.6)));
                painter.line(self.path.clone(), (2.5 + grown, color));
            }
        }
        if self.form == Form::Arrows {
            let way = (tip - self.path[0]).normalized();
            let corners = vec![tip + way * 11.0, tip - way.rot90() * 5.5, tip + way.rot90() * 5.5];
            painter.add(egui::Shape::convex_polygon(corners, color, (1.0, theme::SCRIM)));
        }
    }

    /// Gives it a name and a place that assistive tools can find.
    fn announce(&self, ui: &Ui, control: &str) {
        let name = match self.form {
            Form::Dot(_) | Form::Pin => control.to_owned(),
            Form::Arrows => format!("{control}: {} arrow", ["x", "y", "z"][self.axis]),
            Form::Rings(_) => format!("{control}: {} ring", ["x", "y", "z"][self.axis]),
        };
        let rect = Rect::from_center_size(self.path[self.path.len() * 3 / 4], egui::Vec2::splat(2.0));
        let response = ui.interact(rect, ui.scope_id().with(("handle", &name)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, &name));
    }
}

fn pieces<K: Copy>(lens: &Lens, control: &Control<K>) -> Vec<Piece<K>> {
    let Control { key, at, form, .. } = *control;
    let unit = lens.units_per_point(at);
    let piece = |axis: usize, points: Vec<Vec3>| {
        let path: Vec<Pos2> = points.into_iter().map(|point| lens.project(point)).collect::<Option<_>>()?;
        // An arrow that points at the viewer cannot be dragged.
        let is_usable = form != Form::Arrows || path[0].distance(path[1]) > 0.2 * ARROW;
        (is_usable && !path.is_empty()).then_some(Piece { key, form, axis, at, path })
    };
    let points = |axis: usize| match form {
        Form::Dot(_) | Form::Pin => vec![at],
        Form::Arrows => [2.0 * DOT, ARROW].map(|length| at + AXES[axis] * (length * unit)).into(),
        Form::Rings(frame) => near_arc(frame * AXES[axis], lens).map(|spoke| at + spoke * (RING * unit)).collect(),
    };
    let count = if matches!(form, Form::Dot(_) | Form::Pin) { 1 } else { 3 };
    (0..count).filter_map(|axis| piece(axis, points(axis))).collect()
}

/// The spokes of the half of a ring that faces the viewer, or of all of it when it is seen nearly flat on.
fn near_arc(axis: Vec3, lens: &Lens) -> impl Iterator<Item = Vec3> {
    let [right, _, back] = lens.axes;
    let nearest = (back - axis * back.dot(axis)).normalize_or(right);
    let span = if back.dot(axis).abs() > 0.85 { TAU } else { 0.56 * TAU };
    (0..=RING_SIDES)
        .map(move |side| Quat::from_axis_angle(axis, span * (side as f32 / RING_SIDES as f32 - 0.5)) * nearest)
}

/// Dots win over the lines that pass them.
fn nearest<K: Copy>(lens: &Lens, controls: &[Control<K>], pointer: Pos2) -> Option<Piece<K>> {
    let gap = |piece: &Piece<K>| match (&piece.path[..], piece.form) {
        ([dot], Form::Pin) => distance_to(&[*dot, *dot + egui::vec2(7.0, -19.0)], pointer) - DOT,
        ([dot], _) => dot.distance(pointer) - DOT,
        ([from, to], _) => distance_to(&[*from, *to + (*to - *from).normalized() * 10.0], pointer),
        (path, _) => path.windows(2).map(|side| distance_to(side, pointer)).fold(f32::INFINITY, f32::min),
    };
    let all = controls.iter().flat_map(|control| pieces(lens, control));
    all.filter(|piece| gap(piece) < SLACK).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn distance_to(side: &[Pos2], point: Pos2) -> f32 {
    let line = side[1] - side[0];
    let along = ((point - side[0]).dot(line) / line.length_sq().max(1e-6)).clamp(0.0, 1.0);
    point.distance(side[0] + line * along)
}
