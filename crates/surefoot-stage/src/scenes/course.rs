//! A walk over a slope, rocks and stairs.

use surefoot_io::Model;

use super::{FPS, SceneError, Take};
use crate::levels::{Course, GOING, demo_course};
use crate::quality::{Body, Quality};
use crate::walk::{Mode, Performer, Walk};

/// In metres: people shorten their step for stairs.
const STEP: f32 = 1.5 * GOING;

pub(super) fn play(model: &Model, mode: Mode) -> Result<Take, SceneError> {
    let Course { terrain, path } = demo_course();
    let world = terrain.level()?.world()?;
    let performer = Performer::new(model, &model.clips()[model.find_clip("walk")?])?;
    let speed = f64::from(2.0 * STEP / performer.clip().duration());
    let walk = Walk { path, speed: Some(speed), seconds: None, fps: FPS };
    let recording = walk.plan(&performer, &world)?.record(&performer, &world, mode, || {});
    let quality = Quality::measure(&Body::of(model, performer.rig()), &recording, &world);
    Ok(Take { terrain, extras: Vec::new(), recording, quality })
}
