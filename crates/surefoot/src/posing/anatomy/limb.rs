//! The joints of an arm or a leg.

use super::Anatomy;
use crate::posing::Limb;
use crate::{Quat, SkinPoint, Transform, Vec3};

/// A bone shorter than this share of its limb is a marker, and cannot be bent.
const SHORTEST_BONE: f32 = 0.02;

#[derive(Clone, Debug)]
pub(in crate::posing) struct LimbJoints {
    pub limb: Limb,
    pub upper: usize,
    pub lower: usize,
    /// The hand or foot.
    pub end: Option<usize>,
    /// Whether the end hangs from the lower bone. One that does not is put there after every change.
    pub is_attached: bool,
    /// The root, the middle and the tip at rest.
    pub rest: [Vec3; 3],
    /// The joints whose translations make up its length.
    pub links: Vec<usize>,
}

/// A limb in one pose.
#[derive(Clone, Copy)]
pub(in crate::posing) struct Bones {
    pub root: Vec3,
    pub middle: Vec3,
    pub tip: Vec3,
    /// The attitudes of the two bones.
    pub upper: Quat,
    pub lower: Quat,
}

impl Bones {
    pub fn lengths(&self) -> [f32; 2] {
        [self.root.distance(self.middle), self.middle.distance(self.tip)]
    }

    pub fn tip_frame(&self) -> Transform {
        Transform::new(self.tip, self.lower)
    }
}

impl LimbJoints {
    pub(super) fn measure(anatomy: &Anatomy, limb: Limb, skin: &[SkinPoint]) -> Option<Self> {
        let [upper, lower, end] = limb.parts().map(|part| anatomy.joint(part));
        let (upper, lower, skeleton) = (upper?, lower?, &anatomy.skeleton);
        let at = |joint: usize| anatomy.place(&[], joint).translation;
        let tip = end.map_or_else(|| guess_tip(anatomy, at(upper), lower, skin), at);
        let is_attached = end.is_some_and(|end| skeleton.is_under(end, lower));
        let last = end.filter(|_| is_attached).unwrap_or(lower);
        let mut links: Vec<usize> = skeleton.lineage(last).take_while(|&joint| joint != upper).collect();
        if !is_attached {
            links.extend(children(anatomy, lower));
        }
        let joints = Self { limb, upper, lower, end, is_attached, rest: [at(upper), at(lower), tip], links };
        joints.lengths().iter().all(|&bone| bone > SHORTEST_BONE * joints.length()).then_some(joints)
    }

    /// Of the two bones, at rest.
    pub fn lengths(&self) -> [f32; 2] {
        [self.rest[0].distance(self.rest[1]), self.rest[1].distance(self.rest[2])]
    }

    pub fn length(&self) -> f32 {
        self.lengths().iter().sum()
    }

    pub fn bones(&self, anatomy: &Anatomy, pose: &[Transform]) -> Bones {
        let [upper, lower, _] = self.limb.parts();
        let (top, skeleton) = (anatomy.place(pose, self.upper), &anatomy.skeleton);
        // Unless there is shear, the joints above the limb need be gone through only once.
        let is_rigid = skeleton.is_evenly_scaled(pose, self.upper);
        let place = |joint: usize| match skeleton.relative(pose, self.upper, joint) {
            Some(relative) if is_rigid => top * relative,
            _ => anatomy.place(pose, joint),
        };
        let bottom = place(self.lower);
        let (upper, lower) = (anatomy.attitude_of(upper, &top), anatomy.attitude_of(lower, &bottom));
        let (root, middle) = (top.translation, bottom.translation);
        let tip = match self.end.filter(|_| self.is_attached) {
            Some(end) => place(end).translation,
            None => {
                let [upper_length, lower_length] = self.lengths();
                middle + lower * Vec3::Y * (-lower_length * root.distance(middle) / upper_length)
            }
        };
        Bones { root, middle, tip, upper, lower }
    }

    /// Puts an end that hangs from elsewhere at the tip of the lower bone.
    pub fn attach_end(&self, anatomy: &Anatomy, pose: &mut [Transform]) {
        if let Some(end) = self.end.filter(|_| !self.is_attached) {
            anatomy.set_position(pose, end, self.bones(anatomy, pose).tip);
        }
    }

    pub fn lengthen(&self, pose: &mut [Transform], factor: f32) {
        self.links.iter().for_each(|&joint| pose[joint].translation = pose[joint].translation * factor);
    }

    /// The share by which both bones are longer than at rest. Clips whose bones merely differ from the rest have none.
    pub fn stretch(&self, bones: &Bones) -> f32 {
        let [upper, lower] = [0, 1].map(|bone| bones.lengths()[bone] / self.lengths()[bone] - 1.0);
        if upper > 1e-4 && (upper - lower).abs() < 1e-3 { upper } else { 0.0 }
    }
}

fn children(anatomy: &Anatomy, joint: usize) -> impl Iterator<Item = usize> + '_ {
    let joints = anatomy.skeleton.joints();
    (joint..joints.len()).filter(move |&child| joints[child].parent == Some(joint))
}

/// Where a lower bone with no hand or foot ends: among its furthest children, or else by its skin.
fn guess_tip(anatomy: &Anatomy, root: Vec3, lower: usize, skin: &[SkinPoint]) -> Vec3 {
    let middle = anatomy.place(&[], lower).translation;
    let mean = |offsets: Vec<Vec3>| {
        let mean = offsets.iter().fold(Vec3::ZERO, |sum, &offset| sum + offset) / offsets.len() as f32;
        (mean.length() > 0.2 * root.distance(middle)).then_some(mean)
    };
    let mut ends: Vec<Vec3> =
        children(anatomy, lower).map(|child| anatomy.place(&[], child).translation - middle).collect();
    let furthest = ends.iter().map(|end| end.length()).fold(0.0, crate::math::Lane::at_least);
    ends.retain(|end| end.length() > 0.95 * furthest);
    let by_skin = || {
        let points = skin.iter().filter(|point| point.share(|joint| anatomy.skeleton.is_under(joint, lower)) > 0.5);
        Some(mean(points.map(|point| anatomy.from_model.transform_point(point.position) - middle).collect())? * 1.5)
    };
    middle + mean(ends).or_else(by_skin).unwrap_or(middle - root)
}
