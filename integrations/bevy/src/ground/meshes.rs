//! Rays against marked meshes, for games with no physics engine.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_log::warn;
use bevy_math::bounding::{Aabb3d, RayCast3d};
use bevy_math::{Affine3A, Dir3A, Vec3A};
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::{Hit, MeshWorld, Ray, World as _};

use super::nearer::nearer;
use crate::assets::outdated;
use crate::bind::Surefoot;
use crate::placement::Placement;

/// Lets characters stand on and touch this entity's mesh, and every mesh below it, such as those of a glTF scene.
/// They may move, and what is planted on them travels along. Characters' own meshes are left out.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Ground {
    /// One bit for each layer that it is in, as the parameters `feet.mask` and `hands.mask` choose them. Default: all.
    pub layers: u32,
}

impl Ground {
    /// Ground in these [`layers`](Self::layers) alone. With 0, it takes a part of a marked scene out again.
    pub const fn in_layers(layers: u32) -> Self {
        Self { layers }
    }
}

impl Default for Ground {
    fn default() -> Self {
        Self::in_layers(u32::MAX)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Meshes {
    /// `None` for a mesh that cannot be used.
    shapes: HashMap<AssetId<Mesh>, Option<Arc<Shape>>>,
    instances: Vec<Instance>,
}

struct Shape {
    triangles: MeshWorld,
    centre: Vec3A,
    half_size: Vec3A,
}

struct Instance {
    entity: Entity,
    layers: u32,
    shape: Arc<Shape>,
    to_world: Affine3A,
    bounds: Aabb3d,
}

impl Shape {
    fn new(mesh: &Mesh) -> Result<Self, BevyError> {
        let points = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("its positions are not floats")?;
        let corners: Vec<u32> = match mesh.try_indices_option()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..points.len() as u32).collect(),
        };
        let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => corners.array_windows().copied().collect(),
            _ => Vec::new(),
        };
        let [low, high] = [Vec3A::min, Vec3A::max]
            .map(|pick| points.iter().map(|&point| point.into()).reduce(pick).unwrap_or_default());
        let points: Vec<surefoot::Vec3> = points.iter().map(|&point| point.into()).collect();
        Ok(Self {
            triangles: MeshWorld::new(&points, &triangles)?,
            centre: low.midpoint(high),
            half_size: (high - low) / 2.0,
        })
    }
}

impl Instance {
    fn new(entity: Entity, layers: u32, shape: Arc<Shape>, to_world: Affine3A) -> Self {
        let (centre, half_size) = (to_world.transform_point3a(shape.centre), to_world.matrix3.abs() * shape.half_size);
        // Rounding must not lose a ray along an edge, or one that meets a flat mesh.
        let margin = 1e-5 * (centre.abs() + half_size).max_element();
        Self { entity, layers, shape, to_world, bounds: Aabb3d::new(centre, half_size + margin) }
    }

    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let to_mesh = self.to_world.matrix3.inverse();
        let origin = to_mesh * (Vec3A::from(ray.origin) - self.to_world.translation);
        let (direction, stretch) = Dir3A::new_and_length(to_mesh * Vec3A::from(ray.direction)).ok()?;
        let hit = self.shape.triangles.cast_ray(&Ray::new(origin.into(), (*direction).into(), ray.length * stretch))?;
        let normal = (to_mesh.transpose() * Vec3A::from(hit.normal)).try_normalize()?;
        Some(Hit::new(hit.distance / stretch, normal.into()).with_surface(self.entity.to_bits()))
    }
}

impl Meshes {
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let sweep = RayCast3d::new(ray.origin, Dir3A::new(ray.direction.into()).ok()?, ray.length);
        let is_near = |it: &&Instance| it.layers & ray.mask != 0 && sweep.aabb_intersection_at(&it.bounds).is_some();
        self.instances.iter().filter(is_near).map(|instance| instance.cast_ray(ray)).fold(None, nearer)
    }

    fn shape(&mut self, entity: Entity, mesh: &Mesh3d, assets: &Assets<Mesh>) -> Option<Arc<Shape>> {
        let asset = assets.get(mesh)?;
        let complain = |error: &BevyError| warn!("the mesh of {entity} cannot be ground: {error}");
        self.shapes
            .entry(mesh.id())
            .or_insert_with(|| Shape::new(asset).inspect_err(complain).ok().map(Arc::new))
            .clone()
    }
}

type Piece = (&'static Transform, Option<&'static Mesh3d>, Option<&'static Children>, Has<Ground>);

pub(crate) fn place_meshes(
    mut meshes: ResMut<Meshes>,
    (assets, mut changes): (Res<Assets<Mesh>>, MessageReader<AssetEvent<Mesh>>),
    marked: Query<(Entity, &Ground, Option<&ChildOf>)>,
    pieces: Query<Piece, Without<Surefoot>>,
    placement: Placement,
    mut waiting: Local<Vec<(Entity, Affine3A)>>,
) {
    for mesh in changes.read().filter_map(outdated) {
        meshes.shapes.remove(&mesh);
    }
    meshes.instances.clear();
    for (top, &Ground { layers }, child_of) in marked.iter().filter(|(_, ground, _)| ground.layers != 0) {
        let above = child_of.into_iter().flat_map(|child_of| placement.lineage(child_of.parent()));
        waiting.push((top, above.fold(Affine3A::IDENTITY, |below, (_, local)| local.compute_affine() * below)));
        while let Some((entity, parent)) = waiting.pop() {
            let Ok((local, mesh, children, is_marked)) = pieces.get(entity) else { continue };
            if is_marked && entity != top {
                continue;
            }
            let to_world = parent * local.compute_affine();
            waiting.extend(children.into_iter().flatten().map(|&child| (child, to_world)));
            if let Some(shape) = mesh.and_then(|mesh| meshes.shape(entity, mesh, &assets)) {
                meshes.instances.push(Instance::new(entity, layers, shape, to_world));
            }
        }
    }
}
