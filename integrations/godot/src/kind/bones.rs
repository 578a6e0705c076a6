//! A `Skeleton3D` as the runtime's joints.

use godot::classes::{BoneMap, Skeleton3D};
use godot::prelude::*;
use surefoot::{Error, Humanoid, Joint, Part, Skeleton, Transform};

use crate::convert::{quat, quaternion, transform, vec3, vector3};

#[derive(Clone, PartialEq)]
pub struct Bones {
    /// At Godot's rest, which need not be the pose in which the skin was bound.
    pub skeleton: Skeleton,
    /// The bone of each joint. Godot lets a child come before its parent, and the runtime does not.
    indices: Vec<i32>,
}

impl Bones {
    pub fn read(node: &Gd<Skeleton3D>) -> Result<Self, Error> {
        let (mut joints, mut indices) = (Vec::new(), Vec::new());
        let mut waiting: Vec<_> = node.get_parentless_bones().as_slice().iter().rev().map(|&top| (top, None)).collect();
        while let Some((bone, parent)) = waiting.pop() {
            let children = node.get_bone_children(bone);
            waiting.extend(children.as_slice().iter().rev().map(|&child| (child, Some(joints.len()))));
            joints.push(Joint::new(node.get_bone_name(bone).to_string(), parent, transform(node.get_bone_rest(bone))));
            indices.push(bone);
        }
        Ok(Self { skeleton: Skeleton::new(joints)?, indices })
    }

    pub fn joint_of(&self, bone: i32) -> Option<usize> {
        self.indices.iter().position(|&index| index == bone)
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.skeleton.joints().iter().position(|joint| joint.name == name)
    }

    /// The humanoid profile's names are the runtime's, with a capital.
    pub fn parts(&self, map: &Gd<BoneMap>) -> Option<Humanoid> {
        let profile = map.get_profile()?;
        let parts = Part::ALL.iter().filter_map(|&part| {
            let name = part.name()[..1].to_uppercase() + &part.name()[1..];
            let mapped = (profile.find_bone(&name) >= 0).then(|| map.get_skeleton_bone_name(&name).to_string())?;
            // The importer may have renamed the bones by this same map.
            Some((part, self.named(&mapped).or_else(|| self.named(&name))?))
        });
        Some(Humanoid::from_parts(parts)).filter(|humanoid| humanoid.parts().next().is_some())
    }

    pub fn read_pose(&self, node: &Skeleton3D, pose: &mut Vec<Transform>) {
        pose.clear();
        pose.extend(self.indices.iter().map(|&bone| Transform {
            translation: vec3(node.get_bone_pose_position(bone)),
            rotation: quat(node.get_bone_pose_rotation(bone)),
            scale: vec3(node.get_bone_pose_scale(bone)),
        }));
    }

    /// Writes only what differs from `before`.
    pub fn write_pose(&self, node: &mut Skeleton3D, before: &[Transform], pose: &[Transform]) {
        for ((&bone, before), joint) in self.indices.iter().zip(before).zip(pose) {
            if joint.translation != before.translation {
                node.set_bone_pose_position(bone, vector3(joint.translation));
            }
            if joint.rotation != before.rotation {
                node.set_bone_pose_rotation(bone, quaternion(joint.rotation));
            }
            if joint.scale != before.scale {
                node.set_bone_pose_scale(bone, vector3(joint.scale));
            }
        }
    }
}
