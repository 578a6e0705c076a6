//! What a `CharacterBody3D` knows of a character's motion.

use godot::classes::CharacterBody3D;
use godot::prelude::*;
use surefoot::Frame;

use crate::convert::vec3;

/// A body that walks down stairs leaves the floor for less than this many seconds, and is not falling.
const LONGEST_DROP: f32 = 0.2;

pub struct Body {
    node: Gd<CharacterBody3D>,
    /// `None` until it has stood on one: a body that is not moved by `move_and_slide` knows nothing.
    seconds_off_floor: Option<f32>,
    /// The physics tick at which it was last seen, and where it was.
    seen: (u64, Vector3),
    is_still: bool,
}

impl Body {
    pub fn new(node: Gd<CharacterBody3D>) -> Self {
        Self { node, seconds_off_floor: None, seen: (0, Vector3::INF), is_still: false }
    }

    pub fn is(&self, node: &Gd<CharacterBody3D>) -> bool {
        self.node.instance_id_unchecked() == node.instance_id()
    }

    pub fn describe(&mut self, frame: Frame, dt: f32, tick: u64) -> Frame {
        let is_on_floor = self.node.is_on_floor();
        self.seconds_off_floor = if is_on_floor { Some(0.0) } else { self.seconds_off_floor.map(|time| time + dt) };
        let Some(seconds_off_floor) = self.seconds_off_floor else { return frame };
        // Its velocity stays as it was when a script stops moving it.
        if tick != self.seen.0 {
            let position = self.node.get_global_position();
            (self.is_still, self.seen) = (position == self.seen.1, (tick, position));
        }
        let (up, own) =
            (self.node.get_up_direction(), self.node.get_real_velocity() - self.node.get_platform_velocity());
        let velocity = if self.is_still { Vector3::ZERO } else { own };
        let is_airborne = !is_on_floor && (seconds_off_floor > LONGEST_DROP || self.node.get_velocity().dot(up) > 0.0);
        // A snap up or down a step is not a speed.
        let velocity = if is_airborne { velocity } else { velocity - up * velocity.dot(up) };
        frame.with_velocity(vec3(velocity)).with_airborne(is_airborne)
    }
}
