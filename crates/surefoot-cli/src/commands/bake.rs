//! `surefoot bake`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use surefoot::{Clip, ErrorKind, Side, Value, Vec3, World};
use surefoot_io::{Level, Model};
use surefoot_stage::draw::Scenery;
use surefoot_stage::quality::{Body, Meter, Seen};
use surefoot_stage::render::Shot;
use surefoot_stage::walk::{self, Actor, Arrival, Cue, Mode, Performer, Plan, Sample, Walk, floor, own_joints};

use crate::character::{Character, CharacterArgs};
use crate::clips::warn_if_replacing;
use crate::help;
use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::setup::SetArgs;
use crate::terminal::{self, progress};
use crate::values::{self, Points};

const EXAMPLES: &[&str] = &[
    "surefoot bake mannequin --clip walk --path \"0,0,0 0,0,4 -3,0,4\" -o corner.gif",
    "surefoot bake mannequin --clip lunge --arrive 0.4,0,1@30 -o strike.gif",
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

    /// Warp one pass of a clip that has root motion to end here, turned by so many degrees about Y. It starts at --path
    #[arg(long, value_name = "X,Y,Z[@DEGREES]", value_parser = values::arrival, allow_hyphen_values = true, conflicts_with_all = ["speed", "seconds"])]
    arrive: Option<Arrival>,

    /// Units a second, on the level. It changes the stride, not the cadence [default: the clip's own, at the pace that the
    /// feet advise along a path]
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
        ensure!(
            self.arrive.is_none() || self.path.as_ref().is_none_or(|points| points.0.len() == 1),
            "--arrive follows the clip's own path\n  give --path one point, to start from"
        );
        let character = self.character.load_for(&output)?;
        let (clip, extras) = character.clip(&self.clip)?;
        let level = self.world.as_ref().map(|path| character.open_level(path)).transpose()?;
        // Single precision is finest near zero, so a level that is far out is walked about a point in it.
        let origin = level.as_ref().filter(|_| self.path.is_some()).map_or(Vec3::ZERO, Level::origin);
        let level = level.map(|level| if origin == Vec3::ZERO { level } else { level.centred() });
        let mesh = level.as_ref().map(Level::world).transpose()?;
        let world: &dyn World = mesh.as_ref().map_or(&floor, |mesh| mesh);

        let performer = self.performer(&character, &clip)?;
        let mut model = character.model;
        let plan = self.walk(origin).plan_about(origin, &performer, world)?;
        performer.rig().warnings().iter().for_each(terminal::warn);
        plan.warnings.iter().for_each(terminal::warn);
        let (frames, own) = (plan.frames(), model.character(&own_joints(performer.rig()), &clip));
        let run =
            Run { model: &model, own: &own, performer: &performer, plan: &plan, world, origin, mode: self.mode() };

        let report = if output.holds_a_model() {
            let mut bake = walk::Bake::new(&performer, frames.len())?;
            let extras = extras.replayed(&shown_times(frames, &clip))?;
            let report = run.play(|sample| bake.push(&sample));
            warn_if_replacing(&model, &self.name);
            bake.add_to(&mut model, &own, origin, &self.name, extras)?;
            output.save(&model).map(|()| report)?
        } else {
            walk::check_size(frames.len(), model.pose().len())?;
            let (mut poses, scenery) = (Vec::new(), level.as_ref().map(Scenery::from));
            let report = run.play(|sample| poses.push((sample.root, sample.output)));
            self.film.write(&[Shot::new("", &model, &poses).with_scenery(scenery.as_ref())], self.fps, &output)?;
            report
        };
        let (count, seconds) = (frames.len(), frames.last().map_or(0.0, |cue| cue.time));
        terminal::print(format_args!("wrote {}: {count} frames, {seconds:.2} s\n{report}", output.path.display()))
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

    fn walk(&self, origin: Vec3) -> Walk {
        let near =
            |point: &[f64; 3]| [0, 1, 2].map(|axis| (point[axis] - f64::from(origin.to_array()[axis])) as f32).into();
        let path = self.path.iter().flat_map(|points| &points.0).map(near).collect();
        let arrival = self.arrive.map(|arrival| Arrival { position: arrival.position - origin, ..arrival });
        Walk {
            path,
            arrival,
            speed: self.speed,
            seconds: self.seconds,
            fps: self.fps,
            is_live: self.mode() == Mode::Live,
        }
    }

    fn mode(&self) -> Mode {
        match (self.no_ik, self.live) {
            (true, _) => Mode::NoIk,
            (false, true) => Mode::Live,
            (false, false) => Mode::Clip,
        }
    }
}

/// Each frame's time, and the time in the clip that it shows. A clip that moves no joint has no loop to keep to.
fn shown_times(frames: &[Cue], clip: &Clip) -> Vec<(f32, f32)> {
    let shown = |cue: &Cue| if clip.duration() > 0.0 { cue.clip_time } else { cue.time as f32 };
    frames.iter().map(|cue| (cue.time as f32, shown(cue))).collect()
}

/// A walk that is ready to play.
struct Run<'a> {
    model: &'a Model,
    /// Whether each joint is the character's.
    own: &'a [bool],
    performer: &'a Performer,
    plan: &'a Plan,
    world: &'a dyn World,
    origin: Vec3,
    mode: Mode,
}

impl Run<'_> {
    /// Gives `keep` each frame, and returns the report on them.
    fn play(&self, mut keep: impl FnMut(Sample)) -> String {
        let (rig, bar) = (self.performer.rig(), progress("walking", self.plan.frames().len()));
        let (mut actor, body) = (Actor::new(rig, self.performer.pose()), Body::of(self.model, rig));
        let (mut meter, mut seen) = (Meter::new(&body), Seen::new(self.model, &body, self.own));
        actor.shift_targets(rig, -self.origin);
        self.plan.play(&mut actor, self.performer, self.world, self.mode, |sample| {
            meter.observe(&sample, self.world);
            seen.observe(&sample, self.world);
            keep(sample);
            bar.inc(1);
        });
        let (quality, rays) = (meter.finish(), actor.rays());
        let seen = seen.describe(&quality, |joint| terminal::plain(&self.model.skeleton().joints()[joint].name));
        format!("seen: {seen}\n{quality}\nrays: mean {:.2}, most {}", rays.mean(), rays.most())
    }
}
