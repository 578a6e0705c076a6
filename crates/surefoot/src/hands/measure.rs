//! Measuring an arm, and building it from its settings.

use super::arm::Arm;
use super::body_side::BodySide;
use super::palm::HandMeasurer;
use super::settings::{ArmSettings, HandsSettings};
use super::torso::Torso;
use crate::error::ErrorKind;
use crate::math::{Vec3, pointing};
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::{Part, Side, SkinPoint};

impl ArmSettings {
    /// Fills in whatever was not given, if there is such an arm.
    pub(crate) fn measure(&mut self, body_side: BodySide<'_>, skin: &[SkinPoint]) -> Result<(), SettingError> {
        let is_whole = self.forward.and(self.up).and(self.palm).is_some()
            && self.fingers.is_some()
            && self.pads.is_some()
            && self.holds_prop.is_some();
        if let Some(joints) = body_side.joints(self)?.filter(|_| !is_whole) {
            HandMeasurer::new(body_side, joints, skin).fill(self);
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
    pub fn new(body_side: BodySide<'_>, settings: &HandsSettings) -> Result<Option<Self>, SettingError> {
        let (BodySide { skeleton, rest_axes, side, .. }, given) = (body_side, settings.hand(body_side.side));
        let (Some(joints), Some(forward), Some(up), Some(palm)) =
            (body_side.joints(given)?, given.forward, given.up, given.palm)
        else {
            return Ok(None);
        };
        let [upper, lower, hand] = joints;
        let place = |key: &str| format!("hands.{}.{key}", Side::BOTH[side].name());
        if forward.normalize_or(forward).cross(up.normalize_or(up)).length() < 0.05 {
            let message = "the hand's up and forward axes lie along one line; up comes out of the back of the hand";
            return Err(SettingError::new(place("up"), ErrorKind::Setting, message));
        }
        let mut open = Vec::new();
        for (name, rotation) in given.fingers.iter().flatten() {
            let joint = skeleton.find(name).at(place(&format!("fingers.{name}")))?;
            if joint == hand || !skeleton.is_under(joint, hand) || !rotation.dot(*rotation).is_normal() {
                let message = "a finger must hang from the hand, and have a rotation of length 1";
                return Err(SettingError::new(place(&format!("fingers.{name}")), ErrorKind::Setting, message));
            }
            open.push((joint, rotation.normalize()));
        }
        let clavicle =
            body_side.part(Part::ARMS[side][0]).filter(|&joint| joint != upper && skeleton.is_under(upper, joint));
        let to_chest = skeleton.joints()[upper].parent.map(|parent| skeleton.model_affine(&[], parent).inverse());
        let palm_axes = pointing(-up.across(forward.normalize_or(forward)), forward);
        Ok(Some(Self {
            clavicle,
            upper,
            lower,
            hand,
            outward: body_side.outward(joints),
            chest_up: to_chest.unwrap_or_default().transform_vector(rest_axes.up),
            elbow_side: skeleton.model_affine(&[], upper).inverse().transform_vector(elbow_side(body_side, joints)),
            palm,
            palm_axes,
            fingers: body_side.padded_fingers(given, hand, palm_axes, &open)?,
            holds_prop: given.holds_prop == Some(true),
            open,
            torso: Torso::new(body_side, upper),
            max_wrist: settings.max_wrist,
        }))
    }
}

/// Where the elbow goes as the arm bends, in model space at rest: the way that it is clearly bent, or else backwards.
fn elbow_side(body_side: BodySide<'_>, joints: [usize; 3]) -> Vec3 {
    let [shoulder, elbow, wrist] = joints.map(|joint| body_side.at(joint));
    let line = (wrist - shoulder).normalize_or(Vec3::X);
    let bend = (elbow - shoulder).across(line) / wrist.distance(shoulder);
    let usual =
        -(body_side.rest_axes.facing + body_side.rest_axes.up * (0.5 * line.dot(body_side.rest_axes.facing).abs()));
    if bend.length() > 0.1 { bend } else { usual.across(line) }
}
