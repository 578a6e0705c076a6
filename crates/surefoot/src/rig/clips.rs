//! What a rig knows of the host's clips, and the weights that they set.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Rig;
use super::build::Survey;
use super::fingerprint::Fingerprint;
use super::travel::Traveller;
use crate::clip::Figure;
use crate::feet::Feet;
use crate::frame::Playing;
use crate::math::Lane;
use crate::{Clip, Error, Frame, Skeleton, Transform};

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

/// One of the host's clips.
#[derive(Clone, Debug)]
pub(super) struct KnownClip {
    pub label: ClipLabel,
    /// Its place among the feet's steps.
    pub steps: usize,
    pub traveller: Option<Traveller>,
}

impl Survey {
    /// A rig file's steps are used if it has them, so that every engine's copy of a clip gives the same motion.
    pub(super) fn add_clip(&mut self, skeleton: &Skeleton, clip: &Clip) {
        let split = self.split(skeleton, clip, &skeleton.rest_pose(), &[]);
        let in_place = split.as_ref().unwrap_or(clip);
        let label = ClipLabel::of(in_place, skeleton, self.feet.as_ref().ok());
        let saved = &self.stepped_clips;
        let is_alike = |&place: &usize| saved.get(place).is_some_and(|ours| ours.is_like(&label, self.bearings.size));
        let steps = core::iter::once(self.clips.len()).chain(0..saved.len()).find(is_alike).unwrap_or(saved.len());
        if steps == saved.len() {
            self.stepped_clips.push(label.clone());
        }
        if let Some(feet) = self.feet.as_mut().ok().filter(|feet| !feet.has_steps(steps)) {
            feet.find_steps(steps, in_place, skeleton);
        }
        let traveller = in_place
            .root_motion()
            .map(|_| Traveller { in_place: Arc::new(in_place.clone()), is_whole: split.is_some() });
        self.clips.push(KnownClip { label, steps, traveller });
    }

    fn split(&self, skeleton: &Skeleton, clip: &Clip, pose: &[Transform], own: &[bool]) -> Option<Clip> {
        let legs: Vec<&[usize]> = self.feet.iter().flat_map(Feet::legs).collect();
        let is_whole = clip.root_motion().is_none() && pose.len() >= skeleton.joints().len();
        is_whole.then(|| clip.split(Figure { skeleton, pose, legs: &legs, up: self.bearings.up, own }))?
    }
}

impl Rig {
    /// Finds the steps and the root motion of one more clip, such as one that was made or masked after the rig was
    /// built. Returns the index by which a [`Frame`] names it. States carry on.
    pub fn add_clip(&mut self, clip: &Clip) -> Result<usize, Error> {
        self.survey.add_clip(&self.skeleton, clip);
        self.rules = self.read_rules()?;
        Ok(self.survey.clips.len() - 1)
    }

    /// A copy of `clip` that stays in place and has its travel as its [root motion](Clip::root_motion), or `None` if
    /// it does not travel. A game needs this only to keep such a copy, since a rig takes any clip as it comes.
    ///
    /// `pose` holds the joints that the clip leaves alone. `own` says whether each joint is this character's, where a
    /// skeleton holds several, and may be empty.
    pub fn split_root_motion(&self, clip: &Clip, pose: &[Transform], own: &[bool]) -> Option<Clip> {
        self.survey.split(&self.skeleton, clip, pose, own)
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
        playing.clip as usize == self.clip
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
