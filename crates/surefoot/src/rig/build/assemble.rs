//! Making a rig from what was measured and what was chosen.

use std::collections::BTreeSet;

use crate::error::ErrorKind;
use crate::gaze::Gaze;
use crate::hands::{Arm, BodySide};
use crate::offsets::Trunk;
use crate::posing::BodyReach;
use crate::rig::clip_weights::Rule;
use crate::rig::measured::Measured;
use crate::rig::settings::RigSettings;
use crate::rig::stabilizer::Stabilizer;
use crate::rig::state::Controls;
use crate::rig::{Reads, Rig};
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::Skeleton;
use crate::solvers::Chain;

impl Rig {
    /// The settings must have been checked against the table of parameters.
    pub(in crate::rig) fn assemble(
        skeleton: Skeleton,
        mut measured: Measured,
        settings: RigSettings,
    ) -> Result<Self, SettingError> {
        let stabilizer = measured.humanoid.as_ref().zip(measured.feet.as_ref().ok());
        let stabilizer = stabilizer.map(|(parts, feet)| Stabilizer::new(&skeleton, parts, feet)).unwrap_or_default();
        if let Ok(feet) = &mut measured.feet {
            // With no spine to turn back, the whole body would lose its facing.
            let orientation_warp = if stabilizer.has_spine() { settings.feet.orientation_warp } else { 0.0 };
            feet.set_settings(settings.feet.clone().with_orientation_warp(orientation_warp));
        }
        let (humanoid, rest_axes) = (measured.humanoid.as_ref(), &measured.rest_axes);
        let planted: Vec<usize> = measured.feet.iter().flat_map(|feet| feet.legs().flatten().copied()).collect();
        let mut resolved = settings.clone();
        resolved.gaze.measure(&skeleton, humanoid, rest_axes, &planted)?;
        (0..2).for_each(|side| resolved.hands.hand_mut(side).fill_from(measured.hands.hand(side)));

        let arm = |side| Arm::new(BodySide { skeleton: &skeleton, humanoid, rest_axes, side }, &resolved.hands);
        let (arms, gaze) = ([arm(0)?, arm(1)?], Gaze::new(&skeleton, &resolved.gaze, rest_axes)?);
        let chains = (0..settings.chains.len()).map(|index| chain(&skeleton, &measured, &settings, index));
        let chains: Vec<Chain> = chains.collect::<Result<_, _>>()?;
        let trunk = humanoid.map(|humanoid| Trunk::new(&skeleton, humanoid, &planted)).unwrap_or_default();
        let mut rig = Self {
            aim: Gaze::for_weapons(trunk.spine()),
            trunk,
            body_joints: Vec::new(),
            start: Controls::new(measured.feet.as_ref().map_or(0, |feet| feet.legs().len()), chains.len()),
            feet_joints: measured.feet.iter().flat_map(|feet| feet.written_joints()).collect(),
            stabilizer,
            rules: Vec::new(),
            parameters: Vec::new(),
            reads: Reads::default(),
            journal_size: 0,
            arms,
            gaze,
            chains,
            skeleton,
            measured,
            settings,
            resolved,
        };
        rig.body_joints = rig.list_body_joints();
        (rig.reads, rig.journal_size) = (rig.list_reads(), rig.written_joints().count());
        rig.parameters = rig.list_parameters();
        rig.start = rig.read_start()?;
        rig.rules = rig.read_rules()?;
        Ok(rig)
    }

    /// The journal always has those of the feet.
    fn list_body_joints(&self) -> Vec<usize> {
        let joints = (self.trunk.written_joints())
            .chain(self.arms.iter().flatten().map(Arm::shoulder))
            .chain(self.measured.body_reach.iter().flat_map(BodyReach::written_joints))
            .chain(self.gaze.iter().flat_map(Gaze::written_joints));
        joints.filter(|joint| !self.feet_joints.contains(joint)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each joint once for each behaviour that writes it.
    fn written_joints(&self) -> impl Iterator<Item = usize> {
        (self.feet_joints.iter().copied())
            .chain(self.stabilizer.written_joints())
            .chain(self.body_joints.iter().copied())
            .chain(self.chains.iter().flat_map(Chain::written_joints))
            .chain(self.arms.iter().flatten().flat_map(Arm::written_joints))
    }

    fn list_reads(&self) -> Reads {
        let with_ancestors = |joints: &mut dyn Iterator<Item = usize>| {
            let mut joints: Vec<usize> = joints.flat_map(|joint| self.skeleton.lineage(joint)).collect();
            joints.sort_unstable();
            joints.dedup();
            joints
        };
        let feet = || self.feet_joints.iter().copied().chain(self.stabilizer.written_joints());
        Reads {
            feet: with_ancestors(&mut feet()),
            looking: with_ancestors(&mut feet().chain(self.arms.iter().flatten().map(Arm::hand))),
            all: with_ancestors(&mut self.written_joints().chain(self.gaze_joint())),
        }
    }

    pub(in crate::rig) fn read_rules(&self) -> Result<Vec<Rule>, SettingError> {
        let mut rules = Vec::new();
        for (index, entry) in self.settings.clips.iter().enumerate() {
            let span = [entry.from, entry.to.unwrap_or(f32::MAX)];
            if !span.iter().all(|time| (0.0..=f32::MAX).contains(time)) {
                let message = "from and to are seconds after the clip's first key, so neither can be negative";
                return Err(SettingError::new(format!("clips[{index}]"), ErrorKind::Setting, message));
            }
            for (name, &value) in &entry.weights {
                let weight = self.find_weight(name, value).at(format!("clips[{index}].weights.{name}"))?;
                let clips = self.measured.clips.iter().enumerate().filter(|(_, known)| known.label.name == entry.clip);
                rules.extend(clips.map(|(clip, known)| Rule {
                    clip,
                    duration: known.label.duration,
                    span,
                    weight,
                    value,
                }));
            }
        }
        Ok(rules)
    }
}

fn chain(
    skeleton: &Skeleton,
    measured: &Measured,
    settings: &RigSettings,
    index: usize,
) -> Result<Chain, SettingError> {
    let (name, chain, place) =
        (&settings.chains[index].name, &settings.chains[index].settings, format!("chains[{index}]"));
    let is_taken = settings.chains[..index].iter().any(|other| other.name == *name);
    if name.is_empty() || name.contains(['.', '=']) || is_taken {
        let message = "each chain needs a name of its own, without a full stop or an equals sign";
        return Err(SettingError::new(format!("{place}.name"), ErrorKind::Setting, message));
    }
    for (key, joint) in [("from", Some(&chain.from)), ("to", Some(&chain.to)), ("mid", chain.mid.as_ref())] {
        joint.map(|joint| skeleton.find(joint)).transpose().at(format!("{place}.{key}"))?;
    }
    Chain::build(skeleton, measured.humanoid.as_ref(), chain).at(place)
}
