//! Records a scene, and replays it to one hash. Every processor and every way of stepping must give the same.

mod level;
mod recording;
mod scene;
mod web;

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use surefoot::{Ray, Side, World};

use recording::{Shot, key};
use scene::{FRAMES, Scene};

pub use scene::Stepping;

/// Plays the scene in its level. Returns the file of its poses and ray answers, and its hash.
pub fn record() -> Result<(Vec<u8>, u64)> {
    let (mut scene, mut file, mut touches) = (Scene::new()?, Vec::new(), 0);
    for frame in 0..FRAMES {
        let (mut shot, answers) = (scene.animate(frame), Mutex::new(Vec::new()));
        let world = |ray: &Ray| {
            let hit = level::cast_ray(ray);
            answers.lock().ok()?.push((key(ray), hit));
            hit
        };
        scene.step(frame, &shot, &world, Stepping::OneAtATime)?;
        shot.answers = answers.into_inner()?.into_iter().collect();
        shot.write(&mut file);
        touches += scene.reports().iter().filter(|report| report.is_touching(Side::Left)).count();
    }
    ensure!(touches > 0, "no hand met the wall, so the scene does not cover the hands");
    Ok((file, scene.hash()))
}

/// The hash of a recorded scene. It fails if a ray is cast that was not recorded.
pub fn replay(mut file: &[u8], stepping: Stepping) -> Result<u64> {
    let mut scene = Scene::new()?;
    for frame in 0..FRAMES {
        let (shot, stray) = (Shot::read(&mut file).context("the recording is cut short")?, Mutex::new(None));
        let world = |ray: &Ray| {
            shot.answers.get(&key(ray)).copied().unwrap_or_else(|| {
                stray.lock().ok()?.get_or_insert(*ray);
                None
            })
        };
        scene.step(frame, &shot, &world as &(dyn World + Sync), stepping)?;
        let stray = stray.into_inner()?;
        ensure!(stray.is_none(), "frame {frame} cast a ray that was not recorded: {stray:?}");
    }
    Ok(scene.hash())
}
