//! FBX takes, baked to plain keys with their pivots, layers and Euler curves worked out.

use std::ops::RangeInclusive;

use surefoot::{Clip, Keys, Track};
use ufbx::{AnimStack, BakedNode, Scene};

use super::joints::Joints;
use super::load::{allocator, explain};
use super::math::{rotation, vector};
use crate::error::Result;
use crate::limits;

/// One clip for each take that moves a node.
pub(super) fn read_takes(scene: &Scene, joints: &Joints, memory_allowed: usize) -> Result<Vec<Clip>> {
    // Keys a second for curves that are not already sampled.
    const RESAMPLE_RATE: f64 = 60.0;
    let (mut clips, mut keys) = (Vec::new(), 0);
    for take in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(memory_allowed),
            result_allocator: allocator(memory_allowed),
            resample_rate: RESAMPLE_RATE,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(explain)?;
        let span = span(take);
        let has_keys = |node: &&BakedNode| {
            ![node.translation_keys.len(), node.rotation_keys.len(), node.scale_keys.len()].contains(&0)
        };
        let moved = baked
            .nodes
            .iter()
            .filter(has_keys)
            .filter_map(|node| Some((joints.of(&scene.nodes[node.typed_id as usize])?, node)));
        let tracks: Vec<Track> = moved.flat_map(|(joint, node)| tracks(joint, node, &span)).collect();
        keys += tracks.iter().map(|track| track.times.len()).sum::<usize>();
        limits::KEYS.check(keys)?;
        if !tracks.is_empty() {
            clips.push(Clip::new(&*take.element.name, tracks)?);
        }
    }
    Ok(clips)
}

/// The part of the take's range that has keys. A range is often just the timeline's, and longer than the motion.
fn span(take: &AnimStack) -> RangeInclusive<f64> {
    let values = (&take.layers).into_iter().flat_map(|layer| &layer.anim_values);
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let keyed = curves.filter_map(|curve| Some((curve.keyframes.first()?.time, curve.keyframes.last()?.time)));
    let (first, last) = keyed.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let both = first.max(take.time_begin)..=last.min(take.time_end);
    if both.start() < both.end() { both } else { first..=last }
}

fn tracks(joint: usize, node: &BakedNode, span: &RangeInclusive<f64>) -> [Track; 3] {
    let track =
        |times: &[f64], keys| Track::new(joint, times.iter().map(|time| (time - span.start()) as f32).collect(), keys);
    let vectors = |keys: &[ufbx::BakedVec3], constant: bool, property: fn(Vec<surefoot::Vec3>) -> Keys| {
        let times = within(span, keys.iter().map(|key| key.time), constant);
        track(&times, property(times.iter().map(|&time| vector(ufbx::evaluate_baked_vec3(keys, time))).collect()))
    };
    let times = within(span, node.rotation_keys.iter().map(|key| key.time), node.constant_rotation);
    let turns = times.iter().map(|&time| rotation(ufbx::evaluate_baked_quat(&node.rotation_keys, time)));
    [
        vectors(&node.translation_keys, node.constant_translation, Keys::Translation),
        track(&times, Keys::Rotation(turns.collect())),
        vectors(&node.scale_keys, node.constant_scale, Keys::Scale),
    ]
}

/// The ends of the span, and the keys between them unless they are all alike.
fn within(span: &RangeInclusive<f64>, keys: impl Iterator<Item = f64>, constant: bool) -> Vec<f64> {
    let inner = keys.filter(|time| !constant && span.start() < time && time < span.end());
    let mut times: Vec<f64> = [*span.start()].into_iter().chain(inner).chain([*span.end()]).collect();
    times.dedup();
    times
}
