//! `surefoot pose`

mod edits;
mod hand_sheet;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use surefoot::posing::{HandShapes, Poser};
use surefoot::{Side, Transform};
use surefoot_io::Model;
use surefoot_stage::render::{self, Shot};

use crate::character::{Character, CharacterArgs};
use crate::output::{Format, Output};
use crate::picture::CameraArgs;
use crate::posing::files::{self, HandShapeArgs};
use crate::posing::{self, overlay};
use crate::{help, terminal, values};
use edits::Edits;

const NOTES: &str = "\
Edits apply in the order given, starting from the neutral stance. Parts go by their VRM names, such as hips, chest, \
head, leftFoot and rightHand. Points and offsets are in the file's world space.";
const EXAMPLES: &[&str] = &[
    "surefoot pose mannequin --pin leftFoot --pin rightFoot --move hips=0,-0.2,0 --hand left=fist -o crouch.json",
    "surefoot pose knight.glb --from crouch.json --drop --reach rightHand=-0.2,0,0.4 -o pick-up.png",
    "surefoot pose knight.glb --clip Walking_A --time 0.3 --turn head=0,40,0 -o glance.glb",
];

/// Pose a humanoid with pins, and save the pose or a picture of it
#[derive(clap::Args)]
#[command(after_help = NOTES, help_template = help::with_examples(EXAMPLES), allow_negative_numbers = true)]
// From here a pose shows both its width and its depth.
#[command(mut_arg("angle", |angle| angle.default_value("45,10")))]
pub struct Pose {
    #[command(flatten)]
    character: CharacterArgs,

    /// Start from a frame of this clip, given by its name or its index from 0, or as FILE or FILE#CLIP
    #[arg(long, value_name = "CLIP", conflicts_with = "from")]
    clip: Option<String>,

    /// That frame's time [default: 0]
    #[arg(long, value_name = "SECONDS", requires = "clip", value_parser = values::number)]
    time: Option<f64>,

    /// Start from a saved pose, with its pins
    #[arg(long, value_name = "POSE.json")]
    from: Option<PathBuf>,

    #[command(flatten)]
    shapes: HandShapeArgs,

    /// The file to write: .json for the pose, .png for a picture, or .glb or .gltf with the pose in its nodes
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    edits: Edits,

    /// Draw each part's hurt box
    #[arg(long, help_heading = "Pictures")]
    hurt_boxes: bool,

    /// Draw a close-up of every hand shape, instead of the pose
    #[arg(long, help_heading = "Pictures", conflicts_with_all = ["hurt_boxes", "view", "angle", "size"])]
    hand_sheet: bool,

    #[command(flatten)]
    camera: CameraArgs,
}

impl Pose {
    pub fn run(self) -> Result<()> {
        let formats = [Format::Png, Format::Json, Format::Glb, Format::Gltf];
        let output = Output::new(&self.output, if self.hand_sheet { &formats[..1] } else { &formats })?;
        // A pose may be written back over itself.
        output.spare(self.from.iter().filter(|_| output.format != Format::Json))?;
        let (character, shapes) = (self.character.load_for(&output)?, self.shapes.load_for(&output)?);
        let mut poser = self.start(&character, &shapes)?;
        let mut model = character.model;
        let outcomes = self.edits.apply(&mut poser, &shapes)?;
        match output.format {
            Format::Json => output.write(poser.pose().to_json())?,
            Format::Png => output.write(self.picture(&model, &poser, &shapes)?)?,
            _ => {
                model.set_pose(poser.joints());
                output.save(&model)?;
            }
        }
        outcomes.iter().try_for_each(terminal::print)?;
        terminal::print(format_args!("wrote {}", output.path.display()))
    }

    fn start(&self, character: &Character, shapes: &HandShapes) -> Result<Poser> {
        let clip = self.clip.as_ref().map(|name| character.clip(name)).transpose()?.map(|(clip, _)| clip);
        let mut poser = Poser::new(&posing::puppet(character, clip.as_slice())?);
        if let Some(path) = &self.from {
            poser.set_pose(&files::pose(path, shapes)?);
        }
        if let Some(clip) = clip {
            let time = self.time.unwrap_or(0.0) as f32;
            // A time that was copied from a listing may be rounded up.
            let is_inside = (0.0..=clip.duration() + 0.01).contains(&time);
            ensure!(is_inside, "the clip has no frame at {time} s\n  give a --time from 0 to {:.2}", clip.duration());
            let mut joints = character.model.pose().to_vec();
            clip.sample(time, &mut joints);
            poser.set_joints(&joints)?;
        }
        Ok(poser)
    }

    fn picture(&self, model: &Model, poser: &Poser, shapes: &HandShapes) -> Result<Vec<u8>> {
        if self.hand_sheet {
            edits::warn_if_fingerless(poser.puppet(), Side::Right, "every shape on the sheet looks the same");
            return hand_sheet::draw(model, poser.puppet(), shapes);
        }
        let mut extras = overlay::pins(poser);
        if self.hurt_boxes {
            let boxes = poser.puppet().hurt_boxes(poser.joints());
            extras.marks.extend(boxes.flat_map(|(_, part)| overlay::edges(&part, overlay::HURT)));
        }
        let (frames, extras) = ([(Transform::IDENTITY, poser.joints().to_vec())], [extras]);
        let shot = Shot::new("", model, &frames).with_extras(&extras);
        Ok(render::still(&[shot], 0, &self.camera.options())?)
    }
}
