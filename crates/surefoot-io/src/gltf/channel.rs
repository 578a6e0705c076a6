//! What every channel of an animation has: a target, times and an interpolation.

use surefoot::Interpolation;

use super::json::Object;
use crate::error::Result;

pub(super) const PATHS: [&str; 3] = ["translation", "rotation", "scale"];

pub(super) fn target(target: Object<'_>) -> Result<Option<(usize, &str)>> {
    let pointer = target.extension("KHR_animation_pointer").and_then(|extension| extension.text("pointer"));
    let pointed = pointer.and_then(|pointer| pointer.strip_prefix("/nodes/")?.split_once('/'));
    let pointed = pointed.and_then(|(node, path)| Some((node.parse().ok()?, path)));
    Ok(pointed.or(target.whole("node")?.zip(target.text("path"))).filter(|(_, path)| PATHS.contains(path)))
}

pub(super) fn read_interpolation(sampler: Object) -> Result<Interpolation> {
    match sampler.text("interpolation") {
        None | Some("LINEAR") => Ok(Interpolation::Linear),
        Some("STEP") => Ok(Interpolation::Step),
        Some("CUBICSPLINE") => Ok(Interpolation::Cubic),
        Some(_) => Err(sampler.fault("has an unknown interpolation")),
    }
}

pub(super) fn interpolation_name(interpolation: Interpolation) -> &'static str {
    match interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Cubic => "CUBICSPLINE",
        _ => "LINEAR",
    }
}

/// glTF wants every time later than the one before.
pub(super) fn increasing(times: &[f32], delay: f32) -> Vec<f32> {
    let later = |earliest: &mut f32, &time: &f32| {
        let time = earliest.max(time + delay);
        *earliest = time.next_up();
        Some(time)
    };
    times.iter().scan(0.0, later).collect()
}
