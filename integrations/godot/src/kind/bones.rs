//! A `Skeleton3D` as the runtime's joints.

use godot::classes::{AnimationPlayer, BoneMap, Skeleton3D};
use godot::prelude::*;
use surefoot::{Error, Humanoid, Joint, Part, Skeleton, Transform, Vec3};

use crate::convert::{quat, quaternion, transform, transform3d, vec3, vector3};
use crate::direct::Direct;
use crate::scene::children;

#[derive(Clone, PartialEq)]
pub struct Bones {
    /// At Godot's rest, which need not be the pose in which the skin was bound.
    pub skeleton: Skeleton,
    /// The bone of each joint. Godot lets a child come before its parent, and the runtime does not.
    indices: Vec<i32>,
    /// From the node's space to model space. An exporter may leave an armature on its back, or in centimetres.
    upright: Transform,
    /// The joints that it turns: those with no parent, unless it is no turn.
    tilted: Vec<usize>,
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
        let upright = upright(node);
        let is_tilted = |&joint: &usize| joints[joint].parent.is_none() && upright != Transform::IDENTITY;
        let tilted: Vec<_> = (0..joints.len()).filter(is_tilted).collect();
        tilted.iter().for_each(|&top| joints[top].rest = upright * joints[top].rest);
        Ok(Self { skeleton: Skeleton::new(joints)?, indices, upright, tilted })
    }

    /// Model space in the world, given the node's.
    pub fn root(&self, node: Transform3D) -> Transform {
        transform(node * transform3d(self.upright.inverse()))
    }

    /// From the node's space to a joint's, at Godot's rest.
    pub fn inverse_rest(&self, joint: usize) -> Transform3D {
        transform3d(self.skeleton.model_transform(&self.skeleton.rest_pose(), joint).inverse() * self.upright)
    }

    /// A bone's transform as its joint's.
    pub fn to_joint(&self, joint: usize, bone: Transform) -> Transform {
        if self.tilted.contains(&joint) { self.upright * bone } else { bone }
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

    pub fn read_pose(&self, node: &Gd<Skeleton3D>, pose: &mut Vec<Transform>) {
        pose.clear();
        let Some(node) = Direct::new(node) else { return };
        pose.extend(self.indices.iter().map(|&bone| i64::from(bone)).map(|bone| {
            Transform::new(vec3(node.get_bone_pose_position(bone)), quat(node.get_bone_pose_rotation(bone)))
                .with_scale(vec3(node.get_bone_pose_scale(bone)))
        }));
        self.tilted.iter().for_each(|&top| pose[top] = self.upright * pose[top]);
    }

    /// Writes only what differs from `before`.
    pub fn write_pose(&self, node: &Gd<Skeleton3D>, before: &[Transform], pose: &[Transform]) {
        let Some(node) = Direct::new(node) else { return };
        for (index, (before, joint)) in before.iter().zip(pose).enumerate().filter(|(_, (from, to))| from != to) {
            let bone = self.indices[index].into();
            let local = if self.tilted.contains(&index) { self.upright.inverse() * *joint } else { *joint };
            if joint.translation != before.translation {
                node.set_bone_pose_position(bone, vector3(local.translation));
            }
            if joint.rotation != before.rotation {
                node.set_bone_pose_rotation(bone, quaternion(local.rotation));
            }
            if joint.scale != before.scale {
                node.set_bone_pose_scale(bone, vector3(local.scale));
            }
        }
    }
}

/// How a skeleton is turned and scaled in the scene that it was imported with.
fn upright(skeleton: &Gd<Skeleton3D>) -> Transform {
    let is_top = |node: &Gd<Node3D>| {
        !node.get_scene_file_path().is_empty()
            || node.is_class("PhysicsBody3D")
            || !children::<AnimationPlayer>(node).is_empty()
    };
    let nodes = std::iter::successors(Some(skeleton.clone().upcast::<Node3D>()), |node| node.get_parent_node_3d());
    let basis = nodes.take_while(|node| !is_top(node)).fold(Basis::IDENTITY, |below, node| node.get_basis() * below);
    let Transform { rotation, scale, .. } = transform(Transform3D::new(basis, Vector3::ZERO));
    let size = Some(scale.y.abs()).filter(|size| size.is_normal()).unwrap_or(1.0);
    Transform::new(Vec3::ZERO, rotation).with_scale(Vec3::ONE * size)
}
