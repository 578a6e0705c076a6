//! Keeping a character's origin on the ground, as a game's character controller does.

use glam::DVec2;
use surefoot::{Hit, Ray, Vec3, World};

use super::error::WalkError;
use super::place::{level, raised};

// Lengths are in legs.
/// The highest step that it takes in its stride. Anything higher with ground below it is an overhang.
const STEP: f32 = 0.5;
/// The highest step that it takes when there is no other ground.
const CLIMB: f32 = 3.0;
/// It rolls over gaps as wide as this.
const RADIUS: f32 = 0.3;
/// How far apart it feels the ground, so that no frame rate makes a flight of stairs into one step.
const STRIDE: f32 = 0.125;
/// The height of a body.
const HEADROOM: f32 = 2.0;
/// How far from a point it looks for a storey, and how far it may fall.
const FAR: f32 = 2000.0;
/// Bounds the work that one move or one search can take.
const MOST_PROBES: usize = 256;

/// The plane y = 0, as a [`World`].
pub fn floor(ray: &Ray) -> Option<Hit> {
    ray.hit_plane(Vec3::ZERO, Vec3::Y)
}

/// A character's origin. It follows the ground beneath it in unsmoothed steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    origin: Vec3,
    leg_length: f32,
}

impl Capsule {
    /// Stands on the storey nearest to `point`, straight above or below it.
    pub fn new(point: Vec3, leg_length: f32, world: &dyn World) -> Result<Self, WalkError> {
        let mut capsule = Self { origin: point, leg_length };
        let surfaces = capsule.surfaces(world);
        // A surface with another just over it is the underside of a floor, or is buried.
        let roomy = |&height: &f32| !surfaces.iter().any(|&other| other > height && other - height < STEP * leg_length);
        let nearer = |a: &f32, b: &f32| (a - point.y).abs().total_cmp(&(b - point.y).abs());
        let storey = surfaces.iter().copied().filter(roomy).min_by(nearer);
        capsule.origin.y = storey.ok_or(WalkError::StartsOffLevel(point))?;
        Ok(capsule)
    }

    /// In world space.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The same, put at `origin` whatever is there.
    pub(super) fn put_at(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// Moves in a straight line to `position`, which is world X and Z.
    pub fn move_to(&mut self, position: DVec2, world: &dyn World) -> Result<(), WalkError> {
        let start = level(self.origin);
        let strides = (start.distance(position) / f64::from(STRIDE * self.leg_length)).ceil() as usize;
        let strides = strides.clamp(1, MOST_PROBES);
        let onwards = raised((position - start).normalize_or_zero(), 0.0);
        for stride in 1..=strides {
            let next = raised(start.lerp(position, stride as f64 / strides as f64), self.origin.y);
            let height = self.ground_at(next, onwards, world).ok_or(WalkError::LeavesLevel(next))?;
            self.origin = Vec3::new(next.x, height, next.z);
        }
        Ok(())
    }

    /// Whether something too high to step onto stands between here and `other`.
    pub(super) fn is_walled_from(&self, other: &Self, world: &dyn World) -> bool {
        let (line, lift) = (other.origin - self.origin, Vec3::Y * (1.1 * STEP * self.leg_length));
        let ray = Ray::new(self.origin + lift, line.normalize_or(Vec3::Y), line.length());
        line.y.abs() <= STEP * self.leg_length && world.cast_ray(&ray).is_some()
    }

    /// Whether a character could walk from here to `other`, either way.
    pub(super) fn can_walk_to(&self, other: &Self, world: &dyn World) -> bool {
        let run = level(self.origin).distance(level(other.origin)) as f32;
        (other.origin.y - self.origin.y).abs() <= STEP * self.leg_length + run && !self.is_walled_from(other, world)
    }

    /// Whether `other` has room to stand, and is on another storey.
    pub(super) fn has_missed(&self, other: &Self, world: &dyn World) -> bool {
        let (step, headroom) = (STEP * self.leg_length, HEADROOM * self.leg_length);
        let overhead = Ray::new(other.origin + Vec3::Y * step, Vec3::Y, headroom - step);
        (other.origin.y - self.origin.y).abs() > headroom && world.cast_ray(&overhead).is_none()
    }

    fn ground_at(&self, point: Vec3, onwards: Vec3, world: &dyn World) -> Option<f32> {
        let step = STEP * self.leg_length;
        let near = |point: Vec3| height_along(world, point + Vec3::Y * step, -1.0, 2.0 * step);
        let beneath = near(point);
        let is_level = |height: f32| height > point.y - step / 2.0;
        let ahead = |third: u8| near(point + onwards * (RADIUS * self.leg_length * f32::from(third) / 3.0));
        let is_bridged = || (1..=3).filter_map(ahead).any(|height| beneath.is_none() || is_level(height));
        if !beneath.is_some_and(is_level) && is_bridged() {
            return Some(point.y);
        }
        beneath
            .or_else(|| height_along(world, point, -1.0, FAR * self.leg_length))
            .or_else(|| height_along(world, point, 1.0, CLIMB * self.leg_length))
            // A path may end on the very edge of the level.
            .or_else(|| near(point - onwards * (1e-3 * self.leg_length)))
    }

    /// The heights of the surfaces above and below the origin, found outwards from it to keep their precision.
    fn surfaces(&self, world: &dyn World) -> Vec<f32> {
        let (Vec3 { x, y, z }, skin) = (self.origin, 0.01 * self.leg_length);
        let outwards = |sign: f32| {
            let beyond = move |&from: &f32| {
                height_along(world, Vec3::new(x, from + sign * skin, z), sign, FAR * self.leg_length)
            };
            std::iter::successors(beyond(&(y - 2.0 * sign * skin)), beyond).take(MOST_PROBES)
        };
        let mut heights: Vec<f32> = outwards(-1.0).chain(outwards(1.0)).collect();
        heights.sort_by(|a, b| b.total_cmp(a));
        heights.dedup_by(|a, b| (*a - *b).abs() < skin);
        heights
    }
}

/// The height of the first surface straight up (`sign` 1) or down (-1) from `from`.
fn height_along(world: &dyn World, from: Vec3, sign: f32, length: f32) -> Option<f32> {
    world.cast_ray(&Ray::new(from, Vec3::Y * sign, length)).map(|hit| from.y + sign * hit.distance)
}
