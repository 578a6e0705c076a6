//! Building a rig. The builder gathers what is known, `measure` finds the rest, and `assemble` puts them together.

mod assemble;
mod measure;
mod warnings;

use super::Rig;
use super::parameters::Scope;
use super::settings::RigSettings;
use crate::clip::Clip;
use crate::error::Error;
use crate::feet::FeetSettings;
use crate::gaze::GazeSettings;
use crate::hands::HandsSettings;
use crate::setting_error::SettingError;
use crate::skeleton::{Humanoid, Skeleton, SkinPoint};
use crate::solvers::ChainSettings;

/// Gathers what is known about a character. Whatever is not given is measured.
#[derive(Clone, Debug)]
pub struct RigBuilder<'a> {
    skeleton: &'a Skeleton,
    skin: Vec<SkinPoint>,
    clips: &'a [Clip],
    humanoid: Option<Humanoid>,
    legs: Vec<Vec<String>>,
    settings: RigSettings,
    /// Names and values, as they were typed.
    parameters: Vec<(String, String)>,
    /// The text that the settings came from, so that an error can give its line.
    #[cfg(feature = "json")]
    file: Vec<u8>,
}

impl<'a> RigBuilder<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        Self {
            skeleton,
            skin: Vec::new(),
            clips: &[],
            humanoid: None,
            legs: Vec::new(),
            settings: RigSettings::default(),
            parameters: Vec::new(),
            #[cfg(feature = "json")]
            file: Vec::new(),
        }
    }

    /// The mesh's vertices, from which soles and palms are measured. Without them, those are estimated from the joints.
    pub fn with_skin(self, skin: &[SkinPoint]) -> Self {
        Self { skin: skin.to_vec(), ..self }
    }

    /// The clips whose steps and root motion are to be found. A [`Frame`](crate::Frame) names one by its index here.
    pub fn with_clips(self, clips: &'a [Clip]) -> Self {
        Self { clips, ..self }
    }

    /// Which joint is which part, in place of detection. A rig file with measurements has its own parts, which win.
    pub fn with_humanoid(self, humanoid: Humanoid) -> Self {
        Self { humanoid: Some(humanoid), ..self }
    }

    /// The names of each leg's joints, from hip to foot, in place of detection. Legs that the settings name win.
    pub fn with_legs(self, legs: Vec<Vec<String>>) -> Self {
        Self { legs, ..self }
    }

    /// Every setting, in place of any given so far.
    pub fn with_settings(self, settings: RigSettings) -> Self {
        Self { settings, ..self }
    }

    /// Every setting from the text of a rig file, in place of any given so far. Errors give their line in it.
    #[cfg(feature = "json")]
    pub fn with_json(self, file: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self { settings: RigSettings::from_json(&file)?, file: file.as_ref().to_vec(), ..self })
    }

    /// How the feet behave, in place of the defaults.
    pub fn with_feet(self, feet: FeetSettings) -> Self {
        Self { settings: self.settings.with_feet(feet), ..self }
    }

    /// How the gaze behaves, in place of the defaults.
    pub fn with_gaze(self, gaze: GazeSettings) -> Self {
        Self { settings: self.settings.with_gaze(gaze), ..self }
    }

    /// How the hands behave, in place of the defaults.
    pub fn with_hands(self, hands: HandsSettings) -> Self {
        Self { settings: self.settings.with_hands(hands), ..self }
    }

    /// Adds a chain that reaches for a target, or replaces the one of this name.
    pub fn with_chain(self, name: impl Into<String>, chain: ChainSettings) -> Self {
        Self { settings: self.settings.with_chain(name, chain), ..self }
    }

    /// Sets any [parameter](Rig::parameters) from [text](crate::Parameter::parse), after the other settings.
    pub fn with_parameter(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.parameters.push((name.into(), value.into()));
        self
    }

    /// Measures the character. Fails if a setting or a joint cannot be used. A behaviour whose parts the character
    /// lacks is left out: see [`Rig::warnings`] and [`Rig::require_legs`].
    pub fn build(self) -> Result<Rig, Error> {
        let mut rig = self.measure(self.settings.clone()).map_err(|error| self.explain(error))?;
        for (name, text) in &self.parameters {
            let parameter = rig.parameter(name)?;
            let value = parameter.parse(text)?;
            match parameter.scope() {
                Scope::Build => rig = self.measure(rig.settings_with(parameter, &value))?,
                _ => rig.set(name, value)?,
            }
        }
        Ok(rig)
    }

    fn explain(&self, error: SettingError) -> Error {
        #[cfg(feature = "json")]
        return crate::json::at(&self.file, &error.place, error.error);
        #[cfg(not(feature = "json"))]
        error.into()
    }
}

impl Rig {
    /// Starts a rig for this skeleton.
    pub fn builder(skeleton: &Skeleton) -> RigBuilder<'_> {
        RigBuilder::new(skeleton)
    }
}
