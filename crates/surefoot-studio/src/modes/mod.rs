//! The five things that the studio is for. Each makes what it shows from the [`Desk`], and writes its edits there.

mod clean;
mod play;
mod pose;
mod rig;
mod sandbox;

use eframe::egui::{Key, Ui};

use crate::viewport::{Gpu, Orbit, Posed, View};
use crate::widgets::{self, Transport};
use crate::work::Desk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ModeKind {
    Rig,
    Play,
    Pose,
    Sandbox,
    Clean,
}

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

#[derive(Default)]
pub struct Modes {
    pub rig: rig::RigMode,
    pub play: play::PlayMode,
    pub pose: pose::PoseMode,
    pub sandbox: sandbox::SandboxMode,
    pub clean: clean::CleanMode,
}

impl ModeKind {
    pub const ALL: [Self; 5] = [Self::Rig, Self::Play, Self::Pose, Self::Sandbox, Self::Clean];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rig => "Rig",
            Self::Play => "Play",
            Self::Pose => "Pose",
            Self::Sandbox => "2D sandbox",
            Self::Clean => "Clean",
        }
    }
}

impl Modes {
    pub fn get(&mut self, kind: ModeKind) -> &mut dyn Mode {
        match kind {
            ModeKind::Rig => &mut self.rig,
            ModeKind::Play => &mut self.play,
            ModeKind::Pose => &mut self.pose,
            ModeKind::Sandbox => &mut self.sandbox,
            ModeKind::Clean => &mut self.clean,
        }
    }
}

/// A mode's camera, and whether it is to be aimed afresh.
pub struct Framing {
    pub orbit: Orbit,
    wanted: Option<Aim>,
    /// How much room the whole character gets, as a multiple of the least.
    room: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Whole,
    Selection,
}

impl Framing {
    fn new(yaw: f32, elevation: f32, room: f32) -> Self {
        Self { orbit: Orbit::new(yaw, elevation), wanted: Some(Aim::Whole), room }
    }

    fn aim(&mut self, posed: &Posed, desk: &Desk) {
        if let Some(aim) = self.wanted.take() {
            let bone = desk.selection.bone.filter(|_| aim == Aim::Selection);
            let (centre, radius) = posed.bounds(bone);
            self.orbit.frame((centre, if bone.is_some() { radius } else { radius * self.room }), posed.size());
        }
    }

    /// The buttons that every toolbar starts with.
    fn tools(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if widgets::tool(ui, "Frame", false, "Frame the selected bone, or the whole character (F)").clicked() {
            self.wanted = Some(Aim::Selection);
        }
        widgets::toggle(ui, "Bones", &mut desk.shows_bones, "Draw the skeleton through the mesh (B)");
    }
}

/// Whether a key was just pressed, and was meant for the viewport.
fn is_pressed(ui: &Ui, key: Key) -> bool {
    has_keys(ui) && ui.input(|input| input.key_pressed(key))
}

/// The key that a Mac calls delete is Backspace.
fn is_deleting(ui: &Ui) -> bool {
    is_pressed(ui, Key::Delete) || is_pressed(ui, Key::Backspace)
}

fn has_keys(ui: &Ui) -> bool {
    let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
    !is_covered && !ui.ctx().text_edit_focused() && !ui.input(|input| input.modifiers.command)
}

/// Names the bone under the pointer, and selects it on a click. Returns it.
fn pick_bone(view: &View, posed: &Posed, desk: &mut Desk) -> Option<usize> {
    let pointed = view.hover().and_then(|pointer| posed.bone_at(&view.lens, pointer, desk.shows_bones));
    match pointed {
        Some(bone) if view.response.clicked() => desk.selection.select(bone),
        None if view.response.clicked() => desk.selection.bone = None,
        _ => {}
    }
    pointed.inspect(|&bone| view.tip(&desk.character.bone_name(bone)))
}
