//! What a rig knows of the host's clips, and the weights that they set.

use std::collections::BTreeMap;

use super::fingerprint::Fingerprint;
use crate::feet::Feet;
use crate::frame::Playing;
use crate::math::Lane;
use crate::{Clip, Frame, Skeleton};

/// Weights that hold while a clip, or a part of it, is playing. They multiply the character's own, in proportion to
/// the clip's share of a blend, and fade like any other change.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub struct ClipWeights {
    /// The clip's name.
    pub(crate) clip: String,
    /// When they start, in seconds from the clip's first key.
    #[cfg_attr(feature = "json", serde(default))]
    pub(crate) from: f32,
    /// When they end. Before `from`, they run through the end of a loop. Left out, they last to the end.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) to: Option<f32>,
    /// By their parameter names, such as `hands.right.walls`.
    pub(crate) weights: BTreeMap<String, f32>,
}

impl ClipWeights {
    /// For the whole of the clip of this name.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { clip: clip.into(), from: 0.0, to: None, weights: BTreeMap::new() }
    }

    /// For a part of it, in seconds from its first key. A span that ends before it starts runs through the loop's end.
    pub fn with_span(self, from: f32, to: f32) -> Self {
        Self { from, to: Some(to), ..self }
    }

    /// Sets the weight of this [name](crate::Rig::parameters), such as `hands.right.walls`, from 0 to 1.
    /// Default 1.
    pub fn with_weight(mut self, name: impl Into<String>, weight: f32) -> Self {
        self.weights.insert(name.into(), weight);
        self
    }
}

/// A clip that was measured.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(crate) struct ClipLabel {
    pub name: String,
    /// In seconds.
    pub duration: f32,
    /// Where the feet are at a few moments. If they are now elsewhere, the saved steps are not used.
    #[cfg_attr(feature = "json", serde(default, skip_serializing_if = "Option::is_none"))]
    pub fingerprint: Option<Fingerprint>,
}

impl ClipLabel {
    pub fn of(clip: &Clip, skeleton: &Skeleton, feet: Option<&Feet>) -> Self {
        let fingerprint = feet.map(|feet| Fingerprint::of_clip(skeleton, feet, clip));
        Self { name: clip.name().to_owned(), duration: clip.duration(), fingerprint }
    }

    /// Engines round the times of keys differently, and some sample a clip at a rate of their own.
    pub fn is_like(&self, other: &Self, leg_length: f32) -> bool {
        /// In legs. A walk that is one frame late differs by several times as much.
        const RESAMPLING: f32 = 0.01;
        let mut fingerprints = self.fingerprint.iter().zip(&other.fingerprint);
        self.name == other.name
            && (self.duration - other.duration).abs() < 2e-3
            && fingerprints.all(|(ours, theirs)| ours.is_like(theirs, RESAMPLING * leg_length))
    }
}

/// One weight of a [`ClipWeights`], by indices.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub clip: usize,
    pub duration: f32,
    pub span: [f32; 2],
    /// Its place among the controls' weights.
    pub weight: usize,
    pub value: f32,
}

impl Rule {
    fn covers(&self, playing: &Playing) -> bool {
        let is_inside = (0.0..=self.duration).contains(&playing.time) || self.duration <= 0.0;
        let time = if is_inside { playing.time } else { playing.time.rem_euclid(self.duration) };
        let [from, to] = self.span;
        playing.clip as usize == self.clip
            && if from <= to { time >= from && time <= to } else { time >= from || time <= to }
    }
}

/// What this frame's clips multiply a weight by.
pub(super) fn clip_factor(rules: &[Rule], weight: usize, frame: &Frame) -> f32 {
    let (mut sum, mut total) = (0.0, 0.0);
    for playing in frame.clips().iter().filter(|_| !rules.is_empty()) {
        let rule = rules.iter().rfind(|rule| rule.weight == weight && rule.covers(playing));
        let share = playing.weight.within(0.0, 1e30);
        (sum, total) = (sum + share * rule.map_or(1.0, |rule| rule.value), total + share);
    }
    if total > 0.0 { sum / total } else { 1.0 }
}
