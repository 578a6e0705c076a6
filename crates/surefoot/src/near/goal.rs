//! What a character looks at or reaches for.

use super::space::Space;
use crate::math::{Affine, Quat, Transform, Vec3, pointing, reoriented};

/// A target for the gaze, a weapon, a hand, a chain or full-body reach. It is in world space, unless it is
/// [relative to a joint](Self::relative_to).
///
/// For a hand, the position is that of the middle of the palm's skin. With the identity as its orientation, either
/// hand has its fingers along +Y and its palm facing +Z, whatever its bones' axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Goal {
    pub(crate) position: Vec3,
    pub(crate) orientation: Option<Quat>,
    pub(crate) pole: Option<Vec3>,
    /// A state holds many goals, and a `usize` would make each a sixth larger.
    pub(crate) joint: Option<u32>,
    pub(crate) open_hand: bool,
    pub(crate) grip: Option<Grip>,
}

/// What a hand's fingers close round. It touches the middle of the palm, and its radius is in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Grip {
    /// A handle of this radius, which lies across the palm.
    Bar(f32),
    /// A ball of this radius.
    Ball(f32),
}

impl Grip {
    pub(crate) fn radius(self) -> f32 {
        let (Self::Bar(radius) | Self::Ball(radius)) = self;
        radius
    }

    pub(crate) fn scaled(self, by: f32) -> Self {
        match self {
            Self::Bar(radius) => Self::Bar(radius * by),
            Self::Ball(radius) => Self::Ball(radius * by),
        }
    }

    /// Whether they differ by no more than rounding.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self.scaled(0.0) == other.scaled(0.0) && (self.radius() - other.radius()).abs() <= 1e-3 * self.radius()
    }
}

impl Goal {
    /// A point, with no orientation and no pole.
    pub const fn new(position: Vec3) -> Self {
        Self { position, orientation: None, pole: None, joint: None, open_hand: false, grip: None }
    }

    /// An open hand, flat on a surface whose `normal` points out at it, with its fingers towards `fingers`.
    pub fn palm_on(position: Vec3, normal: Vec3, fingers: Vec3) -> Self {
        Self::new(position).with_orientation(pointing(-normal, fingers)).with_open_hand(true)
    }

    /// How the hand, or the chain's last joint, is turned. Default: as animated. The gaze ignores it.
    pub const fn with_orientation(self, orientation: Quat) -> Self {
        Self { orientation: Some(orientation), ..self }
    }

    /// A point that the elbow or the chain bends towards. Default: the side that it is animated on.
    pub const fn with_pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// Whether a hand opens its fingers. Default false, which leaves them as animated.
    pub const fn with_open_hand(self, open_hand: bool) -> Self {
        Self { open_hand, ..self }
    }

    /// What a hand closes its fingers round once it is there, each until it touches. Default: nothing.
    pub const fn with_grip(self, grip: Grip) -> Self {
        Self { grip: Some(grip), ..self }
    }

    /// The same goal on an object that has been placed by `transform`, such as a handle on its door.
    pub fn transformed(self, transform: &Transform) -> Self {
        let space = Affine::from_transform(transform);
        Self {
            position: space.transform_point(self.position),
            orientation: self.orientation.map(|orientation| reoriented(&space, orientation.normalize())),
            pole: self.pole.map(|pole| space.transform_point(pole)),
            ..self
        }
    }

    /// Puts the position, orientation and pole in the space of the character's own joint of this index, as that joint
    /// is in the same step. A hand that holds on to the other hand is therefore never a frame late.
    pub const fn relative_to(self, joint: usize) -> Self {
        Self { joint: Some(if joint < u32::MAX as usize { joint as u32 } else { u32::MAX }), ..self }
    }

    pub(crate) fn joint(&self) -> Option<usize> {
        self.joint.map(|joint| joint as usize)
    }

    /// The same goal in a world that has moved by `offset`, as when a host shifts its origin. One that is relative to a
    /// joint is unchanged.
    pub fn shifted(self, offset: Vec3) -> Self {
        let offset = if self.joint.is_some() { Vec3::ZERO } else { offset };
        Self { position: self.position + offset, pole: self.pole.map(|pole| pole + offset), ..self }
    }

    /// The point, in world space or in its joint's.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    pub(crate) fn is_usable(&self, joints: usize) -> bool {
        self.position.is_finite()
            && self.orientation.is_none_or(Quat::is_finite)
            && self.pole.is_none_or(Vec3::is_finite)
            && self.grip.is_none_or(|grip| (0.0..f32::INFINITY).contains(&grip.radius()))
            && self.joint().is_none_or(|joint| joint < joints)
    }

    /// The same goal in near space.
    pub(crate) fn near(&self, space: &Space<'_>, pose: &[Transform]) -> Self {
        let orientation = self.orientation.map(Quat::normalize);
        let Some(joint) = self.joint() else {
            let near = |point: Vec3| within_sight(point - space.origin, space);
            return Self { position: near(self.position), orientation, pole: self.pole.map(near), ..*self };
        };
        let joint = space.joint(pose, joint);
        let near = |point: Vec3| within_sight(joint.transform_point(point), space);
        let orientation = orientation.map(|orientation| reoriented(&joint, orientation));
        Self { position: near(self.position), orientation, pole: self.pole.map(near), joint: None, ..*self }
    }
}

impl From<Vec3> for Goal {
    fn from(position: Vec3) -> Self {
        Self::new(position)
    }
}

/// A point so far away that its square would overflow, brought nearer along its line.
fn within_sight(point: Vec3, space: &Space<'_>) -> Vec3 {
    let (far, horizon) = (point.x.abs() + point.y.abs() + point.z.abs(), 1e6 * space.size);
    if far > horizon { point * (horizon / far) } else { point }
}
