//! FBX takes, baked to plain keys with their pivots, layers and Euler curves worked out.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::DVec3;
use surefoot::{Clip, Keys, Track};
use ufbx::{AnimCurve, AnimStack, BakedAnim, BakedNode, Node, Scene};

use super::joints::Joints;
use super::load::{allocator, explain};
use super::math::{rotation, vector};
use super::shapes;
use crate::error::Result;
use crate::gltf::ClipExtras;
use crate::limits;

/// Keys a second for curves that are not already sampled.
const RESAMPLE_RATE: f64 = 60.0;
/// Keys that are more frequent than this are samples already.
const SAMPLED_RATE: f64 = 19.5;
/// What ufbx may need for a sample: a key of each property, and room to grow.
const BYTES_PER_SAMPLE: usize = 400;

/// One clip for each take, with the weights of the `morphing` meshes, each of which comes with its glTF node.
pub(super) fn read_takes(
    scene: &Scene,
    joints: &Joints,
    morphing: &[(usize, &ufbx::Mesh)],
    memory_allowed: usize,
) -> Result<Vec<(Clip, ClipExtras)>> {
    let samples: Vec<usize> = (&scene.anim_stacks).into_iter().map(added_samples).collect();
    limits::SAMPLES.check(samples.iter().copied().fold(0, usize::saturating_add))?;
    let (mut clips, mut keys) = (Vec::new(), 0);
    for (take, samples) in (&scene.anim_stacks).into_iter().zip(samples) {
        let memory_allowed = memory_allowed.saturating_add(samples * BYTES_PER_SAMPLE);
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(memory_allowed),
            result_allocator: allocator(memory_allowed),
            resample_rate: RESAMPLE_RATE,
            minimum_sample_rate: SAMPLED_RATE,
            max_keyframe_segments: limits::SAMPLES.most,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(explain)?;
        let span = span(take);
        let has_keys = |node: &&BakedNode| {
            ![node.translation_keys.len(), node.rotation_keys.len(), node.scale_keys.len()].contains(&0)
        };
        let of_node = |baked: &BakedNode| tracks(take, joints, &scene.nodes[baked.typed_id as usize], baked, &span);
        let tracks: Vec<Track> = baked.nodes.iter().filter(has_keys).filter_map(of_node).flatten().collect();
        keys += tracks.iter().map(|track| track.times.len()).sum::<usize>();
        limits::KEYS.check(keys)?;
        let extras = morph_weights(take, &baked, morphing, &span, &mut keys)?;
        clips.push((Clip::new(&*take.element.name, tracks)?, extras));
    }
    Ok(clips)
}

/// About how many keys sampling adds to a take.
fn added_samples(take: &AnimStack) -> usize {
    let of_curve = |curve: &AnimCurve| {
        let gaps = curve
            .keyframes
            .windows(2)
            .filter(|pair| pair[0].value != pair[1].value || pair[0].right.dy != 0.0 || pair[1].left.dy != 0.0);
        gaps.map(|pair| pair[1].time - pair[0].time).filter(|gap| gap * SAMPLED_RATE > 1.0).sum::<f64>() * RESAMPLE_RATE
    };
    let values = (&take.layers).into_iter().flat_map(|layer| &layer.anim_values);
    let of_value = |value: &ufbx::AnimValue| value.curves.iter().flatten().map(|it| of_curve(it)).fold(0.0, f64::max);
    values.map(of_value).sum::<f64>() as usize
}

/// `keys` counts those of all the takes so far.
fn morph_weights(
    take: &AnimStack,
    baked: &BakedAnim,
    morphing: &[(usize, &ufbx::Mesh)],
    span: &RangeInclusive<f64>,
    keys: &mut usize,
) -> Result<ClipExtras> {
    let animated: HashMap<u32, _> = baked.elements.iter().map(|element| (element.element_id, &element.props)).collect();
    let mut extras = ClipExtras::default();
    for &(node, mesh) in morphing {
        let properties = shapes::channels(mesh).filter_map(|channel| animated.get(&channel.element.element_id));
        let mut times: Vec<f64> =
            properties.flat_map(|it| it.iter()).flat_map(|it| &it.keys).map(|it| it.time).collect();
        if times.is_empty() {
            continue;
        }
        times.sort_by(f64::total_cmp);
        let times = within(span, times.into_iter(), false);
        *keys = keys.saturating_add(times.len().saturating_mul(shapes::targets(mesh).count()));
        limits::KEYS.check(*keys)?;
        let row = |&time: &f64| shapes::weights(mesh, |channel| channel.evaluate_blend_weight(&take.anim, time));
        extras.add_weights(node, since_start(span, &times), times.iter().flat_map(row).collect());
    }
    Ok(extras)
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

fn tracks(
    take: &AnimStack,
    joints: &Joints,
    node: &Node,
    baked: &BakedNode,
    span: &RangeInclusive<f64>,
) -> Option<[Track; 3]> {
    let joint = joints.of(node)?;
    let offset = |&time: &f64| {
        if joints.pivot(node) != DVec3::ZERO {
            return joints.offset(node, &node.evaluate_transform(&take.anim, time));
        }
        let translation = ufbx::evaluate_baked_vec3(&baked.translation_keys, time);
        joints.offset(node, &ufbx::Transform { translation, ..node.local_transform })
    };
    let turn = |&time: &f64| rotation(ufbx::evaluate_baked_quat(&baked.rotation_keys, time));
    let scale = |&time: &f64| vector(ufbx::evaluate_baked_vec3(&baked.scale_keys, time));
    let shifts = within(span, baked.translation_keys.iter().map(|key| key.time), baked.constant_translation);
    let turns = within(span, baked.rotation_keys.iter().map(|key| key.time), baked.constant_rotation);
    let scales = within(span, baked.scale_keys.iter().map(|key| key.time), baked.constant_scale);
    Some([
        Track::new(joint, since_start(span, &shifts), Keys::Translation(shifts.iter().map(offset).collect())),
        Track::new(joint, since_start(span, &turns), Keys::Rotation(turns.iter().map(turn).collect())),
        Track::new(joint, since_start(span, &scales), Keys::Scale(scales.iter().map(scale).collect())),
    ])
}

fn since_start(span: &RangeInclusive<f64>, times: &[f64]) -> Vec<f32> {
    times.iter().map(|time| (time - span.start()) as f32).collect()
}

/// The ends of the span, and the keys between them unless they are all alike.
fn within(span: &RangeInclusive<f64>, keys: impl Iterator<Item = f64>, constant: bool) -> Vec<f64> {
    let inner = keys.filter(|time| !constant && span.start() < time && time < span.end());
    let mut times: Vec<f64> = [*span.start()].into_iter().chain(inner).chain([*span.end()]).collect();
    times.dedup();
    times
}
