//! Writes into a folder what the C example and tests take from Rust: the mannequin as `mannequin.h`, its rig file, and
//! the results that C must match bit for bit.

mod header;
mod walks;

use std::error::Error;
use std::fs::write;
use std::path::PathBuf;

use surefoot::{ChainSettings, Clip, Rig, Skeleton, SkinPoint};
use surefoot_mannequin::{DEFAULT_HEIGHT, Mannequin};

struct Figure {
    skeleton: Skeleton,
    skin: Vec<SkinPoint>,
    walk: Clip,
    /// The frames in one loop of the walk, at about 60 a second.
    frames: usize,
}

impl Figure {
    fn new() -> Result<Self, Box<dyn Error>> {
        let Mannequin { skeleton, surfaces, clips, .. } = Mannequin::new(DEFAULT_HEIGHT)?;
        let walk = clips.into_iter().find(|clip| clip.name() == "walk").ok_or("the mannequin has no walk")?;
        let skin = surfaces.into_iter().flat_map(|surface| surface.points).collect();
        Ok(Self { skeleton, skin, frames: (walk.duration() * 60.0).round() as usize, walk })
    }

    fn dt(&self) -> f32 {
        self.walk.duration() / self.frames as f32
    }

    /// The time of the frame that `mannequin_sample` shows.
    fn nearest_time(&self, time: f32) -> f32 {
        self.time((time / self.dt() + 0.5) as usize)
    }

    fn time(&self, tick: usize) -> f32 {
        (tick % self.frames) as f32 * self.dt()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder to write into")?);
    let figure = Figure::new()?;
    let clips = [figure.walk.clone()];
    let builder = Rig::builder(&figure.skeleton).with_skin(&figure.skin).with_clips(&clips);
    write(folder.join("mannequin.h"), header::of(&figure)?)?;
    write(folder.join("walk.txt"), walks::example(&figure, &builder.clone().build()?))?;

    let file = builder.with_chain("finger", ChainSettings::new("rightIndexProximal", "rightIndexDistal")).build()?;
    let file = file.to_json();
    write(folder.join("busy.state"), walks::busy(&figure, &Rig::from_json(&figure.skeleton, &file)?))?;
    Ok(write(folder.join("mannequin.rig.json"), file)?)
}
