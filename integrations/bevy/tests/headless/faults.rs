//! What goes wrong with IK in a running game: feedback, frame rates, bad numbers, rollback and crowds.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{LineKind, Status, Weight};

use crate::game::{DT, Game, WALK, assert_at, assert_near};

/// A character on a slope, looking aside.
fn busy(game: &mut Game) -> Entity {
    let (slope, tilt) = (game.spawn_floor(0.0), Quat::from_rotation_z(0.2));
    game.insert(slope, Transform::from_translation(tilt * Vec3::Y * -0.5).with_rotation(tilt));
    let ball = game.spawn(Transform::from_xyz(3.0, 2.0, 9.0));
    game.run(2);
    game.spawn_scene((Surefoot::default(), Targets::default().with_gaze(ball)))
}

#[test]
fn joints_that_no_clip_rewrites_do_not_feed_back() {
    let mut game = Game::new();
    let (character, twin) = (busy(&mut game), game.spawn_scene(()));
    game.insert(character, Weights::all(0.5));
    game.run(500);
    let held = game.pose(character);
    game.run(500);
    assert_ne!(held, game.pose(twin));
    assert_eq!(held, game.pose(character));

    game.insert(character, Weights::all(0.0));
    game.run(240);
    assert_eq!(game.pose(character), game.pose(twin));
}

#[test]
fn removing_the_component_gives_back_the_animated_pose_with_the_games_own_edits() {
    let mut game = Game::new();
    let (character, twin) = (busy(&mut game), game.spawn_scene(()));
    for entity in [character, twin] {
        let head = game.named(entity, "head");
        game.get_mut::<Transform>(head).scale = Vec3::splat(2.0);
    }
    game.run(5);
    game.world().entity_mut(character).remove::<Surefoot>();
    game.run(1);
    assert!(game.try_get::<Character>(character).is_none());
    assert_eq!(game.pose(character), game.pose(twin));
}

#[test]
fn weight_is_half_faded_after_its_half_life_at_any_frame_rate_and_waits_out_a_pause() {
    let mut game = Game::new();
    for rate in [15, 60, 240] {
        game.set_frame_time(1.0 / rate as f32);
        let character = game.spawn_character();
        game.get_mut::<Weights>(character).gaze = 0.0;
        game.run(rate / 5);
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(10);
        assert_near(game.character(character).state().faded_weight(Weight::Gaze), 0.5, 0.01);
        game.world().resource_mut::<Time<Virtual>>().unpause();
    }
}

#[test]
fn frame_after_nan_or_a_leap_out_of_the_world_is_right() {
    let mut game = Game::without_physics();
    let floor = Mesh3d(game.add(Plane3d::default().mesh().size(9.0, 9.0)));
    game.spawn((floor, Ground::default(), Transform::from_xyz(0.0, -0.1, 0.0)));
    let character = game.spawn_character();
    game.run(60);
    let (foot, knee) = (game.position(character, "leftFoot"), game.named(character, "leftLowerLeg"));
    for (entity, poison) in [(character, f32::NAN), (knee, f32::NAN), (character, 3e30)] {
        let good = std::mem::replace(&mut game.get_mut::<Transform>(entity).translation.x, poison);
        game.run(1);
        assert!(poison.is_finite() || game.character(character).report().status() == Status::BadInput);
        game.get_mut::<Transform>(entity).translation.x = good;
        game.run(1);
        assert_at(game.position(character, "leftFoot"), foot, 0.002);
    }
}

#[test]
fn saved_state_replays_the_same_bits() {
    let mut game = Game::new();
    let character = busy(&mut game);
    let player = game.play(character, "walk");
    game.travel(&[character], Vec3::Z * WALK, 50);
    let saved = game.character(character).save_state();
    let host = (*game.get::<Transform>(character), game.get::<AnimationPlayer>(player).clone());
    game.travel(&[character], Vec3::Z * WALK, 45);
    let first_time = game.pose(character);

    assert!(game.get_mut::<Character>(character).load_state(&saved[1..]).is_err());
    game.get_mut::<Character>(character).load_state(&saved).unwrap();
    game.insert(character, host.0);
    game.insert(player, host.1);
    game.travel(&[character], Vec3::Z * WALK, 45);
    assert_eq!(game.pose(character), first_time);
}

#[test]
fn crowd_shares_one_rig_and_moves_as_one_stepped_alone_with_gizmos() {
    let mut game = Game::with(|app| _ = app.add_plugins(bevy::gizmos::GizmoPlugin));
    let first = busy(&mut game);
    let targets = game.get::<Targets>(first).clone();
    let crowd: Vec<Entity> =
        (0..35).map(|_| game.spawn((game.scene(), Surefoot::default(), targets.clone()))).collect();
    game.insert(crowd[0], DebugLines::default().with_boxes(true));
    game.run(1);
    crowd.iter().for_each(|&member| _ = game.play(member, "walk"));
    game.travel(&crowd, Vec3::Z * WALK, 25);

    let alone = game.character(crowd[0]);
    assert!(alone.report().feet().follows_clip() && alone.lines().iter().any(|line| line.kind == LineKind::Foothold));
    for &member in &crowd[1..] {
        assert!(std::ptr::eq(game.character(member).rig(), alone.rig()) && game.character(member).lines().is_empty());
        assert_eq!(game.pose(member), game.pose(crowd[0]));
    }
    let drawn =
        game.app.world().resource::<Assets<GizmoAsset>>().iter().map(|(_, lines)| lines.buffer().list_positions.len());
    assert!(drawn.sum::<usize>() >= 2 * game.character(crowd[0]).lines().len());
}

#[test]
fn pose_that_the_game_makes_itself_is_followed_in_live_mode() {
    #[derive(Resource)]
    struct Copying(Vec<(Entity, Entity)>);
    fn copy(copying: If<Res<Copying>>, mut joints: Query<&mut Transform>) {
        for &(from, to) in &copying.0.0 {
            *joints.get_mut(to).unwrap() = *joints.get(from).unwrap();
        }
    }
    let mut game = Game::with(|app| {
        app.add_systems(PostUpdate, copy.after(bevy::app::AnimationSystems).before(SurefootSystems::Read));
    });
    game.spawn_floor(-0.1);
    let (source, character) = (game.spawn_scene(()), game.spawn_character());
    game.play(source, "walk");
    let pairs = game.family(source).into_iter().zip(game.family(character)).skip(1).collect();
    game.world().insert_resource(Copying(pairs));
    game.travel(&[character], Vec3::Z * WALK, (4.4 / DT) as usize);

    assert!(!game.character(character).report().feet().follows_clip());
    let steps: Vec<_> = game.contacts.iter().filter(|contact| contact.kind == EventKind::FootPlanted(0)).collect();
    assert!(steps.len() >= 3 && steps.iter().all(|step| (step.position.y + 0.1).abs() < 0.002), "{steps:#?}");
}
