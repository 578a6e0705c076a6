//! A rig as the text of a JSON file, and a state as bytes.

mod state;

use super::Rig;
use super::measured::SavedFeet;
use super::saved::{SavedMeasurements, Steering};
use super::settings::RigSettings;
use crate::clip::Clip;
use crate::error::{Error, ErrorKind};
use crate::feet::Feet;
use crate::json::Format;
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::{Skeleton, SkinPoint};

const FORMAT: Format = Format { name: "rig", version: 1 };

impl RigSettings {
    /// Reads a rig file, in UTF-8 or in UTF-16 with a byte-order mark. An error gives its line and key.
    pub fn from_json(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        FORMAT.read(file.as_ref())
    }

    /// A rig file that holds only what differs from the defaults.
    pub fn to_json(&self) -> String {
        FORMAT.write_changes(self, &Self::default())
    }

    /// The JSON Schema of a rig file.
    pub fn json_schema() -> String {
        FORMAT.schema::<Self>()
    }

    pub(super) fn is_measured(&self) -> bool {
        self.measured.is_some()
    }

    /// The feet that the file holds, unless they are out of date. They are only worth measuring afresh when there is
    /// a skin, as the soles would otherwise be lost.
    pub(super) fn saved_feet(
        &self,
        skeleton: &Skeleton,
        clips: &[Clip],
        skin: &[SkinPoint],
    ) -> Result<Option<SavedFeet>, SettingError> {
        let Some(measured) = self.measured.as_ref().filter(|measured| measured.under == Steering::of(&self.feet))
        else {
            return Ok(None);
        };
        let feet = match measured.feet.clone() {
            Some(feet) => Ok(Feet::from_measurements(skeleton, feet, self.feet.clone()).at("measured.feet")?),
            None => Err(Error::new(
                ErrorKind::MissingPart,
                format!("the rig file has no legs\n  {}", Error::HOW_TO_NAME_LEGS),
            )),
        };
        let is_current =
            skin.is_empty() || feet.as_ref().is_ok_and(|feet| measured.is_of(skeleton, feet, !clips.is_empty(), skin));
        Ok(is_current.then(|| (feet, measured.clips.clone(), measured.fingerprint.clone())))
    }
}

impl Rig {
    /// Builds a rig from a rig file and a skeleton alone. With a file from [`to_json`](Self::to_json) that is the
    /// same rig again, and nothing is detected. To add a mesh or clips, use [`RigBuilder::with_json`](crate::RigBuilder::with_json).
    pub fn from_json(skeleton: &Skeleton, file: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::builder(skeleton).with_json(file)?.build()
    }

    /// A rig file with every setting and everything that was measured: joints, axes, soles, palms and each clip's
    /// steps. For a file with only what was chosen, write the [`settings`](Self::settings).
    pub fn to_json(&self) -> String {
        let parts = self.humanoid().into_iter().flat_map(|humanoid| humanoid.parts());
        let humanoid = parts.map(|(part, joint)| (part.name().to_owned(), Some(self.skeleton.unique_name(joint))));
        let measured = SavedMeasurements {
            under: Steering::of(&self.resolved.feet),
            fingerprint: self.measured.fingerprint.clone(),
            clips: self.measured.stepped_clips.clone(),
            feet: self.feet().map(|feet| feet.measurements(&self.skeleton)),
        };
        FORMAT.write(&RigSettings { humanoid: humanoid.collect(), measured: Some(measured), ..self.resolved.clone() })
    }
}
