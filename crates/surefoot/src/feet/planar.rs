//! Level directions, slopes, and how a surface carries what is on it.

use crate::math::{Bounded, Lane, Quat, Vec3, Vec3s};

/// How a surface has moved since the last frame, in ground space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SurfaceMotion {
    /// `None` for what only shifts, as the root's own space does in every frame.
    pub turn: Option<Quat>,
    pub pivot: Vec3,
    pub shift: Vec3,
}

impl SurfaceMotion {
    pub fn by(shift: Vec3) -> Self {
        Self { shift, ..Self::default() }
    }

    /// How far it moves a point.
    #[inline(always)]
    pub fn travel(&self, point: Vec3) -> Vec3 {
        let Some(turn) = self.turn else { return self.shift };
        let arm = point - self.pivot;
        turn * arm - arm + self.shift
    }

    #[inline(always)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        point + self.travel(point)
    }

    /// For a level direction or a gradient.
    #[inline(always)]
    pub fn level_vector(&self, vector: Vec3) -> Vec3 {
        if let Some(turn) = self.turn { level(turn * vector) } else { vector }
    }

    /// How far it turns about Y, in radians.
    #[inline]
    pub fn yaw(&self) -> f32 {
        self.turn.map_or(0.0, |turn| yaw_between(Quat::IDENTITY, turn))
    }
}

impl Quat {
    /// `self * vector`, for a turn about Y alone.
    #[inline]
    pub(super) fn yawed(self, vector: Vec3) -> Vec3 {
        let (x, z) = ((self.y + self.y) * vector.z, (self.y + self.y) * vector.x);
        Vec3::new(vector.x + x * self.w - self.y * z, vector.y, vector.z - z * self.w - self.y * x)
    }
}

impl<L: Lane> Vec3s<L> {
    /// Without its height.
    #[inline(always)]
    pub(super) fn level(self) -> Self {
        Self { y: self.y.splat(0.0), ..self }
    }
}

/// Without its height.
#[inline]
pub(super) fn level(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}

/// The level direction to the left of this one.
#[inline]
pub(super) fn left_of(direction: Vec3) -> Vec3 {
    Vec3::new(direction.z, 0.0, -direction.x)
}

/// A turn about Y of about `angle` radians: within 5% up to a radian, and never more than half a turn.
#[inline]
pub(super) fn yaw(angle: f32) -> Quat {
    Quat::new(0.0, angle * 0.5, 0.0, 1.0 - angle * angle * (1.0 / 12.0)).normalize()
}

/// About the angle of the turn about Y from one heading to another: twice the sine of half of it.
#[inline]
pub(super) fn yaw_between(from: Quat, to: Quat) -> f32 {
    let twice = (from.w * to.y - from.y * to.w) * 2.0;
    if from.w * to.w + from.y * to.y < 0.0 { -twice } else { twice }
}

/// The turn that lays the level on a plane that climbs by `gradient` for each unit along X and Z.
#[inline]
pub(super) fn tilt_to(gradient: Vec3) -> Quat {
    Quat::new(-gradient.z, 0.0, gradient.x, 1.0 + (1.0 + gradient.dot(gradient)).sqrt()).normalize()
}

/// A turn of about `angle` radians that lowers the level direction `ahead`. It is within 5% up to a radian.
#[inline]
pub(super) fn pitch_down(ahead: Vec3, angle: f32) -> Quat {
    Quat::from_parts(left_of(ahead) * (angle * 0.5), 1.0 - angle * angle * (1.0 / 12.0)).normalize()
}

/// Numbers that die away would otherwise become subnormal, and slow.
#[inline]
pub(super) fn settled(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x.settled(), vector.y.settled(), vector.z.settled())
}
