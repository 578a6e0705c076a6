//! What a rig cannot do well for its character.

use crate::gaze::Gaze;
use crate::names::unknown;
use crate::rig::Rig;
use crate::skeleton::Side;
use crate::warning::{Warning, WarningKind};

/// Leg lengths that differ by less than this share are taken to be one character's.
const SAME_LEGS: f32 = 0.01;

impl Rig {
    /// What the rig cannot do well for this character, one sentence each.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut warn = |kind, message: String| warnings.push(Warning::new(kind, message));
        match &self.measured.feet {
            Ok(feet) => feet.warnings(&self.skeleton).into_iter().for_each(|message| warn(WarningKind::Legs, message)),
            Err(_) if self.gaze.is_some() || !self.chains.is_empty() => {}
            Err(error) => warn(WarningKind::Legs, error.to_string()),
        }
        if let Some(message) = self.warning_of_other_legs() {
            warn(WarningKind::StaleMeasurements, message);
        }
        let known = || self.clip_names().chain(self.measured.stepped_clips.iter().map(|label| label.name.as_str()));
        for clip in self.settings.weighted_clips().filter(|&clip| !known().any(|name| name == clip)) {
            let cause = unknown("clip", clip, known());
            warn(WarningKind::UnknownClip, format!("some weights are not used, because {cause}"));
        }
        let moves_feet = |joint: usize| self.legs().flatten().any(|&leg| self.skeleton.is_under(leg, joint));
        if self.gaze.iter().flat_map(Gaze::written_joints).any(moves_feet) {
            let message = "the gaze turns a joint that carries a leg, so it moves the feet; start it higher";
            warn(WarningKind::Gaze, message.to_owned());
        }
        let is_armless = |side: &usize| self.arms[*side].is_none();
        let asks = |side: &usize| *self.settings.hands.hand(*side) != Default::default();
        for side in (0..2).filter(is_armless).filter(asks).map(|side| Side::BOTH[side].name()) {
            let message = format!("no {side} arm with an elbow and a hand was found; name one in hands.{side}.joints");
            warn(WarningKind::Arms, message);
        }
        warnings
    }

    /// Saved measurements fit only the character that they were taken from.
    fn warning_of_other_legs(&self) -> Option<String> {
        let (feet, rest) = (self.feet()?, self.skeleton.model_affines(&[]));
        let bone = |ends: &[usize]| rest[ends[0]].origin.distance(rest[ends[1]].origin);
        // A leg of fewer joints may end where its mesh does, which the skeleton cannot tell.
        let lengths = feet.legs().map(|leg| (leg.len() >= 3).then(|| leg.windows(2).map(bone).sum::<f32>()));
        let (saved, own) = (feet.leg_length(), lengths.sum::<Option<f32>>()? / feet.legs().len() as f32);
        ((saved - own).abs() > SAME_LEGS * own).then(|| {
            format!(
                "the rig file was measured on legs {saved:.3} long, but this character's are {own:.3}, so its feet \
                 may slide; write a rig file for this character"
            )
        })
    }
}
