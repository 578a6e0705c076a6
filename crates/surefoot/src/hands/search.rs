//! Looking for a wall with an arc of rays, in near space.

use super::arm::Stance;
use super::settings::HandsSettings;
use crate::math::scalar::sin_cos;
use crate::math::{Lane, Vec3};
use crate::near::{Goal, Space};
use crate::world::{Hit, Purpose, Ray, World};

pub(crate) const MAX_RAYS: usize = 16;
/// A surface whose normal has more than this along the up axis is a floor or a ceiling.
const STEEPEST: f32 = 0.65;
/// Rays go this much beyond the reach, so that a hit has no weight yet when it first appears.
const OVERSHOOT: f32 = 1.25;
/// In arm lengths: the most that speed adds to a ray, and the furthest that a contact is drawn in to be within reach.
const LONGEST_LOOK: f32 = 8.0;
const LONGEST_PULL: f32 = 0.25;
/// In arm lengths: a surface this near to the plane of another is the same wall.
const SAME_WALL: f32 = 0.15;
/// How much more the wall that a hand is already on counts for, so that it does not dither in a corner.
const LOYALTY: f32 = 2.5;

/// A point on a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct WallContact {
    pub point: Vec3,
    /// Towards the character.
    pub normal: Vec3,
    pub surface: u64,
}

impl WallContact {
    /// From 1 for a contact on the same wall, or round a gentle curve of it, to 0 for one on another.
    fn likeness(&self, other: &Self, arm_length: f32) -> f32 {
        let step = (other.point - self.point).dot(self.normal + other.normal).abs() * 0.5;
        (self.normal.dot(other.normal) * 2.5 - 1.25).eased() * (2.0 - 2.0 * step / (SAME_WALL * arm_length)).eased()
    }
}

/// The host's world, as one hand sees it in one frame.
pub(super) struct Search<'a> {
    pub settings: &'a HandsSettings,
    pub space: &'a Space<'a>,
    pub stance: Stance,
    pub world: &'a dyn World,
    pub character: u64,
    /// How many seconds ahead the rays look.
    pub foresight: f32,
    pub rays: u32,
}

impl Search<'_> {
    /// Where the arc starts from.
    pub fn centre(&self) -> Vec3 {
        self.stance.shoulder + self.space.up * (self.settings.height * self.stance.length)
    }

    fn ray(&self, from: Vec3, direction: Vec3, length: f32) -> Ray {
        let ray = Ray::new(self.space.origin + from, direction, length);
        Ray { character: self.character, purpose: Purpose::Hand, mask: self.settings.mask, ..ray }
    }

    fn arc_ray(&self, index: u32) -> Ray {
        let (aside, ahead) = sin_cos(self.settings.arc * index as f32 / (self.settings.rays.max(2) - 1) as f32);
        let direction = self.space.forward * ahead + self.stance.outward * aside;
        let closing = self.space.motion.velocity.dot(direction) * self.foresight / self.stance.length;
        let length = self.settings.reach * OVERSHOOT + closing.within(0.0, LONGEST_LOOK);
        self.ray(self.centre(), direction, length * self.stance.length)
    }

    fn contact(&self, ray: &Ray, hit: Option<Hit>) -> Option<WallContact> {
        self.surface(ray, hit).filter(|contact| contact.normal.dot(self.space.up).abs() < STEEPEST)
    }

    fn surface(&self, ray: &Ray, hit: Option<Hit>) -> Option<WallContact> {
        // Physics engines answer 0 for a ray that starts inside something, and that is no wall.
        let hit =
            hit.filter(|hit| hit.distance > 0.0 && hit.distance <= ray.length && hit.normal.length().is_normal())?;
        let normal = hit.normal.normalize_or(hit.normal) * -hit.normal.dot(ray.direction).signum();
        // Far from the world's origin the ray's start was rounded, and the distance is from there.
        let point = ray.origin - self.space.origin + ray.direction * hit.distance;
        Some(WallContact { point, normal, surface: hit.surface })
    }

    fn cast(&mut self, ray: &Ray) -> Option<WallContact> {
        self.rays += 1;
        ray.is_finite().then(|| self.contact(ray, self.world.cast_ray(ray)))?
    }

    /// Whether this ray of the arc meets a wall.
    pub fn scout(&mut self, index: u32) -> bool {
        self.cast(&self.arc_ray(index)).is_some()
    }

    /// The surface that is under a planted palm now.
    pub fn confirm(&mut self, contact: &WallContact) -> Option<WallContact> {
        let margin = SAME_WALL * self.stance.length;
        self.cast(&self.ray(contact.point + contact.normal * margin, -contact.normal, 2.0 * margin))
    }

    /// The floor or the table that an object of this radius lies on, if the palm has this goal. The ray goes down
    /// where the fingers will, beside the object.
    pub fn support(&mut self, goal: &Goal, radius: f32) -> Option<WallContact> {
        let (up, margin) = (self.space.up, SAME_WALL * self.stance.length);
        let [along, inward] = [Vec3::Y, Vec3::Z].map(|axis| goal.orientation.map(|orientation| orientation * axis));
        let centre = goal.position + inward.unwrap_or(-up) * radius;
        let aside = along.unwrap_or(Vec3::ZERO).across(up).normalize_or(self.space.forward);
        let ray = self.ray(centre + aside * (radius + 0.25 * margin), -up, radius + 2.0 * margin);
        self.rays += 1;
        let contact = ray.is_finite().then(|| self.surface(&ray, self.world.cast_ray(&ray)))??;
        (contact.normal.dot(up) > STEEPEST).then_some(contact)
    }

    /// The mean of the arc's hits on the best wall, put back on a real surface.
    pub fn sweep(&mut self, present: Option<&WallContact>) -> Option<WallContact> {
        let (count, length) = ((self.settings.rays as usize).min(MAX_RAYS), self.stance.length);
        let (mut rays, mut hits) = ([self.arc_ray(0); MAX_RAYS], [None; MAX_RAYS]);
        (1..count).for_each(|index| rays[index] = self.arc_ray(index as u32));
        if !rays[..count].iter().all(Ray::is_finite) {
            return None;
        }
        self.world.cast_rays(&rays[..count], &mut hits[..count]);
        self.rays += count as u32;

        let weighed: [_; MAX_RAYS] = core::array::from_fn(|index| {
            let contact = self.contact(&rays[index], hits[index])?;
            let distance = contact.point.distance(self.centre());
            let squareness = contact.normal.dot(rays[index].direction);
            let nearness = squareness * length / distance.at_least(0.05 * length);
            Some((contact, nearness * nearness * (4.0 - 4.0 * distance / rays[index].length).eased().at_least(1e-6)))
        });
        let merit = |(contact, weight): &(WallContact, f32)| {
            weight * 1.0.mix(LOYALTY, present.map_or(0.0, |on| on.likeness(contact, length)))
        };
        let (best, _) = *weighed.iter().flatten().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        let (sum, total) = weighed.iter().flatten().fold((Vec3::ZERO, 0.0), |(sum, total), (contact, weight)| {
            let weight = weight * best.likeness(contact, length);
            (sum + (contact.point - best.point) * weight, total + weight)
        });
        let mean = self.within_reach(best.point + sum / total.at_least(1e-20), best.normal);

        let line = mean - self.centre();
        let ray = self.ray(self.centre(), line.normalize_or(-best.normal), line.length() + SAME_WALL * length);
        Some(self.cast(&ray).filter(|real| real.likeness(&best, length) > 0.0).unwrap_or(best))
    }

    /// Draws a point along its wall towards the shoulder, if the arm would have to stretch for it.
    fn within_reach(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let (line, easy) = (point - self.centre(), 0.9 * self.settings.reach * self.stance.length);
        let (aside, square) = (line.across(normal), line.dot(normal));
        let excess = aside.length() - (easy * easy - square * square).at_least(0.0).sqrt();
        point - aside.normalize_or(aside) * excess.within(0.0, LONGEST_PULL * self.stance.length)
    }
}
