//! What the feet know of the ground, in ground space.

mod foothold;
mod intrusion;
mod profile;
mod rail;

pub(super) use foothold::{Foothold, Search};
pub(super) use intrusion::{Line, Lines, Probe};
pub(super) use profile::Profile;

use super::place::{Carry, gradient_of};
use crate::{Purpose, Quat, Ray, Transform, Vec3, World};

/// Where a ray met the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Touch {
    pub height: f32,
    pub gradient: Vec3,
    pub surface: u64,
}

/// The surface that a foot's plans are fixed to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Surface {
    pub id: u64,
    /// Where it last was in world space, if it can move.
    transform: Option<Transform>,
}

impl Surface {
    /// Whether the two can move apart.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.id != other.id && (self.can_move() || other.can_move())
    }

    pub fn can_move(&self) -> bool {
        self.transform.is_some()
    }
}

/// The host's world, as one character sees it in one frame.
pub(super) struct Ground<'a> {
    pub world: &'a dyn World,
    pub origin: Vec3,
    pub unit: f32,
    pub to_world: Quat,
    pub character: u64,
    pub mask: u32,
    pub rays: u32,
}

impl Ground<'_> {
    /// The highest ground from `above` over `point` to `below` under it.
    pub fn touch(&mut self, point: Vec3, above: f32, below: f32) -> Option<Touch> {
        let top = Vec3 { y: point.y + above, ..point };
        let (is_turned, down) = (self.to_world != Quat::IDENTITY, Vec3::ZERO - self.to_world.y_axis());
        let origin = self.origin + if is_turned { self.to_world * top } else { top } * self.unit;
        let ray = Ray::new(origin, down, (above + below) * self.unit);
        self.rays += 1;
        if !ray.is_finite() {
            return None;
        }
        let hit =
            self.world.cast_ray(&Ray { character: self.character, purpose: Purpose::Foot, mask: self.mask, ..ray })?;
        let normal = if is_turned { self.to_world.inverse() * hit.normal } else { hit.normal };
        let gradient =
            if normal.is_finite() { gradient_of(if normal.y < 0.0 { -normal } else { normal }) } else { Vec3::ZERO };
        // Physics engines answer 0 for a ray that starts inside something, and that is no floor.
        let is_sound = hit.distance > 0.0 && hit.distance <= ray.length * 1.001;
        is_sound.then(|| Touch { height: top.y - hit.distance / self.unit, gradient, surface: hit.surface })
    }

    pub fn surface(&self, id: u64) -> Surface {
        Surface { id, transform: self.world.surface_transform(id).filter(Transform::is_finite) }
    }

    /// How `surface` has moved since it was last asked about, if it has.
    #[inline]
    pub fn follow(&self, surface: &mut Surface) -> Option<Carry> {
        let before = surface.transform?;
        *surface = self.surface(surface.id);
        let now = surface.transform.filter(|now| *now != before)?;
        let to_ground = self.to_world.inverse();
        Some(Carry {
            turn: (to_ground * now.rotation * before.rotation.inverse() * self.to_world).normalize(),
            pivot: to_ground * (before.translation - self.origin) / self.unit,
            shift: to_ground * (now.translation - before.translation) / self.unit,
        })
    }
}
