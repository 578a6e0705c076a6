//! `surefoot bake`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use surefoot::{Clip, ErrorKind, Side, Value, Vec3, World};
use surefoot_io::Level;
use surefoot_stage::draw::Scenery;
use surefoot_stage::quality::{Body, Meter, Quality};
use surefoot_stage::render::Shot;
use surefoot_stage::walk::{Mode, Performer, Recording, Walk, floor};

use crate::character::{Character, CharacterArgs};
use crate::help;
use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::setup::SetArgs;
use crate::terminal::{self, progress};
use crate::values::{self, Points};

const EXAMPLES: &[&str] = &[
    "surefoot bake mannequin --clip walk --path \"0,0,0 0,0,4 -3,0,4\" -o corner.gif",
    "surefoot bake knight.glb --clip Walking_A --world castle.obj --path \"2,0,-1 2,3,9\" -o climb.glb",
    "surefoot bake knight.glb --clip Idle --world castle.obj --hands --look 2,1.8,3 -o lean.gif",
    "surefoot bake knight.glb --clip capture.bvh --world hills.obj --view feet --span 0.5,1 -o steps.png",
];

/// Walk a character over a level, and save the motion or a picture of it
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES), allow_negative_numbers = true)]
pub struct Bake {
    #[command(flatten)]
    character: CharacterArgs,

    /// The clip to play, by its name or its index from 0, or from another file as FILE or FILE#CLIP
    #[arg(long, value_name = "CLIP")]
    clip: String,

    /// The level to walk on, with Y up [default: the plane y = 0]
    #[arg(long, value_name = "LEVEL")]
    world: Option<PathBuf>,

    /// The points to walk through; Y only picks the storey [default: follow the clip's root motion, or stay in place]
    #[arg(long, value_name = "\"X,Y,Z X,Y,Z ...\"", value_parser = values::points, allow_hyphen_values = true)]
    path: Option<Points>,

    /// Units a second, on the level. It changes the stride, not the cadence [default: the clip's own]
    #[arg(long, value_name = "SPEED", value_parser = values::positive)]
    speed: Option<f64>,

    /// How long to walk [default: to the end of the path, or one pass of the clip]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive)]
    seconds: Option<f64>,

    /// Frames a second
    #[arg(long, value_name = "N", value_parser = values::positive, default_value_t = Walk::default().fps)]
    fps: f64,

    /// The new clip's name. It replaces any clip of that name
    #[arg(long, default_value = "baked")]
    name: String,

    /// Tell the feet only the pose and the root, as a game that blends clips would
    #[arg(long)]
    live: bool,

    /// Leave the pose as the clip has it, for comparison. This wins over --live
    #[arg(long)]
    no_ik: bool,

    /// Brace the hands against any wall in reach
    #[arg(long)]
    hands: bool,

    /// A point to look at
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    look: Option<Vec3>,

    #[command(flatten)]
    set: SetArgs,

    /// The file to write: .glb or .gltf with the new clip, .gif for a film, or .png for a contact sheet
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    film: FilmArgs,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.output, Format::OF_MOTION)?;
        let character = self.character.load()?;
        let clip = character.clip(&self.clip)?;
        let level = self.world.as_ref().map(|path| Level::open_with(path, &character.open_options)).transpose()?;
        let mesh = level.as_ref().map(Level::world).transpose()?;
        let world: &dyn World = mesh.as_ref().map_or(&floor, |mesh| mesh);

        let performer = self.performer(&character, &clip)?;
        let mut model = character.model;
        let plan = self.walk().plan(&performer, world)?;
        performer.rig().warnings().iter().chain(&plan.warnings).for_each(terminal::warn);
        let bar = progress("walking", plan.cues.len());
        let recording = plan.record(&performer, world, self.mode(), || bar.inc(1));
        drop(bar);

        let quality = measure(&Body::of(&model, performer.rig()), &recording, world);

        if let Format::Gif | Format::Png = output.format {
            let (frames, scenery) = (recording.frames(), level.as_ref().map(Scenery::from));
            self.film.write(&[Shot::new("", &model, &frames).with_scenery(scenery.as_ref())], self.fps, &output)?;
        } else {
            recording.add_to(&mut model, &self.name)?;
            output.save(&model)?;
        }
        let (frames, seconds, rays) = (recording.samples.len(), recording.duration(), recording.rays);
        terminal::print(format_args!("wrote {}: {frames} frames, {seconds:.2} s", output.path.display()))?;
        terminal::print(format_args!("{quality}\nrays: mean {:.2}, most {}", rays.mean(), rays.most()))
    }

    fn performer(&self, Character { model, setup, .. }: &Character, clip: &Clip) -> Result<Performer> {
        let setup = self.set.apply(setup.clone());
        let setup = if self.hands { setup } else { setup.without_walls() };
        let setup =
            self.look.into_iter().fold(setup, |setup, point| setup.with_default("gaze.target", Value::from(point)));
        let performer = Performer::with_setup(model, clip, &setup).map_err(|error| match error.kind() {
            ErrorKind::Setting | ErrorKind::UnknownJoint => anyhow!(error),
            _ => anyhow!("{} cannot walk: {error}", model.label()),
        })?;
        let rig = performer.rig();
        if self.hands && Side::BOTH.iter().all(|&side| rig.palm(side).is_none()) {
            terminal::warn(
                "--hands has no effect: no arm with an elbow and a hand joint was found\n  name one in a rig file, in hands.left.joints",
            );
        }
        if self.look.is_some() && rig.gaze_joint().is_none() {
            terminal::warn(
                "--look has no effect: no head was found\n  name the joints that turn in a rig file, in gaze.joints",
            );
        }
        Ok(performer)
    }

    fn walk(&self) -> Walk {
        Walk { path: self.path.clone().unwrap_or_default().0, speed: self.speed, seconds: self.seconds, fps: self.fps }
    }

    fn mode(&self) -> Mode {
        match (self.no_ik, self.live) {
            (true, _) => Mode::NoIk,
            (false, true) => Mode::Live,
            (false, false) => Mode::Clip,
        }
    }
}

fn measure(body: &Body, recording: &Recording, world: &dyn World) -> Quality {
    let mut meter = Meter::new(body);
    let bar = progress("measuring", recording.samples.len());
    bar.wrap_iter(recording.samples.iter()).for_each(|sample| meter.observe(sample, world));
    meter.finish()
}
