//! Giving each character a rig, and another when its scene, clips or settings change.

use std::fmt;
use std::sync::Arc;

use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle, AnimationNodeType};
use bevy_animation::{AnimatedBy, AnimationClip};
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_log::{error, warn};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use bevy_world_serialization::{WorldAsset, WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use surefoot::Skeleton;

use crate::assets::{RigAsset, outdated};
use crate::character::Character;
use crate::controls::{Locomotion, Weights};
use crate::kind::{Figure, Kind, Kinds, Recipe, Source};
use crate::targets::Targets;

/// Makes a character of the glTF scene that this entity, or a child of it, is the `WorldAssetRoot` of. With no scene,
/// the entities below it are the joints. It gains a [`Character`] when the rig is ready, or else a [`RigError`].
///
/// Changing it builds the rig again. Characters with the same scene, clips and `Surefoot` share one rig.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform, Targets, Weights, Locomotion)]
#[non_exhaustive]
pub struct Surefoot {
    /// A rig file. Whatever it leaves out is detected. Default: none.
    pub rig: Option<Handle<RigAsset>>,
    /// [Parameters](surefoot::Rig::parameters) by name, with their values as they would be typed. They overrule the file.
    pub parameters: Vec<(String, String)>,
}

impl Surefoot {
    /// Takes its settings from a rig file.
    pub fn with_rig(self, rig: Handle<RigAsset>) -> Self {
        Self { rig: Some(rig), ..self }
    }

    /// Sets a parameter, as in `with_parameter("gaze.max_yaw", "70deg")` or `with_parameter("feet.mask", 0b10)`.
    pub fn with_parameter(mut self, name: &str, value: impl ToString) -> Self {
        self.parameters.retain(|(earlier, _)| earlier != name);
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }
}

/// Why a character's rig could not be built. It is logged too. The character keeps the last rig that worked, or else
/// plays its clips unchanged, and this goes away when the cause does.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct RigError(pub(crate) String);

impl fmt::Display for RigError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<surefoot::Error> for RigError {
    fn from(error: surefoot::Error) -> Self {
        Self(error.to_string())
    }
}

/// What was found when a rig was last sought, to tell when it must be sought again.
#[derive(Component)]
pub(crate) struct Binding {
    /// The entity whose space is model space.
    model: Entity,
    /// The joint whose `AnimatedBy` leads to the character's player.
    lead: Option<Entity>,
    graph: Option<AssetId<AnimationGraph>>,
    rig: Option<RigAsset>,
}

/// Removing [`Surefoot`] leaves the joints as they are animated.
pub(crate) fn release_characters(
    mut commands: Commands,
    mut removed: RemovedComponents<Surefoot>,
    mut kinds: ResMut<Kinds>,
) {
    for entity in removed.read() {
        kinds.forget_source(Source::Entities(entity));
        commands.entity(entity).try_remove::<(Binding, Character, RigError)>();
    }
}

#[derive(SystemParam)]
pub(crate) struct AssetChanges<'w, 's> {
    scenes: MessageReader<'w, 's, AssetEvent<WorldAsset>>,
    clips: MessageReader<'w, 's, AssetEvent<AnimationClip>>,
    graphs: MessageReader<'w, 's, AssetEvent<AnimationGraph>>,
    kinds: ResMut<'w, Kinds>,
}

impl AssetChanges<'_, '_> {
    /// Forgets what is out of date. Gives whether any clip has changed, and which graphs have.
    fn take(&mut self) -> (bool, Vec<AssetId<AnimationGraph>>) {
        for scene in self.scenes.read().filter_map(outdated) {
            self.kinds.forget_source(Source::Scene(scene));
        }
        let has_clip_changed = !self.clips.is_empty();
        for clip in self.clips.read().filter_map(outdated) {
            self.kinds.forget_clip(clip);
        }
        let graphs = self.graphs.read().filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        });
        (has_clip_changed, graphs.collect())
    }
}

type Candidate = (Entity, Ref<'static, Surefoot>, Option<Ref<'static, Children>>, Option<&'static Binding>);

pub(crate) fn bind_characters(
    mut commands: Commands,
    mut changes: AssetChanges,
    characters: Query<Candidate>,
    (models, animated, players): (Query<(), With<Transform>>, Query<&AnimatedBy>, Query<&AnimationGraphHandle>),
    rigs: Res<Assets<RigAsset>>,
) {
    let (has_clip_changed, changed_graphs) = changes.take();
    for (entity, surefoot, children, binding) in &characters {
        let holds = |binding: &Binding| {
            let graph = binding.lead.and_then(|lead| Some(players.get(animated.get(lead).ok()?.0).ok()?.id()));
            models.contains(binding.model)
                && binding.graph == graph
                && graph.is_none_or(|graph| !has_clip_changed && !changed_graphs.contains(&graph))
                && binding.rig.as_ref() == surefoot.rig.as_ref().and_then(|rig| rigs.get(rig))
        };
        // A new child may be, or hold, its scene.
        let has_changed = surefoot.is_changed() || children.is_some_and(|children| children.is_changed());
        if has_changed || !binding.is_some_and(holds) {
            commands.queue(move |world: &mut World| bind(world, entity));
        }
    }
}

fn bind(world: &mut World, entity: Entity) {
    let Some(surefoot) = world.get::<Surefoot>(entity).cloned() else { return };
    let found = find_model(world, entity);
    let mut character = world.entity_mut(entity);
    character.remove::<Binding>();
    if character.get::<Character>().is_some_and(|old| Some(old.model) != found.map(|(_, model)| model)) {
        character.remove::<Character>();
    }
    let Some((source, model)) = found else { return };
    let outcome = world.resource_scope(|world, mut kinds: Mut<Kinds>| {
        attach_rig(world, &mut kinds, entity, (source, model), surefoot)
    });
    match outcome {
        Ok(()) => drop(world.entity_mut(entity).remove::<RigError>()),
        Err(fault) if world.get::<RigError>(entity) == Some(&fault) => {}
        Err(fault) => {
            error!("cannot rig {}: {fault}", describe(world, entity, source));
            world.entity_mut(entity).insert(fault);
        }
    }
}

/// The source of a character's joints, and the entity above them all. `None` until they have been spawned.
fn find_model(world: &World, entity: Entity) -> Option<(Source, Entity)> {
    let children = world.get::<Children>(entity)?;
    let mut holders = [entity].into_iter().chain(children.iter());
    let Some((holder, scene)) = holders.find_map(|holder| Some((holder, world.get::<WorldAssetRoot>(holder)?))) else {
        return Some((Source::Entities(entity), entity));
    };
    let instance = **world.get::<WorldInstance>(holder)?;
    let mut spawned = world.resource::<WorldInstanceSpawner>().iter_instance_entities(instance);
    let model = spawned.find(|&top| {
        world.get::<ChildOf>(top).is_some_and(|above| above.parent() == holder) && world.get::<Children>(top).is_some()
    })?;
    world.resource::<Assets<WorldAsset>>().contains(scene.id()).then_some((Source::Scene(scene.id()), model))
}

/// It succeeds, and leaves no [`Binding`], while the rig file is still loading.
fn attach_rig(
    world: &mut World,
    kinds: &mut Kinds,
    entity: Entity,
    (source, model): (Source, Entity),
    surefoot: Surefoot,
) -> Result<(), RigError> {
    let rig = surefoot.rig.as_ref().and_then(|rig| world.resource::<Assets<RigAsset>>().get(rig).cloned());
    if let (Some(handle), None) = (&surefoot.rig, &rig) {
        return match world.resource::<AssetServer>().load_state(handle) {
            LoadState::Failed(error) => Err(RigError(error.to_string())),
            _ => Ok(()),
        };
    }
    world.entity_mut(entity).insert(Binding { model, lead: None, graph: None, rig: rig.clone() });
    let figure = kinds.figure(source, || read_figure(world, source, model))?;
    let old = world.get::<Character>(entity).filter(|old| *old.rig().skeleton() == figure.skeleton);
    let joints = old.map_or_else(|| figure.find_joints(world, model), |old| old.entities.clone());
    let lead = deepest(&figure.skeleton, &joints);
    let graph = lead.and_then(|lead| Some(world.get::<AnimationGraphHandle>(world.get::<AnimatedBy>(lead)?.0)?.id()));
    world.entity_mut(entity).insert(Binding { model, lead, graph, rig: rig.clone() });

    let recipe = Recipe { source, rig, parameters: surefoot.parameters, clips: loaded_clips(world, graph) };
    let kind = kinds.kind(&recipe, || {
        let kind = Kind::build(&recipe, &figure, &joints, world)?;
        kind.rig.warnings().iter().for_each(|warning| warn!("{}: {warning}", describe(world, entity, source)));
        Ok(kind)
    })?;
    let old = world.get::<Character>(entity);
    if old.is_none_or(|old| !Arc::ptr_eq(&old.kind, &kind)) {
        let character = Character::new(kind, model, joints, lead).carrying_on_from(old);
        world.entity_mut(entity).insert(character);
    }
    Ok(())
}

/// A scene is read from its asset, which has none of the props or the animation that a game has added since.
fn read_figure(world: &World, source: Source, model: Entity) -> Result<Figure, surefoot::Error> {
    let original = match source {
        Source::Scene(scene) => world.resource::<Assets<WorldAsset>>().get(scene).and_then(|asset| {
            let mut tops =
                asset.world.iter_entities().filter(|top| top.contains::<Children>() && !top.contains::<ChildOf>());
            Some((&asset.world, tops.find(|top| top.get::<Name>() == world.get(model))?.id()))
        }),
        Source::Entities(_) => None,
    };
    let (scene, top) = original.unwrap_or((world, model));
    Figure::read(source, scene, top, world)
}

/// It is in the armature, whatever else the scene holds.
fn deepest(skeleton: &Skeleton, joints: &[Option<Entity>]) -> Option<Entity> {
    let depth = |joint: usize| std::iter::successors(Some(joint), |&joint| skeleton.joints()[joint].parent).count();
    joints
        .iter()
        .enumerate()
        .filter(|(_, entity)| entity.is_some())
        .max_by_key(|&(joint, _)| depth(joint))?
        .1
        .to_owned()
}

/// In order, so that graphs with the same clips lead to the same rig.
fn loaded_clips(world: &World, graph: Option<AssetId<AnimationGraph>>) -> Vec<AssetId<AnimationClip>> {
    let graph = graph.and_then(|graph| world.resource::<Assets<AnimationGraph>>().get(graph));
    let nodes = graph.into_iter().flat_map(|graph| graph.graph.node_weights());
    let mut clips: Vec<&Handle<AnimationClip>> = nodes
        .filter_map(|node| if let AnimationNodeType::Clip(clip) = &node.node_type { Some(clip) } else { None })
        .filter(|&clip| world.resource::<Assets<AnimationClip>>().contains(clip))
        .collect();
    // Ids depend on what loaded first, and a saved state knows a clip by its place.
    clips.sort_by_cached_key(|clip| (clip.path().map(ToString::to_string), clip.id()));
    clips.dedup();
    clips.into_iter().map(Handle::id).collect()
}

fn describe(world: &World, entity: Entity, source: Source) -> String {
    let path = match source {
        Source::Scene(scene) => world.resource::<AssetServer>().get_path(scene).map(|path| path.to_string()),
        Source::Entities(_) => None,
    };
    format!(
        "{} ({entity})",
        path.or_else(|| world.get::<Name>(entity).map(Name::to_string)).as_deref().unwrap_or("a character")
    )
}
