//! How good a walk looks, in figures.
//!
//! Real clips already sink, float and jerk a little on flat ground, so each figure is what the result adds to its
//! input. Feet are measured on their skin, and stances are found in the input pose, never taken from the rig.
//! Lengths are in metres, scaled to a leg of 0.85 m.

mod body;
mod clearance;
mod foot;
mod legs;
mod meter;
mod seen;
mod stance;
#[cfg(test)]
mod tests;

pub use body::Body;
pub use meter::Meter;
pub use seen::Seen;

use std::fmt;

/// The leg, in metres, that lengths are scaled to.
const REFERENCE_LEG: f32 = 0.85;
/// Seconds at the start that are not judged.
const SETTLING: f64 = 0.25 - 1e-6;

/// The figures of one walk. Lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// The deepest that any part of a foot is inside the ground.
    pub sink: f32,
    /// The gap under a foot that bears weight; 95th percentile.
    pub hover: f32,
    /// How far a foot that bears weight slips over its surface, in the worst step.
    pub slide: f32,
    /// The share of the sole with no ground under it, in the worst step, from 0 to 1.
    pub unsupported: f32,
    /// The peak acceleration of the hips, in m/s².
    pub hips_jolt: f32,
    /// The peak acceleration of knees and ankles, in m/s².
    pub leg_jolt: f32,
    /// How much shorter the straightest leg is on average, from 0 to 1.
    pub crouch: f32,
    /// The largest change in the length of a bone of a leg, as a fraction.
    pub stretch: f32,
    /// How many times, over all frames and knees, a knee is bent backwards.
    pub knee_flips: usize,
    /// How many stances were judged. With none, hover, slide and the unsupported share say nothing.
    pub stances: usize,
}

/// The worst foot in one frame. The greatest of each over a walk is its figure in [`Quality`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instant {
    /// How deep it is inside the ground.
    pub sink: f32,
    /// How far it has slipped since it began to bear weight.
    pub slide: f32,
}

impl fmt::Display for Quality {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "feet: sink {:.1} mm", self.sink * 1e3)?;
        if self.stances > 0 {
            let (hover, slide, unsupported) = (self.hover * 1e3, self.slide * 1e3, self.unsupported * 1e2);
            write!(formatter, ", hover {hover:.1} mm, slide {slide:.1} mm, unsupported {unsupported:.0}%")?;
        }
        let Self { hips_jolt, leg_jolt, knee_flips, .. } = self;
        let crouch = self.crouch * 1e2;
        write!(formatter, "\nbody: hips jolt {hips_jolt:.1} m/s², leg jolt {leg_jolt:.1} m/s², ")?;
        write!(formatter, "crouch {crouch:.1}%, knee flips {knee_flips}")
    }
}

/// The frames within `reach` seconds of a frame.
fn frames_around(times: &[f64], frame: usize, reach: f64) -> std::ops::Range<usize> {
    let reach = reach + 1e-6;
    times.partition_point(|&time| time < times[frame] - reach)
        ..times.partition_point(|&time| time <= times[frame] + reach)
}

/// The value that `share` of the others are below; 0 if there are none.
fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

/// The largest value, and at least 0. One that is not a number wins, so that a broken pose cannot look perfect.
fn worst(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, |worst, value| if value > worst || value.is_nan() { value } else { worst })
}
