//! A tree of entities as a skeleton and its skinned points.

use bevy_asset::{AssetId, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Mat4, Vec3};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh3d, VertexAttributeValues};
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldAsset;
use surefoot::{Error, Joint, Skeleton, SkinBinding, SkinPoint};

use crate::placement::to_runtime;

/// What a rig is measured from. A glTF scene gives the joints and the model space that its file has in every other
/// front end, so one rig file serves all.
#[derive(Debug)]
pub(crate) struct Figure {
    pub skeleton: Skeleton,
    pub skin: Vec<SkinPoint>,
    /// Each joint's `Name`, and how many earlier siblings have the same.
    labels: Vec<(Option<Name>, usize)>,
}

/// A mesh, and the joint that is or holds its entity.
struct Part<'a> {
    mesh: &'a Mesh,
    holder: usize,
    in_holder: Affine3A,
    /// If it is skinned: each joint, with its inverse bind matrix.
    skin: Option<Vec<(usize, Mat4)>>,
}

impl Figure {
    /// Reads the entities below `model`, which is in `scene`. The meshes are in the assets of `world`.
    pub fn read(source: Source, scene: &World, model: Entity, world: &World) -> Result<Self, Error> {
        // Bevy gives each primitive of a glTF node an entity of its own.
        let is_primitive = |entity: Entity| {
            matches!(source, Source::Scene(_))
                && scene.get::<Mesh3d>(entity).is_some()
                && children(scene, entity).is_empty()
        };
        let (mut entities, mut joints, mut labels, mut primitives) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut waiting: Vec<_> = children(scene, model).iter().rev().map(|&top| (top, model, None)).collect();
        while let Some((entity, above, parent)) = waiting.pop() {
            let Some(&local) = scene.get::<Transform>(entity) else { continue };
            if let Some(holder) = parent.filter(|_| is_primitive(entity)) {
                primitives.push((entity, holder, local.compute_affine()));
                continue;
            }
            let name = scene.get::<Name>(entity);
            let twins = namesakes(scene, above, name).take_while(|&sibling| sibling != entity).count();
            waiting.extend(children(scene, entity).iter().rev().map(|&child| (child, entity, Some(joints.len()))));
            primitives.push((entity, joints.len(), Affine3A::IDENTITY));
            entities.push(entity);
            joints.push(Joint::new(name_in_file(name), parent, to_runtime(&local)));
            labels.push((name.cloned(), twins));
        }

        let joint_of: EntityHashMap<usize> = entities.into_iter().zip(0..).collect();
        let parts = primitives.into_iter().filter_map(|(entity, holder, in_holder)| {
            let mesh = world.get_resource::<Assets<Mesh>>()?.get(scene.get::<Mesh3d>(entity)?)?;
            let skin = scene.get::<SkinnedMesh>(entity).and_then(|skinned| read_skin(skinned, &joint_of, world));
            Some(Part { mesh, holder, in_holder, skin })
        });
        let parts: Vec<Part> = parts.collect();
        let bindings: Vec<_> = parts.iter().filter_map(Part::binding).collect();
        let skeleton = Skeleton::new(joints)?.with_bind_pose(&bindings)?;
        let rest: Vec<_> =
            skeleton.model_matrices(&skeleton.rest_pose()).iter().map(Mat4::from_cols_array_2d).collect();
        let skin = parts.iter().flat_map(|part| part.points(&skeleton, &rest)).collect();
        Ok(Self { skeleton, skin, labels })
    }

    /// Each joint's entity in the copy of the figure that is below `model`, if it is there.
    pub fn find_joints(&self, world: &World, model: Entity) -> Vec<Option<Entity>> {
        let mut found: Vec<Option<Entity>> = Vec::with_capacity(self.labels.len());
        for (joint, (name, twins)) in self.skeleton.joints().iter().zip(&self.labels) {
            let parent = joint.parent.map_or(Some(model), |parent| found[parent]);
            found.push(parent.and_then(|parent| namesakes(world, parent, name.as_ref()).nth(*twins)));
        }
        found
    }
}

fn children(world: &World, parent: Entity) -> &[Entity] {
    world.get::<Children>(parent).map_or(&[], |children| children)
}

fn namesakes<'a>(world: &'a World, parent: Entity, name: Option<&'a Name>) -> impl Iterator<Item = Entity> + 'a {
    children(world, parent).iter().copied().filter(move |&child| world.get::<Name>(child) == name)
}

/// Bevy makes up a name for a node that has none.
fn name_in_file(name: Option<&Name>) -> &str {
    let is_made_up = |name: &&str| name.strip_prefix("GltfNode").is_some_and(|index| index.parse::<u32>().is_ok());
    name.map(Name::as_str).filter(|name| !is_made_up(name)).unwrap_or_default()
}

fn read_skin(skinned: &SkinnedMesh, joint_of: &EntityHashMap<usize>, world: &World) -> Option<Vec<(usize, Mat4)>> {
    let inverses = world.get_resource::<Assets<SkinnedMeshInverseBindposes>>()?.get(&skinned.inverse_bindposes)?;
    skinned.joints.iter().zip(inverses.iter()).map(|(joint, &inverse)| Some((*joint_of.get(joint)?, inverse))).collect()
}

impl Part<'_> {
    fn binding(&self) -> Option<SkinBinding> {
        let inverse_binds = self.skin.as_ref()?.iter().map(|(joint, inverse)| (*joint, inverse.to_cols_array_2d()));
        Some(SkinBinding::new(inverse_binds).with_holder(Some(self.holder)))
    }

    /// Its vertices, with the joints at `rest` in model space. A mesh that only the renderer holds has none.
    fn points(&self, skeleton: &Skeleton, rest: &[Mat4]) -> Vec<SkinPoint> {
        use VertexAttributeValues::{Float32x3, Float32x4, Uint16x4};

        let Ok(Float32x3(positions)) = self.mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else { return Vec::new() };
        let positions = positions.iter().copied().map(Vec3::from);
        let [slots, weights] =
            [Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT].map(|it| self.mesh.try_attribute(it));
        let (Some(binding), Ok(Uint16x4(slots)), Ok(Float32x4(weights))) = (self.binding(), slots, weights) else {
            let to_model = rest[self.holder] * self.in_holder;
            return positions
                .map(|position| SkinPoint::rigid(to_model.transform_point3(position).into(), self.holder))
                .collect();
        };
        let weighted =
            positions.zip(slots.iter().zip(weights)).filter(|(_, (_, weights))| weights.iter().sum::<f32>() > 0.0);
        let vertex = |(at, (slots, &weights)): (Vec3, (&[u16; 4], _))| {
            SkinPoint::new(at.into(), slots.map(usize::from), weights)
        };
        binding.points(skeleton, weighted.map(vertex))
    }
}

/// Where a character's joints and meshes come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Scene(AssetId<WorldAsset>),
    /// The entities below this one, which were spawned by hand.
    Entities(Entity),
}
