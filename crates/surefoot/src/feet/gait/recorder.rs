//! Learns a [`Stride`] by watching a leg. Clips are played to it once; live poses pass it every frame.

use arrayvec::ArrayVec;

use super::stride::{Footprint, KNOTS, Knot, Outline, Stride};
use crate::Vec3;
use crate::feet::body::LegPose;
use crate::feet::place::{left_of, level};
use crate::math::Lane;

/// When this many moments of a swing are held, every other one is dropped.
const MOMENTS: usize = 32;
/// A swing that goes less far than this, in leg lengths, has no direction of its own.
const SHORTEST_SWING: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Moment {
    time: f32,
    /// The base, at the height of the ankle.
    base: Vec3,
    outline: Outline,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Recorder {
    /// Seconds since the foot last landed or lifted.
    pub elapsed: f32,
    swing: ArrayVec<Moment, MOMENTS>,
    spacing: f32,
    direction: Vec3,
    /// Where the point on which the base landed is now, in body space, and its integral over the stance.
    landing: Vec3,
    landing_sum: Vec3,
    footprint: Footprint,
}

impl Recorder {
    /// `direction` is the way that the character travels, in body space.
    pub fn start_swing(&mut self, pose: &LegPose, direction: Vec3) {
        (self.elapsed, self.spacing, self.direction) = (0.0, 0.0, direction);
        self.swing.clear();
        self.keep(pose);
    }

    pub fn watch_swing(&mut self, pose: &LegPose, dt: f32) {
        self.elapsed += dt;
        if dt > 0.0 && self.swing.last().is_none_or(|last| self.elapsed >= last.time + self.spacing) {
            self.keep(pose);
        }
    }

    fn keep(&mut self, pose: &LegPose) {
        if self.swing.is_full() {
            let mut index = 0;
            self.swing.retain(|_| {
                index += 1;
                index % 2 == 1
            });
            self.spacing = 0.9 * self.elapsed / self.swing.len() as f32;
        }
        self.swing.push(Moment {
            time: self.elapsed,
            base: Vec3 { y: pose.ankle.y, ..pose.base },
            outline: Outline::of(pose, self.direction),
        });
    }

    /// Writes the swing that ends with `pose` into `stride`. The animation travels at `velocity`.
    pub fn finish_swing(&mut self, pose: &LegPose, velocity: Vec3, stride: &mut Stride) {
        if self.swing.last().is_none_or(|last| last.time < self.elapsed) {
            self.keep(pose);
        }
        let over_floor = |moment: &Moment| level(moment.base) + velocity * moment.time;
        let (Some(first), Some(last)) = (self.swing.first(), self.swing.last()) else { return };
        let (start, travel) = (over_floor(first), over_floor(last) - over_floor(first));
        let (length, ahead) = (travel.length(), travel.normalize_or(self.direction));
        let knot = |moment: &Moment| {
            let gone = over_floor(moment) - start;
            let progress = if length > SHORTEST_SWING {
                (gone.dot(ahead) / length).within(-0.2, 1.2)
            } else {
                (moment.time / self.elapsed).eased()
            };
            Knot { progress, sway: gone.dot(left_of(ahead)), ankle: moment.base.y, outline: moment.outline }
        };
        stride.knots = core::array::from_fn(|index| {
            let time = self.elapsed * index as f32 / (KNOTS - 1) as f32;
            let after = self.swing.partition_point(|moment| moment.time < time).min(self.swing.len() - 1);
            let (before, after) = (&self.swing[after.saturating_sub(1)], &self.swing[after]);
            knot(before).lerp(&knot(after), ((time - before.time) / (after.time - before.time)).within(0.0, 1.0))
        });
        (stride.swing_time, stride.direction) = (self.elapsed, self.direction);
        (stride.landing_base, stride.landing) = (pose.base, pose.stretch);
    }

    pub fn start_stance(&mut self, pose: &LegPose) {
        (self.elapsed, self.landing, self.landing_sum) = (0.0, pose.base, Vec3::ZERO);
        self.footprint = Footprint::of(pose);
    }

    pub fn watch_stance(&mut self, pose: &LegPose, dt: f32) {
        self.elapsed += dt;
        self.landing_sum += (self.landing + pose.contact_travel * 0.5) * dt;
        self.landing += pose.contact_travel;
        self.footprint.include(&pose.points, pose.gap, self.landing);
    }

    /// Writes the stance that ends with `pose` into `stride`, and returns the velocity at which it travelled.
    pub fn finish_stance(&self, pose: &LegPose, stride: &mut Stride) -> Vec3 {
        let time = self.elapsed.at_least(1e-6);
        stride.stance_time = time;
        stride.anchor = self.landing_sum / time;
        stride.footprint = self.footprint;
        stride.leaving = pose.stretch.relative_to(self.landing - pose.base);
        (stride.anchor - self.landing) * (2.0 / time)
    }
}
