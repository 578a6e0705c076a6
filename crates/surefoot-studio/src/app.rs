//! The whole interface, with no window of its own.

use anyhow::Result;
use eframe::egui::{self, CentralPanel, Context, Frame, Margin, Panel, Ui, ViewportCommand};
use surefoot_io::OpenOptions;

use crate::files::Files;
use crate::modes::{ModeKind, Modes};
use crate::panels::{self, BoneTree, Command};
use crate::theme;
use crate::viewport::Gpu;
use crate::work::Desk;

pub struct Studio {
    pub desk: Desk,
    pub files: Files,
    pub modes: Modes,
    pub mode: ModeKind,
    /// With none, the viewport shows only its handles.
    pub gpu: Option<Gpu>,
    pub shows_keys: bool,
    tree: BoneTree,
    title: String,
}

impl Studio {
    /// The mannequin on the demo course.
    pub fn new(options: OpenOptions) -> Result<Self> {
        Ok(Self {
            desk: Desk::new()?,
            files: Files::new(options),
            modes: Modes::default(),
            mode: ModeKind::Rig,
            gpu: None,
            shows_keys: false,
            tree: BoneTree::default(),
            title: String::new(),
        })
    }

    /// Goes to a mode, and pauses it at `time` if that is given.
    pub fn start(&mut self, mode: ModeKind, time: Option<f32>) {
        self.mode = mode;
        if let Some(time) = time {
            self.desk.refresh();
            let mode = self.modes.get(mode);
            mode.update(&mut self.desk, 0.0);
            mode.pause_at(time, &mut self.desk);
        }
    }

    /// Whether a later frame will show more than this one, with no input.
    pub fn is_busy(&self) -> bool {
        self.files.is_loading()
            || self.mode == ModeKind::Rig && self.modes.rig.is_measuring()
            || self.mode == ModeKind::Clean && self.modes.clean.is_working()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        // A long frame, such as the first after a rest, must not make the character leap.
        let dt = context.input(|input| input.stable_dt).min(0.1);
        self.files.show(&context, &mut self.desk);
        let typed = if self.files.is_asking() { Vec::new() } else { Command::typed(&context) };
        let chosen = Panel::top("menus")
            .frame(bar(5))
            .show(ui, |ui| panels::menus(ui, &self.desk, &self.files, self.mode))
            .inner;
        typed.into_iter().chain(chosen).for_each(|command| command.run(self, &context));
        self.desk.refresh();
        self.modes.get(self.mode).update(&mut self.desk, dt);

        self.show_panels(ui);
        panels::keys(&context, &mut self.shows_keys);
        // A drag, or a number being typed, is one edit however many frames it takes.
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.desk.commit();
        }
        if self.desk.refresh() || self.is_busy() || self.modes.get(self.mode).transport().is_playing {
            context.request_repaint();
        }
        self.name_window(&context);
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let (mode, desk) = (self.modes.get(self.mode), &mut self.desk);
        let side = Frame::new().fill(theme::PANEL).inner_margin(8);
        Panel::bottom("status").frame(bar(1)).show(ui, |ui| panels::status(ui, desk, &self.files, mode.hint()));
        if self.mode != ModeKind::Sandbox {
            Panel::left("character").frame(side).default_size(212.0).size_range(170.0..=340.0).show(ui, |ui| {
                panels::clips(ui, desk, &mut self.files);
                self.tree.show(ui, desk);
            });
        }
        let inspector = Panel::right("inspector").frame(side).default_size(340.0).size_range(340.0..=460.0);
        inspector.show(ui, |ui| ui.push_id(self.mode as u8, |ui| mode.inspector(ui, desk)));
        let timeline = Panel::bottom(("timeline", self.mode as u8)).frame(side).resizable(false);
        timeline.show(ui, |ui| mode.timeline(ui, desk));
        CentralPanel::no_frame().show(ui, |ui| mode.viewport(ui, desk, self.gpu.as_mut()));
        self.gpu.iter_mut().for_each(Gpu::end_frame);
        desk.selection.end_frame(ui.ctx());
    }

    fn name_window(&mut self, context: &egui::Context) {
        let title = format!("{} - Surefoot Studio", self.files.caption(&self.desk));
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn bar(padding: i8) -> Frame {
    Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, padding))
}

impl Command {
    pub fn run(self, studio: &mut Studio, context: &Context) {
        let (desk, files, mode) = (&mut studio.desk, &mut studio.files, studio.modes.get(studio.mode));
        match self {
            Self::New => files.start_afresh(desk),
            Self::Choose(errand) => files.choose(errand),
            Self::CloseLevel => desk.set_site(None),
            Self::Save => files.save(desk),
            Self::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            Self::Undo if mode.undo_draft() => {}
            Self::Undo => desk.undo(),
            Self::Redo => desk.redo(),
            Self::Frame => mode.frame(),
            Self::ShowBones => desk.shows_bones ^= true,
            Self::Keys => studio.shows_keys ^= true,
            Self::Mode(kind) => studio.mode = kind,
            Self::PlayOrJump if studio.mode == ModeKind::Play && mode.transport().is_playing => {}
            Self::PlayOrPause | Self::PlayOrJump => mode.transport().toggle(),
            Self::Step(frames) => mode.transport().step(frames),
        }
        context.request_repaint();
    }
}
