//! What was measured of a character's legs and steps, in a form that a rig file can hold.

use serde::{Deserialize, Serialize};

use super::Feet;
use super::body::{Body, BodyMeasurements};
use super::gait::ClipSteps;
use super::settings::FeetSettings;
use crate::error::{Error, ErrorKind};
use crate::skeleton::Skeleton;

/// Enough to build the same feet with no mesh, no clips and no detection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeetMeasurements {
    body: BodyMeasurements,
    /// In the order of the rig's clips. Vectors are in body space, and times in seconds.
    #[serde(default)]
    clips: Vec<ClipSteps>,
}

impl Feet {
    pub fn measurements(&self, skeleton: &Skeleton) -> FeetMeasurements {
        FeetMeasurements { body: self.body.measurements(skeleton), clips: self.clips.clone() }
    }

    /// The settings that steer measuring, which are the facing, the floor offset and the legs, are not applied again.
    pub fn from_measurements(
        skeleton: &Skeleton,
        measurements: FeetMeasurements,
        settings: FeetSettings,
    ) -> Result<Self, Error> {
        let body = Body::from_measurements(skeleton, measurements.body)?;
        for (index, clip) in measurements.clips.iter().enumerate() {
            if let Some(fault) = clip.fault(body.legs.len()) {
                return Err(Error::new(
                    ErrorKind::Format,
                    format!("the measured steps of clip {index} {fault}; measure the character again"),
                ));
            }
        }
        Ok(Self::from_parts(skeleton, body, measurements.clips, settings))
    }
}
