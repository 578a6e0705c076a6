//! One leg's joints and measurements.

use super::sole::{AtRest, Sole};
use crate::math::{Affine, Lane, Vec3};
use crate::skeleton::{Skeleton, SkinPoint};
use crate::solvers::room_to_bend;

/// A knee at least this far from the hip-to-ankle line, in leg lengths, shows which way it bends.
const CLEARLY_BENT: f32 = 0.08;
/// The second joint of a leg of two is a knee, not an ankle, if its skin hangs down by this share of the thigh.
const SHORTEST_SHIN: f32 = 0.6;
/// Vertices within this share of a shin's length of its lowest are its end.
const SHIN_END: f32 = 0.1;
/// How many poses of each clip are searched for a bent knee.
const POSES_SEARCHED: usize = 8;

/// The most joints of one leg that fold. Any more ride along.
pub(in crate::feet) const MOST_BENDS: usize = 6;

/// The joints of a leg as they were found or given.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LegJoints {
    /// From hip to foot, without twist joints. A leg with no knee has one or two.
    pub joints: Vec<usize>,
    pub toes: Option<usize>,
}

/// Each list of joints runs from below the joint before it down to the joint that it is named for.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::feet) struct Leg {
    /// From hip to foot, without twist joints.
    pub joints: Vec<usize>,
    /// Starts below the trunk.
    pub to_hip: Vec<usize>,
    /// Empty for a leg with no knee.
    pub to_knee: Vec<usize>,
    /// To each joint between the hip and the foot in turn, if there is more than one.
    pub to_bends: Vec<Vec<usize>>,
    /// Starts at the top of the skeleton if the foot is `detached`. Empty for a leg with no foot joint.
    pub to_foot: Vec<usize>,
    pub to_toes: Vec<usize>,
    /// The foot does not hang from the shin, so it must be moved as well as turned.
    pub detached: bool,
    /// The foot moves with the trunk.
    pub carried: bool,
    /// The directions in the foot joint's space that are ahead and up at rest.
    pub(super) ahead: Vec3,
    pub(super) up: Vec3,
    pub shape: LegShape,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct LegShape {
    /// Where the knee goes as it bends, in the hip joint's space.
    pub knee_side: Vec3,
    /// In the foot joint's space. It is that joint, unless the leg has no foot joint: then it is the leg's bottom.
    pub ankle: Vec3,
    pub sole: Sole,
}

impl LegJoints {
    fn foot(&self) -> usize {
        self.joints[self.joints.len() - 1]
    }

    /// From hip to ankle, or to the end of the mesh if the leg is one joint. `rest` is in model space.
    pub fn length(&self, rest: &[Affine], skin: &[SkinPoint], up: Vec3) -> f32 {
        if let [hip] = self.joints[..] {
            let own = skin.iter().filter(|point| point.share(|joint| joint == hip) > 0.5);
            return rest[hip].origin.dot(up)
                - own.map(|point| point.position.dot(up)).reduce(f32::at_most).unwrap_or(0.0);
        }
        let shin = self.shin_end(rest, skin, up).map_or(0.0, |end| end.distance(rest[self.foot()].origin));
        self.joints.windows(2).map(|bone| rest[bone[0]].origin.distance(rest[bone[1]].origin)).sum::<f32>() + shin
    }

    /// Where the mesh ends, if the leg is a thigh and a shin with no joint after them. All is in model space.
    pub fn shin_end(&self, rest: &[Affine], skin: &[SkinPoint], up: Vec3) -> Option<Vec3> {
        let [hip, knee] = self.joints[..] else { return None };
        let own = || skin.iter().filter(|point| point.share(|joint| joint == knee) > 0.5).map(|point| point.position);
        let lowest = own().map(|point| point.dot(up)).reduce(f32::at_most)?;
        let drop = rest[knee].origin.dot(up) - lowest;
        let end = || own().filter(|point| point.dot(up) <= lowest + SHIN_END * drop);
        (drop > SHORTEST_SHIN * rest[hip].origin.distance(rest[knee].origin))
            .then(|| end().fold(Vec3::ZERO, |sum, point| sum + point) / end().count() as f32)
    }

    /// The height of the lowest vertex or joint of the foot. `rest` is in model space.
    pub fn lowest(&self, skeleton: &Skeleton, rest: &[Affine], skin: &[SkinPoint], up: Vec3) -> f32 {
        let in_foot = skeleton.subtree(self.foot());
        let vertices = skin.iter().filter(|point| point.share(|joint| in_foot.get(joint) == Some(&true)) > 0.5);
        let joints = rest.iter().zip(&in_foot).filter(|(_, inside)| **inside).map(|(joint, _)| joint.origin.dot(up));
        vertices.map(|point| point.position.dot(up)).reduce(f32::at_most).or(joints.reduce(f32::at_most)).unwrap_or(0.0)
    }
}

impl Leg {
    pub(super) fn measure(found: &LegJoints, trunk: usize, shin_end: Option<Vec3>, rest: &AtRest<'_>) -> Self {
        let (hip, foot) = (found.joints[0], found.foot());
        let knee = most_bent(&found.joints, &rest.joints).or(shin_end.map(|_| foot));
        let under_hip = (hip == foot).then_some(Vec3 { y: 0.0, ..rest.joints[hip].origin });
        let end = shin_end.map(|end| rest.from_model.transform_point(end)).or(under_hip);
        let ankle = end.map_or(Vec3::ZERO, |end| rest.joints[foot].inverse().transform_point(end));
        let shape = LegShape {
            knee_side: knee.map_or(Vec3::Z, |knee| knee_side([hip, knee, foot], ankle, rest)),
            ankle,
            sole: Sole::measure(foot, found.toes, rest),
        };
        Self::new(rest.skeleton, &rest.from_model, found, trunk, knee, shape)
    }

    pub(super) fn new(
        skeleton: &Skeleton,
        body_from_model: &Affine,
        found: &LegJoints,
        trunk: usize,
        knee: Option<usize>,
        shape: LegShape,
    ) -> Self {
        let below = |above: usize, joint: usize| {
            let chain = skeleton.chain_to(joint);
            chain[chain.iter().position(|&index| index == above).map_or(0, |place| place + 1)..].to_vec()
        };
        let (hip, foot) = (found.joints[0], found.foot());
        let bones = found.joints[..found.joints.len() - 1].windows(2).filter(|_| found.joints.len() > 3);
        let into_foot = (*body_from_model * skeleton.model_affine(&[], foot)).inverse();
        Self {
            to_bends: bones.take(MOST_BENDS).map(|bone| below(bone[0], bone[1])).collect(),
            joints: found.joints.clone(),
            to_hip: below(trunk, hip),
            to_knee: knee.map_or(Vec::new(), |knee| below(hip, knee)),
            to_foot: below(knee.unwrap_or(hip), foot),
            to_toes: found.toes.map_or(Vec::new(), |toes| below(foot, toes)),
            detached: !skeleton.is_under(foot, knee.unwrap_or(hip)),
            carried: skeleton.is_under(foot, trunk),
            ahead: into_foot.z,
            up: into_foot.y,
            shape,
        }
    }

    pub fn has_knee(&self) -> bool {
        !self.to_knee.is_empty()
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        [&self.to_hip, &self.to_knee, &self.to_foot, &self.to_toes]
            .into_iter()
            .chain(&self.to_bends)
            .filter_map(|joints| joints.last().copied())
    }
}

/// The joint that acts as the knee: the one that gives the leg most room to shorten and lengthen.
fn most_bent(joints: &[usize], rest: &[Affine]) -> Option<usize> {
    let [hip, ref between @ .., foot] = *joints else { return None };
    let room = |knee: usize| room_to_bend(rest[hip].origin, rest[knee].origin, rest[foot].origin);
    between.iter().copied().max_by(|&a, &b| room(a).total_cmp(&room(b)))
}

/// The clips know best, then the rest pose. A straight leg is taken to bend forwards.
fn knee_side([hip, knee, foot]: [usize; 3], ankle: Vec3, rest: &AtRest<'_>) -> Vec3 {
    let in_hip = rest.joints[hip].inverse();
    let mut sum = Vec3::ZERO;
    let mut pose = rest.skeleton.rest_pose();
    let mut add = |pose: &[_]| {
        let hip = rest.from_model * rest.skeleton.model_affine(pose, hip);
        let [knee, foot] = [knee, foot].map(|joint| rest.from_model * rest.skeleton.model_affine(pose, joint));
        let (upper, whole) = (knee.origin - hip.origin, foot.transform_point(ankle) - hip.origin);
        if upper.across(whole.normalize_or(Vec3::Y)).length() > CLEARLY_BENT {
            let side = -whole.across(upper.normalize_or(Vec3::Y));
            sum += hip.inverse().transform_vector(side);
        }
    };
    add(&pose);
    for clip in rest.clips {
        for sample in 0..POSES_SEARCHED {
            clip.sample(clip.duration() * sample as f32 / POSES_SEARCHED as f32, &mut pose);
            add(&pose);
        }
    }
    sum.normalize_or(in_hip.transform_vector(Vec3::Z).normalize_or(Vec3::Z))
}
