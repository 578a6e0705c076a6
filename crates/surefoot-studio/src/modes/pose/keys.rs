//! The move on the timeline.

use eframe::egui::{self, Align, Button, Key, Layout, Rect, Role, Sense, Shape, TextEdit, Ui, WidgetInfo, pos2, vec2};
use surefoot::posing::{Easing, MoveKey, Pose};

use super::board::{Board, FRAME, at};
use super::library::DraggedPose;
use crate::modes::input::{is_deleting, is_pressed};
use crate::theme;
use crate::widgets::{self, Row, Ruler, Transport};
use crate::work::Desk;

/// In seconds: how far the playhead goes on from a new last key, so that the next pose does not replace it.
const NEXT_KEY: f32 = 0.4;
/// In leg lengths: a pin that holds a hand or foot further than this from its pose was probably left on.
const STRAINED: f32 = 0.2;

/// The seconds that the ruler needs for a move of this length.
pub fn span(end: f32) -> f32 {
    (end + 2.0 * NEXT_KEY).ceil().max(2.0)
}

/// Replaces the pose of any key that is already there.
fn put(keys: &mut Vec<MoveKey>, time: f32, pose: Pose) {
    match at(keys, time) {
        Some(key) => keys[key].pose = pose,
        None => keys.insert(
            keys.partition_point(|key| key.time < time),
            MoveKey::new(time, pose).with_easing(Easing::SineInOut),
        ),
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, board: &mut Board, transport: &mut Transport) {
    ui.horizontal(|ui| {
        transport.buttons(ui, &transport.clock());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, desk, board, transport);
        });
    });
    let keys = &mut desk.document.keys;
    // The scale holds still under a key that is being dragged.
    if !ui.input(|input| input.pointer.any_down()) {
        transport.span = span(transport.end.max(transport.time - NEXT_KEY));
    }
    let ruler = transport.ruler(ui, 26.0, 1.0);
    if let Some((first, last)) = keys.first().zip(keys.last()) {
        ui.painter().hline(ruler.x(first.time)..=ruler.x(last.time), ruler.track.center().y, (3.0, theme::LINE));
    } else {
        let text = "Press K to key the pose, or drag one here from the library";
        ui.painter().text(ruler.track.center(), egui::Align2::CENTER_CENTER, text, theme::body(), theme::FAINT);
    }
    ruler.playhead(ui, transport.time);
    (0..keys.len()).for_each(|key| diamond(ui, &ruler, keys, key, transport));
    accept_drop(ui, &ruler, keys, transport);
}

/// From right to left.
fn buttons(ui: &mut Ui, desk: &mut Desk, board: &mut Board, transport: &mut Transport) {
    let keys = &mut desk.document.keys;
    let delete = ui.add_enabled(board.key.is_some(), Button::new("Delete key"));
    if let Some(key) = board.key.take_if(|_| delete.clicked() || is_deleting(ui)) {
        keys.remove(key);
    }
    let add = ui.button("Add key").on_hover_text("Put the pose on the timeline, at the playhead (K)");
    if add.clicked() || is_pressed(ui, Key::K) {
        let time = transport.snapped(transport.time);
        put(keys, time, board.poser.pose());
        transport.is_playing = false;
        transport.time = if time >= transport.end { time + NEXT_KEY } else { time };
    }
    let help = "Bring back the pose that you made before moving the playhead";
    if board.hides_work(&desk.document)
        && !transport.is_playing
        && ui.button("Unkeyed pose").on_hover_text(help).clicked()
    {
        let pose = desk.document.pose.clone();
        board.change(desk, |poser| poser.set_pose(&pose));
    }
}

/// A key can be dragged as far as its neighbours.
fn diamond(ui: &Ui, ruler: &Ruler, keys: &mut [MoveKey], key: usize, transport: &mut Transport) {
    let rect = Rect::from_center_size(pos2(ruler.x(keys[key].time), ruler.track.center().y), vec2(16.0, 22.0));
    let response = ui.interact(rect, ui.scope_id().with(("key", key)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::GraphicsObject, true, format!("Key {}", key + 1)));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let earliest = key.checked_sub(1).map_or(0.0, |before| keys[before].time + FRAME);
        let latest = keys.get(key + 1).map_or(f32::MAX, |after| after.time - FRAME);
        if earliest <= latest {
            keys[key].time = transport.snapped(ruler.time_at(pointer.x)).clamp(earliest, latest);
        }
    }
    if response.clicked() || response.dragged() {
        transport.seek(keys[key].time);
    }
    let (centre, size) = (pos2(ruler.x(keys[key].time), rect.center().y), if response.hovered() { 9.0 } else { 7.5 });
    let color = if at(keys, transport.time) == Some(key) { theme::GOLD } else { theme::TEXT };
    let corners = [vec2(0.0, -size), vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0)].map(|corner| centre + corner);
    ui.painter().add(Shape::convex_polygon(corners.into(), color, (1.0, theme::WELL)));
    response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
}

fn accept_drop(ui: &Ui, ruler: &Ruler, keys: &mut Vec<MoveKey>, transport: &mut Transport) {
    let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|&pointer| ruler.response.rect.contains(pointer)) else {
        return;
    };
    let Some(held) = egui::DragAndDrop::payload::<DraggedPose>(ui.ctx()) else { return };
    let time = transport.snapped(ruler.time_at(pointer.x));
    ui.painter().vline(ruler.x(time), ruler.track.y_range(), (2.0, theme::GOLD));
    if ui.input(|input| input.pointer.any_released()) {
        put(keys, time, held.0.clone());
        transport.seek(time);
    }
}

pub fn inspector(ui: &mut Ui, desk: &mut Desk, board: &Board) {
    widgets::heading(ui, "Move");
    Row::new("Name", "Its clip has this name too.").show(ui, |ui| {
        ui.add_sized([ui.available_width(), 21.0], TextEdit::singleline(&mut desk.document.move_name))
            .accessible_name("Move name");
    });
    if let Some(key) = board.key.and_then(|key| desk.document.keys.get_mut(key)) {
        Row::new("Easing", "How the move arrives at this key from the one before.").show(ui, |ui| {
            let name = |easing: &Easing| widgets::words(easing.name());
            let picked = widgets::choose(ui, "Easing", &name(&key.easing), Easing::ALL.iter().map(name));
            key.easing = picked.map_or(key.easing, |picked| Easing::ALL[picked]);
        });
        widgets::note(ui, "The playhead is on a key, so edits change that key.");
    }
    let strained = board.fitted.iter().flat_map(|fitted| fitted.held_pins());
    for (time, limb, _) in strained.filter(|pin| pin.2 > STRAINED * board.poser.puppet().leg_length()) {
        let part = widgets::words(limb.end().name()).to_lowercase();
        widgets::warning(
            ui,
            &format!(
                "The {part} is pinned in the key at {time:.2} s and the one before, so it stays put. Unpin it in one of them if it should move."
            ),
        );
    }
}
