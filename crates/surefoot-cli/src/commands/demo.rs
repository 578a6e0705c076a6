//! `surefoot demo`

use std::path::PathBuf;

use anyhow::Result;
use surefoot::{Clip, Joint, Keys, Skeleton, SkinPoint, Track, Transform, Vec3};
use surefoot_io::{Mesh, Model};
use surefoot_stage::draw::Scenery;
use surefoot_stage::levels::Piece;
use surefoot_stage::mannequin;
use surefoot_stage::render::Shot;
use surefoot_stage::scenes::{self, Scene, Take};
use surefoot_stage::walk::Mode;

use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::setup::{RigFileArgs, SetArgs};
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  surefoot demo
  surefoot demo --view feet --span 7,9 -o stairs.png";

/// Walk the mannequin over stairs, after a ball and up to a wall, with IK off and on
#[derive(clap::Args)]
// From the usual place, a little ahead, the end of the wall would hide the hands.
#[command(after_help = EXAMPLES, mut_arg("angle", |angle| angle.default_value("100,13")))]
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
    let (first, level) = (&takes[0].1, model.skeleton().joints().len());
    let (mut joints, mut meshes, mut tracks) =
        (model.skeleton().joints().to_vec(), model.meshes().to_vec(), Vec::new());
    joints.push(Joint::new("level", None, Transform::IDENTITY));
    for Piece { name, points, triangles, color, .. } in first.terrain.pieces() {
        meshes.push(rigid_mesh(name, points.iter().copied(), triangles, *color, level));
    }
    for (index, prop) in first.extras.iter().take(1).flat_map(|extras| &extras.props).enumerate() {
        let points = prop.points.iter().map(|point| point.to_array().into());
        meshes.push(rigid_mesh("prop", points, &prop.triangles, prop.color, joints.len()));
        tracks.push(travel_of_prop(first, index, joints.len()));
        joints.push(Joint::new(format!("prop_{index}"), None, Transform::IDENTITY));
    }
    let clip = |(label, take): &(&str, Take)| {
        Clip::new(*label, [take.recording.to_clip(&model, label)?.tracks(), &tracks].concat())
    };
    let clips = takes.iter().rev().map(clip).collect::<Result<_, _>>()?;
    Ok(Model::new(Skeleton::new(joints)?, meshes, clips)?)
}

fn rigid_mesh(
    name: &str,
    points: impl Iterator<Item = Vec3>,
    triangles: &[[u32; 3]],
    color: [f32; 4],
    joint: usize,
) -> Mesh {
    let mut mesh = Mesh::new(name, points.map(|point| SkinPoint::rigid(point, joint)).collect(), triangles.to_vec());
    mesh.color = color;
    mesh
}

/// How far a prop's first point has moved in each frame.
fn travel_of_prop(take: &Take, prop: usize, joint: usize) -> Track {
    let places = take.extras.iter().zip(&take.recording.samples).filter_map(|(extras, sample)| {
        Some((sample.time as f32, Vec3::from(extras.props.get(prop)?.points.first()?.to_array())))
    });
    let (times, places): (Vec<f32>, Vec<Vec3>) = places.unzip();
    Track::new(joint, times, Keys::Translation(places.iter().map(|&place| place - places[0]).collect()))
}
