//! Everything about a rig that can be chosen, as plain data.

#[cfg(feature = "json")]
use super::{chain_entry::ChainEntry, saved::SavedMeasurements};

use std::collections::BTreeMap;

use super::clip_weights::ClipWeights;
use crate::feet::{FeetMode, FeetSettings};
use crate::gaze::GazeSettings;
use crate::hands::HandsSettings;
use crate::math::{Quat, Vec3};
use crate::skeleton::Part;
use crate::solvers::ChainSettings;

/// Everything about a rig that can be chosen. Whatever is not given is measured from the character.
/// Joints go by the names that [`Skeleton::find`](crate::Skeleton::find) takes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields),
    schemars(description = "A character's rig. Whatever is left out is measured, or takes its default.")
)]
pub struct RigSettings {
    /// The joint that plays each part, by its VRM name, where that differs from detection. Null removes a part.
    pub(crate) humanoid: BTreeMap<String, Option<String>>,
    /// The seconds in which a weight goes half way to a new value.
    pub(crate) fade_half_life: f32,
    /// The weights that a new character starts with, by their parameter names, such as `gaze.weight`.
    pub(crate) weights: BTreeMap<String, f32>,
    /// The targets that a new character starts with, by their parameter names, such as `hands.left.target`.
    pub(crate) targets: BTreeMap<String, NamedGoal>,
    /// How much work a new character's feet do.
    pub(crate) feet_mode: FeetMode,
    /// Weights for clips, or parts of them.
    pub(crate) clips: Vec<ClipWeights>,
    pub(crate) feet: FeetSettings,
    pub(crate) gaze: GazeSettings,
    /// Chains that reach for targets, in the order that they are solved.
    pub(crate) chains: Vec<NamedChain>,
    pub(crate) hands: HandsSettings,
    /// What `surefoot rig` measured. With it, nothing is detected, and `humanoid` is the whole map.
    #[cfg(feature = "json")]
    pub(crate) measured: Option<SavedMeasurements>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(from = "ChainEntry", into = "ChainEntry")
)]
pub(crate) struct NamedChain {
    pub name: String,
    pub settings: ChainSettings,
}

#[cfg(feature = "json")]
impl From<ChainEntry> for NamedChain {
    fn from(entry: ChainEntry) -> Self {
        let (name, settings) = entry.into_parts();
        Self { name, settings }
    }
}

#[cfg(feature = "json")]
impl From<NamedChain> for ChainEntry {
    fn from(NamedChain { name, settings }: NamedChain) -> Self {
        Self::new(name, settings)
    }
}

/// A target, in world space or in that of a joint.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(default, deny_unknown_fields)
)]
pub(crate) struct NamedGoal {
    pub position: Option<Vec3>,
    pub orientation: Option<Quat>,
    pub pole: Option<Vec3>,
    /// The joint whose space it is in.
    pub joint: Option<String>,
    /// Whether a hand opens its fingers.
    pub open_hand: bool,
}

impl Default for RigSettings {
    fn default() -> Self {
        Self {
            humanoid: BTreeMap::new(),
            fade_half_life: 0.2,
            weights: BTreeMap::new(),
            targets: BTreeMap::new(),
            feet_mode: FeetMode::default(),
            clips: Vec::new(),
            feet: FeetSettings::default(),
            gaze: GazeSettings::default(),
            chains: Vec::new(),
            hands: HandsSettings::default(),
            #[cfg(feature = "json")]
            measured: None,
        }
    }
}

impl RigSettings {
    /// Gives a part to a joint, or with `None` to no joint. Default: as detected.
    pub fn with_part(mut self, part: Part, joint: Option<&str>) -> Self {
        self.humanoid.insert(part.name().to_owned(), joint.map(str::to_owned));
        self
    }

    /// The seconds in which a weight goes half way to a new value. Default 0.2.
    pub fn with_fade_half_life(self, fade_half_life: f32) -> Self {
        Self { fade_half_life, ..self }
    }

    /// The value that a new character starts with for the weight of this [name](crate::Rig::parameters). Default 1.
    pub fn with_weight(mut self, name: impl Into<String>, weight: f32) -> Self {
        self.weights.insert(name.into(), weight);
        self
    }

    /// Adds weights for a clip or a part of one. Where several overlap, the last counts.
    pub fn with_clip_weights(mut self, weights: ClipWeights) -> Self {
        self.clips.push(weights);
        self
    }

    /// How the feet behave.
    pub fn with_feet(self, feet: FeetSettings) -> Self {
        Self { feet, ..self }
    }

    /// How the gaze behaves.
    pub fn with_gaze(self, gaze: GazeSettings) -> Self {
        Self { gaze, ..self }
    }

    /// How the hands behave.
    pub fn with_hands(self, hands: HandsSettings) -> Self {
        Self { hands, ..self }
    }

    /// Adds a chain, or replaces the one of this name. Chains are solved in the order that they were added.
    pub fn with_chain(mut self, name: impl Into<String>, settings: ChainSettings) -> Self {
        let name = name.into();
        match self.chains.iter_mut().find(|chain| chain.name == name) {
            Some(chain) => chain.settings = settings,
            None => self.chains.push(NamedChain { name, settings }),
        }
        self
    }

    /// Removes the chain of this name, with its weights and its target.
    pub fn without_chain(mut self, name: &str) -> Self {
        let weight = format!("chains.{name}.weight");
        self.chains.retain(|chain| chain.name != name);
        self.targets.remove(&format!("chains.{name}.target"));
        for weights in self.clips.iter_mut().map(|clip| &mut clip.weights).chain([&mut self.weights]) {
            weights.remove(&weight);
        }
        self
    }

    /// The names of the clips that have weights.
    pub fn weighted_clips(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|weights| weights.clip.as_str())
    }
}
