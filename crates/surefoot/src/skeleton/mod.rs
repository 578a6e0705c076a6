//! Joints, their rest pose, and which part of a body each one is.

mod binding;
mod humanoid;
mod shoe;
mod skin;

pub use binding::SkinBinding;
pub use humanoid::{Humanoid, Part, Side};
pub(crate) use shoe::Shoe;
pub use skin::SkinPoint;

use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Lane, Transform, Vec3};
use crate::names::{closest_names, differs_by_lost_letters, simplified};

/// One joint of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// May be empty, or shared with another joint.
    pub name: String,
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    /// Relative to its parent, in the pose in which the skin was bound.
    pub rest: Transform,
}

impl Joint {
    /// A joint from its name, its parent's index and its rest transform relative to that parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// A tree of joints, parents first. The space that joints without a parent are in is called *model space*.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
}

impl Skeleton {
    /// Checks that every parent comes before its children, and that the rest pose is finite.
    pub fn new(joints: impl IntoIterator<Item = Joint>) -> Result<Self, Error> {
        let mut joints: Vec<Joint> = joints.into_iter().collect();
        for (index, joint) in joints.iter_mut().enumerate() {
            let fault = match joint.parent {
                Some(parent) if parent >= index => format!("has parent {parent}; list parents before their children"),
                _ if !joint.rest.is_finite() => "has a rest transform that is not finite".to_owned(),
                _ => {
                    // Left alone when it is already of length 1, so that a host's own bits survive.
                    if (joint.rest.rotation.dot(joint.rest.rotation) - 1.0).abs() > 1e-6 {
                        joint.rest.rotation = joint.rest.rotation.normalize();
                    }
                    continue;
                }
            };
            return Err(Error::new(ErrorKind::Skeleton, format!("joint {index} ({:?}) {fault}", joint.name)));
        }
        Ok(Self { joints })
    }

    /// The joints, parents first. A pose has one transform for each, in this order.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// A new pose with every joint at rest.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// The index of a joint. The name matches exactly, or else once namespaces, punctuation and case are ignored.
    /// Where that leaves several, give the end of a [path](Self::path), such as `arm.L/hand`. Letters that were
    /// lost from a file that is not UTF-8 are ignored too.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let all = || 0..self.joints.len();
        let (simple, ending) = (simplified(name), format!("/{}", name.trim_start_matches('/')));
        let matchers: [&dyn Fn(usize) -> bool; 5] = [
            &|joint| self.joints[joint].name == name,
            &|joint| name.starts_with('/') && self.path(joint) == name,
            &|joint| name.contains(['/', '#']) && self.path(joint).ends_with(&ending),
            &|joint| !simple.is_empty() && simplified(&self.joints[joint].name) == simple,
            &|joint| {
                let own = if name.starts_with('/') { &self.path(joint) } else { &self.joints[joint].name };
                differs_by_lost_letters(own, name)
            },
        ];
        let mut matches = matchers.iter().map(|matches| all().filter(|&joint| matches(joint)).collect::<Vec<_>>());
        let message = match matches.find(|found| !found.is_empty()).as_deref() {
            Some(&[joint]) => return Ok(joint),
            Some(several) => {
                let paths: Vec<String> =
                    several.iter().take(4).map(|&joint| format!("{:?}", self.path(joint))).collect();
                format!("{name:?} matches {} joints\n  give one of these paths: {}", several.len(), paths.join(", "))
            }
            None => {
                let closest = closest_names(name, self.joints.iter().map(|joint| joint.name.as_str()));
                format!("there is no joint {name:?}\n  the closest names are: {closest}")
            }
        };
        Err(Error::new(ErrorKind::UnknownJoint, message))
    }

    /// The names from the top of the tree down to a joint, as in `/hips/spine/chest`. A joint with no name, or with
    /// the name of an earlier sibling, has `#` and its place among those siblings added.
    pub fn path(&self, joint: usize) -> String {
        let step = |index: usize| {
            let Joint { name, parent, .. } = &self.joints[index];
            let twins =
                self.joints[..index].iter().filter(|other| other.parent == *parent && other.name == *name).count();
            if twins > 0 || name.is_empty() { format!("/{name}#{twins}") } else { format!("/{name}") }
        };
        self.chain_to(joint).into_iter().map(step).collect()
    }

    /// The joint's name if that finds it, or else its path. An unknown joint has an empty one.
    pub fn unique_name(&self, joint: usize) -> String {
        let Some(Joint { name, .. }) = self.joints.get(joint) else { return String::new() };
        if !name.is_empty() && self.find(name) == Ok(joint) { name.clone() } else { self.path(joint) }
    }

    /// One joint of `pose` in model space. Its position is exact under any scale.
    /// Joints that `pose` is too short for are at rest, and an unknown joint gives the identity.
    pub fn model_transform(&self, pose: &[Transform], joint: usize) -> Transform {
        self.compose(pose, self.lineage(joint))
    }

    /// The same in the space of `top`, if the joint hangs from that.
    pub(crate) fn relative(&self, pose: &[Transform], top: usize, joint: usize) -> Option<Transform> {
        self.is_under(joint, top).then(|| self.compose(pose, self.lineage(joint).take_while(|&index| index != top)))
    }

    #[inline(always)]
    fn compose(&self, pose: &[Transform], mut upwards: impl Iterator<Item = usize>) -> Transform {
        let mut below = upwards.next().map_or(Transform::IDENTITY, |joint| self.local(pose, joint));
        for joint in upwards {
            let parent = self.local(pose, joint);
            // Few joints are scaled, and this spelling lets the compiler leave that work out.
            below = if parent.scale == Vec3::ONE { parent.with_scale(Vec3::ONE) * below } else { parent * below };
        }
        below
    }

    /// Whether the joint and all above it are scaled alike along their three axes, but for rounding.
    pub(crate) fn is_evenly_scaled(&self, pose: &[Transform], joint: usize) -> bool {
        let is_even = |Vec3 { x, y, z }| (x - y).abs() + (x - z).abs() <= 1e-6 * x.abs();
        self.lineage(joint).all(|index| is_even(self.local(pose, index).scale))
    }

    /// Moves one joint of `pose`, and all below it, by a turn and a shift in model space.
    pub(crate) fn carry(&self, pose: &mut [Transform], joint: usize, by: &Transform) {
        let above = self.joints[joint].parent.map_or(Affine::IDENTITY, |parent| self.model_affine(pose, parent));
        let local = &mut pose[joint];
        local.translation =
            above.inverse().transform_point(by.transform_point(above.transform_point(local.translation)));
        local.rotation = (above.localize_turn(by.rotation) * local.rotation).normalize();
    }

    /// Every joint of `pose` in model space, as column-major 4×4 matrices.
    pub fn model_matrices(&self, pose: &[Transform]) -> Vec<[[f32; 4]; 4]> {
        self.model_affines(pose).into_iter().map(Affine::to_columns).collect()
    }

    pub(crate) fn model_affines(&self, pose: &[Transform]) -> Vec<Affine> {
        let mut model: Vec<Affine> = Vec::with_capacity(self.joints.len());
        for (index, joint) in self.joints.iter().enumerate() {
            let local = Affine::from_transform(&self.local(pose, index));
            model.push(joint.parent.map_or(local, |parent| model[parent] * local));
        }
        model
    }

    /// How far its furthest joint is from its first, at rest.
    pub(crate) fn size(&self) -> f32 {
        Self::size_of(&self.model_affines(&[]))
    }

    fn size_of(model: &[Affine]) -> f32 {
        model.iter().map(|joint| joint.origin.distance(model[0].origin)).fold(0.0, f32::at_least)
    }

    pub(crate) fn model_affine(&self, pose: &[Transform], joint: usize) -> Affine {
        let mut locals = self.lineage(joint).map(|index| Affine::from_transform(&self.local(pose, index)));
        let mut below = locals.next().unwrap_or_default();
        for parent in locals {
            below = parent * below;
        }
        below
    }

    /// For each joint, whether it is `top` or hangs from it.
    pub(crate) fn subtree(&self, top: usize) -> Vec<bool> {
        let mut inside = vec![false; self.joints.len()];
        for (index, joint) in self.joints.iter().enumerate().skip(top) {
            inside[index] = index == top || joint.parent.is_some_and(|parent| inside[parent]);
        }
        inside
    }

    /// The joint itself, then its parent, and so on to the top.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        core::iter::successors((joint < self.joints.len()).then_some(joint), |&index| self.joints[index].parent)
    }

    /// The joints from the top of the tree down to `joint`, itself included.
    pub(crate) fn chain_to(&self, joint: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = self.lineage(joint).collect();
        chain.reverse();
        chain
    }

    /// Whether `joint` is `ancestor` or hangs from it.
    pub fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        self.lineage(joint).find(|&index| index <= ancestor) == Some(ancestor)
    }

    /// The lowest joint that both are, or hang from.
    pub(crate) fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.lineage(a).find(|&index| self.is_under(b, index))
    }

    fn local(&self, pose: &[Transform], joint: usize) -> Transform {
        *pose.get(joint).unwrap_or_else(|| &self.joints[joint].rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(joints: &[(&str, Option<usize>)]) -> Result<Skeleton, Error> {
        Skeleton::new(joints.iter().map(|&(name, parent)| Joint::new(name, parent, Transform::IDENTITY)))
    }

    #[test]
    fn names_match_exactly_then_loosely_and_paths_settle_ties() {
        let joints = [
            ("rig:Hips", None),
            ("DEF-foot.L", Some(0)),
            ("tip", Some(1)),
            ("tip", Some(0)),
            ("", Some(0)),
            ("", Some(0)),
        ];
        let skeleton = named(&joints).unwrap();
        assert_eq!(skeleton.find("hips"), Ok(0));
        assert_eq!(skeleton.find("DEF-footL"), Ok(1));
        assert_eq!(skeleton.find("DEF-foot.L/tip"), Ok(2));
        assert!(skeleton.find("tip").unwrap_err().to_string().contains("/rig:Hips/DEF-foot.L/tip"));
        assert!(skeleton.find("fot.L").unwrap_err().to_string().contains("\"DEF-foot.L\""));
        for joint in 0..joints.len() {
            assert_eq!(skeleton.find(&skeleton.path(joint)), Ok(joint));
        }
    }

    #[test]
    fn unknown_joint_has_no_name_and_no_path() {
        let skeleton = named(&[("hips", None)]).unwrap();
        assert_eq!([skeleton.unique_name(1), skeleton.path(1)], ["", ""]);
    }

    #[test]
    fn child_before_its_parent_is_named_in_the_error() {
        let error = named(&[("knee", Some(1)), ("hip", None)]).unwrap_err();
        assert!(error.to_string().contains("\"knee\""), "{error}");
    }
}
