//! Finding an arm's joints.

use super::arm::Arm;
use super::fingers::Finger;
use super::palm::Survey;
use super::{HandSettings, HandsSettings};
use crate::fault::{Fault, Locate};
use crate::math::pointing;
use crate::near::Bearings;
use crate::{ErrorKind, Humanoid, Part, Quat, Side, Skeleton, SkinPoint, Vec3};

const ARMS: [[Part; 4]; 2] = [
    [Part::LeftShoulder, Part::LeftUpperArm, Part::LeftLowerArm, Part::LeftHand],
    [Part::RightShoulder, Part::RightUpperArm, Part::RightLowerArm, Part::RightHand],
];

/// Each hand has five fingers of three joints, thumb first, in this order in [`Part::ALL`].
const FIRST_FINGER: [Part; 2] = [Part::LeftThumbMetacarpal, Part::RightThumbMetacarpal];

/// One side of a character.
#[derive(Clone, Copy)]
pub(crate) struct Flank<'a> {
    pub skeleton: &'a Skeleton,
    pub humanoid: Option<&'a Humanoid>,
    pub bearings: &'a Bearings,
    pub side: usize,
}

impl Flank<'_> {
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
    fn padded_fingers(
        &self,
        given: &HandSettings,
        hand: usize,
        palm: Quat,
        open: &[(usize, Quat)],
    ) -> Result<[Finger; 5], Fault> {
        let (mut pads, mut pose) = (Vec::new(), self.skeleton.rest_pose());
        for (name, &pad) in given.pads.iter().flatten() {
            let place = format!("hands.{}.pads.{name}", Side::BOTH[self.side].name());
            if !(pad.from.is_finite() && pad.to.is_finite() && (0.0..f32::INFINITY).contains(&pad.radius)) {
                return Err(Fault::new(place, ErrorKind::Setting, "a pad needs finite ends, and a radius from 0 up"));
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
    fn joints(&self, settings: &HandSettings) -> Result<Option<[usize; 3]>, Fault> {
        let Some(names) = &settings.joints else {
            let [_, upper, lower, hand] = ARMS[self.side].map(|part| self.part(part));
            let joints = upper.zip(lower).zip(hand).map(|((upper, lower), hand)| [upper, lower, hand]);
            return Ok(joints.filter(|joints| self.fault(*joints).is_none()));
        };
        let place = format!("hands.{}.joints", Side::BOTH[self.side].name());
        let find = |index: usize| self.skeleton.find(&names[index]).at(format!("{place}[{index}]"));
        let joints = [find(0)?, find(1)?, find(2)?];
        self.fault(joints).map_or(Ok(Some(joints)), |fault| Err(Fault::new(place, ErrorKind::Chain, fault)))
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
        let left = self.bearings.up.cross(self.bearings.facing);
        let middle = self.skeleton.lineage(upper).nth(2).map_or(Vec3::ZERO, |chest| self.at(chest));
        let lean = (self.at(upper).lerp(self.at(hand), 0.25) - middle).dot(left);
        if lean > 0.0 || (lean == 0.0 && self.side == 0) { left } else { -left }
    }
}

impl HandSettings {
    /// Fills in whatever was not given, if there is such an arm.
    pub(crate) fn measure(&mut self, flank: Flank<'_>, skin: &[SkinPoint]) -> Result<(), Fault> {
        let is_whole = self.forward.and(self.up).and(self.palm).is_some()
            && self.fingers.is_some()
            && self.pads.is_some()
            && self.holds_prop.is_some();
        if let Some(joints) = flank.joints(self)?.filter(|_| !is_whole) {
            Survey::new(flank, joints, skin).fill(self);
        }
        Ok(())
    }

    /// Fills in whatever was not given from an earlier measuring.
    pub(crate) fn fill_from(&mut self, measured: &Self) {
        (self.forward, self.up) = (self.forward.or(measured.forward), self.up.or(measured.up));
        self.palm = self.palm.or(measured.palm);
        self.fingers = self.fingers.take().or_else(|| measured.fingers.clone());
        self.pads = self.pads.take().or_else(|| measured.pads.clone());
        self.holds_prop = self.holds_prop.or(measured.holds_prop);
    }
}

impl Arm {
    /// `settings` have been measured. `None` if this side has no arm with an elbow and a hand.
    pub fn new(flank: Flank<'_>, settings: &HandsSettings) -> Result<Option<Self>, Fault> {
        let (Flank { skeleton, bearings, side, .. }, given) = (flank, settings.hand(flank.side));
        let (Some(joints), Some(forward), Some(up), Some(palm)) =
            (flank.joints(given)?, given.forward, given.up, given.palm)
        else {
            return Ok(None);
        };
        let [upper, lower, hand] = joints;
        let place = |key: &str| format!("hands.{}.{key}", Side::BOTH[side].name());
        if forward.normalize_or(forward).cross(up.normalize_or(up)).length() < 0.05 {
            let message = "the hand's up and forward axes lie along one line; up comes out of the back of the hand";
            return Err(Fault::new(place("up"), ErrorKind::Setting, message));
        }
        let mut open = Vec::new();
        for (name, rotation) in given.fingers.iter().flatten() {
            let joint = skeleton.find(name).at(place(&format!("fingers.{name}")))?;
            if joint == hand || !skeleton.is_under(joint, hand) || !rotation.dot(*rotation).is_normal() {
                let message = "a finger must hang from the hand, and have a rotation of length 1";
                return Err(Fault::new(place(&format!("fingers.{name}")), ErrorKind::Setting, message));
            }
            open.push((joint, rotation.normalize()));
        }
        let clavicle = flank.part(ARMS[side][0]).filter(|&joint| joint != upper && skeleton.is_under(upper, joint));
        let to_chest = skeleton.joints()[upper].parent.map(|parent| skeleton.model_affine(&[], parent).inverse());
        let palm_axes = pointing(-up.across(forward.normalize_or(forward)), forward);
        Ok(Some(Self {
            clavicle,
            upper,
            lower,
            hand,
            outward: flank.outward(joints),
            chest_up: to_chest.unwrap_or_default().transform_vector(bearings.up),
            elbow_side: skeleton.model_affine(&[], upper).inverse().transform_vector(elbow_side(flank, joints)),
            palm,
            palm_axes,
            fingers: flank.padded_fingers(given, hand, palm_axes, &open)?,
            holds_prop: given.holds_prop == Some(true),
            open,
            max_wrist: settings.max_wrist,
        }))
    }
}

/// Where the elbow goes as the arm bends, in model space at rest: the way that it is clearly bent, or else backwards.
fn elbow_side(flank: Flank<'_>, joints: [usize; 3]) -> Vec3 {
    let [shoulder, elbow, wrist] = joints.map(|joint| flank.at(joint));
    let line = (wrist - shoulder).normalize_or(Vec3::X);
    let bend = (elbow - shoulder).across(line) / wrist.distance(shoulder);
    let usual = -(flank.bearings.facing + flank.bearings.up * (0.5 * line.dot(flank.bearings.facing).abs()));
    if bend.length() > 0.1 { bend } else { usual.across(line) }
}
