//! Move files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::Name;
use super::pose::PoseFile;
use super::{fault, in_range, is_default, rounded, written};
use crate::error::Error;
use crate::json::{self, Format};
use crate::math::Vec3;
use crate::posing::angles::{angles, rotation};
use crate::posing::boxes::OrientedBox;
use crate::posing::moves::{Easing, Move, MoveBox, MoveKey};
use crate::posing::pose::HandShapes;
use crate::skeleton::Part;

const FORMAT: Format = Format { name: "move", version: 1 };

/// A timed list of poses, with boxes that are active for parts of it.
#[derive(Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
struct MoveFile {
    /// The name of its clip.
    #[serde(default, skip_serializing_if = "is_default")]
    name: String,
    /// A hand or foot that two keys in a row both pin holds still between them.
    #[schemars(length(min = 1))]
    keys: Vec<KeyFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    boxes: Vec<BoxFile>,
}

#[derive(Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "key")]
struct KeyFile {
    /// Seconds from the start.
    #[schemars(range(min = 0, max = 3600))]
    time: f32,
    /// How the move arrives here from the key before. Default: linear.
    #[serde(default, skip_serializing_if = "is_default")]
    easing: Name<Easing>,
    /// Whether the pose is dropped to the ground on each character.
    #[serde(default, skip_serializing_if = "is_default")]
    drop: bool,
    pose: PoseFile,
}

#[derive(Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "box")]
struct BoxFile {
    /// What the game calls it.
    name: String,
    /// The part that it follows.
    part: Name<Part>,
    /// The first and last times at which it is active, in seconds.
    active: [f32; 2],
    /// Its whole size along its own axes, in leg lengths. Default: the box fitted to the part's mesh.
    #[serde(default, skip_serializing_if = "is_default")]
    size: Option<[f32; 3]>,
    /// From the part's joint, in the part's axes and in leg lengths. It needs a size.
    #[serde(default, skip_serializing_if = "is_default")]
    center: Option<[f32; 3]>,
    /// Its turn from the part's axes, in radians as in a pose. It needs a size.
    #[serde(default, skip_serializing_if = "is_default")]
    angles: Option<[f32; 3]>,
}

impl BoxFile {
    fn of(timed: &MoveBox) -> Self {
        Self {
            name: timed.name.clone(),
            part: Name(timed.part),
            active: timed.active,
            size: timed.shape.map(|shape| (shape.half_size * 2.0).to_array().map(rounded)),
            center: timed.shape.and_then(|shape| written(shape.center)),
            angles: timed.shape.and_then(|shape| written(angles(shape.rotation))),
        }
    }

    fn to_box(&self) -> Result<MoveBox, Error> {
        let fitted = MoveBox::new(&self.name, self.part.0, self.active[0], self.active[1]);
        let vector = |values: Option<[f32; 3]>| in_range(values.unwrap_or_default()).map(Vec3::from);
        match self.size {
            None if self.center.or(self.angles).is_some() => {
                Err(fault("a box with a center or angles needs a size too"))
            }
            None => Ok(fitted),
            Some(size) if size.iter().any(|&side| side < 0.0) => Err(fault("a box's size cannot be negative")),
            size => Ok(fitted.with_shape(OrientedBox::new(
                vector(self.center)?,
                rotation(vector(self.angles)?),
                vector(size)? * 0.5,
            ))),
        }
    }
}

impl Move {
    /// Reads a move file, and merges in the hand shapes that its poses name.
    pub fn from_json(file: impl AsRef<[u8]>, shapes: &HandShapes) -> Result<Self, Error> {
        let file = file.as_ref();
        let MoveFile { name, keys, boxes } = FORMAT.read(file)?;
        let keys = keys.iter().enumerate().map(|(index, key)| {
            let pose = key
                .pose
                .to_pose(shapes, |place, error| json::at(file, &format!("keys[{index}].pose.{place}"), error))?;
            Ok(MoveKey::new(key.time, pose).with_easing(key.easing.0).with_drop(key.drop))
        });
        let boxes = (boxes.iter().enumerate())
            .map(|(index, timed)| timed.to_box().map_err(|error| json::at(file, &format!("boxes[{index}]"), error)));
        Self::new(name, keys.collect::<Result<_, Error>>()?, boxes.collect::<Result<_, _>>()?)
    }

    /// The text of a move file.
    pub fn to_json(&self) -> String {
        let key = |key: &MoveKey| KeyFile {
            time: key.time,
            easing: Name(key.easing),
            drop: key.drops,
            pose: PoseFile::of(&key.pose),
        };
        let (keys, boxes) = (self.keys().iter().map(key).collect(), self.boxes().iter().map(BoxFile::of).collect());
        FORMAT.write(&MoveFile { name: self.name().to_owned(), keys, boxes })
    }

    /// The JSON Schema of a move file.
    pub fn json_schema() -> String {
        FORMAT.schema::<MoveFile>()
    }
}
