//! `surefoot demo`

mod export;

use std::path::PathBuf;

use anyhow::Result;
use surefoot_io::Model;
use surefoot_stage::draw::Scenery;
use surefoot_stage::mannequin;
use surefoot_stage::render::Shot;
use surefoot_stage::scenes::{self, Scene, Take};
use surefoot_stage::walk::Mode;

use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::setup::{RigFileArgs, SetArgs};
use crate::{help, terminal};

const EXAMPLES: &[&str] = &[
    "surefoot demo",
    "surefoot demo --list",
    "surefoot demo stand -o stand.glb",
    "surefoot demo --view feet --span 7,9 -o stairs.png",
];

/// Walk the mannequin over stairs, after a ball and up to a wall, with IK off and on
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
// From the usual place, a little ahead, the end of the wall would hide the hands.
#[command(mut_arg("angle", |angle| angle.default_value("100,13")))]
// The film has two panels. At this size, and cut to its highlight, it stays under 4 MB.
#[command(mut_arg("span", |span| span.help("The seconds to show [default: all, but the stairs alone in a .gif of the course]")))]
#[command(mut_arg("size", |size| size.default_value("280x320")))]
pub struct Demo {
    /// The scene to play
    #[arg(default_value = scenes::ALL[0].name)]
    scene: String,

    /// Name the scenes, and play none
    #[arg(long, exclusive = true)]
    list: bool,

    /// A file to write: .glb or .gltf with the level and both walks, .gif for a film, or .png for a contact sheet.
    /// It may be repeated
    #[arg(short, long, value_name = "OUT", default_values = ["demo.glb", "demo.gif"])]
    output: Vec<PathBuf>,

    #[command(flatten)]
    rig: RigFileArgs,

    #[command(flatten)]
    set: SetArgs,

    #[command(flatten)]
    film: FilmArgs,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        if self.list {
            return scenes::ALL
                .iter()
                .try_for_each(|Scene { name, about, .. }| terminal::print(format!("{name:12}{about}")));
        }
        let scene = Scene::find(&self.scene)?;
        let outputs: Vec<Output> =
            self.output.iter().map(|path| Output::new(path, Format::OF_MOTION)).collect::<Result<_>>()?;
        outputs.iter().try_for_each(|output| output.spare(self.rig.path()))?;
        let model = mannequin::model(mannequin::DEFAULT_HEIGHT)?;
        let setup = self.set.apply(self.rig.load(&model)?);
        let play = |mode| scene.play_with(&model, &setup, mode);
        let takes = [("IK off", play(Mode::NoIk)?), ("IK on", play(Mode::Clip)?)];

        for (label, Take { quality, .. }) in &takes {
            let (sink, slide) = (quality.sink * 1e3, quality.slide * 1e3);
            terminal::print(format_args!("{label:6}  sink {sink:5.1} mm  slide {slide:5.1} mm"))?;
        }
        for output in outputs {
            match output.format {
                Format::Glb | Format::Gltf => output.save(&export::with_level(&model, &takes)?)?,
                _ => self.draw(&scene, &model, &takes, &output)?,
            }
            terminal::print(format_args!("wrote {}", output.path.display()))?;
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene, model: &Model, takes: &[(&str, Take); 2], output: &Output) -> Result<()> {
        let scenery = Scenery::from(&takes[0].1.terrain);
        let frames = takes.each_ref().map(|(_, take)| take.recording.frames());
        let shots = takes.iter().zip(&frames).map(|((label, take), frames)| {
            Shot::new(label, model, frames).with_scenery(&scenery).with_extras(&take.extras)
        });
        let mut film = self.film.clone();
        film.span = film.span.or(scene.highlight.filter(|_| output.format == Format::Gif));
        film.write(&shots.collect::<Vec<_>>(), scenes::FPS, output)
    }
}
