//! Weights that follow the clips that are playing.

use std::collections::BTreeMap;

use crate::frame::{Frame, Playing};
use crate::math::Lane;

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
        let (time, [from, to]) = (playing.time_within(self.duration), self.span);
        playing.clip.get() == Some(self.clip)
            && if from <= to { time >= from && time <= to } else { time >= from || time <= to }
    }
}

/// What this frame's clips multiply a weight by.
pub(super) fn clip_factor(rules: &[Rule], weight: usize, frame: &Frame) -> f32 {
    if rules.is_empty() {
        return 1.0;
    }
    let value = |playing: &Playing| {
        rules.iter().rfind(|rule| rule.weight == weight && rule.covers(playing)).map_or(1.0, |rule| rule.value)
    };
    let (mut sum, mut total) = (0.0, 0.0);
    for playing in frame.clips() {
        let share = playing.weight.within(0.0, 1e30);
        (sum, total) = (sum + share * value(playing), total + share);
    }
    let blended = if total > 0.0 { sum / total } else { 1.0 };
    let layers = frame.layers().iter();
    layers.fold(blended, |factor, layer| factor * (1.0 - (1.0 - value(layer)) * layer.weight.within(0.0, 1.0)))
}
