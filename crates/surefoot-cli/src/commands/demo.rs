//! `surefoot demo`

use std::path::PathBuf;

use anyhow::Result;
use surefoot::{Joint, Skeleton, SkinPoint, Transform};
use surefoot_io::{Mesh, Model};
use surefoot_stage::draw::Scenery;
use surefoot_stage::levels::Piece;
use surefoot_stage::mannequin;
use surefoot_stage::render::Shot;
use surefoot_stage::scenes::{self, Scene, Take};
use surefoot_stage::walk::Mode;

use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  surefoot demo
  surefoot demo --view feet --span 7,9 -o stairs.png";

/// Walk the mannequin over slopes, rocks and stairs, with IK off and on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Demo {
    /// The scene to play
    #[arg(default_value = scenes::ALL[0].name)]
    scene: String,

    /// Name the scenes, and play none
    #[arg(long)]
    list: bool,

    /// A file to write: .glb or .gltf with the level and both walks, .gif for a film, or .png for a contact sheet
    #[arg(short, long, value_name = "OUT", default_values = ["demo.glb", "demo.gif"])]
    output: Vec<PathBuf>,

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
        let model = mannequin::model(mannequin::DEFAULT_HEIGHT)?;
        let takes = [("IK off", scene.play(&model, Mode::NoIk)?), ("IK on", scene.play(&model, Mode::Clip)?)];

        for (label, Take { quality, .. }) in &takes {
            let (sink, slide) = (quality.sink * 1e3, quality.slide * 1e3);
            terminal::print(format_args!("{label:6}  sink {sink:5.1} mm  slide {slide:5.1} mm"))?;
        }
        for output in outputs {
            match output.format {
                Format::Glb | Format::Gltf => output.save(&with_level(&model, &takes)?)?,
                _ => self.draw(&model, &takes, &output)?,
            }
            terminal::print(format_args!("wrote {}", output.path.display()))?;
        }
        Ok(())
    }

    fn draw(&self, model: &Model, takes: &[(&str, Take); 2], output: &Output) -> Result<()> {
        let scenery = Scenery::from(&takes[0].1.terrain);
        let frames = takes.each_ref().map(|(_, take)| take.recording.frames());
        let shots = takes.iter().zip(&frames).map(|((label, take), frames)| {
            Shot::new(label, model, frames).with_scenery(&scenery).with_extras(&take.extras)
        });
        self.film.write(&shots.collect::<Vec<_>>(), scenes::FPS, output)
    }
}

/// The character in its level, with a clip for each take. Viewers play the first clip, so that is the one with IK.
fn with_level(model: &Model, takes: &[(&str, Take); 2]) -> Result<Model> {
    let mut model = Model::new(model.skeleton().clone(), model.meshes().to_vec(), Vec::new())?;
    model.add_root(surefoot_stage::walk::ROOT_NAME);
    let clips =
        takes.iter().rev().map(|(label, take)| take.recording.to_clip(&model, label)).collect::<Result<_, _>>()?;

    let joints = model.skeleton().joints();
    let skeleton = Skeleton::new(joints.iter().cloned().chain([Joint::new("level", None, Transform::IDENTITY)]))?;
    let mesh = |piece: &Piece| {
        let points = piece.points.iter().map(|&point| SkinPoint::rigid(point, joints.len())).collect();
        let mut mesh = Mesh::new(piece.name, points, piece.triangles.clone());
        mesh.color = piece.color;
        mesh
    };
    let meshes = model.meshes().iter().cloned().chain(takes[0].1.terrain.pieces().iter().map(mesh)).collect();
    Ok(Model::new(skeleton, meshes, clips)?)
}
