//! The host that a game would be: it moves a character over a level, animates it, and steps its rig.
//!
//! [`Actor`] is one character's frame, for any script. [`Walk`] is the script that plays one clip along a path.
//! Y is up throughout.

mod actor;
mod bake;
mod capsule;
mod clock;
mod course;
mod error;
mod performer;
mod place;
mod plan;
mod recording;
mod route;
mod setup;
#[cfg(test)]
mod tests;

pub use actor::Actor;
pub use bake::{Bake, check_size};
pub use capsule::{Capsule, floor};
pub use course::Arrival;
pub use error::WalkError;
pub use performer::{Performer, own_joints, own_velocity};
pub use plan::{Cue, Mode, Plan, Walk};
pub use recording::{ROOT_NAME, Rays, Recording, Sample};
pub use setup::{Setup, in_place, leg_joints};

/// For each joint, whether it is one of `ancestors` or hangs from one.
pub(crate) fn family(skeleton: &surefoot::Skeleton, ancestors: &[usize]) -> Vec<bool> {
    let mut inside = Vec::new();
    for (index, joint) in skeleton.joints().iter().enumerate() {
        inside.push(ancestors.contains(&index) || joint.parent.is_some_and(|parent| inside[parent]));
    }
    inside
}
