//! Files of hand shapes.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use super::names::Name;
use super::{fault, in_range, written};
use crate::error::Error;
use crate::json::{self, Format};
use crate::posing::parts::finger;
use crate::posing::pose::{HandShape, HandShapes, Pose};
use crate::skeleton::{Part, Side};

const FORMAT: Format = Format { name: "hand shapes", version: 1 };

type Fingers = BTreeMap<Name<Part>, [f32; 3]>;

/// Hand shapes that poses can name.
#[derive(Deserialize, JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
struct ShapesFile {
    /// Under each name, the angles of the fingers of one hand, as in a pose. The other hand mirrors them.
    #[schemars(transform = allow_only_fingers)]
    shapes: BTreeMap<String, Fingers>,
}

fn allow_only_fingers(schema: &mut Schema) {
    if let Some(parts) = schema.pointer_mut("/additionalProperties/properties").and_then(|parts| parts.as_object_mut())
    {
        parts.retain(|name, _| Part::from_name(name).and_then(finger).is_some());
    }
}

impl HandShapes {
    /// Adds the shapes of a file, each replacing any of its name. After an error, none has been added.
    pub fn add_json(&mut self, file: impl AsRef<[u8]>) -> Result<(), Error> {
        let file = file.as_ref();
        let read = |(name, fingers): (String, Fingers)| {
            shape(&name, &fingers).map_err(|error| json::at(file, &format!("shapes.{name}"), error))
        };
        let shapes: Vec<HandShape> =
            FORMAT.read::<ShapesFile>(file)?.shapes.into_iter().map(read).collect::<Result<_, _>>()?;
        shapes.into_iter().for_each(|shape| self.add(shape));
        Ok(())
    }

    /// The text of a file of the shapes that are not built in.
    pub fn to_json(&self) -> String {
        let built_in = Self::new();
        let fingers = |shape: &HandShape| {
            let joints = Side::Left.fingers().iter().zip(shape.angles(Side::Left));
            joints.filter_map(|(&part, angles)| Some((Name(part), written(angles)?))).collect()
        };
        let added = self.iter().filter(|&shape| built_in.iter().all(|known| known != shape));
        FORMAT.write(&ShapesFile { shapes: added.map(|shape| (shape.name().to_owned(), fingers(shape))).collect() })
    }

    /// The JSON Schema of a file of hand shapes.
    pub fn json_schema() -> String {
        FORMAT.schema::<ShapesFile>()
    }
}

fn shape(name: &str, fingers: &Fingers) -> Result<HandShape, Error> {
    let (mut pose, mut hand) = (Pose::new(), None);
    for (&Name(part), &angles) in fingers {
        let (side, _) =
            finger(part).ok_or_else(|| fault(format!("{} is not a finger joint; leave it out", part.name())))?;
        if *hand.get_or_insert(side) != side {
            return Err(fault("it has fingers of both hands; give one, and the other mirrors it"));
        }
        pose = pose.with_angles(part, in_range(angles)?.into());
    }
    Ok(HandShape::from_pose(name, &pose, hand.unwrap_or(Side::Left)))
}
