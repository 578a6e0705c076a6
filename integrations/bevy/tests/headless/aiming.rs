//! Entities as targets.

use bevy::prelude::*;
use bevy_surefoot::RigAsset;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{ChainSettings, Effector, RigSettings};

use crate::game::{Game, assert_at, assert_near};

#[test]
fn head_faces_its_target_and_returns_when_that_is_despawned() {
    let mut game = Game::new();
    let ball = game.spawn(Transform::from_xyz(30.0, 1.6, 30.0));
    let character = game.spawn_scene((Surefoot::default(), Targets::default().with_gaze(ball)));
    let ahead = |game: &Game| *game.get::<GlobalTransform>(game.named(character, "head")).back();
    assert_at(ahead(&game), vec3(1.0, 0.0, 1.0).normalize(), 0.01);

    game.world().despawn(ball);
    game.run(180);
    assert_at(ahead(&game), Vec3::Z, 0.001);
}

#[test]
fn hands_are_never_a_frame_late_at_six_metres_a_second() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let cart = game.spawn(Transform::default());
    let handle = game.spawn((ChildOf(cart), Transform::from_xyz(-0.1, 1.2, 0.3)));
    let character = game.spawn_scene(ChildOf(cart));
    let grip = game.spawn((ChildOf(game.named(character, "rightHand")), Transform::from_xyz(-0.1, 0.0, 0.05)));
    game.play(character, "run");
    game.run(2);
    let targets = Targets::default().with_hand(Side::Right, handle).with_hand(Side::Left, grip);
    game.insert(character, (Surefoot::default(), targets));
    for _ in 0..40 {
        game.travel(&[cart], Vec3::Z * 6.0, 1);
        for (side, target) in [(Side::Right, handle), (Side::Left, grip)] {
            assert_at(game.palm(character, side), game.get::<GlobalTransform>(target).translation(), 0.001);
        }
    }
}

#[test]
fn hand_takes_the_offset_orientation_and_pole_of_its_target() {
    let mut game = Game::new();
    let door = game.spawn(Transform::from_xyz(0.0, 1.0, 0.4));
    let elbows = [vec3(2.0, 1.4, 0.0), vec3(0.2, -2.0, 0.0)].map(|pole| {
        let pole = game.spawn(Transform::from_translation(pole));
        let target = Target::new(door).with_offset(vec3(0.2, 0.4, 0.0)).with_orientation(true).with_pole(pole);
        let character = game.spawn_scene((Surefoot::default(), Targets::default().with_hand(Side::Left, target)));
        assert_at(game.palm(character, Side::Left), vec3(0.2, 1.4, 0.4), 0.001);
        let fingers = game.position(character, "leftMiddleProximal") - game.position(character, "leftHand");
        assert!(fingers.normalize().y > 0.9, "{fingers}");
        game.position(character, "leftLowerArm")
    });
    assert!(elbows[0].x > elbows[1].x + 0.05 && elbows[0].y > elbows[1].y + 0.05, "{elbows:?}");
}

#[test]
fn whole_body_reaches_for_the_floor_on_still_feet() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let character = game.spawn_character();
    game.run(10);
    let (foot, coin) = (game.position(character, "leftFoot"), vec3(-0.2, 0.3, 0.4));
    let targets = Targets::default().with_reach(Part::RightHand, game.spawn(Transform::from_translation(coin)));
    game.insert(character, targets);
    game.run(150);
    assert_at(game.position(character, "rightHand"), coin, 0.01);
    assert_at(game.position(character, "leftFoot"), foot, 0.002);
}

#[test]
fn chain_of_entities_spawned_by_hand_reaches_its_target() {
    let mut game = Game::new();
    let settings = RigSettings::default().with_chain("tentacle", ChainSettings::new("link0", "link4"));
    let surefoot = Surefoot::default().with_rig(game.add::<RigAsset>(settings));
    let (food, unused) = (game.spawn(Transform::from_xyz(5.5, 0.7, 0.2)), game.spawn(Transform::default()));
    let targets = Targets::default().with_chain("tentacle", food).with_chain("no such chain", unused);
    let creature = game.spawn((surefoot, targets, Transform::from_xyz(5.0, 0.0, 0.0)));
    (0..5).fold(creature, |parent, link| {
        game.spawn((ChildOf(parent), Name::new(format!("link{link}")), Transform::from_xyz(0.0, 0.25, 0.0)))
    });
    game.run(1);
    assert_at(game.position(creature, "link4"), vec3(5.5, 0.7, 0.2), 0.002);
    assert!(game.character(creature).report().reach(Effector::Chain(0)).unwrap().reached());
}

#[test]
fn scaled_mirrored_and_distant_characters_put_the_palm_on_its_target() {
    let mut game = Game::new();
    let far = vec3(10_000.0, 0.0, 0.0);
    for (origin, scale) in [
        (Vec3::ZERO, Vec3::splat(0.01)),
        (Vec3::ZERO, Vec3::splat(100.0)),
        (Vec3::ZERO, vec3(1.0, 1.0, -1.0)),
        (Vec3::ZERO, vec3(1.2, 0.9, 1.0)),
        (far, Vec3::ONE),
    ] {
        let placed = Transform { translation: origin, rotation: Quat::from_rotation_y(1.0), scale };
        let (parent, point) = (game.spawn(placed), placed.transform_point(vec3(0.2, 1.3, 0.3)));
        let targets = Targets::default().with_hand(Side::Left, game.spawn(Transform::from_translation(point)));
        let character = game.spawn_scene((Surefoot::default(), targets, ChildOf(parent)));
        assert_near(game.palm(character, Side::Left).distance(point) / scale.y, 0.0, 0.004);
        assert!(game.pose(character).iter().all(|joint| joint.scale == Vec3::ONE));
    }
}
