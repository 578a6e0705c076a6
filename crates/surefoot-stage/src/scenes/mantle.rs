//! A lunge at a target, and mantles up ledges of three heights, all by warped root motion.

use surefoot::{Effector, Frame, Goal, Part, Side, Transform, Vec3, Warp};
use surefoot_io::Model;

use super::error::SceneError;
use super::script::Script;
use crate::levels::Terrain;
use crate::mannequin::{LUNGE_STRIKE, MANTLE_EDGE, MANTLE_FLIGHT, MANTLE_GRIP};
use crate::quality::{Body, Quality};
use crate::render::Extras;
use crate::take::{FPS, Take};
use crate::walk::{Actor, Mode, Recording, Setup};

/// Further off than the lunge reaches, and to one side.
const TARGET: Vec3 = Vec3::new(0.3, 1.2, 1.35);
/// From the middle of the ball to the wrist of a fist that touches it.
const FIST: Vec3 = Vec3::new(-0.05, 0.0, -0.16);
/// The middle of the first ledge's foot, how deep each ledge is, and how high.
const FIRST_LEDGE: Vec3 = Vec3::new(0.6, 0.0, 1.55);
const DEPTH: f32 = 0.72;
const HEIGHTS: [f32; 3] = [0.9, 1.1, 1.35];
/// How long before its grip a hand sets out, in seconds, and where it lies from the middle of the edge.
const REACHING: f32 = 0.35;
const LEFT_PALM: Vec3 = Vec3::new(0.27, 0.0, 0.06);

/// One playing of one clip.
struct Act {
    clip: usize,
    /// In order. Each is given as its span begins.
    warps: Vec<(f32, Warp)>,
    edge: Option<Vec3>,
}

pub(super) fn play(model: &Model, setup: &Setup, mode: Mode) -> Result<Take, SceneError> {
    let clips = [model.find_clip("lunge")?, model.find_clip("mantle")?].map(|clip| model.clips()[clip].clone());
    let rig = setup.clone().without_walls().rig(model, &clips)?;
    let terrain = edges().fold(Terrain::new().floor(12.0), |terrain, edge| {
        terrain.block(edge.x - 0.9..edge.x + 0.9, edge.z..FIRST_LEDGE.z + 3.5 * DEPTH, edge.y)
    });
    let world = terrain.level()?.world()?;
    let hand = rig.humanoid().and_then(|humanoid| humanoid.joint(Part::RightHand));
    let climb = rig.root_motion(1).map_or(Vec3::ZERO, |motion| motion.at(f32::MAX).translation);

    let (mut actor, mut root) = (Actor::new(&rig, model.pose()), Transform::IDENTITY);
    let (mut samples, mut extras, dt) = (Vec::new(), Vec::new(), FPS.recip() as f32);
    for Act { clip, warps, edge } in acts(hand, climb) {
        let duration = clips[clip].duration();
        for time in (1..=(duration / dt).round() as u32).map(|frame| (frame as f32 * dt).min(duration)) {
            if let Some(&(_, warp)) = warps.iter().rfind(|(from, _)| *from < time - 0.5 * dt) {
                actor.state.set_warp(warp);
            }
            hold(&mut actor, edge.filter(|_| (MANTLE_GRIP[0] - REACHING..MANTLE_GRIP[1]).contains(&time)));
            let airborne = edge.is_some() && (MANTLE_FLIGHT[0]..MANTLE_FLIGHT[1]).contains(&time);
            let frame = Frame::new(root, dt).with_clip(clip, time).with_airborne(airborne);
            actor.animate(&rig, |pose| clips[clip].sample(time, pose));
            root = actor.take_root_motion(&rig, &frame).applied_to(&root);
            match mode {
                Mode::Clip => drop(actor.step(&rig, &frame.with_root(root), &world)),
                Mode::Live => drop(actor.step(&rig, &Frame::new(root, dt).with_airborne(airborne), &world)),
                Mode::NoIk => {}
            }
            let mut sample = actor.sample(samples.len() as f64 / FPS, root);
            sample.airborne = airborne;
            samples.push(sample);
            let ball = (edge.is_none() && time <= LUNGE_STRIKE + 0.1).then(|| Script::ball(TARGET, 1.0));
            extras.push(Extras { props: ball.into_iter().collect(), ..Extras::default() });
        }
    }
    let recording = Recording { samples, rays: actor.rays() };
    let quality = Quality::measure(&Body::of(model, &rig), &recording, &world);
    Ok(Take { terrain, extras, recording, quality })
}

fn edges() -> impl Iterator<Item = Vec3> {
    (0..HEIGHTS.len()).map(|ledge| FIRST_LEDGE + Vec3::new(0.0, HEIGHTS[..=ledge].iter().sum(), DEPTH * ledge as f32))
}

/// `climb` is how far the mantle goes by itself. Each act ends where the next can start.
fn acts(hand: Option<usize>, climb: Vec3) -> Vec<Act> {
    let before = |edge: Vec3, height: f32| Vec3 { y: height, ..edge } - Vec3::Z * MANTLE_EDGE.z;
    let strike =
        hand.map(|hand| Warp::new(0, TARGET + FIST).with_span(0.0, LUNGE_STRIKE).with_joint(hand).with_height(false));
    let recover = Warp::new(0, before(FIRST_LEDGE, 0.0)).with_span(LUNGE_STRIKE, f32::MAX).with_facing(Vec3::Z);
    let warps = strike.map(|strike| (0.0, strike)).into_iter().chain([(LUNGE_STRIKE, recover)]).collect();
    let mantle = |edge: Vec3| {
        let top = before(edge, edge.y) + Vec3::Z * DEPTH.max(climb.z);
        Act { clip: 1, warps: vec![(0.0, Warp::new(1, top).with_facing(Vec3::Z))], edge: Some(edge) }
    };
    [Act { clip: 0, warps, edge: None }].into_iter().chain(edges().map(mantle)).collect()
}

fn hold(actor: &mut Actor, edge: Option<Vec3>) {
    for (side, palm) in Side::BOTH.into_iter().zip([LEFT_PALM, Vec3 { x: -LEFT_PALM.x, ..LEFT_PALM }]) {
        match edge {
            Some(edge) => actor.state.set_target(Effector::Hand(side), Goal::palm_on(edge + palm, Vec3::Y, Vec3::Z)),
            None => actor.state.clear_target(Effector::Hand(side)),
        }
    }
}
