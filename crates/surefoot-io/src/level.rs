//! Ground to walk on.

use std::path::Path;

use surefoot::{Joint, MeshWorld, Skeleton, SkinPoint, Transform, Vec3};

use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::linked::Links;
use crate::{Mesh, Model, OpenOptions, disk, fbx, gltf, obj};

/// Every triangle of a scene, in its world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Level {
    /// Reads a glTF, FBX or OBJ file, whatever it is named. FBX becomes metres and Y up.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::new())
    }

    /// As [`open`](Self::open), with other options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let level = disk::read(path).and_then(|bytes| Self::read(&bytes, &Links::beside(path, options)));
        level.map_err(|error| error.reading(path))
    }

    /// Reads a file that is already in memory. It can link to no other file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, &Links::default())
    }

    fn read(bytes: &[u8], links: &Links) -> Result<Self> {
        let (points, triangles) = match Format::of(bytes)? {
            Format::Gltf => gltf::read_level(&gltf::Document::parse(bytes, links)?)?,
            Format::Obj => obj::read(bytes)?,
            Format::Fbx => gltf::read_level(&fbx::read_level(bytes)?)?,
            Format::Bvh => {
                let message = "it holds motion, not a level\n  give a glTF, FBX or OBJ file";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        Self::new(points, triangles)
    }

    /// Checks that there is a triangle, that every corner is the index of a point, and that the points are finite.
    pub fn new(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        if triangles.is_empty() {
            return Err(Error::invalid("the level has no triangles\n  export its meshes, with their faces"));
        }
        if let Some(index) = points.iter().position(|point| !point.is_finite()) {
            return Err(Error::invalid(format!("point {index} of the level is not finite")));
        }
        if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= points.len()) {
            return Err(Error::invalid(format!("a triangle uses point {corner}, but there are {}", points.len())));
        }
        Ok(Self { points, triangles })
    }

    /// In the level's world space.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Indices into [`points`](Self::points), wound either way.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// These triangles as one mesh on one node, both called `level`, which can be saved.
    pub fn to_model(&self) -> Result<Model, Error> {
        let skeleton = Skeleton::new([Joint::new("level", None, Transform::IDENTITY)])?;
        let points = self.points.iter().map(|&point| SkinPoint::rigid(point, 0)).collect();
        Ok(Model::new(skeleton, vec![Mesh::new("level", points, self.triangles.clone())], Vec::new())?
            .with_label("the level"))
    }

    /// Builds a world that answers rays from these triangles. Build it once, and keep it.
    pub fn world(&self) -> Result<MeshWorld, Error> {
        Ok(MeshWorld::new(&self.points, &self.triangles)?)
    }
}
