//! The game that Play mode runs, and its last few seconds. It is in metres: the character is scaled to suit.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use anyhow::Result;
use surefoot::{Effector, Line, Pace, Quat, Ray, Side, Transform, Vec3, World};
use surefoot_io::Level;
use surefoot_stage::draw::{Scenery, Shape};
use surefoot_stage::player::{Avatar, Controller, Input, Motor, Yard};
use surefoot_stage::props::{self, Props};

use super::deeds::Deed;
use crate::viewport::{Lens, Posed};
use crate::work::{Choices, Desk, Gait, Game, Site};

/// In seconds: the longest step of the game, and how much of it can be seen again.
pub const FRAME: f32 = 1.0 / 60.0;
pub const MEMORY: f32 = 20.0;
/// In metres: near enough to a wall to lean on it, and so far down that it has fallen off the level.
const RADIUS: f32 = 0.38;
const LOST: f32 = 30.0;
/// From the character, in its own axes.
const BALL_START: Vec3 = Vec3::new(0.75, 1.5, 1.0);
const BALL_GAP: f32 = 0.25;

pub struct Spot {
    pub name: &'static str,
    /// Above the ground.
    place: Vec3,
    pub heading: f32,
}

/// Each faces what it is named for.
pub const SPOTS: [Spot; 6] = [
    Spot { name: "Stairs", place: Vec3::new(0.0, 2.0, 0.8), heading: 0.0 },
    Spot { name: "Slope", place: Vec3::new(-5.0, 2.0, 14.5), heading: PI },
    Spot { name: "Rocks", place: Vec3::new(-4.8, 2.0, 3.3), heading: 0.0 },
    Spot { name: "Ledge", place: Vec3::new(Yard::LEDGE_X - 0.08, 2.0, 7.8), heading: PI },
    Spot { name: "Platform", place: Vec3::new(Yard::PLATFORM.x - 0.8, 2.0, Yard::PLATFORM.z), heading: FRAC_PI_2 },
    Spot { name: "Wall", place: Vec3::new(-2.2, 2.0, 0.0), heading: -FRAC_PI_2 },
];

/// What the player asks for.
pub struct Steering {
    /// In radians from +Z towards +X. None stands still.
    pub heading: Option<f32>,
    pub is_running: bool,
    /// Until the game has seen it.
    pub jumps: bool,
    pub deed: Option<Deed>,
    pub has_ik: bool,
}

#[derive(Clone)]
pub struct Moment {
    time: f64,
    pub root: Transform,
    pub pose: Vec<Transform>,
    pub lines: Vec<Line>,
    pub platform: Shape,
    pub ball: Vec3,
    pub props: Props,
}

pub struct Session {
    pub motor: Motor,
    /// Where it would be but for walls.
    ball: Vec3,
    pub scenery: Scenery,
    avatar: Avatar,
    props: Props,
    pub game: Game,
    yard: Yard,
    /// The level and the scale that the yard was made from.
    source: (Option<Arc<Site>>, f32),
    home: Spot,
    time: f64,
    /// Never empty.
    moments: VecDeque<Moment>,
}

impl Default for Steering {
    fn default() -> Self {
        Self { heading: None, is_running: false, jumps: false, deed: None, has_ik: true }
    }
}

impl Choices {
    pub fn clip(&self, gait: Gait, desk: &Desk) -> usize {
        let (character, clips) = (&desk.character, &desk.character.clips);
        let chosen = self.clips[gait as usize].filter(|&clip| clip < clips.len());
        chosen.or(gait.find(clips)).unwrap_or(character.first_clip())
    }
}

impl Session {
    /// Carries on from where `before` was, unless the level has changed.
    pub fn new(desk: &Desk, before: Option<Self>) -> Result<Self> {
        let (character, scale, choices) = (&desk.character, desk.scale(), desk.document.trials.game.choices);
        let [idle, walk, run] = Gait::ALL.map(|gait| &character.clips[choices.clip(gait, desk)]);
        let clips = [idle, walk, run, character.jump.as_ref().unwrap_or(idle)];
        let avatar = Avatar::new(character.model(), &desk.setup(), clips, scale)?;
        let site = |site: &Option<Arc<Site>>| site.as_ref().map(Arc::as_ptr);
        let mut session = match before.filter(|it| site(&it.source.0) == site(&desk.site) && it.source.1 == scale) {
            Some(before) => Self { avatar, props: Props::default(), ..before },
            None => Self::at_home(desk, avatar)?,
        };
        if std::mem::replace(&mut session.game, desk.document.trials.game).choices.controller != choices.controller {
            session.motor = motor(choices.controller, session.motor.position, session.motor.heading, &session.yard);
        }
        session.step(&mut Steering::default(), FRAME);
        Ok(session)
    }

    fn at_home(desk: &Desk, avatar: Avatar) -> Result<Self> {
        let scale = desk.scale();
        let (yard, scenery, home) = match &desk.site {
            Some(site) => {
                let points = site.level.points().iter().map(|&point| point / scale).collect();
                let (level, route) =
                    (Level::new(points, site.level.triangles().to_vec())?, site.route(desk.rig.leg_length()));
                let [start, end] =
                    [route.first(), route.last()].map(|point| point.copied().unwrap_or_default() / scale);
                let home = Spot { name: "", place: start, heading: (end.x - start.x).atan2(end.z - start.z) };
                (Yard::of_level(level.world()?), Scenery::from(&level), home)
            }
            None => {
                let yard = Yard::furnished()?;
                let scenery = Scenery::from(&yard.terrain);
                (yard, scenery, Spot { ..SPOTS[0] })
            }
        };
        let (game, source) = (Game::default(), (desk.site.clone(), scale));
        let motor = motor(game.choices.controller, home.place, home.heading, &yard);
        let ball = motor.position + Quat::from_axis_angle(Vec3::Y, home.heading) * BALL_START;
        Ok(Self {
            motor,
            ball,
            scenery,
            avatar,
            props: Props::default(),
            game,
            yard,
            source,
            home,
            time: 0.0,
            moments: VecDeque::new(),
        })
    }

    pub fn go_to(&mut self, spot: &Spot) {
        self.motor = motor(self.game.choices.controller, spot.place, spot.heading, &self.yard);
        self.ball = self.motor.position + Quat::from_axis_angle(Vec3::Y, spot.heading) * BALL_START;
        self.avatar.actor.state.teleport();
    }

    /// Short of any wall between it and the character.
    pub fn ball(&self) -> Vec3 {
        let chest = self.motor.position + Vec3::Y * BALL_START.y;
        let ray = Ray::new(chest, (self.ball - chest).normalize_or(Vec3::Y), self.ball.distance(chest) + BALL_GAP);
        self.yard.world.cast_ray(&ray).map_or(self.ball, |hit| ray.point_at(hit.distance - BALL_GAP))
    }

    pub fn move_ball(&mut self, to: Vec3) {
        self.ball = to;
    }

    pub fn advance(&mut self, steering: &mut Steering, seconds: f32) {
        let steps = (seconds / FRAME - 0.2).ceil().max(1.0);
        (0..steps as u32).filter(|_| seconds > 0.0).for_each(|_| self.step(steering, seconds / steps));
    }

    fn step(&mut self, steering: &mut Steering, dt: f32) {
        self.time += f64::from(dt);
        // It fails only for a time that is not finite.
        let _ = self.yard.set_time(self.time);
        let (before, standing) = (self.motor.position, Input { heading: self.motor.heading, ..Input::default() });
        let input = steering.heading.map_or(standing, |heading| self.avatar.stride(heading, steering.is_running));
        self.motor.advance(&Input { jump: std::mem::take(&mut steering.jumps), ..input }, &self.yard, dt);
        if self.game.has_ball_along {
            self.ball += self.motor.position - before;
        }
        if self.motor.position.y < self.home.place.y - LOST {
            self.go_to(&Spot { ..self.home });
        }

        let (mut lines, ball) = (Vec::new(), self.ball());
        self.avatar.animate(&self.motor, dt);
        if let Some(deed) = steering.deed.take() {
            // It fails only for a place that is not finite.
            let _ = deed.perform(&mut self.props, &mut self.avatar, &self.motor, self.source.1);
        }
        let state = &mut self.avatar.actor.state;
        [Effector::Gaze, Effector::Aim].into_iter().for_each(|effector| state.set_target(effector, ball));
        self.props.before_step(state, dt);
        self.motor.pace = Pace::default();
        if steering.has_ik {
            let report = self.avatar.step(&self.motor, &self.yard, dt, |line| lines.push(line));
            self.props.hear(&report);
            if self.game.takes_advice {
                self.motor.pace = report.feet().pace();
            }
        } else {
            self.avatar.actor.state.teleport();
        }
        let (root, pose) = (self.avatar.root(&self.motor), self.avatar.actor.pose.clone());
        let palms = Side::BOTH.map(|side| props::palm(self.avatar.rig(), side, root, &pose));
        self.props.after_step(&self.avatar.actor.state, palms, dt);
        let (platform, props) = (self.yard.platform(), self.props.clone());
        self.moments.push_back(Moment { time: self.time, root, pose, lines, platform, ball, props });
        while self.recorded() > MEMORY {
            self.moments.pop_front();
        }
    }

    /// How many seconds can be seen again.
    pub fn recorded(&self) -> f32 {
        (self.time - self.moments[0].time) as f32
    }

    /// `time` is from the start of what is recorded.
    pub fn moment(&self, time: f32) -> &Moment {
        let wanted = self.moments[0].time + f64::from(time) - 1e-4;
        &self.moments[self.moments.partition_point(|moment| moment.time < wanted).min(self.moments.len() - 1)]
    }

    /// Whether the level stands between the camera and the character's chest.
    pub fn is_hidden(&self, lens: &Lens, posed: &Posed) -> bool {
        let ray = Ray::new(lens.camera.target.to_array().into(), lens.axes[2], lens.camera.distance());
        self.yard.world.cast_ray(&ray).is_some_and(|hit| hit.distance > 0.1 * posed.size())
    }
}

fn motor(controller: Controller, place: Vec3, heading: f32, yard: &Yard) -> Motor {
    Motor::new(controller, place, heading, yard).with_radius(RADIUS)
}
