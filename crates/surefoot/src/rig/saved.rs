//! The measurements that a rig file keeps, and whether they still fit the character.

use serde::{Deserialize, Serialize};

use super::fingerprint::{ClipLabel, Fingerprint};
use crate::feet::{Feet, FeetMeasurements, FeetSettings};
use crate::math::Vec3;
use crate::skeleton::{Skeleton, SkinPoint};

/// What only the mesh and the clips can tell of the feet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMeasurements {
    /// The feet's settings at the time. If they no longer agree, the feet are measured again.
    pub(super) under: Steering,
    /// The legs' joints, and the box round each foot's skin. If they no longer agree, the feet are measured again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fingerprint: Option<Fingerprint>,
    /// The clips whose steps are in `feet`, in the same order.
    pub(super) clips: Vec<ClipLabel>,
    /// Left out for a character with no legs.
    pub(super) feet: Option<FeetMeasurements>,
}

/// The settings that steer how the feet are measured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Steering {
    facing: Option<Vec3>,
    floor_offset: Option<f32>,
    legs: Vec<Vec<String>>,
}

impl Steering {
    pub fn of(settings: &FeetSettings) -> Self {
        Self { facing: settings.facing, floor_offset: settings.floor_offset, legs: settings.legs.clone() }
    }
}

impl SavedMeasurements {
    /// Whether they were taken from this body. With no fingerprint, they are trusted only where there are no clips to
    /// measure.
    pub(super) fn is_of(&self, skeleton: &Skeleton, feet: &Feet, has_clips: bool, skin: &[SkinPoint]) -> bool {
        /// In legs: what an engine's own reading of a mesh may differ by.
        const ROUNDING: f32 = 5e-4;
        let Some(saved) = &self.fingerprint else { return !has_clips };
        saved.is_like(&Fingerprint::of_body(skeleton, feet, skin), ROUNDING * feet.leg_length())
    }
}
