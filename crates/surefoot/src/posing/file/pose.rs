//! Pose files.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::names::{End, Name};
use super::{fault, in_range, is_default, rounded, written};
use crate::error::Error;
use crate::json::{self, Format};
use crate::math::Vec3;
use crate::names::closest_names;
use crate::posing::parts::{Limb, finger};
use crate::posing::pose::{FlatKey, HandShapes, Pose};
use crate::skeleton::{Part, Side};

const FORMAT: Format = Format { name: "pose", version: 1 };
const FIELDS: [&str; 7] = ["version", "offset", "pivot", "parts", "hands", "pins", "stretch"];

/// How a humanoid differs from the neutral stance. +X is its left, +Y up and +Z forward.
#[derive(Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
#[schemars(rename = "pose", transform = allow_flat_keys)]
pub(super) struct PoseFile {
    /// How far the hips are from their neutral place over the pivot, in leg lengths.
    #[serde(skip_serializing_if = "is_default")]
    offset: [f32; 3],
    /// The point on the floor that the character goes with.
    #[serde(skip_serializing_if = "is_default")]
    pivot: Pivot,
    /// Each part's angles about X, Y and Z, in radians. They apply about Y, then X, then Z.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    parts: BTreeMap<Name<Part>, [f32; 3]>,
    /// The name of each hand's shape. Fingers that the pose lists itself override it.
    #[serde(skip_serializing_if = "is_default")]
    hands: Hands,
    /// The hands and feet that are pinned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pins: Vec<Name<End>>,
    /// Each limb's extra length, as a share of its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    stretch: BTreeMap<Name<Limb>, f32>,
    #[serde(flatten)]
    #[schemars(skip)]
    flat: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct Pivot {
    /// To the left, in leg lengths.
    #[serde(skip_serializing_if = "is_default")]
    x: f32,
    /// Forward, in leg lengths.
    #[serde(skip_serializing_if = "is_default")]
    z: f32,
    /// To the left, in radians.
    #[serde(skip_serializing_if = "is_default")]
    turn: f32,
}

#[derive(Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
struct Hands {
    #[serde(skip_serializing_if = "is_default")]
    left: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    right: Option<String>,
}

fn flat_keys() -> Vec<String> {
    FlatKey::all().map(|key| key.to_string()).collect()
}

fn allow_flat_keys(schema: &mut Schema) {
    let value = json!({"description": "One number of the flat form. It overrides the other fields.", "type": "number"});
    let pattern = format!("^({})$", flat_keys().join("|"));
    schema.insert("patternProperties".to_owned(), json!({pattern: value, r"^(version|\$schema)$": {}}));
    schema.insert("additionalProperties".to_owned(), false.into());
}

impl PoseFile {
    pub fn of(pose: &Pose) -> Self {
        let part = |&part: &Part| {
            let shaped = finger(part).and_then(|(side, index)| Some(pose.hand(side)?.angles(side)[index]));
            let angles = written(pose.angles(part));
            (angles != shaped.and_then(written)).then(|| (Name(part), angles.unwrap_or_default()))
        };
        let [x, turn, z] = pose.posture.pivot.to_array().map(rounded);
        let [left, right] = Side::BOTH.map(|side| Some(pose.hand(side)?.name().to_owned()));
        let stretch = Limb::ALL.map(|limb| (Name(limb), rounded(pose.posture.stretch[limb as usize])));
        Self {
            offset: written(pose.offset()).unwrap_or_default(),
            pivot: Pivot { x, z, turn },
            parts: Part::ALL.iter().filter_map(part).collect(),
            hands: Hands { left, right },
            pins: pose.pins().iter().map(|limb| Name(End(limb))).collect(),
            stretch: stretch.into_iter().filter(|&(_, share)| share != 0.0).collect(),
            flat: BTreeMap::new(),
        }
    }

    /// `at` adds a place, such as `hands.left`, to an error.
    pub fn to_pose(&self, shapes: &HandShapes, at: impl Fn(&str, Error) -> Error) -> Result<Pose, Error> {
        let mut pose = Pose::new().with_pins(self.pins.iter().map(|pin| pin.0.0).collect());
        for (side, name) in Side::BOTH.into_iter().zip([&self.hands.left, &self.hands.right]) {
            if let Some(name) = name {
                let shape = shapes.find(name).map_err(|error| at(&format!("hands.{}", side.name()), error))?;
                pose = pose.with_hand(side, shape);
            }
        }
        let vector = |place: &str, values: [f32; 3]| in_range(values).map(Vec3::from).map_err(|error| at(place, error));
        pose.posture.offset = vector("offset", self.offset)?;
        pose.posture.pivot = vector("pivot", [self.pivot.x, self.pivot.turn, self.pivot.z])?;
        for (&Name(part), &angles) in &self.parts {
            pose.posture.angles[part as usize] = vector(&format!("parts.{}", part.name()), angles)?;
        }
        for (&Name(limb), &share) in &self.stretch {
            [pose.posture.stretch[limb as usize]] = in_range([share]).map_err(|error| at("stretch", error))?;
        }
        for (name, value) in &self.flat {
            set_flat(&mut pose, name, value).map_err(|error| at(name, error))?;
        }
        Ok(pose)
    }
}

fn set_flat(pose: &mut Pose, name: &str, value: &Value) -> Result<(), Error> {
    // A whole pose file may be pasted into a move.
    if name == "$schema" || (name == "version" && value.as_u64() == Some(FORMAT.version)) {
        return Ok(());
    }
    let key = name.parse().map_err(|_| unknown_key(name))?;
    let number = value.as_f64().ok_or_else(|| fault("expected a number without quotes, such as -0.3"))?;
    let [number] = in_range([number as f32])?;
    pose.set(key, number);
    Ok(())
}

fn unknown_key(name: &str) -> Error {
    fault(match name {
        "version" => format!("the newest version of a pose that is known is {}", FORMAT.version),
        "keys" | "boxes" => "this is a move, where a single pose is needed".to_owned(),
        _ if Part::from_name(name).is_some() => {
            format!("a part goes under \"parts\", as in {{\"parts\": {{{name:?}: [0, 0, 0]}}}}")
        }
        _ => {
            let keys = flat_keys();
            let closest = closest_names(name, FIELDS.into_iter().chain(keys.iter().map(String::as_str)));
            format!("a pose has no key {name:?}\n  the closest names are: {closest}")
        }
    })
}

impl Pose {
    /// Reads a pose file, in full or in the flat form, and merges in the hand shapes that it names.
    pub fn from_json(file: impl AsRef<[u8]>, shapes: &HandShapes) -> Result<Self, Error> {
        let file = file.as_ref();
        FORMAT.read::<PoseFile>(file)?.to_pose(shapes, |place, error| json::at(file, place, error))
    }

    /// The text of a pose file, which holds only what differs from neutral, to six decimals.
    pub fn to_json(&self) -> String {
        FORMAT.write(&PoseFile::of(self))
    }

    /// The JSON Schema of a pose file.
    pub fn json_schema() -> String {
        FORMAT.schema::<PoseFile>()
    }
}
