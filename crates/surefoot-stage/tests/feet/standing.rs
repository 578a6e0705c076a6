use std::f32::consts::{FRAC_PI_2, PI, TAU};

use surefoot::{Quat, Ray, Transform, Vec3};
use surefoot_stage::levels::{RISE, Terrain};

use crate::character::*;

#[test]
fn ankle_on_a_slope_is_its_height_over_the_cosine() {
    for heading in [0.0, 1.0, FRAC_PI_2, PI] {
        let normal = Quat::from_axis_angle(Vec3::X, -PI / 6.0) * Vec3::Y;
        let slope = |ray: &Ray| ray.hit_plane(Vec3::ZERO, normal);
        let mut character = Character::playing("idle");
        character.root.rotation = turned(heading);
        character.wait(1.0, &slope);
        for foot in FEET {
            let above_ground = character.at(foot).dot(normal) / normal.y;
            assert!(
                (above_ground - character.animated(foot).y * 1.1547).abs() < 1e-3,
                "{heading} {foot} {above_ground}"
            );
        }
    }
}

#[test]
fn across_two_stairs_both_soles_rest_and_nothing_drifts() {
    let world = world_of(stairs());
    let mut character = Character::playing("idle");
    character.root = Transform::new(Vec3::new(0.0, 2.0 * RISE, 2.31), turned(FRAC_PI_2));
    character.wait(1.0, &world);
    assert!((character.raised("leftFoot") + RISE).abs() < 2e-3 && character.raised("rightFoot").abs() < 2e-3);
    assert!((character.raised("hips") + RISE).abs() < 0.02, "{}", character.raised("hips"));

    let before = FEET.map(|foot| character.at(foot));
    let rays: u32 = (0..3600).map(|_| character.step(DT, &world).rays()).sum();
    assert!(FEET.iter().zip(before).all(|(foot, before)| character.at(foot).distance(before) < 1e-3));
    assert!(rays < 2 * 3600, "{rays}");
}

#[test]
fn turning_on_the_spot_makes_small_alternating_steps() {
    let (mut character, ground) = (Character::playing("idle"), level_at(0.0));
    let (mut lifts, mut was_planted) = (Vec::new(), [true; 2]);
    let quality = character.measure(300, DT, &ground, |character| {
        character.root.rotation = turned((character.time - 0.5).clamp(0.0, PI));
        let report = character.step(DT, &ground);
        let planted = [0, 1].map(|leg| report.feet().is_planted(leg));
        assert!(planted.contains(&true));
        lifts.extend((0..2).filter(|&leg| was_planted[leg] && !planted[leg]));
        was_planted = planted;
        assert!(FEET.iter().all(|foot| character.raised(foot) < 0.08));
    });
    assert_sound(&quality, "turning");
    assert!(lifts.len() >= 6 && lifts.windows(2).all(|pair| pair[0] != pair[1]), "{lifts:?}");
    assert!(FEET.iter().all(|foot| character.at(foot).distance(character.animated(foot)) < 0.09));
}

#[test]
fn spinning_root_never_winds_a_leg_up() {
    for turns_a_second in [1.0, -3.0, 20.0] {
        let (mut character, ground) = (Character::playing("idle"), level_at(0.0));
        character.step(DT, &ground);
        let (at_rest, mut has_stepped) = (FEET.map(|foot| character.in_model(foot).rotation), false);
        for _ in 0..180 {
            character.root.rotation = turned(character.time * TAU * turns_a_second);
            has_stepped |= !character.step(DT, &ground).feet().is_planted(0);
            for (foot, at_rest) in FEET.iter().zip(at_rest) {
                assert!(
                    character.in_model(foot).rotation.angle_to(at_rest) < 1.3,
                    "{turns_a_second} at {}",
                    character.time
                );
            }
        }
        assert!(has_stepped);
    }
}

#[test]
fn planted_foot_turns_and_rises_with_its_platform() {
    let mut world = world_of(Terrain::new().floor(9.0));
    let (points, triangles) = Terrain::new().block(-2.0..2.0, -2.0..2.0, 0.5).merged();
    world.add_mesh(7, &points, &triangles).unwrap();
    let mut character = Character::playing("idle");
    character.root.translation = Vec3::Y * 0.5;
    character.step(DT, &world);
    let foot = character.at("leftFoot");
    character.root.translation += Vec3::new(1.0 - foot.x, 0.0, -foot.z);
    character.actor.state.teleport();
    character.step(DT, &world);

    let (on_platform, rotation) = (character.root, character.rotation("leftFoot"));
    for frame in 1..=60 {
        let platform = Transform::new(Vec3::Y * (frame as f32 / 30.0), turned(FRAC_PI_2 * frame as f32 / 60.0));
        world.set_transform(7, platform).unwrap();
        character.root = platform * on_platform;
        assert!(character.step(DT, &world).feet().is_planted(0));
        assert!(character.raised("hips").abs() < 5e-3);
    }
    assert!(
        character.at("leftFoot").distance(Vec3::new(0.0, foot.y + 2.0, -1.0)) < 1e-3,
        "{:?}",
        character.at("leftFoot")
    );
    assert!(character.rotation("leftFoot").angle_to(turned(FRAC_PI_2) * rotation) < 1e-3);
}

#[test]
fn lift_that_does_not_say_that_it_moves_still_carries_the_feet() {
    let mut character = Character::playing("idle");
    for frame in 0..240 {
        character.root.translation.y = 0.3 * (frame as f32 * DT).min(3.0);
        character.step(DT, &level_at(character.root.translation.y));
        assert!(character.raised("leftFoot").abs() < 0.04, "{frame} {}", character.raised("leftFoot"));
    }
    assert!(character.raised("leftFoot").abs() < 5e-3 && character.raised("hips").abs() < 0.01);
}
