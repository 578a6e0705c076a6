//! Surefoot for Bevy: feet that plan their steps, hands that meet walls and a head that follows what it sees.
//!
//! Add [`SurefootPlugin`], and put [`Surefoot`] beside a glTF scene's `WorldAssetRoot`. Once the scene is ready the
//! entity gains a [`Character`], and its joints are adjusted in every frame, after Bevy has animated them.
//!
//! | To | Use |
//! |---|---|
//! | Give it something to stand on | avian3d's colliders, with the feature `avian3d`, or meshes marked [`Ground`] |
//! | Take stairs a tread at a time | [`Paced`], [`Character::pace`] |
//! | Move by the travel of its clips | [`RootMotion`] |
//! | Look, aim or reach | [`Targets`] |
//! | Open a door, or pick something up | [`Character::interact`] |
//! | Fade a behaviour, or jump | [`Weights`], [`Locomotion`] |
//! | Hold a pose or play a move | [`Posed`], [`MovePlayer`] |
//! | Play another character's clips | [`Retargeter`] |
//! | Hear footsteps | [`Contact`] |
//! | Use another physics engine | [`Crowd`] |

mod actions;
mod assets;
mod bind;
mod character;
mod controls;
#[cfg(feature = "gizmos")]
mod gizmos;
mod ground;
mod kind;
mod pace;
mod performance;
mod placement;
mod playing;
mod plugin;
mod posing;
mod retarget;
mod root_motion;
mod schedule;
mod step;
mod target;
mod targets;

pub use assets::{MoveAsset, PoseAsset, RigAsset};
pub use bind::{RigError, Surefoot};
pub use character::Character;
pub use controls::{Locomotion, Weights};
#[cfg(feature = "gizmos")]
pub use gizmos::SurefootGizmos;
pub use ground::Ground;
pub use pace::Paced;
pub use plugin::SurefootPlugin;
pub use posing::{MovePlayer, Posed};
pub use retarget::Retargeter;
pub use root_motion::RootMotion;
pub use schedule::SurefootSystems;
pub use step::{Contact, Crowd, DebugLines};
/// The runtime. Its vectors and rotations convert to and from Bevy's with `into`.
pub use surefoot;
pub use target::Target;
pub use targets::Targets;

/// What most games use.
pub mod prelude {
    pub use surefoot::{EventKind, Part, Side};

    pub use crate::{
        Character, Contact, DebugLines, Ground, Locomotion, MovePlayer, Paced, Posed, RootMotion, Surefoot,
        SurefootPlugin, SurefootSystems, Target, Targets, Weights,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
