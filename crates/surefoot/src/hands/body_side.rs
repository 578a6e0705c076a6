//! One side of a character at rest, and the joints of its arm.

use super::finger::Finger;
use super::settings::ArmSettings;
use crate::error::ErrorKind;
use crate::math::{Quat, Vec3};
use crate::near::RestAxes;
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::{Humanoid, Part, Side, Skeleton};

/// Each hand has five fingers of three joints, thumb first, in this order in [`Part::ALL`].
const FIRST_FINGER: [Part; 2] = [Part::LeftThumbMetacarpal, Part::RightThumbMetacarpal];

/// One side of a character.
#[derive(Clone, Copy)]
pub(crate) struct BodySide<'a> {
    pub skeleton: &'a Skeleton,
    pub humanoid: Option<&'a Humanoid>,
    pub rest_axes: &'a RestAxes,
    pub side: usize,
}

impl BodySide<'_> {
    pub(super) fn part(&self, part: Part) -> Option<usize> {
        self.humanoid?.joint(part)
    }

    pub(super) fn at(&self, joint: usize) -> Vec3 {
        self.skeleton.model_transform(&[], joint).translation
    }

    /// Thumb first. Each has the joints that were found under `hand`, from the knuckle.
    pub(super) fn fingers(&self, hand: usize) -> [Vec<usize>; 5] {
        core::array::from_fn(|finger| {
            let parts = &Part::ALL[FIRST_FINGER[self.side] as usize + 3 * finger..][..3];
            let joints = parts.iter().filter_map(|&part| self.part(part));
            joints.filter(|&joint| joint != hand && self.skeleton.is_under(joint, hand)).collect()
        })
    }

    /// Each finger that has pads, as it is in the `open` hand.
    pub(super) fn padded_fingers(
        &self,
        given: &ArmSettings,
        hand: usize,
        palm: Quat,
        open: &[(usize, Quat)],
    ) -> Result<[Finger; 5], SettingError> {
        let (mut pads, mut pose) = (Vec::new(), self.skeleton.rest_pose());
        for (name, &pad) in given.pads.iter().flatten() {
            let place = format!("hands.{}.pads.{name}", Side::BOTH[self.side].name());
            if !(pad.from.is_finite() && pad.to.is_finite() && (0.0..f32::INFINITY).contains(&pad.radius)) {
                return Err(SettingError::new(
                    place,
                    ErrorKind::Setting,
                    "a pad needs finite ends, and a radius from 0 up",
                ));
            }
            pads.push((self.skeleton.find(name).at(place)?, pad));
        }
        open.iter().for_each(|&(joint, rotation)| pose[joint].rotation = rotation);
        let joints = self.fingers(hand);
        Ok(core::array::from_fn(|finger| {
            let own = joints[finger].iter().filter_map(|&joint| pads.iter().find(|pad| pad.0 == joint).copied());
            Finger::new(&own.collect::<Vec<_>>(), finger == 0, hand, palm, self.skeleton, &mut pose)
        }))
    }

    /// The upper arm, the forearm and the hand, if it has them.
    pub(super) fn joints(&self, settings: &ArmSettings) -> Result<Option<[usize; 3]>, SettingError> {
        let Some(names) = &settings.joints else {
            let [_, upper, lower, hand] = Part::ARMS[self.side].map(|part| self.part(part));
            let joints = upper.zip(lower).zip(hand).map(|((upper, lower), hand)| [upper, lower, hand]);
            return Ok(joints.filter(|joints| self.fault(*joints).is_none()));
        };
        let place = format!("hands.{}.joints", Side::BOTH[self.side].name());
        let find = |index: usize| self.skeleton.find(&names[index]).at(format!("{place}[{index}]"));
        let joints = [find(0)?, find(1)?, find(2)?];
        self.fault(joints).map_or(Ok(Some(joints)), |fault| Err(SettingError::new(place, ErrorKind::Chain, fault)))
    }

    fn fault(&self, joints: [usize; 3]) -> Option<String> {
        let is_bone = |pair: &[usize]| {
            self.skeleton.is_under(pair[1], pair[0]) && self.at(pair[0]).distance(self.at(pair[1])).is_normal()
        };
        let pair = joints.windows(2).find(|pair| !is_bone(pair))?;
        let [parent, child] = [pair[0], pair[1]].map(|joint| &self.skeleton.joints()[joint].name);
        Some(format!("{child:?} must hang from {parent:?}, some way from it; give the upper arm, forearm and hand"))
    }

    /// The level direction from the body out to this arm, in model space. In a mirrored rig, left is on the right.
    pub(super) fn outward(&self, [upper, _, hand]: [usize; 3]) -> Vec3 {
        let left = self.rest_axes.up.cross(self.rest_axes.facing);
        let middle = self.skeleton.lineage(upper).nth(2).map_or(Vec3::ZERO, |chest| self.at(chest));
        let lean = (self.at(upper).lerp(self.at(hand), 0.25) - middle).dot(left);
        if lean > 0.0 || (lean == 0.0 && self.side == 0) { left } else { -left }
    }
}
