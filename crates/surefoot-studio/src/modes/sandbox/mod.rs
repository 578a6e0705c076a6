//! The 2D sandbox: one flat chain, solved by each solver side by side, an iteration at a time.

mod attempts;
mod pane;

use eframe::egui::{self, Color32, Rect, Ui, pos2, vec2};
use surefoot::Solver;

use super::mode::Mode;
use crate::theme;
use crate::viewport::Gpu;
use crate::widgets::{self, Number, Row, Transport};
use crate::work::{Desk, Sandbox};
use attempts::{Attempt, ITERATIONS, solve};
use pane::Pane;

/// The seconds that each iteration is shown for.
const BEAT: f32 = 0.5;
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
        let setup = desk.document.trials.sandbox;
        if self.seen.replace(setup) != Some(setup) {
            self.runs = SOLVERS.map(|(solver, ..)| solve(&setup, solver).unwrap_or_default());
        }
        self.transport.advance(dt);
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::scrolled(ui, "sandbox", |ui| {
            widgets::heading(ui, "Chain");
            settings(ui, &mut desk.document.trials.sandbox);
            if desk.document.trials.sandbox.has_pole {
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
            pane.drag_handles(ui, &widgets::words(solver.name()), &mut desk.document.trials.sandbox);
        }
        self.update(desk, 0.0);
        for ((pane, run), (solver, color, _)) in panes.iter().zip(&self.runs).zip(SOLVERS) {
            let so_far = &run[..run.len().min(self.transport.index() + 1)];
            pane.paint(so_far, &desk.document.trials.sandbox, color);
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
