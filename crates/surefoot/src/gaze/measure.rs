//! Finding the joints that look, and their axes.

use super::settings::{GazeJoint, GazeSettings};
use super::weapon::Weapon;
use super::{Eye, Gaze, Link};
use crate::error::ErrorKind;
use crate::math::{Lane, Vec3};
use crate::names::simplified;
use crate::near::RestAxes;
use crate::setting_error::{Locate, SettingError};
use crate::skeleton::{Humanoid, Part, Skeleton};

/// The share of a turn that the spine takes between its joints, and the greatest angle that they add up to.
const SPINE: [f32; 2] = [0.27, 0.6];
const NECK: [f32; 2] = [0.42, 0.7];
/// The head can make up whatever the others lack of this angle.
const WHOLE_RANGE: f32 = 2.5;
const EYE_RANGE: f32 = 0.35;
/// The furthest that the whole spine turns for a weapon.
const WEAPON_RANGE: f32 = 1.7;

impl GazeSettings {
    /// Fills in whatever was not given. `planted` are joints that must not move.
    pub(crate) fn measure(
        &mut self,
        skeleton: &Skeleton,
        humanoid: Option<&Humanoid>,
        rest_axes: &RestAxes,
        planted: &[usize],
    ) -> Result<(), SettingError> {
        let part = |part| humanoid.and_then(|humanoid| humanoid.joint(part));
        let eyes = [Part::LeftEye, Part::RightEye].into_iter().filter_map(part).filter(|_| self.joints.is_none());
        let eyes = eyes.map(|eye| GazeJoint::new(skeleton.unique_name(eye)).with_max_angle(EYE_RANGE));
        let eyes = eyes.collect();
        self.eyes.get_or_insert(eyes);
        self.joints.get_or_insert_with(|| detect(skeleton, humanoid, planted));
        if let Some(aimer) = self.find_aimer(skeleton)? {
            let to_local = skeleton.model_affine(&[], aimer).inverse();
            let local = |axis: Vec3| to_local.transform_vector(axis).normalize_or(axis);
            let forward = self.forward.get_or_insert(local(rest_axes.facing)).normalize_or(Vec3::Z);
            self.up.get_or_insert(local(rest_axes.up).across(forward).normalize_or(forward.any_perpendicular()));
        }
        Ok(())
    }

    fn find_aimer(&self, skeleton: &Skeleton) -> Result<Option<usize>, SettingError> {
        let last = self.joints.iter().flatten().enumerate().last();
        match (&self.aimer, last) {
            (Some(name), _) => skeleton.find(name).map(Some).at("gaze.aimer"),
            (None, Some((index, last))) => {
                skeleton.find(&last.joint).map(Some).at(format!("gaze.joints[{index}].joint"))
            }
            (None, None) => Ok(None),
        }
    }

    /// The way that a given axis is aimed at rest, in model space. It is the facing of a thing that has no other.
    pub(crate) fn rest_aim(&self, skeleton: &Skeleton) -> Option<Vec3> {
        Some(skeleton.model_affine(&[], self.find_aimer(skeleton).ok()??).transform_vector(self.forward?))
    }
}

/// A humanoid's spine, neck and head, or a creature's joints that are called neck and head.
fn detect(skeleton: &Skeleton, humanoid: Option<&Humanoid>, planted: &[usize]) -> Vec<GazeJoint> {
    let part = |part| humanoid.and_then(|humanoid| humanoid.joint(part));
    let is_called = |joint: usize, word: &str| simplified(&skeleton.joints()[joint].name).contains(word);
    let is_free = |joint: &usize| !planted.iter().any(|&foot| skeleton.is_under(foot, *joint));
    let named_head = || (0..skeleton.joints().len()).find(|&joint| is_called(joint, "head"));
    let Some(head) = part(Part::Head).or_else(named_head).filter(is_free) else { return Vec::new() };

    let above = || skeleton.chain_to(head).into_iter().filter(|&joint| joint != head).filter(is_free);
    let is_neck = |&joint: &usize| part(Part::Neck).map_or(is_called(joint, "neck"), |neck| joint >= neck);
    let is_spine = |joint: &usize| [Part::Spine, Part::Chest, Part::UpperChest].map(part).contains(&Some(*joint));
    let groups: [(Vec<usize>, _); 2] =
        [(above().filter(is_spine).collect(), SPINE), (above().filter(is_neck).collect(), NECK)];

    let (mut joints, mut range) = (Vec::new(), WHOLE_RANGE);
    for (group, [share, max_angle]) in groups {
        let count = group.len() as f32;
        for (before, &joint) in group.iter().enumerate() {
            // Each takes the same part of the whole, which is a growing part of what is left.
            let weight = share / (count - share * before as f32);
            let joint = GazeJoint::new(skeleton.unique_name(joint));
            joints.push(joint.with_weight(rounded(weight)).with_max_angle(rounded(max_angle / count)));
            range -= max_angle / count;
        }
    }
    joints.push(GazeJoint::new(skeleton.unique_name(head)).with_max_angle(rounded(range.at_most(1.9))));
    joints
}

fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

impl Gaze {
    /// The joints of a `spine` that share the turn of any weapon equally.
    pub fn for_weapons(spine: &[usize]) -> Self {
        let link = |(before, &joint): (usize, &usize)| {
            let weight = 1.0 / (spine.len() - before) as f32;
            Link { joint, weight, max_angle: WEAPON_RANGE / spine.len() as f32, hinge: None }
        };
        let settings = GazeSettings {
            max_pitch: 1.3,
            give_up: core::f32::consts::PI,
            half_life: 0.13,
            body_half_life: 0.05,
            level: 0.0,
            ..GazeSettings::default()
        };
        let links = spine.iter().enumerate().map(link).collect();
        Self { settings, links, eyes: Vec::new(), aimer: Weapon::default(), up: Vec3::Y }
    }

    /// `settings` have been measured. `None` if there is nothing to aim.
    pub fn new(
        skeleton: &Skeleton,
        settings: &GazeSettings,
        rest_axes: &RestAxes,
    ) -> Result<Option<Self>, SettingError> {
        let (links, eyes) = (links(skeleton, &settings.joints, "joints")?, links(skeleton, &settings.eyes, "eyes")?);
        let (Some(aimer), Some(forward), Some(up)) = (settings.find_aimer(skeleton)?, settings.forward, settings.up)
        else {
            return Ok(None);
        };
        let astray = |joint: usize, parent: usize, place: String| {
            let [joint, parent] = [joint, parent].map(|joint| &skeleton.joints()[joint].name);
            let message = format!("{joint:?} does not hang from {parent:?}; list one line of joints, parents first");
            Err(SettingError::new(place, ErrorKind::Chain, message))
        };
        for (index, pair) in links.windows(2).enumerate() {
            if pair[0].joint == pair[1].joint || !skeleton.is_under(pair[1].joint, pair[0].joint) {
                return astray(pair[1].joint, pair[0].joint, format!("gaze.joints[{}].joint", index + 1));
            }
        }
        if let Some(last) = links.last().filter(|last| !skeleton.is_under(aimer, last.joint)) {
            return astray(aimer, last.joint, "gaze.aimer".to_owned());
        }
        let forward = forward.normalize_or(Vec3::Z);
        let eye = |link: Link| {
            let forward = skeleton.model_affine(&[], link.joint).inverse().transform_vector(rest_axes.facing);
            Eye { link, forward }
        };
        Ok(Some(Self {
            settings: GazeSettings { joints: None, eyes: None, aimer: None, ..settings.clone() },
            links,
            eyes: eyes.into_iter().map(eye).collect(),
            aimer: Weapon { joint: aimer, muzzle: settings.offset, forward },
            up: up.across(forward).normalize_or(forward.any_perpendicular()),
        }))
    }
}

fn links(skeleton: &Skeleton, joints: &Option<Vec<GazeJoint>>, key: &str) -> Result<Vec<Link>, SettingError> {
    let link = |(index, given): (usize, &GazeJoint)| {
        let joint = skeleton.find(&given.joint).at(format!("gaze.{key}[{index}].joint"))?;
        Ok(Link { joint, weight: given.weight, max_angle: given.max_angle, hinge: given.hinge })
    };
    joints.iter().flatten().enumerate().map(link).collect()
}
