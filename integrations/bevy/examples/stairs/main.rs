//! Walk the mannequin over stairs and up to a wall, while it watches a ball.
//!
//! `cargo run --release --example stairs --features avian3d`

mod screenshot;

use std::time::Duration;

use avian3d::prelude::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_surefoot::prelude::*;

const KEYS: &str = "WASD: walk    Shift: run    Space: jump    I: IK off and on    L: debug lines";
/// The speeds of the mannequin's first three clips, which are its idle, walk and run, in metres a second.
const CLIP_SPEEDS: [f32; 3] = [0.0, 1.2, 3.3];
/// When each has its feet side by side, in seconds. A walk that started from its full stride would lunge.
const CLIP_STARTS: [f32; 3] = [0.0, 0.3, 0.12];
/// The controller walks up anything lower than this.
const KNEE_HEIGHT: f32 = 0.45;
const RADIUS: f32 = 0.42;

fn main() -> AppExit {
    let window = Window { title: KEYS.to_owned(), ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((screenshot::add_if_asked(plugins), PhysicsPlugins::default(), SurefootPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.72, 0.8, 0.88)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        // On a slow machine the game slows down, so the controller never leaps through a stair.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_millis(40)))
        .add_systems(Startup, (spawn_level, spawn_player))
        .add_systems(Update, ((steer, move_player, animate, follow).chain(), move_ball, switch, mark_footsteps))
        .run()
}

#[derive(Component, Default)]
struct Player {
    /// Before the feet's advice, so that it picks the same gait on stairs as on the level.
    speed: f32,
    rising: f32,
}

/// The node of each clip in [`CLIP_SPEEDS`].
#[derive(Component)]
struct Gaits(Vec<AnimationNodeIndex>);

#[derive(Component)]
struct Ball;

fn paint(assets: &AssetServer, colour: Color) -> MeshMaterial3d<StandardMaterial> {
    MeshMaterial3d(assets.add(StandardMaterial { base_color: colour, perceptual_roughness: 0.9, ..default() }))
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let mut block = |low: Vec3, high: Vec3, colour: Color| {
        let (shape, place) = (Cuboid::from_corners(low, high), Transform::from_translation(low.midpoint(high)));
        commands.spawn((
            RigidBody::Static,
            Collider::from(shape),
            Mesh3d(assets.add(shape.into())),
            paint(&assets, colour),
            place,
        ));
    };
    block(vec3(-200.0, -1.0, -200.0), vec3(200.0, 0.0, 200.0), Color::srgb(0.42, 0.5, 0.4));
    for stair in (0..6).map(|stair| stair as f32) {
        let (low, high) = (vec3(stair * 0.3, stair * 0.17, -1.5), vec3(5.0, (stair + 1.0) * 0.17, 0.7));
        block(low, high, Color::srgb(0.72, 0.68, 0.6));
    }
    block(vec3(3.0, 1.02, -1.5), vec3(3.3, 3.1, 0.7), Color::srgb(0.66, 0.42, 0.34));

    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 14.0, ..default() }.build(),
        Transform::from_xyz(-1.5, 4.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted));
}

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) {
    let ball = Mesh3d(assets.add(Sphere::new(0.1).into()));
    let ball = commands.spawn((Ball, ball, paint(&assets, Color::srgb(1.0, 0.75, 0.1)))).id();
    commands
        .spawn((
            Player::default(),
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("mannequin.glb"))),
            Transform::from_xyz(-1.5, 0.0, 0.0).with_rotation(Quat::from_rotation_arc(Vec3::Z, Vec3::X)),
            Surefoot::default(),
            Paced::default(),
            Targets::default().with_gaze(ball),
        ))
        .observe(add_clips);
}

/// This is all Bevy's own animation. Surefoot finds the clips in the graph.
fn add_clips(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    assets: Res<AssetServer>,
    children: Query<&Children>,
    players: Query<Entity, With<AnimationPlayer>>,
) {
    let clips =
        (0..CLIP_SPEEDS.len()).map(|clip| assets.load(GltfAssetLabel::Animation(clip).from_asset("mannequin.glb")));
    let (graph, nodes) = AnimationGraph::from_clips(clips);
    if let Some(player) = players.iter_many(children.iter_descendants(ready.entity)).next() {
        commands.entity(player).insert((
            AnimationGraphHandle(assets.add(graph)),
            AnimationTransitions::new(),
            Gaits(nodes),
        ));
    }
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&mut Player, &mut Transform), With<Character>>,
) {
    let (mut player, mut transform) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let wanted = vec2(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyW, KeyCode::KeyS));
    let speed = match () {
        () if wanted == Vec2::ZERO => 0.0,
        () if keys.pressed(KeyCode::ShiftLeft) => CLIP_SPEEDS[2],
        () => CLIP_SPEEDS[1],
    };
    player.speed.smooth_nudge(&speed, 8.0, time.delta_secs());
    if wanted != Vec2::ZERO {
        transform.rotation.smooth_nudge(&Quat::from_rotation_y(wanted.x.atan2(wanted.y)), 8.0, time.delta_secs());
    }
}

/// A crude controller, which snaps up and down each stair. Surefoot smooths that out.
fn move_player(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    level: SpatialQuery,
    player: Single<(&mut Player, &mut Transform, &mut Locomotion, &Character)>,
) {
    let (mut player, mut transform, mut locomotion, character) = player.into_inner();
    let (knee, ahead, dt) = (transform.translation + Vec3::Y * KNEE_HEIGHT, transform.back(), time.delta_secs());
    let distance = |direction| {
        level.cast_ray(knee, direction, 100.0, true, &SpatialQueryFilter::DEFAULT).map_or(100.0, |hit| hit.distance)
    };
    player.speed = player.speed.min(6.0 * (distance(ahead) - RADIUS).max(0.0));
    let velocity = ahead * player.speed * character.pace().speed();
    transform.translation += velocity * dt;
    locomotion.velocity = Some(velocity);

    let ground = knee.y - distance(Dir3::NEG_Y);
    if !locomotion.airborne {
        player.rising = if keys.just_pressed(KeyCode::Space) { 3.5 } else { 0.0 };
        locomotion.airborne = player.rising > 0.0 || transform.translation.y > ground + KNEE_HEIGHT;
    }
    if locomotion.airborne {
        player.rising -= 9.8 * dt;
        transform.translation.y += player.rising * dt;
        locomotion.airborne = transform.translation.y > ground;
    }
    if !locomotion.airborne {
        transform.translation.y = ground;
    }
}

fn animate(player: Single<&Player>, clips: Single<(&mut AnimationPlayer, &mut AnimationTransitions, &Gaits)>) {
    let (mut clips, mut transitions, Gaits(nodes)) = clips.into_inner();
    let gait = usize::from(player.speed > 0.15) + usize::from(player.speed > 2.0);
    let node = nodes[gait];
    if transitions.get_main_animation() != Some(node) {
        transitions.play(&mut clips, node, Duration::from_millis(250)).set_seek_time(CLIP_STARTS[gait]).repeat();
    }
}

/// The camera follows the smoothed floor, so it does not jump with the controller.
fn follow(
    player: Single<(&Transform, &Character)>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Character>)>,
) {
    let (transform, character) = *player;
    let focus = transform.translation.with_y(character.report().feet().support_height() + 0.9) + Vec3::X * 0.4;
    **camera = Transform::from_translation(focus + vec3(-1.0, 0.8, 3.7)).looking_at(focus, Vec3::Y);
}

fn move_ball(time: Res<Time>, mut ball: Single<&mut Transform, With<Ball>>) {
    let (sin, cos) = ops::sin_cos(0.7 * time.elapsed_secs());
    ball.translation = vec3(2.2 + 0.8 * cos, 2.0 + 0.2 * sin, 1.2);
}

fn switch(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(Entity, &mut Weights, Has<DebugLines>)>,
) {
    let (entity, mut weights, has_lines) = player.into_inner();
    if keys.just_pressed(KeyCode::KeyI) {
        *weights = Weights::all(1.0 - weights.feet);
    }
    if keys.just_pressed(KeyCode::KeyL) {
        match has_lines {
            true => commands.entity(entity).remove::<DebugLines>(),
            false => commands.entity(entity).insert(DebugLines::default()),
        };
    }
}

/// Where a game would play a sound, this draws a ring that spreads.
fn mark_footsteps(
    mut contacts: MessageReader<Contact>,
    time: Res<Time>,
    mut rings: Local<Vec<(f32, Contact)>>,
    mut gizmos: Gizmos,
) {
    let arrivals =
        contacts.read().filter(|it| matches!(it.kind, EventKind::FootPlanted(_) | EventKind::HandTouched(_)));
    rings.extend(arrivals.map(|&contact| (0.0, contact)));
    rings.retain_mut(|(age, contact)| {
        *age += time.delta_secs();
        let place = Isometry3d::new(
            contact.position + contact.normal * 0.005,
            Quat::from_rotation_arc(Vec3::Z, contact.normal),
        );
        gizmos.circle(place, 0.08 + 0.15 * *age, Color::WHITE.with_alpha((1.0 - *age).max(0.0)));
        *age < 1.0
    });
}
