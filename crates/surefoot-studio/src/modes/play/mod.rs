//! Play mode: the character is driven with the keyboard, as a game would drive it.

mod deeds;
mod session;

use std::f32::consts::{FRAC_PI_2, PI};

use eframe::egui::{Key, Ui};
use surefoot::{Value, Vec3};
use surefoot_stage::player::Controller;
use surefoot_stage::scenes::Script;

use self::deeds::DEEDS;
use self::session::{SPOTS, Session, Steering};
use super::framing::{Aim, Framing};
use super::input::{has_keys, is_pressed, pick_bone};
use super::mode::Mode;
use crate::theme;
use crate::viewport::overlays::Overlays;
use crate::viewport::{self, Action, Control, Form, Gizmo, Gpu, Posed, View};
use crate::widgets::{self, Number, Row, Transport};
use crate::work::{Choices, Desk, Gait, Game, Revision};

const CONTROLLERS: [(Controller, &str); 3] =
    [(Controller::Stepping, "Steps"), (Controller::Floating, "Floats"), (Controller::Ramped, "Ramps")];
/// The weights that are worth trying while playing.
const WEIGHTS: [(&str, &str); 4] =
    [("feet.weight", "Feet"), ("feet.lock", "Foot locks"), ("hands.weight", "Hands"), ("gaze.weight", "Gaze")];
/// Each way, as rightwards and forwards on the screen, and its keys.
const WAYS: [([f32; 2], [Key; 2]); 4] = [
    ([0.0, 1.0], [Key::W, Key::ArrowUp]),
    ([0.0, -1.0], [Key::S, Key::ArrowDown]),
    ([-1.0, 0.0], [Key::A, Key::ArrowLeft]),
    ([1.0, 0.0], [Key::D, Key::ArrowRight]),
];

pub struct PlayMode {
    pub session: Option<Session>,
    transport: Transport,
    framing: Framing,
    /// What the session was made from.
    seen: Option<(Revision, Choices)>,
    steering: Steering,
    overlays: Overlays,
    gizmo: Gizmo<()>,
    /// Where the ball was when it was grabbed.
    grabbed: Vec3,
    has_moved: bool,
    dt: f32,
}

impl Default for PlayMode {
    fn default() -> Self {
        Self {
            session: None,
            transport: Transport::new(session::FRAME, true),
            framing: Framing::new(2.42, 0.28, 1.7),
            seen: None,
            steering: Steering::default(),
            overlays: Overlays::default(),
            gizmo: Gizmo::default(),
            grabbed: Vec3::ZERO,
            has_moved: false,
            dt: 0.0,
        }
    }
}

impl Mode for PlayMode {
    fn update(&mut self, desk: &mut Desk, dt: f32) {
        self.catch_up(desk);
        let (Some(session), transport) = (&mut self.session, &mut self.transport) else { return };
        (self.dt, session.game) = (dt, desk.document.trials.game);
        if transport.is_playing && transport.time < transport.end - 0.5 * transport.frame {
            transport.advance(dt);
        } else if transport.is_playing || transport.time > transport.end + 0.5 * transport.frame {
            // Stepping past the end of what was recorded plays one more frame.
            session
                .advance(&mut self.steering, if transport.is_playing { dt * transport.speed } else { transport.frame });
            (transport.end, transport.time) = (session.recorded(), session.recorded());
        }
        transport.span = session::MEMORY + transport.frame;
    }

    fn inspector(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::scrolled(ui, "play", |ui| {
            if let Some(session) = self.session.as_mut().filter(|_| desk.site.is_none()) {
                widgets::heading(ui, "Go to");
                for row in SPOTS.chunks(3) {
                    if let Some(picked) =
                        widgets::segments(ui, &row.iter().map(|spot| spot.name).collect::<Vec<_>>(), None)
                    {
                        session.go_to(&row[picked]);
                        (self.transport.time, self.transport.is_playing) = (self.transport.end, true);
                        self.framing.orbit.yaw = row[picked].heading + Self::default().framing.orbit.yaw;
                    }
                }
            }
            widgets::heading(ui, "Do");
            for row in DEEDS.chunks(3) {
                if let Some(picked) = widgets::segments(ui, &row.iter().map(|deed| deed.1).collect::<Vec<_>>(), None) {
                    self.steering.deed = Some(row[picked].0);
                    (self.transport.time, self.transport.is_playing) = (self.transport.end, true);
                }
            }
            widgets::heading(ui, "Clips");
            clip_choices(ui, desk);
            widgets::heading(ui, "Weights");
            WEIGHTS.into_iter().for_each(|(name, label)| weight(ui, desk, name, label));
            widgets::heading(ui, "Game");
            game_choices(ui, &mut desk.document.trials.game);
        });
    }

    fn timeline(&mut self, ui: &mut Ui, _: &mut Desk) {
        let transport = &mut self.transport;
        let behind = transport.end - transport.time;
        let now = if transport.is_playing { "Live" } else { "Paused" };
        let readout = if behind < 0.5 * transport.frame { now.to_owned() } else { format!("{behind:.2} s ago") };
        ui.horizontal(|ui| {
            transport.buttons(ui, &readout);
            ui.weak("Scrub back to see it again");
        });
        let ruler = transport.ruler(ui, 14.0, 1.0);
        if ruler.response.is_pointer_button_down_on() {
            transport.time = transport.time.min(transport.end);
        }
        let recorded = ruler.track.with_max_x(ruler.x(transport.end)).shrink2(eframe::egui::vec2(0.0, 4.0));
        ui.painter().rect_filled(recorded, 2.0, theme::CHOSEN);
        ruler.playhead(ui, transport.time.min(transport.end));
    }

    fn viewport(&mut self, ui: &mut Ui, desk: &mut Desk, gpu: Option<&mut Gpu>) {
        self.read_keys(ui);
        let (rect, character) = (ui.available_rect_before_wrap(), desk.character.clone());
        let Some(session) = &mut self.session else {
            return widgets::placard(ui, "This character cannot be played. The status bar says why.");
        };
        let moment = session.moment(self.transport.time).clone();
        let posed = Posed::new(&character, moment.root, &moment.pose);
        self.framing.orbit.follow(moment.root.translation, self.transport.is_playing.then_some(self.dt));
        self.framing.aim(&posed, desk);
        let mut view = View::new(ui, "Viewport", rect, &self.framing.orbit);
        let is_live = self.transport.time >= self.transport.end - 0.5 * self.transport.frame;
        for action in self.gizmo.interact(&view, &ball_controls(session.ball(), is_live)) {
            match action {
                Action::Grab(()) => self.grabbed = session.ball(),
                Action::Move((), to) => session.move_ball(to),
                Action::Cancel => session.move_ball(self.grabbed),
                Action::Click(()) | Action::Turn(..) => {}
            }
        }
        view.navigate(&mut self.framing.orbit, !self.gizmo.is_dragging());

        let mut list = view.list(posed.size(), &session.scenery);
        list.cutaway =
            Some(moment.root.translation.y + 0.6 * posed.size()).filter(|_| session.is_hidden(&view.lens, &posed));
        list.bodies.extend([moment.platform, Script::ball(if is_live { session.ball() } else { moment.ball }, 1.4)]);
        list.bodies.extend(moment.props.shapes());
        posed.draw(&mut list, desk.shows_bones);
        self.overlays.draw(&moment.lines, &mut list);
        let pointed = (!self.gizmo.is_hot()).then(|| pick_bone(&view, &posed, desk)).flatten();
        posed.mark_selection(&view, &mut list, desk, pointed);
        self.gizmo.paint(ui, &view, &ball_controls(session.ball(), is_live));
        view.show(&list, gpu);
        if !self.has_moved {
            view.banner("W, A, S and D walk · Shift runs · Space jumps · Drag the ball", theme::TEXT);
        }
        viewport::toolbar(ui, rect, |ui| {
            self.framing.tools(ui, desk);
            self.overlays.menu(ui);
            widgets::toggle(ui, "IK", &mut self.steering.has_ik, "Turn the whole rig off, to compare");
        });
    }

    fn transport(&mut self) -> &mut Transport {
        &mut self.transport
    }

    fn hint(&self) -> &'static str {
        "WASD walk · Shift runs · Space jumps · E door · Q pick up · R rifle · X fire · H hit · C duck · P pauses"
    }

    fn frame(&mut self) {
        self.framing.wanted = Some(Aim::Selection);
    }

    /// Walks straight ahead until then.
    fn pause_at(&mut self, time: f32, _: &mut Desk) {
        if let Some(session) = &mut self.session {
            session.advance(&mut Steering { heading: Some(session.motor.heading), ..Steering::default() }, time);
            self.transport.end = session.recorded();
            self.transport.seek(session.recorded());
        }
    }
}

impl PlayMode {
    fn catch_up(&mut self, desk: &mut Desk) {
        let seen = self.seen.map(|(revision, _)| revision);
        if seen.is_none_or(|seen| seen.subject != desk.revision.subject) {
            *self = Self { overlays: std::mem::take(&mut self.overlays), ..Self::default() };
        }
        let wanted = (desk.revision, desk.document.trials.game.choices);
        if self.seen.replace(wanted) == Some(wanted) {
            return;
        }
        let session = Session::new(desk, self.session.take());
        self.session = session.inspect_err(|error| desk.notice = format!("{error:#}")).ok();
        self.transport.end = self.session.as_ref().map_or(0.0, Session::recorded);
        self.transport.time = self.transport.end;
    }

    fn read_keys(&mut self, ui: &Ui) {
        let is_down = |keys: &[Key; 2]| has_keys(ui) && keys.iter().any(|&key| ui.input(|input| input.key_down(key)));
        let held = WAYS.iter().filter(|(_, keys)| is_down(keys));
        let [right, ahead] = held.fold([0.0, 0.0], |[x, y], ([right, ahead], _)| [x + right, y + ahead]);
        // Levels are built square, so the keys go along whichever of the world's axes are nearest to the camera's.
        let away = (self.framing.orbit.yaw / FRAC_PI_2).round() * FRAC_PI_2 + PI;
        self.steering.heading = (right != 0.0 || ahead != 0.0).then(|| away - f32::atan2(right, ahead));
        self.steering.is_running = ui.input(|input| input.modifiers.shift);
        self.steering.jumps |= self.transport.is_playing && is_pressed(ui, Key::Space);
        let deed = DEEDS.into_iter().find(|&(_, _, key)| is_pressed(ui, key));
        self.steering.deed = deed.map(|(deed, ..)| deed).or(self.steering.deed);
        if (self.steering.heading.is_some() || deed.is_some()) && !self.transport.is_playing {
            (self.transport.time, self.transport.is_playing) = (self.transport.end, true);
        }
        self.has_moved |= self.steering.heading.is_some();
    }
}

fn clip_choices(ui: &mut Ui, desk: &mut Desk) {
    let character = &desk.character;
    for gait in Gait::ALL {
        let (label, current) =
            (widgets::words(gait.words()[0]), character.clip_name(desk.document.trials.game.choices.clip(gait, desk)));
        let chosen = &mut desk.document.trials.game.choices.clips[gait as usize];
        let row = Row { name: &label, help: "The three are blended by speed.", is_changed: chosen.is_some() };
        let names = (0..character.clips.len()).map(|clip| character.clip_name(clip));
        if row.show(ui, |ui| *chosen = widgets::choose(ui, &format!("{label} clip"), &current, names).or(*chosen)) {
            *chosen = None;
        }
    }
}

fn game_choices(ui: &mut Ui, game: &mut Game) {
    let help = "How the game keeps the character's capsule on the ground: it snaps to each step, floats on a \
                    spring, or rides invisible ramps over the stairs.";
    Row::new("Capsule", help).show(ui, |ui| {
        let current = CONTROLLERS.iter().position(|(controller, _)| *controller == game.choices.controller);
        if let Some(picked) = widgets::segments(ui, &CONTROLLERS.map(|(_, name)| name), current) {
            game.choices.controller = CONTROLLERS[picked].0;
        }
    });
    ui.checkbox(&mut game.takes_advice, "Take the advice on pace").on_hover_text(
        "On stairs and steep slopes, the feet advise a lower speed and a rate for the walk and the run.",
    );
    ui.checkbox(&mut game.has_ball_along, "The ball comes along");
}

fn ball_controls(at: Vec3, is_live: bool) -> Vec<Control<()>> {
    let forms = [Form::Arrows, Form::Dot(theme::PIN)].into_iter().filter(|_| is_live);
    forms.map(|form| Control { key: (), name: "Ball".to_owned(), at, form }).collect()
}

fn weight(ui: &mut Ui, desk: &mut Desk, name: &str, label: &str) {
    let (Value::Number(value), Ok(parameter)) = (desk.value(name), desk.rig.parameter(name)) else { return };
    let number = Number { name, range: 0.0..=1.0, unit: "", decimals: 2 };
    if let Some(edited) = number.row(ui, label, parameter.help(), value, Some(1.0)) {
        desk.set(name, edited.into());
    }
}
