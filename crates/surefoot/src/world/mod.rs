//! What a character can stand on and touch.

#[cfg(feature = "mesh-world")]
mod mesh;

#[cfg(feature = "mesh-world")]
pub use mesh::MeshWorld;

use crate::math::{Transform, Vec3};

/// The host's level. Only [`cast_ray`](Self::cast_ray) is required; a closure from `&Ray` to `Option<Hit>` is one too.
pub trait World {
    /// The nearest surface along `ray`, no further than its length, facing either way. A step only casts finite rays.
    fn cast_ray(&self, ray: &Ray) -> Option<Hit>;

    /// Answers each of `rays` in the same place of `hits`. Override it if your physics is quicker in batches.
    fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        for (ray, hit) in rays.iter().zip(hits) {
            *hit = self.cast_ray(ray);
        }
    }

    /// Where a surface that can move is now, in world space, so that what is planted on it travels with it.
    /// `None`, the default, means that it stays put.
    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        let _ = surface;
        None
    }
}

impl<F: Fn(&Ray) -> Option<Hit>> World for F {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        self(ray)
    }
}

/// What a [`Ray`] is looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Ground for a foot.
    Foot,
    /// A wall for a hand.
    Hand,
    /// Something of the host's own.
    Other,
}

/// A question for the [`World`], in world space and world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts, in world space.
    pub origin: Vec3,
    /// Of length 1, in world space.
    pub direction: Vec3,
    /// How far it goes, in world units.
    pub length: f32,
    /// The id that the host gave the character that asks, so that its own collider can be skipped. Default 0.
    pub character: u64,
    /// Default [`Purpose::Other`].
    pub purpose: Purpose,
    /// The collision layers to look in. Default: all.
    pub mask: u32,
}

impl Ray {
    /// A ray from `origin` along the unit vector `direction`.
    pub const fn new(origin: Vec3, direction: Vec3, length: f32) -> Self {
        Self { origin, direction, length, character: 0, purpose: Purpose::Other, mask: u32::MAX }
    }

    /// The point `distance` along it.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point` with this unit `normal`, if it does.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<Hit> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..=self.length).contains(&distance).then(|| Hit::new(distance, normal))
    }

    /// Finite input can overflow on its way to a ray, and physics engines may panic on that.
    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        self.origin.is_finite() & self.direction.is_finite() & self.length.is_finite()
    }
}

/// Where a [`Ray`] met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin, in world units.
    pub distance: f32,
    /// Of length 1, in world space. It may point out of either side of the surface.
    pub normal: Vec3,
    /// The host's id for what was hit. It comes back in events and in [`World::surface_transform`]. Default 0.
    pub surface: u64,
}

impl Hit {
    /// A hit on surface 0.
    pub const fn new(distance: f32, normal: Vec3) -> Self {
        Self { distance, normal, surface: 0 }
    }

    /// The same, on another surface.
    pub const fn with_surface(self, surface: u64) -> Self {
        Self { surface, ..self }
    }
}
