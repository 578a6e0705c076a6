//! The system sets, for games to order their own by.

use bevy_ecs::prelude::*;

/// The plugin's systems, which run in this order in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// Before `AnimationSystems`: sets the rate of [`Paced`](crate::Paced) clips, takes back the last frame's
    /// adjustments, and finds a rig for each new character.
    Restore,
    /// After `AnimationSystems`: reads joints, roots, clips and targets. Whatever moves them must run before this.
    Read,
    /// Before `TransformSystems::Propagate`: steps the characters, writes their joints and sends each
    /// [`Contact`](crate::Contact).
    Step,
}
