//! A walk over a slope, rocks and stairs, watching a ball, that ends with both hands on a wall.

use surefoot::{Clip, Effector, Ray, Vec3, World};
use surefoot_io::Model;

use super::error::SceneError;
use super::script::Script;
use crate::draw::{Color, Shape};
use crate::levels::demo_course;
use crate::quality::{Body, Quality};
use crate::render::Extras;
use crate::take::{FPS, Take};
use crate::walk::{Actor, Cue, Mode, Performer, Plan, Recording, Setup, Walk, WalkError};

/// In metres: where the character's origin stops, short of the wall.
const STANDOFF: f32 = 0.4;
/// In seconds: how long it takes to stop, and how long it then stands.
const BRAKING: f32 = 1.4;
const STANDING: f32 = 2.5;
const BALL_RADIUS: f32 = 0.07;
const BALL_COLOR: Color = [0.9, 0.12, 0.08, 1.0];

pub(super) fn play(model: &Model, setup: &Setup, mode: Mode) -> Result<Take, SceneError> {
    let terrain = demo_course().terrain;
    let world = terrain.level()?.world()?;
    let performer = Performer::with_setup(model, &model.clips()[model.find_clip("walk")?], setup)?;
    let (rig, idle) = (performer.rig(), &model.clips()[model.find_clip("idle")?]);
    let script = Script::course(&performer, Some(idle), 1.0, &world)?;

    let mut actor = Actor::new(rig, performer.pose());
    let (mut samples, mut extras) = (Vec::new(), Vec::new());
    for beat in &script.beats {
        actor.animate(rig, |pose| script.animate(beat, pose));
        beat.ball.into_iter().for_each(|ball| actor.state.set_target(Effector::Gaze, ball));
        if mode != Mode::NoIk {
            actor.step(rig, &script.frame(beat, mode), &world);
        }
        if beat.cue.time >= 0.0 {
            samples.push(actor.sample(beat.cue.time, beat.cue.root));
            let props = beat.ball.map(|ball| Script::ball(ball, 1.0)).into_iter().collect();
            extras.push(Extras { props, ..Extras::default() });
        }
    }
    let recording = Recording { samples, rays: actor.rays() };
    let quality = Quality::measure(&Body::of(model, rig), &recording, &world);
    Ok(Take { terrain, extras, recording, quality })
}

impl Script {
    /// A walk at the pace that the feet advise over the [`demo_course`], which `world` holds at `scale` units to the metre.
    /// With an `idle` to stand in, it goes on to the wall and stops.
    pub fn course(
        performer: &Performer,
        idle: Option<&Clip>,
        scale: f32,
        world: &dyn World,
    ) -> Result<Self, WalkError> {
        let path = demo_course().path.into_iter().map(|point| point * scale).collect();
        let mut plan = Walk { path, fps: FPS, ..Walk::default() }.plan(performer, world)?;
        let (path_ends, speed) = plan.cues.last().map_or((0.0, 1.0), |cue| (cue.time, cue.velocity.length()));
        let wall = wall_ahead(&plan, scale, world);
        if idle.is_some() {
            add_stop(&mut plan, performer.clip(), wall - STANDOFF * scale);
        }
        let mut script = Self { idle: idle.cloned(), ..Self::new(performer.clip(), plan) };
        let mut ball = Ball { wall: wall / scale, ground: 0.0 };
        for beat in &mut script.beats {
            let Cue { time, root, velocity, .. } = beat.cue;
            beat.share = if time > path_ends { (velocity.length() / speed).min(1.0) } else { 1.0 };
            beat.ball = Some(ball.fly(root.translation / scale, time as f32, script.dt) * scale);
        }
        Ok(script)
    }

    /// The ball of a [`Beat`](super::Beat), to draw at `scale` units to the metre.
    pub fn ball(centre: Vec3, scale: f32) -> Shape {
        Shape::ball(centre, BALL_RADIUS * scale, BALL_COLOR)
    }
}

/// The Z of the wall beyond the end of a walk along +Z.
fn wall_ahead(plan: &Plan, scale: f32, world: &dyn World) -> f32 {
    let end = plan.cues.last().map_or(Vec3::ZERO, |cue| cue.root.translation);
    let ahead = Ray::new(end + Vec3::Y * scale, Vec3::Z, 2.0 * scale);
    ahead.point_at(world.cast_ray(&ahead).map_or(ahead.length, |hit| hit.distance)).z
}

/// Carries a walk along +Z on to `stop`, where it stands.
fn add_stop(plan: &mut Plan, walk: &Clip, stop: f32) {
    let Some(&(mut cue)) = plan.cues.last() else { return };
    let speed = cue.velocity.z;
    let until_stopped = (stop - cue.root.translation.z) / speed + 0.5 * BRAKING;
    for frame in 1..=((until_stopped + STANDING) / plan.dt) as usize {
        cue.velocity = Vec3::Z * (speed * eased((until_stopped - frame as f32 * plan.dt) / BRAKING));
        cue.root.translation += cue.velocity * plan.dt;
        cue.time += FPS.recip();
        cue.clip_time = (cue.clip_time + plan.dt).rem_euclid(walk.duration());
        plan.cues.push(cue);
    }
}

/// A ball that weaves ahead of the character, and moves aside at the wall. It flies in metres.
struct Ball {
    wall: f32,
    /// The height of the ground, without its steps.
    ground: f32,
}

impl Ball {
    fn fly(&mut self, root: Vec3, time: f32, dt: f32) -> Vec3 {
        self.ground += (root.y - self.ground) * (1.0 - (-dt / 0.3).exp());
        let free = Vec3::new(0.8 * (1.1 * time).sin(), 1.5 + 0.25 * (1.7 * time).sin(), 0.75);
        let aside = Vec3::new(-0.9, 0.5 * free.y + 0.3, 0.1);
        let offset = free.lerp(aside, eased((root.z - self.wall + 2.0) / (2.0 - STANDOFF)));
        Vec3::new(root.x, self.ground, root.z) + offset
    }
}

fn eased(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
