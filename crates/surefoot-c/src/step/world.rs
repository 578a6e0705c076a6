//! The host's level, as callbacks.

use std::ffi::c_void;

use surefoot::{Hit, Purpose, Ray, Transform, World};

use crate::boundary::{Growable, null, sized};
use crate::conventions::{SfTransform, SfVec3, Space};
use crate::error::Result;

/// Room on the stack for the rays that one character asks together, such as a hand's arc.
const HANDFUL: usize = 16;

/// What a ray is looking for.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfPurpose {
    /// None of the others.
    SfPurposeOther = 0,
    /// Ground for a foot.
    SfPurposeFoot = 1,
    /// A wall for a hand.
    SfPurposeHand = 2,
}

/// A question for the world, in world space.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfRay {
    pub size: usize,
    /// The id of the character that asks. Skip its collider.
    pub character: u64,
    /// Where it starts.
    pub origin: SfVec3,
    /// Of length 1.
    pub direction: SfVec3,
    /// How far it goes.
    pub length: f32,
    /// The collision layers to look in: `feet.mask` or `hands.mask`. Default: all.
    pub mask: u32,
    /// Whether it looks for ground or for a wall.
    pub purpose: SfPurpose,
}

/// The nearest surface along a ray. It arrives as a miss, with every field but `size` at zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfHit {
    pub size: usize,
    /// The host's id for what was hit. It comes back in events, and in `SfWorld.surface_transform`.
    pub surface: u64,
    /// Of length 1, in world space. It may point out of either side.
    pub normal: SfVec3,
    /// From the ray's origin. 0 is a miss.
    pub distance: f32,
}

/// Fills `hit`, or leaves it alone if the ray meets nothing.
pub type SfCastRayFn = Option<unsafe extern "C" fn(user: *mut c_void, ray: *const SfRay, hit: *mut SfHit)>;

/// Answers each of `rays` in the same place of `hits`.
pub type SfCastRaysFn =
    Option<unsafe extern "C" fn(user: *mut c_void, rays: *const SfRay, hits: *mut SfHit, count: usize)>;

/// If `surface` can move, says where it is now in world space and returns true. `transform` arrives as the identity.
pub type SfSurfaceTransformFn =
    Option<unsafe extern "C" fn(user: *mut c_void, surface: u64, transform: *mut SfTransform) -> bool>;

/// The host's level. It needs `cast_ray`, `cast_rays` or both. They are called on the thread that steps.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfWorld {
    pub size: usize,
    /// Passed to each function.
    pub user: *mut c_void,
    /// Answers one ray.
    pub cast_ray: SfCastRayFn,
    /// Answers the rays that one character asks together, such as those under a sole or of a hand's arc.
    pub cast_rays: SfCastRaysFn,
    /// With it, whatever is planted on a moving surface travels with that surface.
    pub surface_transform: SfSurfaceTransformFn,
}

impl Growable for SfRay {}
impl Growable for SfHit {}
impl Growable for SfWorld {}

impl SfHit {
    const MISS: Self = Self { size: Self::SIZE, surface: 0, normal: SfVec3 { x: 0.0, y: 0.0, z: 0.0 }, distance: 0.0 };
}

/// It must not outlive the call that was given the world.
pub(super) struct HostWorld {
    given: SfWorld,
    space: Space,
}

impl HostWorld {
    pub unsafe fn of(world: *const SfWorld, space: Space) -> Result<Self> {
        let given = sized(world, "world")?;
        if given.cast_ray.is_none() && given.cast_rays.is_none() {
            return Err(null("world.cast_ray"));
        }
        Ok(Self { given, space })
    }

    fn ray_out(&self, ray: &Ray) -> SfRay {
        SfRay {
            size: SfRay::SIZE,
            character: ray.character,
            origin: self.space.point_out(ray.origin),
            direction: self.space.direction_out(ray.direction),
            length: self.space.length_out(ray.length),
            mask: ray.mask,
            purpose: match ray.purpose {
                Purpose::Foot => SfPurpose::SfPurposeFoot,
                Purpose::Hand => SfPurpose::SfPurposeHand,
                _ => SfPurpose::SfPurposeOther,
            },
        }
    }

    fn hit_in(&self, hit: &SfHit) -> Option<Hit> {
        let (distance, normal) = (self.space.length_in(hit.distance), self.space.direction_in(hit.normal));
        (distance > 0.0).then(|| Hit::new(distance, normal).with_surface(hit.surface))
    }

    fn ask(&self, rays: &[SfRay], hits: &mut [SfHit]) {
        let (SfWorld { user, cast_ray, cast_rays, .. }, hits) = (self.given, &mut hits[..rays.len()]);
        // SAFETY: the host vouches for its functions, and each is given whole structs, as many as it is told.
        unsafe {
            match (cast_ray, cast_rays) {
                (Some(cast), _) if rays.len() == 1 => cast(user, &rays[0], &mut hits[0]),
                (_, Some(cast)) => cast(user, rays.as_ptr(), hits.as_mut_ptr(), rays.len()),
                (Some(cast), None) => rays.iter().zip(hits).for_each(|(ray, hit)| cast(user, ray, hit)),
                (None, None) => {}
            }
        }
    }
}

impl World for HostWorld {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let mut hit = [SfHit::MISS];
        self.ask(&[self.ray_out(ray)], &mut hit);
        self.hit_in(&hit[0])
    }

    fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        for (rays, hits) in rays.chunks(HANDFUL).zip(hits.chunks_mut(HANDFUL)) {
            let (mut asked, mut answers) = ([self.ray_out(&rays[0]); HANDFUL], [SfHit::MISS; HANDFUL]);
            asked.iter_mut().zip(rays).for_each(|(asked, ray)| *asked = self.ray_out(ray));
            self.ask(&asked[..rays.len()], &mut answers);
            hits.iter_mut().zip(&answers).for_each(|(hit, answer)| *hit = self.hit_in(answer));
        }
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        let locate = self.given.surface_transform?;
        let mut transform = self.space.transform_out(&Transform::IDENTITY);
        // SAFETY: the host vouches for its function.
        let can_move = unsafe { locate(self.given.user, surface, &mut transform) };
        can_move.then(|| self.space.transform_in(&transform))
    }
}
