//! Clean mode: a captured take, and the contacts that it is cleaned by.

mod lanes;

use std::task::Poll;

use anyhow::Result;
use eframe::egui::{Button, Grid, Ui};
use surefoot::Transform;
use surefoot::posing::{Cleaned, Flaws};
use surefoot_stage::draw::Scenery;

use self::lanes::{FRAME, Lanes};
use super::framing::{Aim, Framing};
use super::mode::Mode;
use crate::job::Job;
use crate::viewport::{self, Gpu, Posed, View, drawn};
use crate::widgets::{self, Number, Transport};
use crate::work::{Cleaning, Desk, Spell};

/// Figures are scaled to a person's leg, as the command's are.
const LEG_IN_MM: f32 = 850.0;

pub struct CleanMode {
    /// The latest result with the time at which it starts, or why there is none. It shows while the next is made.
    pub cleaned: Option<Result<(Cleaned, f32), String>>,
    job: Option<Job<Result<(Cleaned, f32)>>>,
    /// The stage's revision and the choices that were last cleaned by.
    seen: Option<(u64, Cleaning)>,
    floor: Option<Scenery>,
    framing: Framing,
    transport: Transport,
    lanes: Lanes,
    shows_raw: bool,
}

impl Default for CleanMode {
    fn default() -> Self {
        Self {
            cleaned: None,
            job: None,
            seen: None,
            floor: None,
            framing: Framing::new(-1.15, 0.12, 1.2),
            transport: Transport::new(FRAME, true).with_gutter(lanes::GUTTER),
            lanes: Lanes::default(),
            shows_raw: false,
        }
    }
}

impl CleanMode {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    fn result(&self) -> Option<&(Cleaned, f32)> {
        self.cleaned.as_ref()?.as_ref().ok()
    }

    fn pose(&self, desk: &Desk) -> Vec<Transform> {
        let (mut pose, time) = (desk.character.model().pose().to_vec(), self.transport.time);
        match self.result().filter(|_| !self.shows_raw) {
            Some((cleaned, start)) => cleaned.clip.sample(time - start, &mut pose),
            None => desk.clip().sample(time, &mut pose),
        }
        pose
    }
}

impl Mode for CleanMode {
    fn update(&mut self, desk: &mut Desk, dt: f32) {
        if let Some(Poll::Ready(result)) = self.job.as_mut().map(Job::poll) {
            (self.job, self.cleaned) = (None, result.map(|result| result.map_err(|error| format!("{error:#}"))));
        }
        if self.seen.as_ref().is_some_and(|(stage, _)| *stage != desk.revision.stage) {
            *self = Self { shows_raw: self.shows_raw, ..Self::default() };
        }
        let wanted = (desk.revision.stage, desk.cleaning());
        // One at a time, so that a drag does not start a thread in every frame.
        if self.job.is_none() && self.seen.as_ref() != Some(&wanted) {
            let (character, humanoid, clip, cleaning) =
                (desk.character.clone(), desk.rig.humanoid().cloned(), desk.clip, wanted.1.clone());
            let work =
                move |_: &dyn Fn() -> bool| Ok((cleaning.run(&character, humanoid.as_ref(), clip)?, cleaning.start()));
            (self.job, self.seen) = (Some(Job::spawn(work)), Some(wanted.clone()));
        }
        let [from, to] = wanted.1.span.unwrap_or([0.0, desk.clip().duration()]);
        self.transport.set_length(desk.clip().duration());
        self.transport.advance(dt);
        if self.transport.is_playing && !(from..=to).contains(&self.transport.time) {
            self.transport.time = from;
        }
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (mut cleaning, duration) = (desk.cleaning(), desk.clip().duration());
        widgets::heading(ui, "Take");
        let [from, to] = cleaning.span.unwrap_or([0.0, duration]);
        let number = |name| Number { name, range: 0.0..=duration, unit: " s", decimals: 2 };
        let start = number("From").row(ui, "From", "What comes before this is left out.", from, Some(0.0));
        let end = number("To").row(ui, "To", "What comes after this is left out.", to, Some(duration));
        let span =
            [start.map_or(from, |start| start.min(to - FRAME).max(0.0)), end.map_or(to, |end| end.max(from + FRAME))];
        cleaning.span = (span != [0.0, duration]).then_some(span);
        ui.checkbox(&mut cleaning.closes_loop, "Close the loop")
            .on_hover_text("Make the last frame lead into the first");
        let reset = ui.add_enabled(cleaning.contacts.is_some(), Button::new("Find the contacts again"));
        cleaning.contacts.take_if(|_| reset.clicked());
        desk.set_cleaning(cleaning);
        match &self.cleaned {
            Some(Ok((cleaned, _))) => figures(ui, cleaned, LEG_IN_MM / desk.rig.leg_length()),
            Some(Err(reason)) => widgets::warning(ui, reason),
            None => widgets::note(ui, "Cleaning…"),
        }
    }

    fn timeline(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let mut cleaning = desk.cleaning();
        let found = self.result().into_iter().flat_map(|(cleaned, _)| &cleaned.contacts).map(Spell::from);
        let before = cleaning.contacts.clone().unwrap_or_else(|| found.collect());
        let mut spells = before.clone();
        self.lanes.show(ui, &mut spells, cleaning.span, &mut self.transport);
        if spells != before {
            cleaning.contacts = Some(spells);
            desk.set_cleaning(cleaning);
        }
    }

    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, gpu: Option<&mut Gpu>) {
        self.update(desk, 0.0);
        let (rect, character, pose) = (ui.available_rect_before_wrap(), desk.character.clone(), self.pose(desk));
        let posed = Posed::new(&character, Transform::IDENTITY, &pose);
        let hip = desk.rig.legs().next().map_or(surefoot::Vec3::ZERO, |leg| posed.joints[leg[0]]);
        self.framing.orbit.follow(surefoot::Vec3 { y: 0.0, ..hip }, None);
        self.framing.aim(&posed, desk);
        let mut view = View::new(ui, "Viewport", rect, &self.framing.orbit);
        view.navigate(&mut self.framing.orbit, true);
        let floor =
            self.floor.get_or_insert_with(|| Scenery::floor(drawn(surefoot::Vec3::ZERO), 60.0 * character.size));
        let mut list = view.list(posed.size(), floor);
        posed.draw(&mut list, desk.shows_bones);
        view.show(&list, gpu);
        viewport::toolbar(ui, rect, |ui| {
            self.framing.tools(ui, desk);
            widgets::toggle(ui, "Raw", &mut self.shows_raw, "Show the take as it was captured");
        });
    }

    fn transport(&mut self) -> &mut Transport {
        &mut self.transport
    }

    fn hint(&self) -> &'static str {
        "Drag the end of a contact to correct it · Double-click a lane to add one · Click one, and Delete removes it"
    }

    fn frame(&mut self) {
        self.framing.wanted = Some(Aim::Selection);
    }
}

fn figures(ui: &mut Ui, cleaned: &Cleaned, mm: f32) {
    widgets::heading(ui, "Flaws");
    let lengths =
        |flaws: &Flaws| [flaws.slide, flaws.sink, flaws.hover, flaws.jitter].map(|it| format!("{:.1} mm", it * mm));
    let rows =
        ["Slide", "Sink", "Hover", "Jitter"].into_iter().zip(lengths(&cleaned.before)).zip(lengths(&cleaned.after));
    Grid::new("flaws").min_col_width(90.0).show(ui, |ui| {
        for ((name, before), after) in [(("", "Before".to_owned()), "After".to_owned())].into_iter().chain(rows) {
            [name, &before, &after].into_iter().for_each(|text| _ = ui.label(text));
            ui.end_row();
        }
    });
    let (tilt, moved) = (cleaned.floor_tilt.to_degrees(), (cleaned.moved * mm).ceil());
    let text = format!(
        "For a leg of {LEG_IN_MM} mm. The floor was tilted by {tilt:.1}°. No joint moved more than {moved} mm."
    );
    widgets::note(ui, &text);
}
