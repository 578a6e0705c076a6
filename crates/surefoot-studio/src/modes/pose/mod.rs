//! Pose mode: pins, handles, a library of poses, and a move made of them.

mod handles;
mod inspector;
mod keys;
mod library;

use std::sync::Arc;

use anyhow::Context;
use eframe::egui::{Key, Ui};
use surefoot::posing::{FittedMove, MoveBox, MoveKey, OrientedBox, Pose, Poser, Puppet};
use surefoot::{Humanoid, Transform};
use surefoot_stage::draw::{DrawList, Mark, Scenery};

use super::{Aim, Framing, Mode};
use crate::theme;
use crate::viewport::{self, Gpu, Posed, View, drawn};
use crate::widgets::{self, Transport};
use crate::work::{Character, Desk};
use handles::Handles;
use library::Library;

const FRAME: f32 = 1.0 / 60.0;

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

/// The character as it stands now, and the move that it can play.
pub struct Board {
    pub poser: Poser,
    /// The document's pose when the poser last agreed with it. Scrubbing changes only the poser.
    pose: Pose,
    /// The document's move, and the same made ready for this character.
    source: (Vec<MoveKey>, Vec<MoveBox>),
    fitted: Option<FittedMove>,
    /// The key under the playhead, which edits go into.
    key: Option<usize>,
    floor: Scenery,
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

impl Board {
    fn new(desk: &Desk) -> anyhow::Result<Self> {
        let humanoid = desk.rig.humanoid().context("it is not a humanoid\nname its parts on Rig mode's Body page")?;
        let puppet = Puppet::new(desk.character.skeleton(), humanoid, &desk.character.model().skin_points())?;
        let floor = Scenery::floor(drawn(puppet.pose_space().translation), 60.0 * desk.character.size);
        let (mut poser, pose) = (Poser::new(&puppet), desk.document.pose.clone());
        poser.set_pose(&pose);
        Ok(Self { poser, pose, source: Default::default(), fitted: None, key: None, floor })
    }

    /// Follows whatever else has changed the document, such as an undo.
    fn catch_up(&mut self, desk: &Desk, transport: &Transport) {
        let document = &desk.document;
        self.key = keys::at(&document.keys, transport.time).filter(|_| !transport.is_playing);
        if (&self.source.0, &self.source.1) != (&document.keys, &document.boxes) {
            self.source = (document.keys.clone(), document.boxes.clone());
            self.fitted = document.motion().ok().map(|motion| self.poser.puppet().fit(&motion));
        }
        if self.pose != document.pose {
            self.pose = document.pose.clone();
            self.poser.set_pose(self.key.map_or(&self.pose, |key| &document.keys[key].pose));
        }
    }

    /// Shows the move at a time, with the pins and hand shapes of the key before it.
    fn show_move(&mut self, time: f32) {
        let (Some(fitted), keys) = (&self.fitted, &self.source.0) else { return };
        let before = &keys[keys.partition_point(|key| key.time <= time + 0.5 * FRAME).saturating_sub(1)];
        let mut joints = self.poser.joints().to_vec();
        fitted.sample(time, &mut joints);
        let tween = self.poser.puppet().capture(&joints).with_pins(before.pose.pins());
        let shaped = surefoot::Side::BOTH.into_iter().filter_map(|side| Some((side, before.pose.hand(side)?)));
        let on_key = shaped.fold(tween.clone(), |pose, (side, shape)| pose.with_hand(side, shape));
        self.poser.set_pose(if self.key.is_some() { &on_key } else { &tween });
    }

    /// Makes one edit, and records it in the document.
    fn edit<T>(&mut self, desk: &mut Desk, edit: impl FnOnce(&mut Poser) -> Result<T, surefoot::Error>) -> Option<T> {
        let outcome = edit(&mut self.poser).inspect_err(|error| desk.notice = error.to_string()).ok();
        self.pose = self.poser.pose();
        desk.document.pose = self.pose.clone();
        if let Some(key) = self.key.and_then(|key| desk.document.keys.get_mut(key)) {
            key.pose = self.pose.clone();
        }
        outcome
    }

    /// An edit that cannot fail.
    fn change(&mut self, desk: &mut Desk, change: impl FnOnce(&mut Poser)) {
        self.edit(desk, |poser| {
            change(poser);
            Ok(())
        });
    }

    fn draw_boxes(&self, list: &mut DrawList, time: f32, shows_hurt: bool) {
        let joints = self.poser.joints();
        let hurt = self.poser.puppet().hurt_boxes(joints).filter(|_| shows_hurt).map(|(_, shape)| (shape, theme::HURT));
        let active = self
            .fitted
            .iter()
            .flat_map(|fitted| fitted.active_boxes(time, joints))
            .map(|(_, shape)| (shape, theme::PIN));
        for (shape, color) in hurt.chain(active).collect::<Vec<(OrientedBox, _)>>() {
            list.marks.extend(Mark::edges(&shape, theme::linear(color)));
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
        if transport.take_jump() || transport.is_playing {
            board.show_move(transport.time);
        }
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
            ui.centered_and_justified(|ui| ui.weak("Only a humanoid can be posed"));
            return;
        };
        if self.framing.wanted.is_some() {
            self.framing.aim(&Posed::new(&character, Transform::IDENTITY, board.poser.joints()), desk);
        }
        if super::is_pressed(ui, Key::Escape) && !self.handles.is_dragging() {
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
        self.seen = Some((desk.character.clone(), subject, humanoid.cloned()));
        self.board = Board::new(desk).map_err(|error| format!("{} cannot be posed: {error:#}", desk.character.name()));
    }
}
