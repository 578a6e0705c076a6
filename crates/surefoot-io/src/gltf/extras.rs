//! What an animation holds besides the motion of nodes.

use serde_json::{Map, Value, json};
use surefoot::{Clip, Interpolation, Keys, Track, Transform, Vec3};

use super::accessor::{Component, Reader, Usage};
use super::channel::{increasing, interpolation_name, read_interpolation, target};
use super::document::Document;
use super::json::Object;
use super::morph::Morph;
use crate::error::{Error, Result};
use crate::limits;

/// What a file keeps with a clip, besides the motion of joints: morph weights, other animated properties, and its
/// `extras`. It refers to the meshes of one model, and is saved by [`Model::add_clip_with`](crate::Model::add_clip_with).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipExtras {
    /// The animation's fields, but for its name, channels and samplers.
    fields: Map<String, Value>,
    curves: Vec<Curve>,
    /// What each channel that is left out would have changed.
    pub(crate) lost: Vec<String>,
}

/// A channel that moves no node.
#[derive(Clone, Debug, PartialEq)]
struct Curve {
    channel: Value,
    interpolation: Interpolation,
    /// In seconds from the clip's first key.
    times: Vec<f32>,
    /// A row for each time, or three for a spline.
    values: Vec<f32>,
    /// The numbers in an element of its accessor. A row of morph weights is several elements.
    element: usize,
    /// Switches are stored as bytes.
    is_switch: bool,
}

impl ClipExtras {
    /// Of the animation at `index`, whose first key for a node is at `start`.
    pub(crate) fn read(document: &Document, index: usize, start: f32) -> Self {
        let Ok(animation) = document.get("animations", index) else { return Self::default() };
        let own = animation.value.as_object().into_iter().flatten();
        let own = own.filter(|(key, _)| !["name", "channels", "samplers"].contains(&key.as_str()));
        let mut extras =
            Self { fields: own.map(|(key, value)| (key.clone(), value.clone())).collect(), ..Self::default() };
        let (reader, samplers) = (Reader::new(document), animation.children("samplers").collect::<Vec<_>>());
        let mut numbers = 0;
        for channel in animation.children("channels") {
            if matches!(channel.required_child("target").and_then(target), Ok(None)) {
                match Curve::read(&reader, channel, &samplers, start, &mut numbers) {
                    Ok(curve) => extras.curves.push(curve),
                    Err(_) => extras.lost.push(subject(document, channel.value)),
                }
            }
        }
        extras
    }

    /// Adds a node's morph weights, as a row for each time.
    pub(crate) fn add_weights(&mut self, node: usize, times: Vec<f32>, values: Vec<f32>) {
        let (channel, interpolation) = (weights_channel(node), Interpolation::Linear);
        self.curves.push(Curve { channel, interpolation, times, values, element: 1, is_switch: false });
    }

    /// Whether it animates nothing.
    pub(crate) fn is_still(&self) -> bool {
        self.curves.is_empty()
    }

    /// Those of `source`, for the meshes of the same names in `document`.
    pub(crate) fn moved(mut self, source: &Document, document: &Document) -> Self {
        if ["nodes", "meshes", "materials", "cameras"].iter().all(|&key| source.json[key] == document.json[key]) {
            return self;
        }
        self.fields.retain(|key, _| key == "extras");
        for curve in std::mem::take(&mut self.curves) {
            let moved = curve.moved(source, document);
            if moved.as_ref().is_none_or(|(_, is_whole)| !is_whole) {
                self.lost.push(subject(source, &curve.channel));
            }
            // glTF allows one channel for a property.
            let is_new = |moved: &Curve| self.curves.iter().all(|other| other.channel != moved.channel);
            let moved = moved.map(|(curve, _)| curve).filter(is_new);
            self.curves.extend(moved);
        }
        self
    }

    /// The same for a clip that replays this one's. Each frame is a time in the new clip, and the time that it shows
    /// of the old one. Both count seconds from the first key.
    pub fn replayed(&self, frames: &[(f32, f32)]) -> Result<Self, Error> {
        let width: usize = self.curves.iter().map(Curve::width).sum();
        limits::KEYS.check(frames.len().saturating_mul(width))?;
        let curves = self.curves.iter().filter(|_| !frames.is_empty()).map(|curve| curve.replayed(frames));
        Ok(Self { fields: self.fields.clone(), curves: curves.collect::<Result<_>>()?, lost: self.lost.clone() })
    }

    /// In seconds from the clip's first key; 0 unless one of these comes before it.
    pub(super) fn earliest(&self) -> f32 {
        self.curves.iter().map(|curve| curve.times[0]).fold(0.0, f32::min)
    }

    /// Adds the keys to the buffer, with the clip's first key at `start`, and gives the animation's other fields.
    pub(super) fn write(
        &self,
        document: &mut Document,
        start: f32,
        channels: &mut Vec<Value>,
        samplers: &mut Vec<Value>,
    ) -> Value {
        for curve in &self.curves {
            let input = document.push_floats(increasing(&curve.times, start).as_chunks::<1>().0, Usage::Times);
            let (component, bytes): (_, Vec<u8>) = if curve.is_switch {
                (Component::U8, curve.values.iter().map(|&value| value as u8).collect())
            } else {
                (Component::F32, curve.values.iter().flat_map(|value| value.to_le_bytes()).collect())
            };
            let output = document.push_accessor(&bytes, component, curve.element, Usage::Plain);
            let mut channel = curve.channel.clone();
            channel["sampler"] = samplers.len().into();
            channels.push(channel);
            samplers.push(
                json!({"input": input, "output": output, "interpolation": interpolation_name(curve.interpolation)}),
            );
        }
        self.fields.clone().into()
    }
}

impl Curve {
    /// `numbers` counts those of all the curves so far.
    fn read(reader: &Reader, channel: Object, samplers: &[Object], start: f32, numbers: &mut usize) -> Result<Self> {
        let sampler = samplers.get(channel.required("sampler")?).ok_or_else(|| channel.fault("lacks a sampler"))?;
        let (input, output) = (sampler.required("input")?, sampler.required("output")?);
        *numbers = numbers.saturating_add(reader.count(input)?.max(reader.count(output)?));
        limits::KEYS.check(*numbers)?;
        let accessor = reader.document.get("accessors", output)?;
        let (element, values) = match accessor.text("type") {
            Some("VEC2") => (2, reader.floats::<2>(output)?.into_flattened()),
            Some("VEC3") => (3, reader.floats::<3>(output)?.into_flattened()),
            Some("VEC4") => (4, reader.floats::<4>(output)?.into_flattened()),
            _ => (1, reader.floats::<1>(output)?.into_flattened()),
        };
        let curve = Self {
            channel: channel.value.clone(),
            interpolation: read_interpolation(*sampler)?,
            times: reader.floats(input)?.into_iter().map(|[time]| time - start).collect(),
            values,
            element,
            is_switch: Component::of(accessor)? == Component::U8 && accessor.value["normalized"] != true,
        };
        let fits = !curve.values.is_empty() && curve.values.len().is_multiple_of(curve.rows() * element);
        let is_ordered = curve.times.is_sorted() && curve.times.iter().all(|time| time.is_finite());
        if fits && is_ordered { Ok(curve) } else { Err(channel.fault("has keys that do not suit their times")) }
    }

    fn rows(&self) -> usize {
        self.times.len() * if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    fn width(&self) -> usize {
        self.values.len() / self.rows()
    }

    /// Morph weights for the twin of their mesh, and whether it has every target that they use.
    fn moved(&self, source: &Document, document: &Document) -> Option<(Self, bool)> {
        let theirs = Morph::of(source, morphed_node(source, &self.channel)?).filter(|it| it.count == self.width())?;
        let ours = theirs.twin_in(document)?;
        let places = ours.places_in(&theirs);
        places.iter().flatten().next()?;
        limits::KEYS.check(self.rows().saturating_mul(ours.count)).ok()?;
        let mut values = Vec::new();
        for (index, row) in self.values.chunks(theirs.count).enumerate() {
            let is_slope = self.interpolation == Interpolation::Cubic && index % 3 != 1;
            let unmoved = |target: usize| if is_slope { 0.0 } else { ours.weight(target) };
            values.extend((0..ours.count).map(|target| places[target].map_or_else(|| unmoved(target), |at| row[at])));
        }
        let is_idle = |target: usize| self.values.chunks(theirs.count).all(|row| row[target] == 0.0);
        let is_whole = (0..theirs.count).all(|target| places.contains(&Some(target)) || is_idle(target));
        let channel = weights_channel(ours.node.index);
        Some((Self { channel, times: self.times.clone(), values, element: 1, is_switch: false, ..*self }, is_whole))
    }

    fn replayed(&self, frames: &[(f32, f32)]) -> Result<Self> {
        let width = self.width();
        let mut values = vec![0.0; frames.len() * width];
        for column in 0..width {
            // A track knows every kind of interpolation, so each number is played as a position.
            let keys = self.values.chunks(width).map(|row| Vec3::X * row[column]).collect();
            let track = Track::new(0, self.times.clone(), Keys::Translation(keys));
            let (clip, mut pose) =
                (Clip::new("", vec![track.with_interpolation(self.interpolation)])?, [Transform::IDENTITY]);
            for (row, &(_, shown)) in values.chunks_mut(width).zip(frames) {
                clip.sample(shown - self.times[0], &mut pose);
                row[column] = pose[0].translation.x;
            }
        }
        let interpolation =
            if self.interpolation == Interpolation::Step { Interpolation::Step } else { Interpolation::Linear };
        let times = frames.iter().map(|&(time, _)| time).collect();
        Ok(Self { channel: self.channel.clone(), interpolation, times, values, ..*self })
    }
}

fn weights_channel(node: usize) -> Value {
    json!({"target": {"node": node, "path": "weights"}})
}

fn pointer(channel: &Value) -> Option<&str> {
    channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str()
}

fn morphed_node<'a>(document: &'a Document, channel: &Value) -> Option<Object<'a>> {
    let pointed = pointer(channel).and_then(|it| it.strip_prefix("/nodes/")?.strip_suffix("/weights")?.parse().ok());
    let named = super::json::whole(&channel["target"]["node"]).filter(|_| channel["target"]["path"] == "weights");
    document.get("nodes", pointed.or(named)?).ok()
}

/// What a channel changes, for a message.
fn subject(document: &Document, channel: &Value) -> String {
    match morphed_node(document, channel) {
        Some(node) => format!("morph weights of {}", node.name()),
        None => pointer(channel).or(channel["target"]["path"].as_str()).unwrap_or_default().to_owned(),
    }
}
