//! A walk over a slope, rocks and stairs, watching a ball, that ends with both hands on a wall.

use surefoot::{Clip, Effector, Frame, Ray, Transform, Vec3, World};
use surefoot_io::Model;

use super::{FPS, SceneError, Take};
use crate::draw::{Color, Shape};
use crate::levels::{Course, GOING, demo_course};
use crate::quality::{Body, Quality};
use crate::render::Extras;
use crate::walk::{Actor, Cue, Mode, Performer, Plan, Recording, Setup, Walk};

/// In metres: people shorten their step for stairs.
const STEP: f32 = 1.5 * GOING;
/// In metres: where the character's origin stops, short of the wall.
const STANDOFF: f32 = 0.4;
/// In seconds: how long it takes to stop, and how long it then stands.
const BRAKING: f32 = 1.4;
const STANDING: f32 = 2.5;
const BALL_RADIUS: f32 = 0.07;
const BALL_COLOR: Color = [0.9, 0.12, 0.08, 1.0];

pub(super) fn play(model: &Model, setup: &Setup, mode: Mode) -> Result<Take, SceneError> {
    let Course { terrain, path } = demo_course();
    let world = terrain.level()?.world()?;
    let performer = Performer::with_setup(model, &model.clips()[model.find_clip("walk")?], setup)?;
    let (rig, idle) = (performer.rig(), &model.clips()[model.find_clip("idle")?]);
    let speed = 2.0 * STEP / performer.clip().duration();
    let mut plan = Walk { path, speed: Some(speed.into()), seconds: None, fps: FPS }.plan(&performer, &world)?;
    let wall = add_stop(&mut plan, performer.clip(), &world);

    let (mut actor, mut ball) = (Actor::new(rig, performer.pose()), Ball { wall, ground: 0.0 });
    let (mut samples, mut extras) = (Vec::new(), Vec::new());
    for cue in &plan.cues {
        let (walking, centre) = ((cue.velocity.length() / speed).min(1.0), ball.fly(cue, plan.dt));
        actor.animate(rig, |pose| blend(pose, [(idle, cue.time as f32), (performer.clip(), cue.clip_time)], walking));
        actor.state.set_target(Effector::Gaze, centre);
        if mode != Mode::NoIk {
            actor.step(rig, &frame(cue, plan.dt, walking, mode), &world);
        }
        if cue.time >= 0.0 {
            samples.push(actor.sample(cue.time, cue.root));
            extras.push(Extras { props: vec![Shape::ball(centre, BALL_RADIUS, BALL_COLOR)], ..Extras::default() });
        }
    }
    let recording = Recording { samples, rays: actor.rays() };
    let quality = Quality::measure(&Body::of(model, rig), &recording, &world);
    Ok(Take { terrain, extras, recording, quality })
}

/// As [`Cue::frame`], with the walk as only a share of the pose. The rig need not know the idle, which has no steps.
fn frame(cue: &Cue, dt: f32, walking: f32, mode: Mode) -> Frame {
    let frame = Frame::new(cue.root, dt);
    if mode == Mode::Live {
        return frame;
    }
    let blend = frame.with_blended_clip(0, cue.clip_time, walking).with_blended_clip(usize::MAX, 0.0, 1.0 - walking);
    blend.with_velocity(cue.velocity)
}

/// Carries a walk along +Z on to the wall ahead, where it stops and stands. Returns that wall's Z.
fn add_stop(plan: &mut Plan, walk: &Clip, world: &dyn World) -> f32 {
    let Some(&(mut cue)) = plan.cues.last() else { return 0.0 };
    let ahead = Ray::new(cue.root.translation + Vec3::Y, Vec3::Z, 2.0);
    let wall = ahead.point_at(world.cast_ray(&ahead).map_or(ahead.length, |hit| hit.distance)).z;
    let speed = cue.velocity.z;
    let until_stopped = (wall - STANDOFF - cue.root.translation.z) / speed + 0.5 * BRAKING;
    for frame in 1..=((until_stopped + STANDING) / plan.dt) as usize {
        cue.velocity = Vec3::Z * (speed * eased((until_stopped - frame as f32 * plan.dt) / BRAKING));
        cue.root.translation += cue.velocity * plan.dt;
        cue.time += FPS.recip();
        cue.clip_time = (cue.clip_time + plan.dt).rem_euclid(walk.duration());
        plan.cues.push(cue);
    }
    wall
}

/// Samples two clips at their own times, `amount` of the way from the first to the second.
fn blend(pose: &mut [Transform], [(first, early), (second, late)]: [(&Clip, f32); 2], amount: f32) {
    let mut other = pose.to_vec();
    first.sample_looped(early, &mut other);
    second.sample(late, pose);
    if amount < 0.999 {
        pose.iter_mut().zip(other).for_each(|(local, other)| *local = other.lerp(local, amount));
    }
}

/// A ball that weaves ahead of the character, and moves aside at the wall.
struct Ball {
    wall: f32,
    /// The height of the ground, without its steps.
    ground: f32,
}

impl Ball {
    fn fly(&mut self, cue: &Cue, dt: f32) -> Vec3 {
        let (root, time) = (cue.root.translation, cue.time as f32);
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
