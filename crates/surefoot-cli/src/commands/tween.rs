//! `surefoot tween`

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use surefoot::posing::{Easing, FittedMove, HandShapes, Limb, Move, MoveBox, MoveKey, Puppet};
use surefoot::{Part, Transform};
use surefoot_io::Model;
use surefoot_stage::pivot::add_pivot;
use surefoot_stage::render::{Extras, Shot};

use crate::character::CharacterArgs;
use crate::clips::warn_if_replacing;
use crate::output::{Format, Output};
use crate::picture::FilmArgs;
use crate::posing::files::{self, HandShapeArgs};
use crate::posing::{self, overlay};
use crate::{help, terminal, values};

const NOTES: &str = "\
Easings: linear, step, elasticOut, bounceOut, and quad, cubic, sine, expo or back followed by In, Out or InOut.";
const EXAMPLES: &[&str] = &[
    "surefoot tween mannequin stance.json@0 crouch.json@0.4 -o duck.gif",
    "surefoot tween mannequin stance.json@0 punch.json@0.15:cubicOut stance.json@0.5 --box hit=rightHand@0.1,0.2 -o jab.json",
    "surefoot tween knight.glb jab.json --drop -o knight-jab.glb",
];

/// A pin that holds a hand or foot further than this from where a pose has it, in leg lengths, was probably left on.
const STRAINED: f32 = 0.2;
/// Bounds the memory that a picture takes.
const MOST_FRAMES: f64 = 20_000.0;

/// String poses together into a move, and save it, its clip or a picture of it
#[derive(clap::Args)]
#[command(after_help = NOTES, help_template = help::with_examples(EXAMPLES), allow_negative_numbers = true)]
pub struct Tween {
    #[command(flatten)]
    character: CharacterArgs,

    /// Pose files, each with its time in seconds and how the move arrives there; or one saved move, with no time
    #[arg(value_name = "POSE.json@TIME[:EASING]", required = true)]
    poses: Vec<String>,

    /// The easing of poses that give none [default: linear]
    #[arg(long, value_name = "EASING", value_parser = values::named::<Easing>)]
    easing: Option<Easing>,

    /// Hold a hand or foot still all the way, besides the pins that the poses have. It may be repeated
    #[arg(long, value_name = "PART", value_parser = posing::pinned)]
    pin: Vec<Limb>,

    /// Name a part's box, which is active between two times in seconds. It may be repeated
    #[arg(long = "box", value_name = "NAME=PART@FROM,TO", value_parser = active_box)]
    boxes: Vec<MoveBox>,

    /// Drop each pose to the ground
    #[arg(long)]
    drop: bool,

    /// Exchange left and right
    #[arg(long)]
    mirror: bool,

    #[command(flatten)]
    shapes: HandShapeArgs,

    /// Frames a second. A clip has more keys wherever a pin needs them
    #[arg(long, value_name = "N", value_parser = values::positive, default_value_t = 60.0)]
    fps: f64,

    /// The name of the move and its clip, which replaces any clip of that name [default: a saved move's own, or tween]
    #[arg(long)]
    name: Option<String>,

    /// The file to write: .json for the move, .glb or .gltf with its clip, .gif for a film, or .png for a contact sheet
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    film: FilmArgs,
}

impl Tween {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.output, &[&[Format::Json], Format::OF_MOTION].concat())?;
        let mut character = self.character.load_for(&output)?;
        // A saved move, which has no time, may be written back over itself.
        let paths = self.poses.iter().filter_map(|text| match timed(text) {
            Some((path, _)) => Some(path),
            None => (output.format != Format::Json).then_some(text.as_str()),
        });
        output.spare(paths)?;
        let motion = self.motion(&self.shapes.load_for(&output)?)?;
        let mut puppet = posing::puppet(&character, &[])?;
        if puppet.root_joint().is_none() {
            puppet = add_pivot(&mut character.model, &puppet)?;
        }
        let mut model = character.model;
        let fitted = puppet.fit(&motion);
        warn_of_strain(&fitted, &puppet);
        warn_of_late_boxes(&motion);
        match output.format {
            Format::Json => output.write(motion.to_json())?,
            Format::Gif | Format::Png => self.draw(&model, &fitted, &output)?,
            _ => {
                warn_if_replacing(&model, motion.name());
                model.add_clip(fitted.bake(self.fps as f32)?);
                output.save(&model)?;
            }
        }
        terminal::print(format_args!(
            "wrote {}: {} poses, {:.2} s",
            output.path.display(),
            motion.keys().len(),
            motion.duration()
        ))
    }

    fn motion(&self, shapes: &HandShapes) -> Result<Move> {
        let (saved_name, mut keys, mut boxes) = match &self.poses[..] {
            [path] if timed(path).is_none() => {
                let saved = files::read(path.as_ref(), |file| Move::from_json(file, shapes))?;
                ensure!(self.easing.is_none(), "a saved move has easings of its own\n  leave out --easing");
                (saved.name().to_owned(), saved.keys().to_vec(), saved.boxes().to_vec())
            }
            poses => {
                (String::new(), poses.iter().map(|text| self.key(text, shapes)).collect::<Result<_>>()?, Vec::new())
            }
        };
        for key in &mut keys {
            key.pose = key.pose.clone().with_pins(key.pose.pins().iter().chain(self.pin.iter().copied()).collect());
            key.drops |= self.drop;
        }
        boxes.extend_from_slice(&self.boxes);
        let name = self.name.clone().unwrap_or(if saved_name.is_empty() { "tween".to_owned() } else { saved_name });
        let motion = Move::new(name, keys, boxes)?;
        Ok(if self.mirror { motion.mirrored() } else { motion })
    }

    fn key(&self, text: &str, shapes: &HandShapes) -> Result<MoveKey> {
        let Some((path, timing)) = timed(text) else {
            bail!("{text} has no time\n  give one in seconds, as in {text}@0.4")
        };
        let (time, own) = timing.split_once(':').map_or((timing, None), |(time, easing)| (time, Some(easing)));
        let time = values::number(time).map_err(|cause| anyhow!("{text} has no usable time\n  {cause}"))?;
        let easing = own.map(str::parse).transpose()?.or(self.easing).unwrap_or_default();
        Ok(MoveKey::new(time as f32, files::pose(path.as_ref(), shapes)?).with_easing(easing))
    }

    fn draw(&self, model: &Model, fitted: &FittedMove, output: &Output) -> Result<()> {
        let last = (f64::from(fitted.duration()) * self.fps).round();
        ensure!(last < MOST_FRAMES, "a picture cannot have {last} frames\n  give a lower --fps");
        let moment = |frame: usize| {
            let (time, mut joints, mut extras) =
                ((frame as f64 / self.fps) as f32, model.pose().to_vec(), Extras::default());
            fitted.sample(time, &mut joints);
            extras
                .marks
                .extend(fitted.active_boxes(time, &joints).flat_map(|(_, shape)| overlay::edges(&shape, overlay::HIT)));
            ((Transform::IDENTITY, joints), extras)
        };
        let (frames, extras): (Vec<_>, Vec<_>) = (0..=last as usize).map(moment).unzip();
        self.film.write(&[Shot::new("", model, &frames).with_extras(&extras)], self.fps, output)
    }
}

/// A path, and what follows its `@`. An `@` within the name of a folder or a file is not one.
fn timed(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('@')
        .filter(|(_, timing)| !timing.contains(['/', '\\']) && !timing.to_lowercase().ends_with(".json"))
}

fn warn_of_strain(fitted: &FittedMove, puppet: &Puppet) {
    for (time, limb, distance) in fitted.held_pins().filter(|pin| pin.2 > STRAINED * puppet.leg_length()) {
        let part = limb.end().name();
        terminal::warn(format_args!(
            "{part} is held {distance:.3} from where the pose at {time} s has it\n  if it should move, unpin it in one of the two poses"
        ));
    }
}

fn warn_of_late_boxes(motion: &Move) {
    let end = motion.duration();
    for MoveBox { name, active: [from, to], .. } in motion.boxes().iter().filter(|timed| timed.active[1] > end) {
        let outcome = if *from > end { "is never active" } else { "is cut short" };
        terminal::warn(format_args!(
            "the box {name:?}, from {from} to {to} s, {outcome}, because the move ends at {end} s\n  give times from 0 to {end}"
        ));
    }
}

fn active_box(text: &str) -> Result<MoveBox, String> {
    let parts = text.rsplit_once('=').and_then(|(name, rest)| Some((name, rest.split_once('@')?)));
    let (name, (part, times)) = parts.ok_or("write it as in hit=rightHand@0.1,0.2")?;
    let [from, to] = values::pair(times)?;
    Ok(MoveBox::new(name, part.parse::<Part>().map_err(|error| error.to_string())?, from as f32, to as f32))
}
