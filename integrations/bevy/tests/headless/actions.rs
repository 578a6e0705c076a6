//! Entities as handles and weapons.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{Grip, Impulse};

use crate::game::{Game, assert_at, assert_near};

#[test]
fn hand_arrives_on_an_entity_follows_it_and_lets_go_when_it_is_despawned() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let character = game.spawn_character();
    let handle = game.spawn(Transform::from_xyz(-0.2, 1.0, 0.65).with_rotation(Quat::from_rotation_x(FRAC_PI_2)));
    let target = Target::new(handle).with_orientation(true).with_grip(Grip::Bar(0.02));
    game.get_mut::<Character>(character).interact([(Side::Right, target)], |plan| plan.with_time(0.5)).unwrap();
    game.run(29);
    assert!(!game.character(character).state().is_holding(Side::Right));
    for _ in 0..30 {
        game.travel(&[handle], Vec3::X * -0.3, 1);
        assert_at(game.palm(character, Side::Right), game.get::<GlobalTransform>(handle).translation(), 0.005);
    }
    assert!(game.position(character, "rightMiddleDistal").y < 0.99);
    game.world().despawn(handle);
    game.run(1);
    assert_eq!(game.character(character).report().events()[0].kind, EventKind::HandLetGo(Side::Right));
}

#[test]
fn entity_that_is_attached_late_is_aimed_and_kicks() {
    let mut game = Game::new();
    let character = game.spawn_character();
    let muzzle = game.spawn((ChildOf(game.named(character, "rightHand")), Transform::from_xyz(-0.1, 0.0, 0.3)));
    let enemy = vec3(6.0, 4.0, 20.0);
    let targets = Targets::default().with_weapon(muzzle).with_aim(game.spawn(Transform::from_translation(enemy)));
    game.insert(character, targets);
    let off = |game: &mut Game, frames: usize| {
        game.run(frames);
        let muzzle = game.get::<GlobalTransform>(muzzle);
        muzzle.back().angle_between(enemy - muzzle.translation())
    };
    assert_near(off(&mut game, 90), 0.0, 0.005);
    game.get_mut::<Character>(character).state_mut().add_impulse(Impulse::recoil(0.2)).unwrap();
    assert_near(off(&mut game, 5), 0.2, 0.02);
    assert_near(off(&mut game, 13), 0.0, 0.005);
}
