//! Clips, to and from glTF animations.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};
use surefoot::{Clip, Interpolation, Keys, Quat, Track, Vec3, Warning, WarningKind};

use super::accessor::{Reader, Usage};
use super::channel::{PATHS, increasing, interpolation_name, read_interpolation, target};
use super::document::Document;
use super::extras::ClipExtras;
use super::json::Object;
use super::nodes::{Nodes, unit};
use crate::error::Result;
use crate::limits;
use crate::text::listed;

/// A channel that moves a node.
struct Channel<'a> {
    node: usize,
    path: &'a str,
    sampler: Object<'a>,
}

/// One clip for each animation. Channels that move no node, such as morph weights, stay in the document alone.
pub(crate) fn read_clips(reader: &Reader, nodes: &Nodes) -> Result<Vec<Clip>> {
    let animations = reader.document.all("animations").map(channels).collect::<Result<Vec<_>>>()?;
    let mut keys = 0_usize;
    for Channel { sampler, .. } in animations.iter().flatten() {
        let (times, values) = (reader.count(sampler.required("input")?)?, reader.count(sampler.required("output")?)?);
        keys = keys.saturating_add(times.max(values));
    }
    limits::KEYS.check(keys)?;
    let clip = |(animation, channels): (Object, &Vec<Channel>)| {
        let tracks = channels.iter().map(|channel| read_track(reader, nodes, channel)).collect::<Result<_>>()?;
        Ok(Clip::new(animation.name(), tracks)?)
    };
    reader.document.all("animations").zip(&animations).map(clip).collect()
}

/// A warning if channels name a property that nodes do not have, since their motion is not played.
pub(crate) fn unknown_paths(document: &Document) -> Option<Warning> {
    let channels = document.all("animations").flat_map(|animation| animation.children("channels"));
    let targets = channels.filter_map(|channel| channel.child("target")).filter(|it| it.child("node").is_some());
    let paths = targets.map(|target| target.text("path").unwrap_or_default());
    let is_known = |path: &&str| PATHS.contains(path) || ["weights", "pointer"].contains(path);
    let unknown = listed(paths.filter(|path| !is_known(path)).collect::<BTreeSet<_>>());
    (!unknown.is_empty()).then(|| {
        Warning::new(
            WarningKind::LeftOut,
            format!("channels of properties that nodes do not have are not played: {unknown}"),
        )
    })
}

fn channels(animation: Object) -> Result<Vec<Channel>> {
    let samplers: Vec<Object> = animation.children("samplers").collect();
    let mut channels = Vec::new();
    for channel in animation.children("channels") {
        let Some((node, path)) = target(channel.required_child("target")?)? else { continue };
        let sampler = samplers.get(channel.required("sampler")?);
        let sampler = *sampler.ok_or_else(|| animation.fault("has a channel whose sampler does not exist"))?;
        channels.push(Channel { node, path, sampler });
    }
    Ok(channels)
}

fn read_track(reader: &Reader, nodes: &Nodes, &Channel { node, path, sampler }: &Channel) -> Result<Track> {
    let interpolation = read_interpolation(sampler)?;
    let output = sampler.required("output")?;
    let vectors = || reader.floats(output).map(|values| values.into_iter().map(Vec3::from).collect());
    let keys = match path {
        "translation" => Keys::Translation(vectors()?),
        "scale" => Keys::Scale(vectors()?),
        _ => {
            // A spline's slopes are not rotations, and keep their lengths.
            let key = |key: [f32; 4]| if interpolation == Interpolation::Cubic { key.into() } else { unit(key.into()) };
            Keys::Rotation(reader.floats(output)?.into_iter().map(key).collect())
        }
    };
    let times = reader.floats::<1>(sampler.required("input")?)?.into_flattened();
    Ok(Track::new(nodes.joint(node)?, times, keys).with_interpolation(interpolation))
}

/// The time of a clip's first key, on the keys' own clock.
pub(crate) fn first_key(clip: &Clip) -> f32 {
    clip.tracks().iter().map(|track| track.times[0]).reduce(f32::min).unwrap_or(0.0)
}

/// Adds a clip's keys to the buffer, and gives its animation, or `None` if it changes nothing.
pub(crate) fn write_clip(
    document: &mut Document,
    clip: &Clip,
    extras: &ClipExtras,
    node_of_joint: &[usize],
) -> Option<Value> {
    // glTF has no negative times.
    let delay = -(first_key(clip) + extras.earliest()).min(0.0);
    let mut inputs: HashMap<Vec<u32>, usize> = HashMap::new();
    let mut written = HashSet::new();
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    // glTF allows one channel for a property, and the last track is the one that sampling shows.
    let mut tracks: Vec<&Track> = clip.tracks().iter().rev().collect();
    tracks.retain(|track| written.insert((track.joint, std::mem::discriminant(&track.keys))));
    for track in tracks.into_iter().rev() {
        let Some((path, output, interpolation)) = write_keys(document, track) else { continue };
        let times = increasing(&track.times, delay);
        let input = *inputs
            .entry(times.iter().map(|time| time.to_bits()).collect())
            .or_insert_with(|| document.push_floats(times.as_chunks::<1>().0, Usage::Times));
        channels.push(json!({"sampler": samplers.len(), "target": {"node": node_of_joint[track.joint], "path": path}}));
        samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }
    let mut animation = extras.write(document, first_key(clip) + delay, &mut channels, &mut samplers);
    (!channels.is_empty()).then(|| {
        (animation["name"], animation["channels"], animation["samplers"]) =
            (clip.name().into(), channels.into(), samplers.into());
        animation
    })
}

/// The property's name, the accessor of its values and the interpolation's name.
fn write_keys(document: &mut Document, track: &Track) -> Option<(&'static str, usize, &'static str)> {
    let (interpolation, kept) = match track.interpolation {
        // A spline needs two keys.
        Interpolation::Cubic if track.times.len() == 1 => (Interpolation::Linear, 1..2),
        Interpolation::Cubic => (Interpolation::Cubic, 0..3 * track.times.len()),
        other => (other, 0..track.times.len()),
    };
    let (path, output) = match &track.keys {
        Keys::Translation(keys) | Keys::Scale(keys) => {
            let values: Vec<[f32; 3]> = keys[kept].iter().map(|key| key.to_array()).collect();
            let path = if matches!(track.keys, Keys::Scale(_)) { "scale" } else { "translation" };
            (path, document.push_floats(&values, Usage::Plain))
        }
        Keys::Rotation(keys) if interpolation == Interpolation::Cubic => {
            let values: Vec<[f32; 4]> = keys.iter().map(|key| key.to_array()).collect();
            ("rotation", document.push_floats(&values, Usage::Plain))
        }
        Keys::Rotation(keys) => ("rotation", document.push_floats(&on_one_side(&keys[kept]), Usage::Plain)),
        _ => return None,
    };
    Some((path, output, interpolation_name(interpolation)))
}

/// Rotations whose signs never jump, for importers that blend each number by itself.
fn on_one_side(keys: &[Quat]) -> Vec<[f32; 4]> {
    let follow = |last: &mut [f32; 4], &key: &Quat| {
        let key = unit(key).to_array();
        let agreement: f32 = key.iter().zip(*last).map(|(a, b)| a * b).sum();
        *last = if agreement < 0.0 { key.map(|value| -value) } else { key };
        Some(*last)
    };
    keys.iter().scan([0.0; 4], follow).collect()
}
