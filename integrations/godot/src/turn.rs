//! When a character was last stepped.

use godot::classes::Engine;
use godot::prelude::*;

/// One drawn frame, or one physics tick.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub(crate) is_physics: bool,
    count: u64,
    pub tick: u64,
}

impl Moment {
    pub(crate) fn now() -> Self {
        let engine = Engine::singleton();
        let (is_physics, tick) = (engine.is_in_physics_frame(), engine.get_physics_frames());
        Self { is_physics, count: if is_physics { tick } else { engine.get_process_frames() }, tick }
    }
}

#[derive(Default)]
pub struct Turn {
    /// Whether its pose and its place are final before its skeleton is updated.
    pub can_go_early: bool,
    /// How many were in its last step's crowd.
    pub company: usize,
    pub(crate) stepped: Option<Moment>,
    pub(crate) is_unwritten: bool,
}

impl Turn {
    pub fn has_missed_one(&self, now: Moment) -> bool {
        self.stepped.is_some_and(|last| last.is_physics != now.is_physics || last.count + 1 < now.count)
    }
}
