//! The keys of one property of one joint.

use crate::math::{Quat, Transform, Vec3};

/// How a [`Track`] passes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// A straight line, or an even turn.
    #[default]
    Linear,
    /// A cubic spline, as in glTF. Each key has three values: the slope in, the value and the slope out.
    Cubic,
}

/// The values of a [`Track`], relative to the joint's parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Keys {
    /// Positions.
    Translation(Vec<Vec3>),
    /// Rotations.
    Rotation(Vec<Quat>),
    /// Scales.
    Scale(Vec<Vec3>),
}

/// The keys of one property of one joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The joint's index in the skeleton.
    pub joint: usize,
    /// Each key's time in seconds, in order.
    pub times: Vec<f32>,
    /// Each key's value.
    pub keys: Keys,
    /// Default: linear.
    pub interpolation: Interpolation,
}

impl Track {
    /// A track with linear interpolation.
    pub fn new(joint: usize, times: Vec<f32>, keys: Keys) -> Self {
        Self { joint, times, keys, interpolation: Interpolation::Linear }
    }

    /// The same, with another interpolation.
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Whether it does more than hold one value.
    pub fn moves(&self) -> bool {
        match &self.keys {
            Keys::Translation(keys) | Keys::Scale(keys) => keys.iter().any(|key| *key != keys[0]),
            Keys::Rotation(keys) => keys.iter().any(|key| *key != keys[0]),
        }
    }

    /// Why this track cannot be sampled, if it cannot.
    pub(super) fn fault(&self) -> Option<String> {
        let (count, finite) = match &self.keys {
            Keys::Translation(keys) | Keys::Scale(keys) => (keys.len(), keys.iter().all(|key| key.is_finite())),
            Keys::Rotation(keys) => (keys.len(), keys.iter().all(|key| key.is_finite())),
        };
        let needed = self.times.len() * if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        if self.times.is_empty() {
            Some("has no keys".to_owned())
        } else if count != needed {
            Some(format!("has {count} values where its {} times need {needed}", self.times.len()))
        } else if !finite || !self.times.iter().all(|time| time.is_finite()) {
            Some("has a number that is not finite".to_owned())
        } else if !self.times.is_sorted() {
            Some("has times that go backwards".to_owned())
        } else {
            None
        }
    }

    /// Sets this track's property of `local` to its value at `time`, which is on the keys' own clock.
    pub(super) fn apply(&self, time: f32, local: &mut Transform) {
        match &self.keys {
            Keys::Translation(keys) => local.translation = self.value(keys, time),
            Keys::Rotation(keys) => local.rotation = self.value(keys, time).normalize(),
            Keys::Scale(keys) => local.scale = self.value(keys, time),
        }
    }

    fn value<K: Key>(&self, keys: &[K], time: f32) -> K {
        let before = self.times.partition_point(|&key| key <= time).saturating_sub(1);
        let after = (before + 1).min(self.times.len() - 1);
        let gap = self.times[after] - self.times[before];
        let u = if gap > 0.0 && time > self.times[before] { (time - self.times[before]) / gap } else { 0.0 };
        match self.interpolation {
            Interpolation::Linear if u > 0.0 => keys[before].between(keys[after], u),
            Interpolation::Linear | Interpolation::Step => keys[before],
            Interpolation::Cubic => {
                let ease = u * u * (3.0 - 2.0 * u);
                K::sum([
                    (keys[3 * before + 1], 1.0 - ease),
                    (keys[3 * before + 2], gap * u * (u - 1.0) * (u - 1.0)),
                    (keys[3 * after], gap * u * u * (u - 1.0)),
                    (keys[3 * after + 1], ease),
                ])
            }
        }
    }
}

trait Key: Copy {
    fn between(self, next: Self, amount: f32) -> Self;
    fn sum(terms: [(Self, f32); 4]) -> Self;
}

impl Key for Vec3 {
    fn between(self, next: Self, amount: f32) -> Self {
        self.lerp(next, amount)
    }
    fn sum(terms: [(Self, f32); 4]) -> Self {
        terms.iter().fold(Self::ZERO, |sum, &(key, weight)| sum + key * weight)
    }
}

impl Key for Quat {
    fn between(self, next: Self, amount: f32) -> Self {
        self.slerp(next, amount)
    }
    fn sum(terms: [(Self, f32); 4]) -> Self {
        terms.iter().fold(Self::new(0.0, 0.0, 0.0, 0.0), |sum, &(key, weight)| sum.plus(key.times(weight)))
    }
}
