//! Bevy's clips as the runtime's, with the names that their files gave them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_animation::animation_curves::{AnimatableProperty, AnimatedField};
use bevy_animation::{AnimationClip, AnimationTargetId, animated_field};
use bevy_app::App;
use bevy_asset::{AssetId, AssetPath, AssetServer, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy_platform::collections as platform;
use bevy_transform::components::Transform;
use surefoot::{Clip, Error, Keys, Track};

/// Bevy's curves do not show their keys. This rate falls on every key of a clip made at 24, 30 or 60 frames a second.
const SAMPLES_A_SECOND: f32 = 120.0;
/// Longer clips are sampled less often, so that the work stays bounded.
pub(super) const MOST_SAMPLES: usize = 2400;

/// The clip, and the time of its first key. `targets` has an entry for each joint.
pub(crate) fn resample(
    clip: &AnimationClip,
    name: String,
    targets: &[Option<AnimationTargetId>],
    most_samples: usize,
) -> Result<(Clip, f32), Error> {
    let curves = targets.iter().flatten().filter_map(|&target| clip.curves_for_target(target)).flatten();
    let ends =
        curves.flat_map(|curve| [curve.0.domain().start(), curve.0.domain().end()]).filter(|end| end.is_finite());
    let (first, last) = ends.map(|end| (end, end)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let count = (((last - first) * SAMPLES_A_SECOND).round() as usize).clamp(1, most_samples);
    let times: Vec<f32> = (0..=count).map(|sample| first + (last - first) * sample as f32 / count as f32).collect();

    let mut tracks = Vec::new();
    for (joint, target) in targets.iter().enumerate().filter_map(|(joint, target)| Some((joint, (*target)?))) {
        let keys = [
            sample(clip, target, animated_field!(Transform::translation), &times).map(Keys::Translation),
            sample(clip, target, animated_field!(Transform::rotation), &times).map(Keys::Rotation),
            sample(clip, target, animated_field!(Transform::scale), &times).map(Keys::Scale),
        ];
        tracks.extend(keys.into_iter().flatten().map(|keys| Track::new(joint, times.clone(), keys)));
    }
    Ok((Clip::new(name, tracks)?, first))
}

fn sample<P, Key>(clip: &AnimationClip, target: AnimationTargetId, property: P, times: &[f32]) -> Option<Vec<Key>>
where
    P: AnimatableProperty<Property: Into<Key>>,
{
    let curve =
        clip.curves_for_target(target)?.iter().find(|curve| curve.0.evaluator_id() == property.evaluator_id())?;
    times.iter().map(|&time| Some((*curve.0.sample_clamped(time).downcast::<P::Property>().ok()?).into())).collect()
}

/// Rig files know clips by name. Bevy keeps names only in the `Gltf` asset, which it drops when a game loads just a
/// scene and some clips, so they are noted as each file loads.
#[derive(Resource, Clone, Default)]
struct ClipNames(Arc<Mutex<HashMap<AssetPath<'static>, String>>>);

impl ClipNames {
    fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl GltfExtensionHandler for ClipNames {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(self.clone())
    }

    fn on_animations_collected(
        &mut self,
        _: &mut LoadContext<'_>,
        _: &[Handle<AnimationClip>],
        named: &platform::HashMap<Box<str>, Handle<AnimationClip>>,
        _: &platform::HashSet<usize>,
    ) {
        self.lock().extend(named.iter().filter_map(|(name, clip)| Some((clip.path()?.clone(), name.to_string()))));
    }
}

pub(super) fn record_names(app: &mut App) {
    let names = ClipNames::default();
    let handlers = app.world_mut().get_resource_or_init::<GltfExtensionHandlers>().0.clone();
    bevy_tasks::block_on(handlers.write()).push(Box::new(names.clone()));
    app.insert_resource(names);
}

/// Empty for a clip that has none, or was made in code.
pub(super) fn name_of(clip: AssetId<AnimationClip>, world: &World) -> String {
    let path = world.resource::<AssetServer>().get_path(clip).map(AssetPath::into_owned);
    path.and_then(|path| world.resource::<ClipNames>().lock().get(&path).cloned()).unwrap_or_default()
}
