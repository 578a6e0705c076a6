//! A walk through a door to a ball that is picked up, and then a rifle that is aimed and fired, under fire.

use surefoot::{Effector, Side, Transform, Vec3};
use surefoot_io::Model;

use super::error::SceneError;
use super::script::Script;
use crate::levels::Terrain;
use crate::player::{Avatar, Controller, Input, Motor, Yard};
use crate::props::{self, Door, Props, Rifle};
use crate::quality::{Body, Quality};
use crate::render::Extras;
use crate::take::{FPS, Take};
use crate::walk::{Mode, Recording, Setup};

const SECONDS: f64 = 13.5;
/// In metres: the door's hinge, the ball, and how far before the ball the character starts to stop.
const HINGE: Vec3 = Vec3::new(-0.62, 0.0, 2.28);
const BALL: Vec3 = Vec3::new(0.2, 0.0, 4.5);
const BRAKING: f32 = 0.6;

#[derive(Clone, Copy)]
enum Cue {
    Door,
    Ball,
    Rifle,
    Fire,
    Hit,
    Duck,
}

/// Each with its time in seconds.
const CUES: [(f64, Cue); 10] = [
    (0.55, Cue::Door),
    (3.7, Cue::Ball),
    (6.6, Cue::Ball),
    (7.0, Cue::Rifle),
    (8.6, Cue::Fire),
    (9.2, Cue::Fire),
    (10.0, Cue::Hit),
    (11.0, Cue::Duck),
    (12.0, Cue::Fire),
    (12.5, Cue::Duck),
];

pub(super) fn play(model: &Model, setup: &Setup, mode: Mode) -> Result<Take, SceneError> {
    let terrain = Terrain::new().floor(9.0);
    let yard = Yard::of_level(terrain.level()?.world()?);
    let [idle, walk, run, jump] = ["idle", "walk", "run", "jump"].map(|name| model.find_clip(name));
    let mut avatar = Avatar::new(model, setup, [idle?, walk?, run?, jump?].map(|clip| &model.clips()[clip]), 1.0)?;
    let (rig, dt) = (avatar.rig().clone(), FPS.recip() as f32);
    let mut motor = Motor::new(Controller::Stepping, Vec3::Y, 0.0, &yard);
    let mut props = Props::default();
    props.set_door(Door::new(Transform::from_translation(HINGE), 1.0));
    props.set_ball(BALL);
    let (mut samples, mut extras) = (Vec::new(), Vec::new());
    for frame in 0..=(SECONDS * FPS) as usize {
        let time = frame as f64 / FPS;
        let input = if motor.position.z < BALL.z - BRAKING { avatar.stride(0.0, false) } else { Input::default() };
        motor.advance(&input, &yard, dt);
        avatar.animate(&motor, dt);
        let (state, enemy) = (&mut avatar.actor.state, enemy_at(time as f32));
        for (_, cue) in CUES.into_iter().filter(|(at, _)| (at * FPS).round() as usize == frame) {
            match cue {
                Cue::Door => props.use_door(state)?,
                Cue::Ball => props.use_ball(state, Vec3::Z)?,
                Cue::Rifle => props.draw_rifle(Rifle::new(&rig, 1.0).as_ref(), state)?,
                Cue::Fire => props.fire(state)?,
                Cue::Hit => Props::hit(state, Vec3::Z)?,
                Cue::Duck => props.toggle_duck(&rig, state)?,
            }
        }
        if props.is_armed() {
            [Effector::Aim, Effector::Gaze].into_iter().for_each(|effector| state.set_target(effector, enemy));
        }
        props.before_step(state, dt);
        if mode != Mode::NoIk {
            props.hear(&avatar.step(&motor, &yard, dt, |_| {}));
        } else if frame == ((CUES[0].0 + f64::from(Props::DOOR_TIME)) * FPS) as usize {
            props.swing_door();
        }
        let palms = Side::BOTH.map(|side| props::palm(&rig, side, avatar.root(&motor), &avatar.actor.pose));
        props.after_step(&avatar.actor.state, palms, dt);
        samples.push(avatar.actor.sample(time, avatar.root(&motor)));
        extras.push(Extras { props: [vec![Script::ball(enemy, 1.0)], props.shapes()].concat(), ..Extras::default() });
    }
    let recording = Recording { samples, rays: avatar.actor.rays() };
    let quality = Quality::measure(&Body::of(model, &rig), &recording, &yard.world);
    Ok(Take { terrain, extras, recording, quality })
}

fn enemy_at(time: f32) -> Vec3 {
    BALL + Vec3::new(1.3 * (0.9 * time).sin(), 1.5 + 0.5 * (1.3 * time).sin(), 2.5)
}
