//! A character's surface, and a level's.

use std::sync::Arc;

use surefoot::{SkinPoint, Vec3, Warning};

use crate::error::{Error, Result};
use crate::flaws::Flaws;
use crate::format::is_png_or_jpeg;
use crate::text::quoted;

/// Triangles of one material, and the joints that move them.
///
/// With `M(j)` as joint `j`'s matrix in model space, a point is posed by the sum over its joints of
/// `weight * M(j) in the pose * inverse(M(j) at rest) * position`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// May be empty, or shared with another mesh.
    pub name: String,
    /// In model space, with the skeleton at rest.
    pub points: Vec<SkinPoint>,
    /// Indices into `points`, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// One for each point, of length 1, in model space at rest. Default: none, for flat shading.
    pub normals: Option<Vec<Vec3>>,
    /// One for each point, with (0, 0) at the texture's top left and (1, 1) at its bottom right. Default: none.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Linear red, green, blue and alpha, from 0 to 1, which multiply the texture. Default: white.
    pub color: [f32; 4],
    /// The base colour, as the bytes of a PNG or JPEG file. Default: none.
    pub texture: Option<Arc<[u8]>>,
}

impl Mesh {
    /// A white mesh with flat shading.
    pub fn new(name: impl Into<String>, points: Vec<SkinPoint>, triangles: Vec<[u32; 3]>) -> Self {
        Self { name: name.into(), points, triangles, normals: None, uvs: None, color: [1.0; 4], texture: None }
    }

    /// Does without the numbers that are not finite, and notes what that costs.
    pub(crate) fn mend(&mut self, flaws: &mut Flaws) {
        let is_lost: Vec<bool> = self.points.iter().map(|point| !point.position.is_finite()).collect();
        if is_lost.contains(&true) {
            let sound = self.points.iter().map(|point| point.position).find(|position| position.is_finite());
            let lost = self.points.iter_mut().filter(|point| !point.position.is_finite());
            lost.for_each(|point| point.position = sound.unwrap_or_default());
            self.triangles.retain(|corners| corners.iter().all(|&corner| is_lost.get(corner as usize) != Some(&true)));
            flaws.note("vertices that are not finite are skipped, with any faces on them,", &self.name);
        }
        for normal in self.normals.iter_mut().flatten().filter(|normal| !normal.is_finite()) {
            *normal = Vec3::Y;
            flaws.note("normals that are not finite are read as pointing up", &self.name);
        }
        for value in self.uvs.iter_mut().flatten().flatten().filter(|value| !value.is_finite()) {
            *value = 0.0;
            flaws.note("texture coordinates that are not finite are read as 0", &self.name);
        }
    }

    /// Checks that the mesh can be drawn on a skeleton of so many joints.
    pub(crate) fn check(&self, joint_count: usize) -> Result<()> {
        let count = self.points.len();
        let (normals, uvs) = (self.normals.iter().flatten(), self.uvs.iter().flatten());
        let mut numbers =
            (self.points.iter().flat_map(|point| point.position.to_array().into_iter().chain(point.weights)))
                .chain(normals.flat_map(|normal| normal.to_array()))
                .chain(uvs.flatten().copied())
                .chain(self.color);
        let lengths = [self.normals.as_ref().map(Vec::len), self.uvs.as_ref().map(Vec::len)];
        let fault = if !numbers.all(f32::is_finite) {
            "a number that is not finite"
        } else if self.triangles.as_flattened().iter().any(|&corner| corner as usize >= count) {
            "a triangle with a corner that is not among its points"
        } else if self.points.iter().flat_map(|point| point.joints).any(|joint| joint >= joint_count) {
            "a point on a joint that is not in the skeleton"
        } else if lengths.into_iter().flatten().any(|length| length != count) {
            "normals or texture coordinates that are not one for each point"
        } else if self.texture.as_ref().is_some_and(|bytes| !is_png_or_jpeg(bytes)) {
            "a texture that is not a PNG or JPEG image"
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("mesh {} has {fault}", quoted(&self.name))))
    }
}

/// A point that follows the strongest four of its joints, or `fallback` if none has any weight.
pub(crate) fn skin_point(position: Vec3, influences: &mut [(usize, f32)], fallback: usize) -> SkinPoint {
    influences.iter_mut().filter(|it| !it.1.is_finite()).for_each(|it| it.1 = 0.0);
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some(&(strongest, _)) = influences.first().filter(|first| first.1 > 0.0) else {
        return SkinPoint::rigid(position, fallback);
    };
    let kept: [(usize, f32); 4] =
        std::array::from_fn(|slot| influences.get(slot).copied().filter(|it| it.1 > 0.0).unwrap_or((strongest, 0.0)));
    SkinPoint::new(position, kept.map(|(joint, _)| joint), kept.map(|(_, weight)| weight))
}

/// What a reader finds.
pub(crate) struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub warnings: Vec<Warning>,
}
