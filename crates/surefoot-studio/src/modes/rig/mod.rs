//! Rig mode: the character plays a clip over some ground, while its rig is tuned.

mod chains;
mod fields;
mod inspector;
mod limits;
mod parts;
mod plot;
mod refusal;
mod rehearsal;
mod staging;
mod targets;
mod tool;

use eframe::egui::{Align2, Key, Rect, Ui, vec2};
use surefoot::World;
use surefoot_stage::draw::{DrawList, Mark};
use surefoot_stage::scenes::{FPS, Script};

use self::inspector::{Inspector, Tab};
use self::plot::Plot;
use self::rehearsal::Rehearsal;
use self::tool::Tool;
use super::framing::{Aim, Framing};
use super::input::{is_pressed, pick_bone};
use super::mode::Mode;
use crate::theme;
use crate::viewport::overlays::Overlays;
use crate::viewport::{self, Action, Control, Form, Gizmo, Gpu, Posed, View};
use crate::widgets::{self, Transport};
use crate::work::{Desk, Ground, Revision, Staging};

pub struct RigMode {
    pub rehearsal: Option<Rehearsal>,
    transport: Transport,
    pub framing: Framing,
    /// What the rehearsal was made from.
    seen: Option<(Revision, Staging)>,
    inspector: Inspector,
    pub plot: Plot,
    overlays: Overlays,
    /// Over the targets, by their place in the list.
    gizmo: Gizmo<usize>,
    /// The value that the target being dragged had.
    grabbed: Option<(String, surefoot::Value)>,
    /// While it is the arrival that is dragged.
    staging_before_drag: Option<Staging>,
    tool: Tool,
    is_comparing: bool,
    dt: f32,
}

impl Default for RigMode {
    fn default() -> Self {
        Self {
            rehearsal: None,
            transport: Transport::new(FPS.recip() as f32, true).with_gutter(plot::GUTTER),
            framing: Framing::new(-1.2, 0.22, 1.25),
            seen: None,
            inspector: Inspector::default(),
            plot: Plot::default(),
            overlays: Overlays::default(),
            gizmo: Gizmo::default(),
            grabbed: None,
            staging_before_drag: None,
            tool: Tool::Select,
            is_comparing: false,
            dt: 0.0,
        }
    }
}

impl Mode for RigMode {
    fn update(&mut self, desk: &mut Desk, dt: f32) {
        self.catch_up(desk);
        self.transport.advance(dt);
        self.plot.poll();
        self.dt = dt;
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (Some(rehearsal), was_picking) = (&self.rehearsal, self.is_picking()) else { return };
        self.inspector.show(ui, desk, rehearsal, &mut self.tool);
        // Nobody can click the joints of a character that is walking.
        if self.is_picking() && !was_picking {
            self.transport.seek(self.transport.time);
        }
    }

    fn timeline(&mut self, ui: &mut Ui, _: &mut Desk) {
        ui.horizontal(|ui| {
            self.transport.buttons(ui, &self.transport.clock());
            Plot::key(ui);
        });
        let ruler = self.transport.ruler(ui, plot::HEIGHT, 1.0);
        self.plot.show(ui, &ruler, &self.transport);
        ruler.playhead(ui, self.transport.time);
    }

    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, mut gpu: Option<&mut Gpu>) {
        self.catch_up(desk);
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_fraction(0.5);
        let Some(mut rehearsal) = self.rehearsal.take() else {
            return widgets::placard(ui, "This clip cannot be played. The status bar says why.");
        };
        let is_smooth = rehearsal.seek(&desk.rig, self.transport.index()) && self.transport.is_playing;
        // A camera that moved would drag whatever is held.
        if !self.gizmo.is_dragging() || rehearsal.stage.goal.is_none() {
            self.framing.orbit.follow(rehearsal.root().translation, is_smooth.then_some(self.dt));
        }
        if is_pressed(ui, Key::Escape) && !self.gizmo.is_dragging() {
            desk.selection.bone = desk.selection.bone.filter(|_| self.tool != Tool::Select);
            self.tool = Tool::Select;
        }
        let rect = if self.is_comparing { right.with_min_x(right.left() + 1.0) } else { whole };
        self.show_with_ik(ui, desk, &rehearsal, rect, gpu.as_deref_mut());
        if self.is_comparing {
            self.show_without_ik(ui, desk, &rehearsal, left.with_max_x(left.right() - 1.0), gpu);
        }
        viewport::toolbar(ui, whole, |ui| self.tools(ui, desk));
        self.rehearsal = Some(rehearsal);
        if self.is_stale(desk) {
            ui.ctx().request_repaint();
        }
    }

    fn transport(&mut self) -> &mut Transport {
        &mut self.transport
    }

    fn hint(&self) -> &'static str {
        "Drag to orbit · Shift-drag to pan · Wheel to zoom · Click to select a bone · Space pauses"
    }

    fn frame(&mut self) {
        self.framing.wanted = Some(Aim::Selection);
    }

    fn undo_draft(&mut self) -> bool {
        match &mut self.tool {
            Tool::Select => false,
            Tool::Chain(first) => first.take().is_some(),
            Tool::Path(points) => points.pop().is_some(),
        }
    }
}

impl RigMode {
    pub fn is_measuring(&self) -> bool {
        self.plot.is_measuring()
    }

    fn is_picking(&self) -> bool {
        self.tool != Tool::Select
    }

    fn is_stale(&self, desk: &Desk) -> bool {
        self.seen
            .as_ref()
            .is_none_or(|(revision, staging)| *revision != desk.revision || *staging != desk.document.trials.staging)
    }

    fn catch_up(&mut self, desk: &mut Desk) {
        if !self.is_stale(desk) {
            return;
        }
        let seen = self.seen.take();
        if seen.as_ref().is_none_or(|(revision, _)| revision.subject != desk.revision.subject) {
            *self = Self { overlays: std::mem::take(&mut self.overlays), ..Self::default() };
        }
        let is_same_stage =
            seen.is_some_and(|(revision, staging)| {
                revision.stage == desk.revision.stage && staging == desk.document.trials.staging
            }) && self.rehearsal.as_ref().is_some_and(|rehearsal| rehearsal.stage.is_timed_for(&desk.rig));
        match &mut self.rehearsal {
            Some(rehearsal) if is_same_stage => rehearsal.restart(),
            _ => self.rehearsal = Rehearsal::new(desk).inspect_err(|error| desk.notice = format!("{error:#}")).ok(),
        }
        if let Some(rehearsal) = &self.rehearsal {
            self.transport.set_length(rehearsal.duration());
            self.plot.measure(desk, rehearsal.stage.clone(), is_same_stage);
        }
        self.seen = Some((desk.revision, desk.document.trials.staging.clone()));
    }

    fn tools(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.framing.tools(ui, desk);
        self.overlays.menu(ui);
        widgets::toggle(
            ui,
            "IK off | on",
            &mut self.is_comparing,
            "Show the clip as it is, beside what the rig makes of it",
        );
        ui.separator();
        for (ground, name, help) in Ground::CHOICES {
            let is_chosen = desk.document.trials.staging.ground == ground;
            if ground.is_possible(desk) && widgets::tool(ui, name, is_chosen, help).clicked() {
                desk.document.trials.staging = Staging::on(ground);
            }
        }
        let is_drawing = matches!(self.tool, Tool::Path(_));
        if widgets::tool(
            ui,
            if is_drawing { "Finish path" } else { "Draw path" },
            is_drawing,
            "Click points on the ground to walk through",
        )
        .clicked()
        {
            self.toggle_path_tool(&mut desk.document.trials.staging);
        }
    }

    fn toggle_path_tool(&mut self, staging: &mut Staging) {
        if let Tool::Path(points) = std::mem::replace(&mut self.tool, Tool::Select) {
            *staging = Staging { path: points, ..Staging::on(staging.ground) };
            (self.transport.time, self.transport.is_playing) = (0.0, true);
        } else {
            self.tool = Tool::Path(Vec::new());
            self.transport.seek(self.transport.time);
        }
    }

    fn show_with_ik(&mut self, ui: &Ui, desk: &mut Desk, rehearsal: &Rehearsal, rect: Rect, gpu: Option<&mut Gpu>) {
        let character = desk.character.clone();
        let posed = Posed::new(&character, rehearsal.root(), &rehearsal.actor.pose);
        self.framing.aim(&posed, desk);
        let mut view = View::new(ui, "Viewport", rect, &self.framing.orbit);
        let shown =
            if self.is_picking() { Vec::new() } else { targets::list(desk, rehearsal, &self.inspector.prefix(desk)) };
        let mut controls = targets::controls(&shown);
        let goal = rehearsal.stage.goal.filter(|_| !self.is_picking());
        controls.extend(goal.into_iter().flat_map(|at| {
            [Form::Arrows, Form::Dot(theme::CHOSEN)].map(|form| Control {
                key: shown.len(),
                name: "Arrival".to_owned(),
                at,
                form,
            })
        }));
        for action in self.gizmo.interact(&view, &controls) {
            let staging = &mut desk.document.trials.staging;
            match action {
                Action::Grab(key) if key == shown.len() => self.staging_before_drag = Some(staging.clone()),
                Action::Move(key, to) if key == shown.len() => {
                    _ = staging.arrivals.insert(character.clips[desk.clip].name().to_owned(), to)
                }
                Action::Cancel if let Some(before) = self.staging_before_drag.take() => *staging = before,
                action => {
                    self.staging_before_drag = None;
                    targets::act(action, &shown, &mut controls, &mut self.grabbed, desk);
                }
            }
        }
        view.navigate(&mut self.framing.orbit, !self.gizmo.is_dragging());

        let mut list = scene(&view, &posed, desk, rehearsal);
        posed.draw(&mut list, desk.shows_bones || matches!(self.tool, Tool::Chain(_)));
        self.overlays.draw(&rehearsal.lines, &mut list);
        if let Some(chain) = self.inspector.shown_chain(desk).filter(|_| !self.is_picking()) {
            chains::draw(desk, chain, rehearsal, &posed, &mut list);
        }
        let pointed = self.use_tool(ui, &view, &posed, desk, rehearsal, &mut list);
        posed.mark_selection(&view, &mut list, desk, pointed);
        self.gizmo.paint(ui, &view, &controls);
        view.show(&list, gpu);
        if self.is_comparing {
            view.tag(rect.center_top() + vec2(0.0, 44.0), Align2::CENTER_TOP, "IK on", plot::ON);
        }
        if let Some(warning) = rehearsal.stage.script.warnings.first().filter(|_| !self.is_picking()) {
            view.banner(&widgets::sentences(warning), theme::WARNING);
        }
    }

    fn show_without_ik(&mut self, ui: &Ui, desk: &Desk, rehearsal: &Rehearsal, rect: Rect, gpu: Option<&mut Gpu>) {
        let posed = Posed::new(&desk.character, rehearsal.root(), &rehearsal.animated);
        let mut view = View::new(ui, "Viewport with IK off", rect, &self.framing.orbit);
        view.navigate(&mut self.framing.orbit, true);
        let mut list = scene(&view, &posed, desk, rehearsal);
        posed.draw(&mut list, desk.shows_bones);
        view.show(&list, gpu);
        view.tag(rect.center_top() + vec2(0.0, 44.0), Align2::CENTER_TOP, "IK off", plot::OFF);
    }

    /// Returns the bone under the pointer.
    fn use_tool(
        &mut self,
        ui: &Ui,
        view: &View,
        posed: &Posed,
        desk: &mut Desk,
        rehearsal: &Rehearsal,
        list: &mut DrawList,
    ) -> Option<usize> {
        match &mut self.tool {
            Tool::Select if self.gizmo.is_hot() => None,
            Tool::Select => pick_bone(view, posed, desk),
            Tool::Chain(first) => {
                let (pointed, made) = chains::pick(first, view, posed, desk, rehearsal, list);
                if let Some(chain) = made {
                    (self.tool, self.inspector.tab, self.inspector.chain) = (Tool::Select, Tab::Chains, chain);
                }
                pointed
            }
            Tool::Path(points) => {
                let ray = view.hover().map(|pointer| view.lens.ray(pointer));
                let pointed = ray.and_then(|ray| Some(ray.point_at(rehearsal.stage.world().cast_ray(&ray)?.distance)));
                points.extend(pointed.filter(|_| view.response.clicked()));
                let (path, color) =
                    (points.iter().copied().chain(pointed).collect::<Vec<_>>(), theme::linear(theme::CHOSEN));
                let lines = path.windows(2).map(|ends| Mark::line(ends[0], ends[1], color));
                list.marks.extend(lines.chain(path.iter().map(|&point| Mark::dot(point, color))).map(Mark::through));
                view.banner("Click points on the ground, then press Enter. Escape cancels.", theme::TEXT);
                if is_pressed(ui, Key::Enter) {
                    self.toggle_path_tool(&mut desk.document.trials.staging);
                }
                None
            }
        }
    }
}

/// The ground and the ball.
fn scene(view: &View, posed: &Posed, desk: &Desk, rehearsal: &Rehearsal) -> DrawList {
    let mut list = view.list(posed.size(), &rehearsal.stage.scenery);
    list.bodies.extend(rehearsal.ball(&desk.rig).map(|ball| Script::ball(ball, desk.scale())));
    list.cutaway = rehearsal.stage.is_level().then(|| rehearsal.root().translation.y + 1.1 * posed.size());
    list
}
