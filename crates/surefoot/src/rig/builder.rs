//! Measuring a character.

use super::Rig;
use crate::feet::{Feet, FeetSettings};
use crate::{Clip, Error, Humanoid, Skeleton, SkinPoint};

/// Gathers what is known about a character. Whatever is not given is measured.
#[derive(Clone, Debug)]
pub struct RigBuilder<'a> {
    skeleton: &'a Skeleton,
    skin: Vec<SkinPoint>,
    clips: &'a [Clip],
    humanoid: Option<Humanoid>,
    feet: FeetSettings,
}

impl<'a> RigBuilder<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, skin: Vec::new(), clips: &[], humanoid: None, feet: FeetSettings::default() }
    }

    /// The mesh's vertices, from which the soles are measured. Without them, soles are estimated from the joints.
    pub fn with_skin(self, skin: &[SkinPoint]) -> Self {
        Self { skin: skin.to_vec(), ..self }
    }

    /// The in-place clips whose steps are to be found. A [`Frame`](crate::Frame) names one by its index here.
    pub fn with_clips(self, clips: &'a [Clip]) -> Self {
        Self { clips, ..self }
    }

    /// Which joint is which part, in place of detection.
    pub fn with_humanoid(self, humanoid: Humanoid) -> Self {
        Self { humanoid: Some(humanoid), ..self }
    }

    /// How the feet behave, in place of the defaults.
    pub fn with_feet(self, feet: FeetSettings) -> Self {
        Self { feet, ..self }
    }

    /// Measures the character. Fails if it has no legs, or if a setting or a joint cannot be used.
    pub fn build(self) -> Result<Rig, Error> {
        let Self { skeleton, skin, clips, humanoid, feet } = self;
        let humanoid = humanoid.or_else(|| Humanoid::detect(skeleton, &skin));
        let feet = Feet::new(skeleton, &skin, clips, humanoid.as_ref(), feet)?;
        Ok(Rig::new(skeleton.clone(), humanoid, feet))
    }
}
