//! Pose mode: pins, handles, a library of poses, and a move made of them.

mod board;
mod handles;
mod inspector;
mod keys;
mod library;

use std::sync::Arc;

use eframe::egui::{Key, Ui};
use surefoot::{Humanoid, Transform};

use self::board::{Board, FRAME};
use self::handles::Handles;
use self::library::Library;
use super::framing::{Aim, Framing};
use super::input::is_pressed;
use super::mode::Mode;
use crate::viewport::{self, Gpu, Posed, View};
use crate::widgets::{self, Transport};
use crate::work::{Character, Desk};

pub struct PoseMode {
    /// Or why the character cannot be posed.
    pub board: Result<Board, String>,
    framing: Framing,
    transport: Transport,
    /// The character, its number and its map that the board was made from.
    seen: Option<(Arc<Character>, u64, Option<Humanoid>)>,
    handles: Handles,
    library: Library,
    inspector: inspector::Inspector,
    shows_boxes: bool,
}

impl Default for PoseMode {
    fn default() -> Self {
        Self {
            board: Err(String::new()),
            framing: Framing::new(-0.5, 0.17, 1.1),
            transport: Transport::new(FRAME, false),
            seen: None,
            handles: Handles::default(),
            library: Library::default(),
            inspector: inspector::Inspector::default(),
            shows_boxes: false,
        }
    }
}

impl Mode for PoseMode {
    fn update(&mut self, desk: &mut Desk, dt: f32) {
        self.follow_character(desk);
        let (Ok(board), transport) = (&mut self.board, &mut self.transport) else { return };
        transport.end = desk.document.keys.last().map_or(0.0, |key| key.time);
        transport.span = transport.span.max(keys::span(transport.end));
        transport.is_playing &= transport.end > 0.0;
        transport.advance(dt);
        board.catch_up(desk, transport);
        desk.shown_pose = Some(board.poser.pose());
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        match &mut self.board {
            Ok(board) => widgets::scrolled(ui, "pose", |ui| {
                ui.add_enabled_ui(!self.transport.is_playing, |ui| {
                    self.inspector.show(ui, desk, board, &mut self.handles)
                });
            }),
            Err(reason) => widgets::warning(ui, reason),
        }
    }

    fn timeline(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Ok(board) = &mut self.board else { return };
        self.library.show(ui, desk, board);
        keys::show(ui, desk, board, &mut self.transport);
    }

    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, gpu: Option<&mut Gpu>) {
        self.update(desk, 0.0);
        let (rect, character) = (ui.available_rect_before_wrap(), desk.character.clone());
        let Ok(board) = &mut self.board else {
            return widgets::placard(ui, "Posing needs a humanoid with knees and elbows.");
        };
        if self.framing.wanted.is_some() {
            self.framing.aim(&Posed::new(&character, Transform::IDENTITY, board.poser.joints()), desk);
        }
        if is_pressed(ui, Key::Escape) && !self.handles.is_dragging() {
            desk.selection.bone = None;
        }
        let (mut view, is_editing) = (View::new(ui, "Viewport", rect, &self.framing.orbit), !self.transport.is_playing);
        if is_editing {
            self.handles.interact(&view, desk, board);
        }
        view.navigate(&mut self.framing.orbit, !self.handles.is_dragging());

        let posed = Posed::new(&character, Transform::IDENTITY, board.poser.joints());
        let mut list = view.list(posed.size(), &board.floor);
        posed.draw(&mut list, desk.shows_bones);
        board.draw_boxes(&mut list, self.transport.time, self.shows_boxes);
        if is_editing {
            self.handles.pick_part(&view, &posed, desk, &mut list);
            posed.mark_selection(&view, &mut list, desk, None);
            self.handles.paint(ui, &view, desk, board);
        }
        view.show(&list, gpu);
        viewport::toolbar(ui, rect, |ui| {
            self.framing.tools(ui, desk);
            widgets::toggle(ui, "Hurt boxes", &mut self.shows_boxes, "Draw the box that is fitted to each part");
        });
    }

    fn transport(&mut self) -> &mut Transport {
        &mut self.transport
    }

    fn hint(&self) -> &'static str {
        "Drag a dot to move it · Click a hand's or foot's dot to pin it · Click a part to turn it · K keys the pose"
    }

    fn frame(&mut self) {
        self.framing.wanted = Some(Aim::Selection);
    }
}

impl PoseMode {
    fn follow_character(&mut self, desk: &Desk) {
        let (subject, humanoid) = (desk.revision.subject, desk.rig.humanoid());
        match &self.seen {
            Some((character, _, map)) if Arc::ptr_eq(character, &desk.character) && map.as_ref() == humanoid => return,
            Some((_, seen, _)) if *seen == subject => self.library.forget_thumbnails(),
            _ => {
                *self = Self::default();
                let facing = desk.rig.facing();
                self.framing.orbit.yaw += facing.x.atan2(facing.z);
            }
        }
        if self.board.as_ref().is_ok_and(|board| board.shows_move) {
            self.transport.seek(self.transport.time);
        }
        self.seen = Some((desk.character.clone(), subject, humanoid.cloned()));
        self.board = Board::new(desk).map_err(|error| format!("{} cannot be posed: {error:#}", desk.character.name()));
    }
}
