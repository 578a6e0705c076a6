//! One humanoid's clips on another.

use bevy_animation::animatable::Animatable;
use bevy_animation::animation_curves::{AnimatableCurve, AnimatableKeyframeCurve, AnimatableProperty, AnimatedField};
use bevy_animation::{AnimatedBy, AnimationClip, AnimationPlayer, AnimationTargetId, animated_field};
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldAsset;
use surefoot::posing::Puppet;
use surefoot::{Keys, Rig};

use crate::bind::RigError;
use crate::character::Character;
use crate::kind::{Figure, Source, resample};

/// Ten minutes of a capture keep every frame.
const MOST_SAMPLES: usize = 72_000;

/// Makes the clips of one humanoid's scene play on another's, with their contacts kept. Use it at load time.
#[derive(Debug)]
pub struct Retargeter {
    ours: Side,
    theirs: Side,
}

#[derive(Debug)]
struct Side {
    puppet: Puppet,
    /// What clips know each joint by.
    targets: Vec<Option<AnimationTargetId>>,
}

impl Retargeter {
    /// Measures the `scene` that is to play clips, and the `source` that they were made on. Fails unless both have
    /// loaded, and are humanoids.
    pub fn new(
        world: &World,
        scene: impl Into<AssetId<WorldAsset>>,
        source: impl Into<AssetId<WorldAsset>>,
    ) -> Result<Self, RigError> {
        Ok(Self {
            ours: Side::read(world, scene.into(), "scene")?,
            theirs: Side::read(world, source.into(), "source")?,
        })
    }

    /// A clip of the source, for the scene and all its copies. Travel is scaled to the scene's own stride.
    pub fn retarget(&self, clip: &AnimationClip) -> Result<AnimationClip, RigError> {
        let (clip, _) = resample(clip, String::new(), &self.theirs.targets, MOST_SAMPLES)?;
        let mut moved = AnimationClip::default();
        for track in self.ours.puppet.retarget(&self.theirs.puppet, &clip)?.tracks() {
            let Some(target) = self.ours.targets[track.joint] else { continue };
            let curves = (&mut moved, target, &track.times[..]);
            match &track.keys {
                Keys::Translation(keys) => add_curve(curves, animated_field!(Transform::translation), keys),
                Keys::Rotation(keys) => add_curve(curves, animated_field!(Transform::rotation), keys),
                Keys::Scale(keys) => add_curve(curves, animated_field!(Transform::scale), keys),
                _ => {}
            }
        }
        Ok(moved)
    }

    /// The entity with the `AnimationPlayer` of a copy of the scene. Bevy gives none to a file that has no clips of its
    /// own, so then one is added. `None` if the character is not of this scene.
    pub fn player(
        &self,
        commands: &mut Commands,
        character: &Character,
        animated: &Query<&AnimatedBy>,
    ) -> Option<Entity> {
        if character.rig().skeleton() != self.ours.puppet.skeleton() {
            return None;
        }
        if let Some(own) = character.lead.and_then(|lead| animated.get(lead).ok()) {
            return Some(own.0);
        }
        for (&joint, &target) in character.entities.iter().zip(&self.ours.targets) {
            if let Some((joint, target)) = joint.zip(target) {
                commands.entity(joint).insert((target, AnimatedBy(character.model)));
            }
        }
        Some(commands.entity(character.model).insert_if_new(AnimationPlayer::default()).id())
    }
}

impl Side {
    fn read(world: &World, id: AssetId<WorldAsset>, role: &str) -> Result<Self, RigError> {
        let fault = |cause: &str| RigError(format!("cannot retarget: the {role} {cause}"));
        let asset = world.get_resource::<Assets<WorldAsset>>().and_then(|assets| assets.get(id));
        let scene = &asset.ok_or_else(|| fault("has not loaded yet"))?.world;
        let top = scene.iter_entities().find(|top| top.contains::<Children>() && !top.contains::<ChildOf>());
        let top = top.ok_or_else(|| fault("is empty"))?.id();
        let figure = Figure::read(Source::Scene(id), scene, top, world)?;
        let rig = Rig::builder(&figure.skeleton).with_skin(&figure.skin).build()?;
        let humanoid = rig.humanoid().ok_or_else(|| fault("is not a humanoid"))?;
        let target = |(joint, entity): (usize, Option<Entity>)| {
            let by_path = || AnimationTargetId::from_name(&Name::new(figure.skeleton.path(joint)));
            Some(scene.get::<AnimationTargetId>(entity?).copied().unwrap_or_else(by_path))
        };
        let targets = figure.find_joints(scene, top).into_iter().enumerate().map(target).collect();
        Ok(Self { puppet: Puppet::new(&figure.skeleton, humanoid, &figure.skin)?, targets })
    }
}

fn add_curve<P, Key>((clip, target, times): (&mut AnimationClip, AnimationTargetId, &[f32]), property: P, keys: &[Key])
where
    P: AnimatableProperty<
            Property: Animatable + Clone + core::fmt::Debug + bevy_reflect::Reflectable + bevy_reflect::FromReflect,
        > + Clone,
    Key: Copy + Into<P::Property>,
{
    // Bevy's curves need two keys.
    let held = (times.len() == 1).then(|| (times[0] + f32::EPSILON, keys[0]));
    let keys = times.iter().copied().zip(keys.iter().copied()).chain(held).map(|(time, key)| (time, key.into()));
    if let Ok(curve) = AnimatableKeyframeCurve::new(keys) {
        clip.add_curve_to_target(target, AnimatableCurve::new(property, curve));
    }
}
