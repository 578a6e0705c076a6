//! A player's time in the yard, recorded and measured.

use surefoot::{FeetMode, Frame, Vec3};
use surefoot_io::{Error, Model};

use super::animator::Animator;
use super::motor::{Controller, Input, Motor};
use super::yard::Yard;
use crate::quality::{Body, Meter};
use crate::render::Extras;
use crate::take::{FPS, Take};
use crate::walk::{Actor, Mode, Recording, Sample, Setup};

/// How often a ticking controller moves, in hertz.
const TICK_RATE: f64 = 64.0;
/// Of a capsule, in metres.
const RADIUS: f32 = 0.3;

/// How a game is set up.
#[derive(Clone, Copy, Debug)]
pub struct Outing {
    /// Default: stepping.
    pub controller: Controller,
    /// What the rig is told. Default: the clips.
    pub mode: Mode,
    /// Default: [`FPS`].
    pub fps: f64,
    /// Above the ground on which the character starts. Default: over the origin.
    pub start: Vec3,
    /// In radians from +Z towards +X. Default 0.
    pub heading: f32,
    /// Default 10.
    pub seconds: f64,
    /// The seconds between which the feet are in their cheap mode. Default: never.
    pub cheap: Option<[f64; 2]>,
    /// Whether the yard has walls, rocks and kerbs, and the capsule a radius. Default false.
    pub is_furnished: bool,
}

impl Default for Outing {
    fn default() -> Self {
        Self {
            controller: Controller::Stepping,
            mode: Mode::Clip,
            fps: FPS,
            start: Vec3::Y * 2.0,
            heading: 0.0,
            seconds: 10.0,
            cheap: None,
            is_furnished: false,
        }
    }
}

impl Outing {
    /// Plays a model whose clips are named as the mannequin's are. `player` is asked for its input at each time.
    pub fn play(
        &self,
        model: &Model,
        setup: &Setup,
        mut player: impl FnMut(f64, &Motor) -> Input,
    ) -> Result<Take, Error> {
        let (mut yard, radius) = if self.is_furnished { (Yard::furnished()?, RADIUS) } else { (Yard::new()?, 0.0) };
        let mut animator = Animator::new(model)?;
        let rig = setup.rig(model, &animator.clips)?;
        animator.speeds = [1, 2].map(|clip| rig.clip_velocity(clip).unwrap_or_default().length());
        let mut motor = Motor::new(self.controller, self.start, self.heading, &yard).with_radius(radius);
        let (mut actor, body) = (Actor::new(&rig, model.pose()), Body::of(model, &rig));
        let (mut meter, mut samples, mut extras) = (Meter::new(&body), Vec::new(), Vec::new());

        let tick_rate = if self.controller == Controller::Ticking { TICK_RATE } else { self.fps };
        let (mut ticks, dt) = (0, self.fps.recip() as f32);
        for index in 0..=(self.seconds * self.fps) as usize {
            let time = index as f64 / self.fps;
            while f64::from(ticks + 1) <= time * tick_rate + 1e-6 {
                ticks += 1;
                yard.set_time(f64::from(ticks) / tick_rate)?;
                motor.advance(&player(time, &motor), &yard, tick_rate.recip() as f32);
            }
            let is_cheap = self.cheap.is_some_and(|[from, until]| (from..until).contains(&time));
            actor.state.set_feet_mode(if is_cheap { FeetMode::Cheap } else { FeetMode::Planned });
            animator.advance(&motor, dt);
            actor.animate(&rig, |pose| animator.sample(pose));
            let frame = self.frame(&motor, &animator, dt);
            motor.pace = match self.mode {
                Mode::NoIk => actor.consult(&rig, &frame, &yard.world),
                _ => actor.step(&rig, &frame, &yard.world).feet().pace(),
            };
            let sample = Sample { airborne: motor.airborne.is_some(), ..actor.sample(time, motor.root()) };
            meter.observe(&sample, &yard.world);
            samples.push(sample);
            extras.push(Extras { platforms: vec![yard.platform()], ..Extras::default() });
        }
        let recording = Recording { samples, rays: actor.rays() };
        Ok(Take { terrain: yard.terrain, extras, recording, quality: meter.finish() })
    }

    fn frame(&self, motor: &Motor, animator: &Animator, dt: f32) -> Frame {
        let frame = Frame::new(motor.root(), dt).with_airborne(motor.airborne.is_some());
        match (self.mode, self.controller) {
            (Mode::Live, _) => frame,
            // Physics moves these, so the game has no velocity of its own to give.
            (_, Controller::Floating | Controller::Ticking) => animator.describe(frame),
            _ => animator.describe(frame).with_velocity(motor.velocity()),
        }
    }
}
