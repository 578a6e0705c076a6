//! Measuring a character.

use super::clips::ClipLabel;
use super::fault::unknown;
use super::{Bearings, Fault, Locate, Rig, RigSettings, Scope, parameters};
use crate::feet::{Feet, FeetSettings};
use crate::hands::Flank;
use crate::math::Lane;
use crate::posing::BodyReach;
use crate::{
    ChainSettings, Clip, Error, ErrorKind, GazeSettings, HandsSettings, Humanoid, Part, Skeleton, SkinPoint, Vec3,
};

/// Gathers what is known about a character. Whatever is not given is measured.
#[derive(Clone, Debug)]
pub struct RigBuilder<'a> {
    skeleton: &'a Skeleton,
    skin: Vec<SkinPoint>,
    clips: &'a [Clip],
    humanoid: Option<Humanoid>,
    settings: RigSettings,
    /// Names and values, as they were typed.
    parameters: Vec<(String, String)>,
    /// The text that the settings came from, so that an error can give its line.
    #[cfg(feature = "json")]
    file: Vec<u8>,
}

/// What only the mesh, the clips or detection can tell. A rig keeps it, so that its settings can change later.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub humanoid: Option<Humanoid>,
    /// Or why there are none.
    pub feet: Result<Feet, Error>,
    /// The clips in the host's order, and in the order of the feet's steps. A rig file may have another than the host.
    pub clips: Vec<ClipLabel>,
    pub stepped_clips: Vec<ClipLabel>,
    pub bearings: Bearings,
    /// For a humanoid with hips and two legs.
    pub reach: Option<BodyReach>,
    /// Only each hand's own settings count.
    pub hands: HandsSettings,
}

impl<'a> RigBuilder<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        Self {
            skeleton,
            skin: Vec::new(),
            clips: &[],
            humanoid: None,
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

    /// The in-place clips whose steps are to be found. A [`Frame`](crate::Frame) names one by its index here.
    pub fn with_clips(self, clips: &'a [Clip]) -> Self {
        Self { clips, ..self }
    }

    /// Which joint is which part, in place of detection.
    pub fn with_humanoid(self, humanoid: Humanoid) -> Self {
        Self { humanoid: Some(humanoid), ..self }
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
        let mut rig = self.measure(self.settings.clone()).map_err(|fault| self.explain(fault))?;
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

    fn explain(&self, fault: Fault) -> Error {
        #[cfg(feature = "json")]
        return crate::json::at(&self.file, &fault.place, fault.error);
        #[cfg(not(feature = "json"))]
        fault.into()
    }

    fn measure(&self, settings: RigSettings) -> Result<Rig, Fault> {
        parameters::check(&settings)?;
        let (skeleton, humanoid) = (self.skeleton, self.find_humanoid(&settings)?);
        let given: Vec<ClipLabel> = self.clips.iter().map(ClipLabel::of).collect();
        let (feet, stepped_clips) = match settings.saved_feet(skeleton, &given, !self.skin.is_empty())? {
            Some(saved) => saved,
            None => (self.measure_feet(humanoid.as_ref(), &settings.feet)?, given.clone()),
        };
        let clips = if given.is_empty() { stepped_clips.clone() } else { given };
        let bearings = match &feet {
            Ok(feet) => Bearings { up: feet.up(), facing: feet.facing(), size: feet.leg_length() },
            Err(_) => legless_bearings(skeleton, humanoid.as_ref(), &settings),
        };
        let mut hands = settings.hands.clone();
        for side in 0..2 {
            let flank = Flank { skeleton, humanoid: humanoid.as_ref(), bearings: &bearings, side };
            hands.hand_mut(side).measure(flank, &self.skin)?;
        }
        let reach = humanoid.as_ref().and_then(|humanoid| BodyReach::new(skeleton, humanoid).ok());
        Rig::assemble(
            skeleton.clone(),
            Survey { humanoid, feet, clips, stepped_clips, bearings, reach, hands },
            settings,
        )
    }

    /// The inner error is for a character that simply has no legs.
    fn measure_feet(&self, humanoid: Option<&Humanoid>, settings: &FeetSettings) -> Result<Result<Feet, Error>, Fault> {
        for (leg, names) in settings.legs.iter().enumerate() {
            for (index, name) in names.iter().enumerate() {
                self.skeleton.find(name).at(format!("feet.legs[{leg}][{index}]"))?;
            }
        }
        match Feet::new(self.skeleton, &self.skin, self.clips, humanoid, settings.clone()) {
            Err(error) if !settings.legs.is_empty() => Err(error).at("feet.legs"),
            Err(error) if error.kind() != ErrorKind::MissingPart => Err(error.into()),
            found => Ok(found),
        }
    }

    fn find_humanoid(&self, settings: &RigSettings) -> Result<Option<Humanoid>, Fault> {
        let detect = || self.humanoid.clone().or_else(|| Humanoid::detect(self.skeleton, &self.skin));
        let mut humanoid = if settings.is_measured() { None } else { detect() };
        for (name, joint) in &settings.humanoid {
            let place = format!("humanoid.{name}");
            let names = Part::ALL.iter().map(|part| part.name());
            let part = Part::from_name(name).ok_or_else(|| unknown("part", name, names)).at(&place)?;
            let joint = joint.as_deref().map(|joint| self.skeleton.find(joint)).transpose().at(place)?;
            humanoid = Some(humanoid.unwrap_or_else(|| Humanoid::from_parts([])).with_part(part, joint));
        }
        if let Some(humanoid) = humanoid.as_ref().filter(|_| self.humanoid.is_some() || !settings.humanoid.is_empty()) {
            humanoid.check(self.skeleton).at(if settings.humanoid.is_empty() { "" } else { "humanoid" })?;
        }
        Ok(humanoid)
    }
}

/// A thing with no legs is as large as its skeleton, and faces the way that it aims.
fn legless_bearings(skeleton: &Skeleton, humanoid: Option<&Humanoid>, settings: &RigSettings) -> Bearings {
    let up =
        humanoid.map(|humanoid| humanoid.up(skeleton)).or(settings.feet.up).unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
    let facing = settings.feet.facing.or(humanoid.map(|humanoid| humanoid.facing(skeleton)));
    let facing = facing.or(settings.gaze.rest_aim(skeleton)).unwrap_or(Vec3::Z);
    let rest = skeleton.model_affines(&[]);
    let size = rest.iter().map(|joint| joint.origin.distance(rest[0].origin)).fold(0.0, f32::at_least);
    let facing = facing.across(up).normalize_or(up.any_perpendicular());
    Bearings { up, facing, size: if size.is_normal() { size } else { 1.0 } }
}

/// Only a file can hold measurements.
#[cfg(not(feature = "json"))]
impl RigSettings {
    fn is_measured(&self) -> bool {
        false
    }

    fn saved_feet(&self, _: &Skeleton, _: &[ClipLabel], _: bool) -> Result<Option<SavedFeet>, Fault> {
        Ok(None)
    }
}

/// The feet or why there are none, and the clips that their steps are of.
pub(super) type SavedFeet = (Result<Feet, Error>, Vec<ClipLabel>);
