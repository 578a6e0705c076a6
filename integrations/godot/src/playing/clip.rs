//! An animation of the rig, and its part in a pose.

use godot::classes::Animation;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct Playing {
    /// `None` for whatever the rig does not know. That takes its share of a blend, and has no steps.
    pub clip: Option<usize>,
    pub time: f32,
    pub share: f32,
}

/// An animation's name in one mixer, and its index in the rig.
pub(super) type Known = (StringName, usize, Gd<Animation>);
