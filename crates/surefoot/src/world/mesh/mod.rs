//! A [`World`] made of triangle meshes.

mod columns;
mod shape;
mod tree;
mod triangle;
mod wedge;

use core::fmt;
use std::sync::Arc;

use self::shape::Shape;
use super::{Hit, Ray, World};
use crate::error::{Error, ErrorKind};
use crate::math::{Affine, Transform, Vec3};

/// A [`World`] of triangle meshes, for hosts with no physics engine.
///
/// Faces may be wound either way, and a hit's normal faces the ray. No ray slips between the triangles of a mesh that
/// share an edge or a corner. Casting never allocates, and gives the same bits on every platform. Rays along Y are the
/// quickest. Every ray looks at every mesh, so join whatever stands still into a few. Clones share their triangles.
///
/// ```
/// use surefoot::{MeshWorld, Ray, Transform, Vec3, World};
///
/// let points = [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 0.0, -1.0), Vec3::new(0.0, 0.0, 1.0)];
/// let mut world = MeshWorld::new(&points, &[[0, 1, 2]])?;
/// const LIFT: u64 = 1;
/// world.add_mesh(LIFT, &points, &[[0, 1, 2]])?;
/// world.set_transform(LIFT, Transform::from_translation(Vec3::new(0.0, 0.25, 0.0)))?;
///
/// let hit = world.cast_ray(&Ray::new(Vec3::Y, -Vec3::Y, 2.0)).unwrap();
/// assert_eq!((hit.distance, hit.surface), (0.75, LIFT));
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MeshWorld {
    /// In order of surface id.
    meshes: Vec<Mesh>,
}

#[derive(Clone)]
struct Mesh {
    surface: u64,
    layers: u32,
    shape: Arc<Shape>,
    transform: Option<Transform>,
    /// `None` while the mesh's space is the world's.
    world_to_mesh: Option<WorldToMesh>,
}

/// A transform's inverse, with the translation taken off first so that precision holds far from the origin.
#[derive(Clone)]
struct WorldToMesh {
    origin: Vec3,
    axes: Affine,
}

impl MeshWorld {
    /// A world of one mesh that stands still: surface 0, in every layer. `points` are in world space, and each of
    /// `triangles` holds three indices into them. Triangles with no area are left out. [`Default`] gives an empty world.
    pub fn new(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let shape = Arc::new(Shape::new(points, triangles)?);
        Ok(Self { meshes: vec![Mesh { surface: 0, layers: u32::MAX, shape, transform: None, world_to_mesh: None }] })
    }

    /// Adds a mesh whose hits carry the id `surface`, which must be new. `points` are in the mesh's own space. It
    /// starts in every layer, with the identity for its transform.
    pub fn add_mesh(&mut self, surface: u64, points: &[Vec3], triangles: &[[u32; 3]]) -> Result<(), Error> {
        let Err(place) = self.place_of(surface) else {
            let message = format!("there is already a mesh with surface id {surface}; remove it, or use another id");
            return Err(Error::new(ErrorKind::Mesh, message));
        };
        let shape = Arc::new(Shape::new(points, triangles)?);
        let transform = Some(Transform::IDENTITY);
        self.meshes.insert(place, Mesh { surface, layers: u32::MAX, shape, transform, world_to_mesh: None });
        Ok(())
    }

    /// Removes a mesh, and says whether it was there.
    pub fn remove_mesh(&mut self, surface: u64) -> bool {
        self.place_of(surface).map(|place| self.meshes.remove(place)).is_ok()
    }

    /// Moves a mesh: `transform` takes its points to world space. This is cheap enough for every frame, and what is
    /// planted on the mesh travels with it. On an error the mesh stays where it was.
    pub fn set_transform(&mut self, surface: u64, transform: Transform) -> Result<(), Error> {
        let transform = Transform { rotation: transform.rotation.normalize(), ..transform };
        self.place(surface, Affine::from_transform(&transform), transform)
    }

    /// As [`set_transform`](Self::set_transform), by the columns of a matrix, which may shear: a scene graph's does
    /// where a turned object has a parent that is scaled unevenly.
    pub fn set_matrix(&mut self, surface: u64, columns: [[f32; 4]; 4]) -> Result<(), Error> {
        let to_world = Affine::from_columns(columns);
        self.place(surface, to_world, to_world.to_transform(Vec3::ONE))
    }

    /// Rays go by `to_world`, and what is planted on the mesh by `transform`.
    fn place(&mut self, surface: u64, to_world: Affine, transform: Transform) -> Result<(), Error> {
        let mesh = self.mesh_mut(surface)?;
        let Some(axes) = Affine { origin: Vec3::ZERO, ..to_world }.try_inverse().filter(|_| transform.is_finite())
        else {
            let message = format!("the transform of surface {surface} must be finite, with no scale of zero");
            return Err(Error::new(ErrorKind::Mesh, message));
        };
        mesh.transform = Some(transform);
        mesh.world_to_mesh = Some(WorldToMesh { origin: transform.translation, axes });
        Ok(())
    }

    /// Sets the layers that a mesh is in, one for each bit. A ray sees it if its [mask](Ray::mask) has one of them.
    pub fn set_layers(&mut self, surface: u64, layers: u32) -> Result<(), Error> {
        self.mesh_mut(surface)?.layers = layers;
        Ok(())
    }

    fn place_of(&self, surface: u64) -> Result<usize, usize> {
        self.meshes.binary_search_by_key(&surface, |mesh| mesh.surface)
    }

    fn mesh_mut(&mut self, surface: u64) -> Result<&mut Mesh, Error> {
        match self.place_of(surface) {
            Ok(place) => Ok(&mut self.meshes[place]),
            Err(_) => {
                Err(Error::new(ErrorKind::Mesh, format!("there is no mesh with surface id {surface}; add it first")))
            }
        }
    }
}

impl Mesh {
    #[inline]
    fn cast(&self, ray: &Ray, length: f32) -> Option<Hit> {
        let Some(WorldToMesh { origin, axes }) = &self.world_to_mesh else {
            return self.shape.cast(ray.origin, ray.direction, length);
        };
        // The direction keeps its scale, so distances stay in world units.
        let hit = self.shape.cast(
            axes.transform_vector(ray.origin - *origin),
            axes.transform_vector(ray.direction),
            length,
        )?;
        let normal = Vec3::new(axes.x.dot(hit.normal), axes.y.dot(hit.normal), axes.z.dot(hit.normal));
        Some(Hit::new(hit.distance, normal.normalize_or(-ray.direction)))
    }
}

impl World for MeshWorld {
    /// A ray whose origin or direction is not finite hits nothing. Its length may be infinite.
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for mesh in self.meshes.iter().filter(|mesh| mesh.layers & ray.mask != 0) {
            if let Some(hit) = mesh.cast(ray, nearest.map_or(ray.length, |hit| hit.distance)) {
                nearest = Some(hit.with_surface(mesh.surface));
            }
        }
        let hit = nearest?;
        // Subtracting leaves no negative zeros, as negating would.
        Some(if hit.normal.dot(ray.direction) > 0.0 { Hit { normal: Vec3::ZERO - hit.normal, ..hit } } else { hit })
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.meshes[self.place_of(surface).ok()?].transform
    }
}

impl fmt::Debug for MeshWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let surfaces: Vec<u64> = self.meshes.iter().map(|mesh| mesh.surface).collect();
        formatter.debug_struct("MeshWorld").field("surfaces", &surfaces).finish_non_exhaustive()
    }
}
