//! Measuring a character.

#[cfg(not(feature = "json"))]
use crate::rig::measured::SavedFeet;

use super::RigBuilder;
use crate::error::{Error, ErrorKind};
use crate::feet::{Feet, FeetSettings};
use crate::hands::BodySide;
use crate::math::Vec3;
use crate::names::unknown;
use crate::near::RestAxes;
use crate::posing::BodyReach;
use crate::rig::fingerprint::Fingerprint;
use crate::rig::measured::{KnownClip, Measured};
use crate::rig::settings::RigSettings;
use crate::rig::{Rig, parameters};
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::{Humanoid, Part, Skeleton};

impl RigBuilder<'_> {
    pub(super) fn measure(&self, mut settings: RigSettings) -> Result<Rig, SettingError> {
        if settings.feet.legs.is_empty() {
            settings.feet.legs.clone_from(&self.legs);
        }
        parameters::check(&settings)?;
        let (skeleton, humanoid) = (self.skeleton, self.find_humanoid(&settings)?);
        let (feet, stepped_clips, fingerprint) = match settings.saved_feet(skeleton, self.clips, &self.skin)? {
            Some(saved) => saved,
            None => {
                let feet = self.measure_feet(humanoid.as_ref(), &settings.feet)?;
                let fingerprint = feet.as_ref().ok().map(|feet| Fingerprint::of_body(skeleton, feet, &self.skin));
                (feet, Vec::new(), fingerprint)
            }
        };
        let rest_axes = match &feet {
            Ok(feet) => RestAxes { up: feet.up(), facing: feet.facing(), size: feet.leg_length() },
            Err(_) => legless_rest_axes(skeleton, humanoid.as_ref(), &settings),
        };
        let mut hands = settings.hands.clone();
        for side in 0..2 {
            let body_side = BodySide { skeleton, humanoid: humanoid.as_ref(), rest_axes: &rest_axes, side };
            hands.hand_mut(side).measure(body_side, &self.skin)?;
        }
        let body_reach = humanoid.as_ref().and_then(|humanoid| BodyReach::new(skeleton, humanoid).ok());
        let saved = stepped_clips.iter().cloned().enumerate().filter(|_| self.clips.is_empty());
        let clips =
            saved.map(|(steps_index, label)| KnownClip { label, steps_index, root_motion_clip: None }).collect();
        let mut measured = Measured { humanoid, feet, clips, stepped_clips, fingerprint, rest_axes, body_reach, hands };
        self.clips.iter().for_each(|clip| measured.add_clip(skeleton, clip));
        Rig::assemble(skeleton.clone(), measured, settings)
    }

    /// The inner error is for a character that simply has no legs.
    fn measure_feet(
        &self,
        humanoid: Option<&Humanoid>,
        settings: &FeetSettings,
    ) -> Result<Result<Feet, Error>, SettingError> {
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

    fn find_humanoid(&self, settings: &RigSettings) -> Result<Option<Humanoid>, SettingError> {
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
fn legless_rest_axes(skeleton: &Skeleton, humanoid: Option<&Humanoid>, settings: &RigSettings) -> RestAxes {
    let up =
        humanoid.map(|humanoid| humanoid.up(skeleton)).or(settings.feet.up).unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
    let facing = settings.feet.facing.or(humanoid.map(|humanoid| humanoid.facing(skeleton)));
    let facing = facing.or(settings.gaze.rest_aim(skeleton)).unwrap_or(Vec3::Z);
    let (facing, size) = (facing.across(up).normalize_or(up.any_perpendicular()), skeleton.size());
    RestAxes { up, facing, size: if size.is_normal() { size } else { 1.0 } }
}

/// Only a file can hold measurements.
#[cfg(not(feature = "json"))]
impl RigSettings {
    fn is_measured(&self) -> bool {
        false
    }

    fn saved_feet(
        &self,
        _: &Skeleton,
        _: &[crate::clip::Clip],
        _: &[crate::skeleton::SkinPoint],
    ) -> Result<Option<SavedFeet>, SettingError> {
        Ok(None)
    }
}
