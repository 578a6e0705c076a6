//! From the time that has been played to an animation's own.

use godot::classes::animation::LoopMode;

/// That of a node in a tree.
pub struct Timeline {
    pub offset: f32,
    pub stretch: f32,
    pub length: f32,
    pub looping: LoopMode,
    pub is_backward: bool,
}

impl Timeline {
    pub fn at(&self, position: f32) -> f32 {
        let time = wrap((position + self.offset) * self.stretch, self.length, self.looping);
        if self.is_backward { self.length - time } else { time }
    }
}

pub fn wrap(time: f32, length: f32, looping: LoopMode) -> f32 {
    match looping {
        LoopMode::LINEAR => time.rem_euclid(length),
        LoopMode::PINGPONG => length - (time.rem_euclid(2.0 * length) - length).abs(),
        _ => time.min(length).max(0.0),
    }
}
