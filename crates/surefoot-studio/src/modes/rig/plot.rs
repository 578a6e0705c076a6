//! Sink and slide along the timeline, with IK off and on. The stage's meter works them out on another thread.

use std::sync::Arc;
use std::task::Poll;

use eframe::egui::{self, Align, Align2, Color32, Layout, Pos2, Rect, Ui, pos2, vec2};
use surefoot::Rig;
use surefoot_stage::quality::{Body, Instant, Meter};
use surefoot_stage::walk::{Actor, Mode};

use super::staging::{Stage, watches_ball};
use crate::job::Job;
use crate::theme;
use crate::widgets::{Ruler, Transport};
use crate::work::Desk;

pub const HEIGHT: f32 = 76.0;
/// The room for the figures, on the left.
pub const GUTTER: f32 = 92.0;
pub const OFF: Color32 = theme::WARNING;
pub const ON: Color32 = theme::GOOD;
/// In metres: the least that the top of a plot stands for.
const LEAST_RANGE: f32 = 0.02;

type Figure = fn(&Instant) -> f32;
const LANES: [(&str, Figure); 2] = [("Sink", |instant| instant.sink), ("Slide", |instant| instant.slide)];

#[derive(Default)]
pub struct Plot {
    /// With IK off, and on.
    traces: [Trace; 2],
    has_legs: bool,
}

#[derive(Default)]
struct Trace {
    instants: Vec<Instant>,
    job: Option<Job<Vec<Instant>>>,
}

impl Plot {
    /// The old curves stay until the new ones are ready. With the same stage, only the rig's can have changed.
    pub fn measure(&mut self, desk: &Desk, stage: Arc<Stage>, is_same_stage: bool) {
        self.has_legs = desk.rig.legs().len() > 0;
        let passes = self.traces.iter_mut().zip([Mode::NoIk, Mode::Clip]).skip(is_same_stage.into());
        for (trace, mode) in passes.filter(|_| self.has_legs) {
            let (character, rig, stage) = (desk.character.clone(), desk.rig.clone(), stage.clone());
            trace.job = Some(Job::spawn(move |is_wanted| {
                measure(&stage, &rig, &Body::of(character.model(), &rig), mode, is_wanted)
            }));
        }
    }

    pub fn poll(&mut self) {
        for trace in &mut self.traces {
            if let Some(Poll::Ready(instants)) = trace.job.as_mut().map(Job::poll) {
                *trace = Trace { instants: instants.unwrap_or_default(), job: None };
            }
        }
    }

    pub fn is_measuring(&self) -> bool {
        self.traces.iter().any(|trace| trace.job.is_some())
    }

    /// The worst of each figure, with IK off and on.
    pub fn peaks(&self) -> [Instant; 2] {
        let worse = |a: Instant, b: &Instant| Instant { sink: a.sink.max(b.sink), slide: a.slide.max(b.slide) };
        self.traces.each_ref().map(|trace| trace.instants.iter().fold(Instant::default(), worse))
    }

    pub fn key(ui: &mut Ui) {
        let help = "How far the worst foot is inside the ground, and how far it has slipped since it landed, beyond \
                    what the clip does on flat ground. Lengths are scaled to a leg of 0.85 m.";
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (name, color) in [("IK on", ON), ("IK off", OFF)] {
                ui.colored_label(color, name).on_hover_text(help);
                let (key, _) = ui.allocate_exact_size(vec2(14.0, 2.0), egui::Sense::hover());
                ui.painter().rect_filled(key, 0.0, color);
            }
        });
    }

    pub fn show(&self, ui: &Ui, ruler: &Ruler, transport: &Transport) {
        let painter = ui.painter_at(ruler.response.rect);
        if !self.has_legs {
            painter.text(
                ruler.track.center(),
                Align2::CENTER_CENTER,
                "No legs to measure",
                theme::body(),
                theme::FAINT,
            );
            return;
        }
        let lanes: [Rect; 2] = ruler.track.split_top_bottom_at_fraction(0.5).into();
        for ((name, figure), lane) in LANES.into_iter().zip(lanes.map(|lane| lane.shrink2(vec2(0.0, 3.0)))) {
            let top = self.peaks().iter().map(figure).fold(LEAST_RANGE, f32::max);
            for (trace, color) in self.traces.iter().zip([OFF, ON]) {
                let curve = trace.curve(figure, |frame| ruler.x(frame as f32 * transport.frame), lane, top);
                let (past, future) = curve.split_at(curve.partition_point(|point| point.x <= ruler.x(transport.time)));
                painter
                    .line(past.last().into_iter().chain(future).copied().collect(), (1.0, color.gamma_multiply(0.35)));
                painter.line(past.to_vec(), (1.4, color));
            }
            let start = pos2(ruler.response.rect.left() + 7.0, lane.center().y);
            painter.text(start, Align2::LEFT_CENTER, name, theme::body(), theme::TEXT);
            for ((trace, color), anchor) in
                self.traces.iter().zip([OFF, ON]).zip([Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP])
            {
                let now = trace.instants.get(transport.index());
                let now = now.map_or("…".to_owned(), |instant| format!("{:.0} mm", figure(instant) * 1e3));
                painter.text(lane.left_center() - vec2(8.0, 0.0), anchor, now, theme::small(), color);
            }
        }
    }
}

impl Trace {
    /// The peaks, with no more points than the lane is wide.
    fn curve(&self, figure: Figure, x: impl Fn(usize) -> f32, lane: Rect, top: f32) -> Vec<Pos2> {
        let frames = self.instants.len().div_ceil(lane.width().max(1.0) as usize).max(1);
        let peaks = self.instants.chunks(frames).map(|chunk| chunk.iter().map(figure).fold(0.0, f32::max));
        peaks
            .enumerate()
            .map(|(index, peak)| pos2(x(index * frames), lane.bottom() - lane.height() * peak / top))
            .collect()
    }
}

fn measure(stage: &Stage, rig: &Rig, body: &Body, mode: Mode, is_wanted: &dyn Fn() -> bool) -> Vec<Instant> {
    let (mut actor, mut meter, watches_ball) = (Actor::new(rig, &stage.rest), Meter::new(body), watches_ball(rig));
    for beat in stage.script.beats.iter().take_while(|_| is_wanted()) {
        stage.prepare(rig, &mut actor, beat, watches_ball);
        if mode != Mode::NoIk {
            actor.step(rig, &stage.script.frame(beat, mode), stage.world());
        }
        if beat.cue.time >= 0.0 {
            meter.observe(&actor.sample(beat.cue.time, beat.cue.root), stage.world());
        }
    }
    meter.trace()
}
