//! Everything that can be edited, as plain data.

use std::collections::BTreeMap;

use surefoot::RigSettings;
use surefoot::posing::{HandShapes, Move, MoveBox, MoveKey, Pose};
use surefoot_stage::mannequin::DEFAULT_HEIGHT;

use super::cleaning::Cleaning;
use super::names::unused_name;
use super::trials::Trials;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub rig: RigSettings,
    /// The mannequin's, in metres.
    pub height: f32,
    /// The one being worked on.
    pub pose: Pose,
    pub library: Vec<NamedPose>,
    pub shapes: HandShapes,
    pub move_name: String,
    /// In order of time.
    pub keys: Vec<MoveKey>,
    pub boxes: Vec<MoveBox>,
    /// By the name of the clip, where it is not the default.
    pub cleaning: BTreeMap<String, Cleaning>,
    pub trials: Trials,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedPose {
    pub name: String,
    pub pose: Pose,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            rig: RigSettings::default(),
            height: DEFAULT_HEIGHT,
            pose: Pose::new(),
            library: Vec::new(),
            shapes: HandShapes::new(),
            move_name: "move".to_owned(),
            keys: Vec::new(),
            boxes: Vec::new(),
            cleaning: BTreeMap::new(),
            trials: Trials::default(),
        }
    }
}

impl Document {
    /// Whether the two would be saved alike.
    pub fn is_same_work(&self, other: &Self) -> bool {
        *self == Self { trials: self.trials.clone(), ..other.clone() }
    }

    pub fn motion(&self) -> Result<Move, surefoot::Error> {
        Move::new(&self.move_name, self.keys.clone(), self.boxes.clone())
    }

    pub fn set_motion(&mut self, motion: &Move) {
        (self.keys, self.boxes) = (motion.keys().to_vec(), motion.boxes().to_vec());
        if !motion.name().is_empty() {
            motion.name().clone_into(&mut self.move_name);
        }
    }

    /// Adds a pose to the library, under a name that no other has.
    pub fn keep_pose(&mut self, name: &str, pose: Pose) {
        let name = unused_name(name, |name| self.library.iter().any(|kept| kept.name == name));
        self.library.push(NamedPose { name, pose });
    }
}
