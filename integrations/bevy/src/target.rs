//! An entity to look at or reach for.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use surefoot::Grip;

/// An entity to look at or reach for, as it is in the same frame. One that hangs from the character's own joints, such
/// as a grip on a weapon, follows them as they are adjusted. A despawned one is let go.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Its `Transform` gives the place.
    pub entity: Entity,
    /// The point, in the entity's space. Default: its origin.
    pub offset: Vec3,
    /// Whether the hand, foot or tip also turns as the entity does. Default false. A hand has its fingers along the
    /// entity's +Y, and its palm facing +Z.
    pub orients: bool,
    /// An entity that the elbow or the chain bends towards. Default: the side that it is animated on.
    pub pole: Option<Entity>,
    /// Whether a hand opens its fingers. Default false.
    pub open_hand: bool,
    /// What a hand closes its fingers round. Default: nothing.
    #[reflect(ignore, clone)]
    pub grip: Option<Grip>,
}

impl Target {
    /// The entity's origin.
    pub const fn new(entity: Entity) -> Self {
        Self { entity, offset: Vec3::ZERO, orients: false, pole: None, open_hand: false, grip: None }
    }

    /// See [`offset`](Self::offset).
    pub const fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// See [`orients`](Self::orients).
    pub const fn with_orientation(self, orients: bool) -> Self {
        Self { orients, ..self }
    }

    /// See [`pole`](Self::pole).
    pub const fn with_pole(self, pole: Entity) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// See [`open_hand`](Self::open_hand).
    pub const fn with_open_hand(self, open_hand: bool) -> Self {
        Self { open_hand, ..self }
    }

    /// See [`grip`](Self::grip).
    pub const fn with_grip(self, grip: Grip) -> Self {
        Self { grip: Some(grip), ..self }
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::new(entity)
    }
}
