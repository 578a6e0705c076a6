//! What a user has asked of a rig.

use surefoot::{Clip, Error, Rig, RigBuilder, RigSettings};
use surefoot_io::Model;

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
        let (asked_for, mut clips) = (clips, clips.to_vec());
        if let Some(file) = &self.file {
            // The rig warns of weights for a clip that it does not know, which is only right if the model lacks it.
            let settings = RigSettings::from_json(file)?;
            let is_missing = |name: &&str| clips.iter().all(|clip| clip.name() != *name);
            let own = |name: &str| model.clips().iter().find(|clip| clip.name() == name).cloned();
            let missing: Vec<Clip> = settings.weighted_clips().filter(is_missing).filter_map(own).collect();
            clips.extend(self.in_place(model, &missing)?);
        }
        self.builder(model, asked_for)?.with_clips(&clips).build()
    }

    /// [`Rig::split_root_motion`] for each of `clips`, which play on `model`.
    pub fn split(&self, model: &Model, clips: &[Clip]) -> Result<Vec<Option<Clip>>, Error> {
        if clips.is_empty() {
            return Ok(Vec::new());
        }
        // Clips help to find a creature's legs. What cannot be rigged may travel all the same.
        let builder = self.builder(model, clips)?;
        let person = builder.clone().with_clips(&[]).build().ok().filter(|rig| rig.humanoid().is_some());
        let rig = person.or_else(|| builder.build().ok()).map_or_else(|| Rig::builder(model.skeleton()).build(), Ok)?;
        let legs = leg_joints(&rig).concat();
        // With no legs there is no telling a character from its scenery.
        let own = |clip: &Clip| if legs.is_empty() { Vec::new() } else { model.character(&legs, clip) };
        Ok(clips.iter().map(|clip| rig.split_root_motion(clip, model.pose(), &own(clip))).collect())
    }

    /// Each of `clips` without any travel.
    pub fn in_place(&self, model: &Model, clips: &[Clip]) -> Result<Vec<Clip>, Error> {
        let splits = self.split(model, clips)?.into_iter().zip(clips);
        Ok(splits.map(|(split, whole)| split.unwrap_or_else(|| whole.clone())).collect())
    }

    fn builder<'a>(&self, model: &'a Model, clips: &'a [Clip]) -> Result<RigBuilder<'a>, Error> {
        let builder =
            self.file.iter().try_fold(model.rig_builder_for(clips), |builder, file| builder.with_json(file))?;
        Ok(self.parameters.iter().fold(builder, |builder, (name, value)| builder.with_parameter(name, value)))
    }
}

/// One of a model's clips, without any travel.
pub fn in_place(model: &Model, clip: &Clip) -> Result<Clip, Error> {
    Ok(Setup::default().in_place(model, std::slice::from_ref(clip))?.remove(0))
}

/// Each leg's joints, from hip to foot.
pub fn leg_joints(rig: &Rig) -> Vec<Vec<usize>> {
    rig.legs().map(|leg| leg.to_vec()).collect()
}
