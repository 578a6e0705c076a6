//! How far a fade in an `AnimationTree` had got when the pose was made.

use std::cell::Cell;

use godot::classes::{AnimationTree, Curve};
use godot::prelude::*;

pub struct Fade {
    remaining: StringName,
    seconds: f32,
    pub curve: Option<Gd<Curve>>,
    /// The seconds that remained at the last reading, and those by which that pose was mixed. NaN before the first.
    last: Cell<(f32, f32)>,
}

impl Fade {
    pub fn new(remaining: StringName, seconds: f64, curve: Option<Gd<Curve>>) -> Self {
        Self { remaining, seconds: seconds as f32, curve, last: Cell::new((f32::NAN, f32::NAN)) }
    }

    /// From 1, as it starts, to 0. Godot counts down after it has mixed, so its parameter is a frame ahead.
    pub fn left(&self, tree: &AnimationTree) -> f32 {
        let (now, (before, mixed)) = (number(tree, &self.remaining), self.last.get());
        let mixed = match () {
            () if now < before => before,
            () if now > before => self.seconds,
            () if now == before && now > 0.0 => mixed,
            () if now > 0.0 => now + tree.get_process_delta_time() as f32,
            () => 0.0,
        };
        self.last.set((now, mixed));
        share_of(mixed, self.seconds)
    }

    /// From 0 to 1, along its curve.
    pub fn done(&self, tree: &AnimationTree) -> f32 {
        shaped(self.curve.as_ref(), 1.0 - self.left(tree))
    }
}

pub fn shaped(curve: Option<&Gd<Curve>>, amount: f32) -> f32 {
    curve.map_or(amount, |curve| curve.sample(amount).clamp(0.0, 1.0))
}

pub fn share_of(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

pub fn number(tree: &AnimationTree, parameter: &StringName) -> f32 {
    tree.get(parameter).try_to_relaxed().unwrap_or_default()
}
