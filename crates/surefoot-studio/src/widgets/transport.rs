//! Time: play, pause, step, slow motion, and a ruler to scrub.

use eframe::egui::{self, Align2, Rect, Response, Role, Sense, Shape, Ui, WidgetInfo, pos2, vec2};

use super::icon::Icon;
use crate::theme;

const SPEEDS: [(f32, &str); 4] = [(0.1, "0.1×"), (0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×")];
/// In points: the strip that holds the numbers, and the least gap between them.
const SCALE_HEIGHT: f32 = 18.0;
const LABEL_GAP: f32 = 48.0;

pub struct Transport {
    pub is_playing: bool,
    /// In seconds.
    pub time: f32,
    /// Where playing ends, and how far scrubbing may go.
    pub end: f32,
    pub span: f32,
    /// The length of one step.
    pub frame: f32,
    pub speed: f32,
    /// In points: the room that the ruler leaves on its left, for labels.
    gutter: f32,
    has_jumped: bool,
}

/// The ruler as it lies on the screen.
pub struct Ruler {
    pub response: Response,
    /// The room under the numbers.
    pub track: Rect,
    span: f32,
}

impl Transport {
    pub fn new(frame: f32, is_playing: bool) -> Self {
        Self { is_playing, time: 0.0, end: 0.0, span: 0.0, frame, speed: 1.0, gutter: 0.0, has_jumped: false }
    }

    pub fn with_gutter(self, gutter: f32) -> Self {
        Self { gutter, ..self }
    }

    pub fn set_length(&mut self, seconds: f32) {
        (self.end, self.span, self.time) = (seconds, seconds, self.time.min(seconds));
    }

    /// Plays on, and goes round at the end.
    pub fn advance(&mut self, dt: f32) {
        if self.is_playing {
            let next = if self.time >= self.end { 0.0 } else { self.time + dt * self.speed };
            self.time = next.min(self.end);
        }
    }

    /// The nearest frame.
    pub fn index(&self) -> usize {
        (self.time / self.frame).round() as usize
    }

    /// Pauses on the frame nearest to `time`.
    pub fn seek(&mut self, time: f32) {
        (self.time, self.is_playing, self.has_jumped) = (self.snapped(time), false, true);
    }

    pub fn snapped(&self, time: f32) -> f32 {
        ((time / self.frame).round() * self.frame).clamp(0.0, self.span)
    }

    pub fn step(&mut self, frames: f32) {
        self.seek(self.time + frames * self.frame);
    }

    pub fn toggle(&mut self) {
        if self.is_playing { self.seek(self.time) } else { self.is_playing = true }
    }

    /// Whether the user has moved the time since this was last asked.
    pub fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_jumped)
    }

    pub fn buttons(&mut self, ui: &mut Ui, readout: &str) {
        if Icon::Start.button(ui, "Go to the start").clicked() {
            self.seek(0.0);
        }
        if Icon::Back.button(ui, "Step back").clicked() {
            self.step(-1.0);
        }
        if (if self.is_playing { Icon::Pause.button(ui, "Pause") } else { Icon::Play.button(ui, "Play on") }).clicked()
        {
            self.toggle();
        }
        if Icon::Forward.button(ui, "Step forward").clicked() {
            self.step(1.0);
        }
        super::cell(ui, 104.0, |ui| ui.label(readout));
        let current = SPEEDS.iter().position(|(speed, _)| *speed == self.speed);
        if let Some(picked) = super::cell(ui, 164.0, |ui| super::segments(ui, &SPEEDS.map(|(_, name)| name), current)) {
            self.speed = SPEEDS[picked].0;
        }
    }

    /// The time in seconds, as the readout usually has it.
    pub fn clock(&self) -> String {
        format!("{:.2} / {:.2} s", self.time, self.end)
    }

    /// Draws the scale, numbered in `unit`s of seconds, and scrubs. The caller fills the track and adds the playhead.
    pub fn ruler(&mut self, ui: &mut Ui, track_height: f32, unit: f32) -> Ruler {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), SCALE_HEIGHT + track_height), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Timeline"));
        let track = Rect { min: rect.min + vec2(self.gutter, SCALE_HEIGHT), ..rect }.shrink2(vec2(10.0, 0.0));
        let ruler = Ruler { response, track, span: self.span.max(self.frame) };
        if let Some(pointer) = ruler.response.interact_pointer_pos() {
            self.seek(ruler.time_at(pointer.x));
        }
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4.0, theme::WELL);
        let least = (LABEL_GAP * ruler.span / track.width().max(1.0)).max(self.frame) / unit;
        let decade = 10_f32.powf(least.log10().floor());
        let gap = decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= 0.999 * least).unwrap_or(10.0);
        for mark in (0..=(ruler.span / unit / gap + 1e-3) as u32).map(|count| count as f32 * gap) {
            let (x, decimals) = (ruler.x(mark * unit), (-gap.log10()).ceil().max(0.0) as usize);
            painter.vline(x, rect.top() + 14.0..=rect.bottom(), (1.0, theme::LINE.gamma_multiply(0.6)));
            painter.text(
                pos2(x, rect.top() + 1.0),
                Align2::CENTER_TOP,
                format!("{mark:.decimals$}"),
                theme::small(),
                theme::FAINT,
            );
        }
        ruler
    }
}

impl Ruler {
    pub fn x(&self, time: f32) -> f32 {
        egui::lerp(self.track.x_range(), time / self.span)
    }

    pub fn time_at(&self, x: f32) -> f32 {
        egui::remap_clamp(x, self.track.x_range(), 0.0..=self.span)
    }

    pub fn playhead(&self, ui: &Ui, time: f32) {
        let (x, top) = (self.x(time), self.track.top() - 5.0);
        ui.painter().vline(x, top..=self.track.bottom(), (1.5, theme::ACCENT));
        let corners = vec![pos2(x - 5.0, top), pos2(x + 5.0, top), pos2(x, top + 7.0)];
        ui.painter().add(Shape::convex_polygon(corners, theme::ACCENT, egui::Stroke::NONE));
    }
}
