//! What a user has asked of a rig.

use surefoot::{Clip, Error, Rig, RigSettings};
use surefoot_io::Model;

use super::RootMotion;

/// A rig file and named parameters, to be applied to a model.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The text of a rig file.
    pub file: Option<Vec<u8>>,
    /// Names and values as they were typed. They apply in order, after the file.
    pub parameters: Vec<(String, String)>,
}

impl Setup {
    /// The same, with one more parameter, which those already given win over.
    pub fn with_default(mut self, name: &str, value: impl ToString) -> Self {
        self.parameters.insert(0, (name.to_owned(), value.to_string()));
        self
    }

    /// The same, with hands that leave walls alone.
    pub fn without_walls(self) -> Self {
        self.with_default("hands.left.walls", 0).with_default("hands.right.walls", 0)
    }

    /// The model's rig, which knows `clips` by their places in that list.
    pub fn rig(&self, model: &Model, clips: &[Clip]) -> Result<Rig, Error> {
        let (mut builder, mut clips) = (model.rig_builder(), clips.to_vec());
        if let Some(file) = &self.file {
            // The rig warns of weights for a clip that it does not know, which is only right if the model lacks it.
            for name in RigSettings::from_json(file)?.weighted_clips() {
                let is_named = |clip: &&Clip| clip.name() == name;
                let missing = model.clips().iter().find(is_named).filter(|_| !clips.iter().any(|clip| is_named(&clip)));
                clips.extend(missing.map(|clip| in_place(model, clip)).transpose()?);
            }
            builder = builder.with_json(file)?;
        }
        let builder =
            self.parameters.iter().fold(builder, |builder, (name, value)| builder.with_parameter(name, value));
        builder.with_clips(&clips).build()
    }
}

/// One of a model's clips, without any travel.
pub fn in_place(model: &Model, clip: &Clip) -> Result<Clip, Error> {
    Ok(RootMotion::split(model.skeleton(), model.pose(), clip)?.map_or_else(|| clip.clone(), |(clip, _)| clip))
}
