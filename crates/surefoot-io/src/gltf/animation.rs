//! Clips, to and from glTF animations.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};
use surefoot::{Clip, Interpolation, Keys, Quat, Track, Vec3};

use super::accessor::Usage;
use super::json::Object;
use super::nodes::unit;
use super::{Document, Nodes, Reader};
use crate::error::Result;
use crate::limits;
use crate::text::listed;

const PATHS: [&str; 3] = ["translation", "rotation", "scale"];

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
pub(crate) fn unknown_paths(document: &Document) -> Option<String> {
    let channels = document.all("animations").flat_map(|animation| animation.children("channels"));
    let targets = channels.filter_map(|channel| channel.child("target")).filter(|it| it.child("node").is_some());
    let paths = targets.map(|target| target.text("path").unwrap_or_default());
    let is_known = |path: &&str| PATHS.contains(path) || ["weights", "pointer"].contains(path);
    let unknown = listed(paths.filter(|path| !is_known(path)).collect::<BTreeSet<_>>());
    (!unknown.is_empty()).then(|| format!("channels of properties that nodes do not have are not played: {unknown}"))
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

fn target(target: Object<'_>) -> Result<Option<(usize, &str)>> {
    let pointer = target.extension("KHR_animation_pointer").and_then(|extension| extension.text("pointer"));
    let pointed = pointer.and_then(|pointer| pointer.strip_prefix("/nodes/")?.split_once('/'));
    let pointed = pointed.and_then(|(node, path)| Some((node.parse().ok()?, path)));
    Ok(pointed.or(target.whole("node")?.zip(target.text("path"))).filter(|(_, path)| PATHS.contains(path)))
}

fn read_track(reader: &Reader, nodes: &Nodes, &Channel { node, path, sampler }: &Channel) -> Result<Track> {
    let interpolation = match sampler.text("interpolation") {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(_) => return Err(sampler.fault("has an unknown interpolation")),
    };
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

/// Adds a clip's keys to the buffer, and gives its animation, or `None` if it moves nothing.
pub(crate) fn write_clip(document: &mut Document, clip: &Clip, node_of_joint: &[usize]) -> Option<Value> {
    // glTF has no negative times.
    let delay = -clip.tracks().iter().map(|track| track.times[0]).fold(0.0, f32::min);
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
    (!channels.is_empty()).then(|| json!({"name": clip.name(), "channels": channels, "samplers": samplers}))
}

/// The animation at `index` of `source`, with the `written` channels in the place of those that moved nodes.
pub(crate) fn with_other_channels(
    written: Option<Value>,
    name: &str,
    source: &Document,
    index: usize,
) -> Option<Value> {
    let list = |key: &str| written.as_ref().and_then(|written| written[key].as_array().cloned()).unwrap_or_default();
    let (mut channels, mut samplers) = (list("channels"), list("samplers"));
    let mut animation = source.json["animations"][index].clone();
    for (place, channel) in source.get("animations", index).ok()?.children("channels").enumerate() {
        let moves_no_node = matches!(channel.required_child("target").and_then(target), Ok(None));
        let sampler = channel.required("sampler").ok().and_then(|sampler| animation["samplers"].get(sampler));
        if let Some(sampler) = sampler.filter(|_| moves_no_node) {
            let mut channel = animation["channels"][place].clone();
            channel["sampler"] = samplers.len().into();
            channels.push(channel);
            samplers.push(sampler.clone());
        }
    }
    (!channels.is_empty()).then(|| {
        (animation["name"], animation["channels"], animation["samplers"]) =
            (name.into(), channels.into(), samplers.into());
        animation
    })
}

/// glTF wants every time later than the one before.
fn increasing(times: &[f32], delay: f32) -> Vec<f32> {
    let later = |earliest: &mut f32, &time: &f32| {
        let time = earliest.max(time + delay);
        *earliest = time.next_up();
        Some(time)
    };
    times.iter().scan(0.0, later).collect()
}

/// The property's name, the accessor of its values and the interpolation's name.
fn write_keys(document: &mut Document, track: &Track) -> Option<(&'static str, usize, &'static str)> {
    let (interpolation, kept) = match track.interpolation {
        Interpolation::Step => ("STEP", 0..track.times.len()),
        // A spline needs two keys.
        Interpolation::Cubic if track.times.len() == 1 => ("LINEAR", 1..2),
        Interpolation::Cubic => ("CUBICSPLINE", 0..3 * track.times.len()),
        _ => ("LINEAR", 0..track.times.len()),
    };
    let (path, output) = match &track.keys {
        Keys::Translation(keys) | Keys::Scale(keys) => {
            let values: Vec<[f32; 3]> = keys[kept].iter().map(|key| key.to_array()).collect();
            let path = if matches!(track.keys, Keys::Scale(_)) { "scale" } else { "translation" };
            (path, document.push_floats(&values, Usage::Plain))
        }
        Keys::Rotation(keys) if interpolation == "CUBICSPLINE" => {
            let values: Vec<[f32; 4]> = keys.iter().map(|key| key.to_array()).collect();
            ("rotation", document.push_floats(&values, Usage::Plain))
        }
        Keys::Rotation(keys) => ("rotation", document.push_floats(&on_one_side(&keys[kept]), Usage::Plain)),
        _ => return None,
    };
    Some((path, output, interpolation))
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
