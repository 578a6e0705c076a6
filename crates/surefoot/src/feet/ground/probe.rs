//! Asking the host's world, in ground space.

use crate::feet::planar::{SurfaceMotion, level};
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::world::{Hit, Purpose, Ray, World};

/// Where there is no ground, it is taken to be this far down, in leg lengths. A wall is as high.
pub(super) const FAR: f32 = 9.0;
/// The steepest gradient that ground is taken to go on at.
const STEEPEST: f32 = 1.2;
/// A face whose normal rises by less than this is upright.
const UPRIGHT: f32 = 0.6;
/// How far behind such a face its top is looked for.
const LEAN: f32 = 0.08;

/// Ground that nothing has moved over is felt again after this many seconds, in case it has changed.
pub(super) const RECHECK: f32 = 0.1;
/// A drop that has ended after this far, in leg lengths, is a gap between boards.
pub(super) const GAP: f32 = 0.06;

/// Where a ray met the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Touch {
    pub point: Vec3,
    /// How much the ground climbs for each unit along X and Z.
    pub gradient: Vec3,
}

impl Touch {
    /// The height of its plane at `point`.
    #[inline]
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.point.y + self.gradient.x * (point.x - self.point.x) + self.gradient.z * (point.z - self.point.z)
    }

    /// The point of its plane that is over or under `point`.
    #[inline]
    pub fn at(&self, point: Vec3) -> Vec3 {
        Vec3 { y: self.height_at(point), ..point }
    }

    /// There was no ground within a step.
    #[inline]
    pub fn is_void(&self) -> bool {
        self.point.y < -0.5 * FAR
    }

    #[inline(always)]
    pub fn carried(&self, by: &SurfaceMotion) -> Self {
        Self { point: by.point(self.point), gradient: by.level_vector(self.gradient) }
    }
}

/// Something that is stood on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Surface {
    pub id: u64,
    /// Where it last was in world space, if it can move.
    transform: Option<Transform>,
    /// Whether it moved in this frame.
    pub has_moved: bool,
}

/// The host's world, as one character sees it in one frame.
pub(in crate::feet) struct Probe<'a> {
    pub world: &'a dyn World,
    pub origin: Vec3,
    pub unit: f32,
    pub to_world: Quat,
    pub character: u64,
    pub mask: u32,
    /// How far over and under its expected height the ground may be.
    pub step_up: f32,
    pub step_down: f32,
    /// A face that is higher than this is a wall, until the root climbs it.
    pub tall: f32,
    pub rays: &'a mut u32,
    /// After this many rays, looking ahead waits for the next frame.
    pub budget: u32,
}

impl Probe<'_> {
    /// Takes faces up to this high for stairs, and starts its rays over them.
    pub fn allow_stairs(&mut self, height: f32) {
        (self.tall, self.step_up) = (self.tall.at_least(height), self.step_up.at_least(1.1 * height));
    }

    pub fn has_rays_to_spare(&self) -> bool {
        *self.rays < self.budget
    }

    #[inline(always)]
    fn ray(&self, from: Vec3, direction: Vec3, length: f32) -> Ray {
        let turned = |vector| if self.to_world == Quat::IDENTITY { vector } else { self.to_world * vector };
        let ray = Ray::new(self.origin + turned(from) * self.unit, turned(direction), length * self.unit);
        Ray { character: self.character, purpose: Purpose::Foot, mask: self.mask, ..ray }
    }

    /// Each ray's hit, in ground space.
    fn cast<const N: usize>(&mut self, rays: [Ray; N]) -> [Option<Hit>; N] {
        let mut hits = [None; N];
        *self.rays += N as u32;
        match rays.as_slice() {
            _ if !rays.iter().all(Ray::is_finite) => {}
            [ray] => hits[0] = self.world.cast_ray(ray),
            _ => self.world.cast_rays(&rays, &mut hits),
        }
        for (answer, ray) in hits.iter_mut().zip(&rays) {
            // Physics engines answer 0 for a ray that starts inside something, and that is no floor.
            answer.take_if(|hit| !(hit.distance > 0.0 && hit.distance <= ray.length * 1.001));
            let Some(hit) = answer else { continue };
            let normal = if hit.normal.is_finite() { hit.normal } else { -ray.direction };
            let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
            hit.normal = if self.to_world == Quat::IDENTITY { normal } else { self.to_world.inverse() * normal };
            hit.distance /= self.unit;
        }
        hits
    }

    /// The highest ground within a step of each of `points`, and its surface's id, in one batch.
    pub fn feel<const N: usize>(&mut self, points: [Vec3; N]) -> [(Touch, u64); N] {
        self.feel_between(points, self.step_up, self.step_down)
    }

    /// The same, but from no lower than a step over the root, so as not to start inside what the root stands on.
    pub fn feel_under_foot<const N: usize>(&mut self, points: [Vec3; N]) -> [(Touch, u64); N] {
        self.feel_between(points, self.step_up + (-points[0].y).at_least(0.0), self.step_down)
    }

    pub fn feel_between<const N: usize>(&mut self, points: [Vec3; N], above: f32, below: f32) -> [(Touch, u64); N] {
        let down = |probe: &Self, point: Vec3| probe.ray(point + Vec3::Y * above, Vec3::ZERO - Vec3::Y, above + below);
        let touch = |point: Vec3, hit: Hit| {
            let gradient = (level(hit.normal) / -hit.normal.y.at_least(1e-3)).no_longer_than(STEEPEST);
            Touch { point: Vec3 { y: point.y + above - hit.distance, ..point }, gradient }
        };
        let hits = self.cast(points.map(|point| down(self, point)));
        core::array::from_fn(|index| {
            let point = points[index];
            let Some(hit) = hits[index] else {
                return (Touch { point: Vec3 { y: -FAR, ..point }, gradient: Vec3::ZERO }, 0);
            };
            // The side of a rock is no plane to stand on, so it counts as part of the top.
            let behind = point - level(hit.normal) * LEAN;
            if hit.normal.y < UPRIGHT
                && let [Some(top)] = self.cast([down(self, behind)])
                && top.normal.y >= UPRIGHT
            {
                let plane = touch(behind, top);
                return (Touch { point: plane.at(point), ..plane }, top.surface);
            }
            (touch(point, hit), hit.surface)
        })
    }

    /// Where the line first meets something, if that is upright there, and the level direction out of it.
    pub fn face(&mut self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let (length, direction) = (from.distance(to), (to - from).normalize_or(Vec3::Z));
        let [hit] = self.cast([self.ray(from, direction, length)]);
        let hit = hit.filter(|hit| hit.normal.y.abs() < UPRIGHT)?;
        Some((from + direction * hit.distance, level(hit.normal).normalize_or(-direction)))
    }

    /// Makes `surface` the one with this id.
    pub fn stand_on(&self, surface: &mut Surface, id: u64) {
        if id != surface.id || surface.transform.is_none() {
            let transform = self.world.surface_transform(id).filter(Transform::is_finite);
            *surface = Surface { id, transform, has_moved: false };
        }
    }

    /// How `surface` has moved since it was last asked about, if it has.
    #[inline]
    pub fn follow(&self, surface: &mut Surface) -> Option<SurfaceMotion> {
        let before = surface.transform.take()?;
        self.stand_on(surface, surface.id);
        let now = surface.transform.filter(|now| *now != before)?;
        surface.has_moved = true;
        let to_ground = self.to_world.inverse();
        let turn = || (to_ground * now.rotation * before.rotation.inverse() * self.to_world).normalize();
        Some(SurfaceMotion {
            turn: (now.rotation != before.rotation).then(turn),
            pivot: to_ground * (before.translation - self.origin) / self.unit,
            shift: to_ground * (now.translation - before.translation) / self.unit,
        })
    }
}
