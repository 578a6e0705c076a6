//! Blend shapes, as morph targets.

use ufbx::{BlendChannel, BlendShape, Mesh};

/// A mesh's channels. Each has a target for its full shape, and one for each shape on the way there.
pub(super) fn channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

/// Each target's name and shape.
pub(super) fn targets(mesh: &Mesh) -> impl Iterator<Item = (&str, &BlendShape)> {
    channels(mesh).flat_map(|channel| {
        channel.keyframes.iter().map(move |key| {
            let element = if channel.keyframes.len() == 1 { &channel.element } else { &key.shape.element };
            (&*element.name, &*key.shape)
        })
    })
}

/// Each target's weight, given each channel's.
pub(super) fn weights(mesh: &Mesh, of_channel: impl Fn(&BlendChannel) -> f64) -> Vec<f32> {
    let weights = channels(mesh).flat_map(|channel| shares(channel, of_channel(channel)));
    weights.map(|weight| weight as f32).map(|weight| if weight.is_finite() { weight } else { 0.0 }).collect()
}

/// A weight blends the two shapes on either side of it. The mesh's own is at 0.
fn shares(channel: &BlendChannel, weight: f64) -> Vec<f64> {
    let own = channel.keyframes.iter().enumerate().map(|(index, key)| (key.target_weight, Some(index)));
    let mut stops: Vec<(f64, Option<usize>)> = own.chain([(0.0, None)]).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut shares = vec![0.0; channel.keyframes.len()];
    if let Some(&[low, high]) = stops.windows(2).find(|pair| weight <= pair[1].0).or(stops.windows(2).next_back()) {
        let along = (weight - low.0) / (high.0 - low.0);
        for (shape, share) in [(low.1, 1.0 - along), (high.1, along)] {
            shape.into_iter().for_each(|shape| shares[shape] = share);
        }
    }
    shares
}
