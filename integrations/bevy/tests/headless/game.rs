//! An app with Bevy's own glTF loader and animation, and avian.

use std::path::Path;
use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::animation::AnimatedBy;
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::Status;

const MANNEQUIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb");
pub const DT: f32 = 1.0 / 60.0;
/// The speed of the mannequin's walk.
pub const WALK: f32 = 1.2;

pub struct Game {
    pub app: App,
    /// Every one so far.
    pub contacts: Vec<Contact>,
    cursor: MessageCursor<Contact>,
    assets: tempfile::TempDir,
    model: Handle<Gltf>,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(configure: impl FnOnce(&mut App)) -> Self {
        Self::of(MANNEQUIN.as_ref(), |app| {
            configure(app.add_plugins(PhysicsPlugins::default()));
        })
    }

    pub fn without_physics() -> Self {
        Self::of(MANNEQUIN.as_ref(), |_| {})
    }

    /// It has no physics unless `configure` adds it.
    pub fn of(character: &Path, configure: impl FnOnce(&mut App)) -> Self {
        let (assets, name) = (tempfile::tempdir().unwrap(), character.file_name().unwrap());
        std::fs::copy(character, assets.path().join(name)).unwrap_or_else(|error| panic!("{character:?}: {error}"));
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin { file_path: assets.path().display().to_string(), ..default() },
            TransformPlugin,
            bevy::mesh::MeshPlugin,
            ImagePlugin::default(),
            WorldSerializationPlugin,
            AnimationPlugin,
            bevy::gltf::GltfPlugin::default(),
            SurefootPlugin::default(),
        ));
        configure(&mut app);
        app.finish();
        app.cleanup();
        let mut game = Self { app, contacts: Vec::new(), cursor: default(), assets, model: default() };
        game.set_frame_time(DT);
        game.model = game.load(name.to_str().unwrap());
        game
    }

    pub fn set_frame_time(&mut self, seconds: f32) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
            self.contacts.extend(self.cursor.read(self.app.world().resource::<Messages<Contact>>()));
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(600), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.run(1);
        }
    }

    pub fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.assets.path().join(name), contents).unwrap();
    }

    pub fn load<A: Asset>(&mut self, name: &str) -> Handle<A> {
        let handle = self.server().load(name.to_owned());
        self.run_until(|game| {
            assert!(!game.server().load_state(&handle).is_failed(), "{:?}", game.server().load_state(&handle));
            game.server().is_loaded_with_dependencies(&handle)
        });
        handle
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn gltf(&self) -> &Gltf {
        self.app.world().resource::<Assets<Gltf>>().get(&self.model).unwrap()
    }

    pub fn scene(&self) -> WorldAssetRoot {
        WorldAssetRoot(self.gltf().scenes[0].clone())
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    /// A copy of the scene, after its first frame.
    pub fn spawn_scene(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.spawn((self.scene(), bundle));
        self.run(1);
        entity
    }

    pub fn spawn_character(&mut self) -> Entity {
        self.spawn_scene(Surefoot::default())
    }

    /// A box that stands still, from its least corner to its greatest.
    pub fn spawn_block(&mut self, low: Vec3, high: Vec3) -> Entity {
        let collider = Collider::from(Cuboid::from_corners(low, high));
        self.spawn((RigidBody::Static, collider, Transform::from_translation(low.midpoint(high))))
    }

    pub fn spawn_floor(&mut self, height: f32) -> Entity {
        self.spawn_block(vec3(-30.0, height - 1.0, -30.0), vec3(30.0, height, 30.0))
    }

    /// The entity and all below it, parents first.
    pub fn family(&self, entity: Entity) -> Vec<Entity> {
        let children = self.try_get::<Children>(entity).into_iter().flatten();
        [entity].into_iter().chain(children.flat_map(|&child| self.family(child))).collect()
    }

    pub fn named(&self, character: Entity, name: &str) -> Entity {
        let is_it = |&joint: &Entity| self.try_get::<Name>(joint).is_some_and(|own| own.as_str() == name);
        self.family(character).into_iter().find(is_it).unwrap()
    }

    /// Loops a clip from its start, with a graph of its own. Gives the player's entity.
    pub fn play(&mut self, character: Entity, clip: &str) -> Entity {
        let clip = self.gltf().named_animations.get(clip).unwrap_or_else(|| panic!("there is no clip {clip:?}"));
        let (graph, node) = AnimationGraph::from_clip(clip.clone());
        let graph = AnimationGraphHandle(self.add(graph));
        let player = self.family(character).iter().find_map(|&joint| self.try_get::<AnimatedBy>(joint)).unwrap().0;
        self.get_mut::<AnimationPlayer>(player).stop_all().play(node).repeat();
        self.insert(player, graph);
        player
    }

    pub fn try_get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.try_get(entity).unwrap_or_else(|| panic!("{:?}", self.try_get::<bevy_surefoot::RigError>(entity)))
    }

    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    #[track_caller]
    pub fn character(&self, entity: Entity) -> &Character {
        self.get(entity)
    }

    /// Where a named joint is drawn.
    pub fn position(&self, character: Entity, joint: &str) -> Vec3 {
        self.get::<GlobalTransform>(self.named(character, joint)).translation()
    }

    pub fn palm(&self, character: Entity, side: Side) -> Vec3 {
        let character = self.character(character);
        let (hand, palm) = character.rig().palm(side).unwrap();
        self.get::<GlobalTransform>(character.joint(hand).unwrap()).transform_point(palm.translation.into())
    }

    /// The local transform of everything below a character.
    pub fn pose(&self, character: Entity) -> Vec<Transform> {
        self.family(character)[1..].iter().map(|&joint| *self.get::<Transform>(joint)).collect()
    }

    /// Moves each of `roots` steadily, and runs.
    pub fn travel(&mut self, roots: &[Entity], velocity: Vec3, frames: usize) {
        for _ in 0..frames {
            roots.iter().for_each(|&root| self.get_mut::<Transform>(root).translation += velocity * DT);
            self.run(1);
        }
    }

    /// How far the mannequin's left ankle is above where it would be on level ground at its root's height.
    pub fn lift(&self, character: Entity) -> f32 {
        let rig = self.character(character).rig();
        assert_eq!(self.character(character).report().status(), Status::Stepped);
        let at_rest = rig.skeleton().model_transform(&[], rig.skeleton().find("leftFoot").unwrap()).translation;
        self.position(character, "leftFoot").y
            - self.get::<GlobalTransform>(character).transform_point(at_rest.into()).y
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}
