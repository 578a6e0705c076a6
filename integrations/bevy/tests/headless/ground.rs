//! What the feet and hands find, and what they must not.

use std::f32::consts::FRAC_PI_2;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{Crowd, surefoot};

use crate::game::{DT, Game, assert_at, assert_near};

/// A slab 0.1 high under the left foot alone.
fn kerb() -> Transform {
    Transform::from_xyz(0.5, 0.05, 0.0).with_scale(vec3(1.0, 0.1, 2.0))
}

fn settled_lift(game: &mut Game, bundle: impl Bundle) -> f32 {
    let character = game.spawn_scene(bundle);
    game.run(60);
    game.lift(character)
}

#[test]
fn mask_chooses_among_collision_layers_and_among_meshes() {
    for is_mesh in [false, true] {
        let mut game = Game::new();
        game.spawn_floor(0.0);
        let cube = Mesh3d(game.add(Cuboid::from_length(1.0)));
        match is_mesh {
            true => game.spawn((kerb(), cube, Ground::in_layers(0b100))),
            false => game.spawn((kerb(), Collider::cuboid(1.0, 1.0, 1.0), CollisionLayers::from_bits(0b100, 0))),
        };
        assert_near(settled_lift(&mut game, Surefoot::default()), 0.1, 0.002);
        assert_near(settled_lift(&mut game, Surefoot::default().with_parameter("feet.mask", 0b011)), 0.0, 0.002);
    }
}

#[test]
fn overhang_sensor_and_every_capsule_leave_the_feet_on_the_ground() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    game.spawn_block(vec3(-1.0, 0.6, -1.0), vec3(1.0, 0.65, 1.0));
    game.spawn((kerb(), Collider::cuboid(1.0, 1.0, 1.0), Sensor));
    // They float, as under a spring controller, so that a ray would meet their undersides first.
    let capsule = || (Collider::capsule(0.4, 0.8), Transform::from_xyz(0.0, 0.9, 0.0));
    let body = game.spawn((RigidBody::Kinematic, capsule()));
    game.spawn((ChildOf(body), Collider::cuboid(1.0, 0.1, 1.0), Transform::from_xyz(0.0, -0.8, 0.0)));
    let carried = game.spawn_scene((Surefoot::default(), ChildOf(body), Transform::from_xyz(0.0, -0.9, 0.0)));
    let owner = game.spawn_scene((Surefoot::default(), RigidBody::Kinematic));
    game.spawn((ChildOf(owner), capsule()));
    game.run(90);
    for character in [carried, owner] {
        assert_near(game.lift(character), 0.0, 0.002);
    }
    assert!(game.contacts.iter().all(|contact| !matches!(contact.kind, EventKind::HandTouched(_))));
}

#[test]
fn body_that_a_character_rides_as_its_child_is_ground() {
    let mut game = Game::new();
    let raft = game.spawn((RigidBody::Kinematic, Transform::default()));
    game.spawn((ChildOf(raft), Collider::cuboid(4.0, 0.2, 4.0), Transform::from_xyz(0.0, -0.1, 0.0)));
    game.spawn((ChildOf(raft), Collider::cuboid(1.0, 1.0, 1.0), kerb()));
    assert_near(settled_lift(&mut game, (Surefoot::default(), ChildOf(raft))), 0.1, 0.002);
}

#[test]
fn planted_foot_turns_and_rises_with_its_platform_between_physics_steps() {
    for is_mesh in [false, true] {
        let mut game = Game::with(|app| _ = app.insert_resource(Time::<Fixed>::from_hz(25.0)));
        let deck = Cuboid::new(4.0, 0.2, 4.0);
        let platform = game.spawn((Transform::from_xyz(0.0, -0.1, 0.0), RigidBody::Kinematic, TransformInterpolation));
        let mesh = Mesh3d(game.add(deck));
        match is_mesh {
            true => game.insert(platform, (mesh, Ground::default())),
            false => game.insert(platform, Collider::from(deck)),
        }
        let rider = game.spawn_scene((Surefoot::default(), ChildOf(platform), Transform::from_xyz(1.0, 0.1, 0.0)));
        game.run(30);
        let foot = game.named(rider, "leftFoot");
        let on_deck = |game: &Game| game.get::<GlobalTransform>(foot).reparented_to(game.get(platform));
        let (planted, contacts) = (on_deck(&game), game.contacts.len());

        game.insert(platform, (AngularVelocity(Vec3::Y * FRAC_PI_2), LinearVelocity(Vec3::Y)));
        for _ in 0..(1.0 / DT) as usize {
            game.run(1);
            assert_at(on_deck(&game).translation, planted.translation, 0.003);
            assert!(on_deck(&game).rotation.angle_between(planted.rotation) < 0.01);
        }
        assert!(game.position(rider, "leftFoot").z < -1.0, "it has gone a quarter of the way round");
        assert_eq!(game.contacts.len(), contacts, "it took no step");
    }
}

#[test]
fn feet_follow_a_mesh_that_is_edited_and_the_hips_return_when_it_goes() {
    let mut game = Game::new();
    let slab = |top: f32| Mesh::from(Cuboid::new(4.0, 1.0, 4.0)).translated_by(Vec3::Y * (top - 0.5));
    let mesh = game.add::<Mesh>(slab(-0.1));
    let floor = game.spawn((Mesh3d(mesh.clone()), Ground::default()));
    assert_near(settled_lift(&mut game, Surefoot::default()), -0.1, 0.002);

    game.world().resource_mut::<Assets<Mesh>>().insert(&mesh, slab(-0.2)).unwrap();
    game.run(2);
    let (character, twin) = (game.spawn_character(), game.spawn_scene(()));
    game.run(60);
    assert_near(game.lift(character), -0.2, 0.002);

    game.world().despawn(floor);
    game.travel(&[character, twin], Vec3::Z * 0.5, 120);
    game.run(120);
    assert_near(game.position(character, "hips").y, game.position(twin, "hips").y, 0.02);
}

#[test]
fn hands_brace_on_a_wall_and_name_it() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let wall = game.spawn_block(vec3(-3.0, 0.0, 0.4), vec3(3.0, 3.0, 1.0));
    let character = game.spawn_character();
    game.run(120);
    for side in Side::BOTH {
        assert_near(game.palm(character, side).z, 0.4, 0.005);
        let touch = game.contacts.iter().find(|contact| contact.kind == EventKind::HandTouched(side)).unwrap();
        assert_eq!((touch.surface, touch.normal), (Some(wall), Vec3::NEG_Z));
    }
}

#[test]
fn world_of_the_games_own_takes_the_place_of_the_plugins() {
    fn step(mut crowd: Crowd) {
        crowd.step(&|ray: &surefoot::Ray| ray.hit_plane(surefoot::Vec3::Y * -0.15, surefoot::Vec3::Y));
    }
    let mut game = Game::with(|app| {
        app.add_systems(PostUpdate, step.after(SurefootSystems::Read).before(SurefootSystems::Step));
    });
    game.spawn_floor(0.0);
    assert_near(settled_lift(&mut game, Surefoot::default()), -0.15, 0.002);
}

#[test]
fn airborne_feet_let_go() {
    let mut game = Game::new();
    game.spawn_floor(-0.15);
    let character = game.spawn_character();
    game.run(30);
    assert_near(game.lift(character), -0.15, 0.002);
    game.get_mut::<Locomotion>(character).airborne = true;
    game.run(120);
    assert_near(game.lift(character), 0.0, 0.005);
}
