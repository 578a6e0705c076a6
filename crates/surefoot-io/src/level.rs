//! Ground to walk on.

use std::path::{Path, PathBuf};

use glam::DVec3;
use surefoot::{Joint, MeshWorld, Skeleton, SkinPoint, Transform, Vec3, Warning};

use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::linked::Links;
use crate::math::{narrow, wide};
use crate::mesh::{Mesh, Surface};
use crate::model::Model;
use crate::options::OpenOptions;
use crate::{disk, fbx, gltf, obj};

/// In its own units. Beyond this, single precision is coarser than a thousandth.
const FAR: f32 = 8192.0;
/// A level must be this many times further out than it is wide, for another origin to be worth having.
const FAR_FOR_ITS_SIZE: f32 = 8.0;

/// Every triangle of a scene, in its world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// For a level that is far out: a point in it, and all its points relative to that.
    near: Option<(Vec3, Vec<Vec3>)>,
    warnings: Vec<Warning>,
    sources: Vec<PathBuf>,
}

impl Level {
    /// Reads a glTF, FBX or OBJ file, whatever it is named. FBX becomes metres and Y up.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::new())
    }

    /// As [`open`](Self::open), with other options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let links = Links::beside(path, options);
        let level =
            disk::read(path).and_then(|bytes| Self::read(&bytes, &links)).map_err(|error| error.reading(path))?;
        Ok(Self { sources: links.into_sources(path), ..level })
    }

    /// Reads a file that is already in memory. It can link to no other file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, &Links::default())
    }

    fn read(bytes: &[u8], links: &Links) -> Result<Self> {
        let (document, warnings) = match Format::of(bytes)? {
            Format::Gltf => gltf::Document::parse(bytes, links)?,
            Format::Fbx => fbx::read_level(bytes)?,
            Format::Obj => return Self::gather(|origin| obj::read(bytes, origin), Vec::new()),
            Format::Bvh => {
                let message = "it holds motion, not a level\n  give a glTF, FBX or OBJ file";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        Self::gather(|origin| gltf::read_level(&document, origin), warnings)
    }

    /// `read` gives the points relative to an origin, which it takes off before it rounds them.
    fn gather(read: impl Fn(Vec3) -> Result<Surface>, earlier_warnings: Vec<Warning>) -> Result<Self> {
        let Surface { points, triangles, warnings } = read(Vec3::ZERO)?;
        let (level, warnings) = (Self::new(points, triangles)?, [earlier_warnings, warnings].concat());
        let near = level.far_centre().map(|origin| read(origin).map(|surface| (origin, surface.points))).transpose()?;
        Ok(Self { near, warnings, ..level })
    }

    fn far_centre(&self) -> Option<Vec3> {
        let corners = || self.triangles.as_flattened().iter().map(|&corner| wide(self.points[corner as usize]));
        let (low, high) = (corners().reduce(DVec3::min)?, corners().reduce(DVec3::max)?);
        let far = FAR.max(FAR_FOR_ITS_SIZE * (high - low).max_element() as f32);
        let centre = narrow(low.midpoint(high)).to_array().map(|at| if at.abs() > far { at.round() } else { 0.0 });
        Some(Vec3::from(centre)).filter(|&centre| centre != Vec3::ZERO)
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
        Ok(Self { points, triangles, near: None, warnings: Vec::new(), sources: Vec::new() })
    }

    /// In the level's world space.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Indices into [`points`](Self::points), wound either way.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// A point in the level if it lies so far out that single precision blurs it, as a survey's coordinates do.
    /// Otherwise zero.
    pub fn origin(&self) -> Vec3 {
        self.near.as_ref().map_or(Vec3::ZERO, |&(origin, _)| origin)
    }

    /// The same level, less its [`origin`](Self::origin), with all the precision that its file had.
    pub fn centred(mut self) -> Self {
        if let Some((_, points)) = self.near.take() {
            self.points = points;
        }
        self
    }

    /// What could not be read, one sentence each.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The file that it was read from, if any, and then those that that links to.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    fn centred_points(&self) -> &[Vec3] {
        self.near.as_ref().map_or(&self.points, |(_, points)| points)
    }

    /// These triangles as one mesh on one node, both called `level`, which can be saved. The node's pose is at the
    /// [`origin`](Self::origin).
    pub fn to_model(&self) -> Result<Model, Error> {
        let skeleton = Skeleton::new([Joint::new("level", None, Transform::IDENTITY)])?;
        let points = self.centred_points().iter().map(|&point| SkinPoint::rigid(point, 0)).collect();
        let mut model = Model::new(skeleton, vec![Mesh::new("level", points, self.triangles.clone())], Vec::new())?;
        model.set_pose(&[Transform::from_translation(self.origin())]);
        Ok(model.with_label("the level"))
    }

    /// Builds a world that answers rays from these triangles. Build it once, and keep it.
    pub fn world(&self) -> Result<MeshWorld, Error> {
        let mut world = MeshWorld::new(self.centred_points(), &self.triangles)?;
        if self.near.is_some() {
            world.set_transform(0, Transform::from_translation(self.origin()))?;
        }
        Ok(world)
    }
}
