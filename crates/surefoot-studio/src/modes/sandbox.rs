//! The 2D sandbox: one flat chain, solved by each solver side by side, an iteration at a time.

use eframe::egui::{self, Align2, Color32, CursorIcon, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use surefoot::{Chain, ChainSettings, Joint, JointLimit, Quat, Reach, Skeleton, Solver, Target, Transform, Vec3};

use super::Mode;
use crate::theme;
use crate::viewport::Gpu;
use crate::widgets::{self, Number, Row, Transport};
use crate::work::{Desk, Sandbox};

const ITERATIONS: usize = 16;
/// The seconds that each is shown for.
const BEAT: f32 = 0.5;
/// The part of the plane that a pane shows, in chain lengths: its middle and its size.
const WINDOW: (Pos2, egui::Vec2) = (pos2(0.25, 0.42), vec2(1.5, 1.35));
const SOLVERS: [(Solver, Color32, &str); 4] = [
    (Solver::Fabrik, theme::ACCENT, "Pulls the chain by its tip, like a rope."),
    (Solver::Ccd, theme::GOOD, "Turns one joint at a time, from the tip back."),
    (Solver::Limb, theme::WARNING, "Exact: only the root and one middle joint turn."),
    (Solver::Bend, Color32::from_rgb(255, 128, 180), "Keeps the shape, and opens or closes every bend."),
];

pub struct SandboxMode {
    transport: Transport,
    /// What `runs` were solved for.
    seen: Option<Sandbox>,
    /// For each solver, the chain before it starts and after each iteration.
    pub runs: [Vec<Attempt>; SOLVERS.len()],
}

pub struct Attempt {
    joints: Vec<Pos2>,
    pub reach: Option<Reach>,
    pub miss: f32,
}

impl Default for SandboxMode {
    fn default() -> Self {
        let mut transport = Transport::new(BEAT, false);
        transport.set_length(ITERATIONS as f32 * BEAT);
        transport.seek(transport.end);
        Self { transport, seen: None, runs: Default::default() }
    }
}

impl Mode for SandboxMode {
    fn update(&mut self, desk: &mut Desk, dt: f32) {
        let setup = desk.document.sandbox;
        if self.seen.replace(setup) != Some(setup) {
            self.runs = SOLVERS.map(|(solver, ..)| solve(&setup, solver).unwrap_or_default());
        }
        self.transport.advance(dt);
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::scrolled(ui, "sandbox", |ui| {
            widgets::heading(ui, "Chain");
            settings(ui, &mut desk.document.sandbox);
            if desk.document.sandbox.has_pole {
                widgets::note(ui, "With a pole, FABRIK and CCD start from an arc that needs little iterating.");
            }
            widgets::heading(ui, "Solvers");
            for (solver, color, about) in SOLVERS {
                ui.colored_label(color, widgets::words(solver.name()));
                widgets::note(ui, about);
            }
        });
    }

    fn timeline(&mut self, ui: &mut Ui, _: &mut Desk) {
        ui.horizontal(|ui| {
            self.transport.buttons(ui, &format!("Iteration {}", self.transport.index()));
            ui.weak("The miss after each iteration, from the chain's length down to a thousandth of it");
        });
        let ruler = self.transport.ruler(ui, 60.0, BEAT);
        let lane = ruler.track.shrink2(vec2(0.0, 5.0));
        for (run, (_, color, _)) in self.runs.iter().zip(SOLVERS) {
            let point = |(index, attempt): (usize, &Attempt)| {
                pos2(
                    ruler.x(index as f32 * BEAT),
                    egui::remap_clamp(attempt.miss.max(1e-6).log10(), 0.0..=-3.0, lane.y_range()),
                )
            };
            ui.painter().line(run.iter().enumerate().map(point).collect(), (1.5, color));
        }
        ruler.playhead(ui, self.transport.index() as f32 * BEAT);
    }

    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, _: Option<&mut Gpu>) {
        let (top, bottom) = ui.available_rect_before_wrap().shrink(3.0).split_top_bottom_at_fraction(0.5);
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::BAR);
        let rects = [top, bottom].map(|row| <[Rect; 2]>::from(row.split_left_right_at_fraction(0.5)));
        let panes: Vec<Pane> = rects.as_flattened().iter().map(|rect| Pane::new(ui, rect.shrink(3.0))).collect();
        for (pane, (solver, ..)) in panes.iter().zip(SOLVERS) {
            pane.drag_handles(ui, &widgets::words(solver.name()), &mut desk.document.sandbox);
        }
        self.update(desk, 0.0);
        for ((pane, run), (solver, color, _)) in panes.iter().zip(&self.runs).zip(SOLVERS) {
            let so_far = &run[..run.len().min(self.transport.index() + 1)];
            pane.paint(so_far, &desk.document.sandbox, color);
            pane.caption(&widgets::words(solver.name()), so_far.last(), color);
        }
    }

    fn transport(&mut self) -> &mut Transport {
        &mut self.transport
    }

    fn hint(&self) -> &'static str {
        "Drag the target or the pole in any pane · Comma and full stop step through the iterations"
    }
}

fn settings(ui: &mut Ui, setup: &mut Sandbox) {
    let usual = Sandbox::default();
    let bones = Number { name: "Bones", range: 2.0..=24.0, unit: "", decimals: 0 };
    let edited = bones.row(ui, "Bones", "How many the chain has.", setup.bones as f32, Some(usual.bones as f32));
    setup.bones = edited.map_or(setup.bones, |bones| bones.round() as u32);
    let curl = Number { name: "Curl", range: -40.0..=40.0, unit: "°", decimals: 0 };
    let edited = curl.row(
        ui,
        "Curl",
        "The bend at each joint before solving.",
        setup.curl.to_degrees(),
        Some(usual.curl.to_degrees()),
    );
    setup.curl = edited.map_or(setup.curl, f32::to_radians);
    let limit = Number { name: "Limit", range: 5.0..=180.0, unit: "°", decimals: 0 };
    let edited = limit.row(
        ui,
        "Limit",
        "How far each joint but the root may bend.",
        setup.limit.map_or(180.0, f32::to_degrees),
        Some(180.0),
    );
    setup.limit = edited.map_or(setup.limit, |degrees| (degrees < 180.0).then(|| degrees.to_radians()));
    Row::new("Pole", "A point that the chain bends towards.")
        .show(ui, |ui| _ = ui.checkbox(&mut setup.has_pole, "Use a pole"));
    let help = "Runs FABRIK and CCD as textbooks give them, without the start and the finish that make them converge.";
    Row::new("Method", help).show(ui, |ui| {
        let picked = widgets::segments(ui, &["Textbook", "Surefoot"], Some(usize::from(!setup.is_textbook)));
        setup.is_textbook = picked.map_or(setup.is_textbook, |picked| picked == 0);
    });
}

/// The chain lies along +Y, with a length of 1.
fn solve(setup: &Sandbox, solver: Solver) -> Result<Vec<Attempt>, surefoot::Error> {
    let (tip, bone) = (setup.bones as usize, Transform::from_translation(Vec3::Y / setup.bones as f32));
    let joint = |index: usize| {
        Joint::new(index.to_string(), index.checked_sub(1), if index > 0 { bone } else { Transform::IDENTITY })
    };
    let skeleton = Skeleton::new((0..=tip).map(joint))?;
    let mut start = skeleton.rest_pose();
    start[1..].iter_mut().for_each(|local| local.rotation = Quat::from_axis_angle(Vec3::Z, setup.curl));
    let mut settings = ChainSettings::new("0", tip.to_string()).with_solver(solver).with_textbook(setup.is_textbook);
    for (joint, limit) in (1..tip).flat_map(|joint| setup.limit.map(|limit| (joint, limit))) {
        settings = settings.with_limit(joint.to_string(), JointLimit::hinge(Vec3::Z, -limit, limit));
    }
    let [target, pole] = [setup.target, setup.pole].map(|[x, y]| Vec3::new(x, y, 0.0));
    let goal = if setup.has_pole { Target::new(target).with_pole(pole) } else { Target::new(target) };
    let attempt = |iterations: usize| {
        let (mut pose, settings) = (start.clone(), settings.clone().with_max_iterations(iterations as u32));
        let reach = (iterations > 0)
            .then(|| Chain::new(&skeleton, &settings))
            .transpose()?
            .map(|it| it.solve(&mut pose, &goal));
        let joints: Vec<Pos2> = skeleton.model_matrices(&pose).iter().map(|&[.., [x, y, ..]]| pos2(x, y)).collect();
        Ok(Attempt { miss: joints[tip].distance(setup.target.into()), joints, reach })
    };
    (0..=ITERATIONS).map(attempt).collect()
}

/// One solver's view of the plane.
struct Pane {
    painter: Painter,
    rect: Rect,
    /// Points to the chain's length.
    zoom: f32,
}

impl Pane {
    fn new(ui: &Ui, rect: Rect) -> Self {
        Self { painter: ui.painter_at(rect), rect, zoom: (rect.size() / WINDOW.1).min_elem().max(1.0) }
    }

    fn on_screen(&self, point: impl Into<Pos2>) -> Pos2 {
        self.rect.center() + (point.into() - WINDOW.0) * vec2(self.zoom, -self.zoom)
    }

    fn drag_handles(&self, ui: &Ui, solver: &str, setup: &mut Sandbox) {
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

    fn paint(&self, attempts: &[Attempt], setup: &Sandbox, color: Color32) {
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
            painter.text(self.on_screen(point) + vec2(14.0, 0.0), Align2::LEFT_CENTER, name, theme::small(), color);
        }
    }

    fn caption(&self, solver: &str, attempt: Option<&Attempt>, color: Color32) {
        let room = self.rect.shrink(10.0);
        self.painter.text(room.left_top(), Align2::LEFT_TOP, solver, egui::FontId::proportional(16.0), color);
        let outcome = match attempt {
            Some(Attempt { reach: Some(reach), .. }) if reach.reached() => {
                format!("Reached in {}", reach.iterations.max(1))
            }
            Some(attempt) => format!("{:.1}% short", attempt.miss * 1e2),
            None => "It cannot solve this chain".to_owned(),
        };
        self.painter.text(room.right_top(), Align2::RIGHT_TOP, outcome, theme::body(), theme::TEXT);
    }
}
