use std::f32::consts::{FRAC_PI_2, PI};

use surefoot::{FeetMode, Ray, Vec3};
use surefoot_stage::levels::{RISE, Terrain};

use crate::character::*;

#[test]
fn level_walk_at_the_clips_speed_is_the_clip() {
    // A locked foot leaves from rest, and takes part of its swing to catch up with the clip.
    for (clip, foot_limit) in [("walk", 0.05), ("run", 0.1)] {
        let (mut character, ground) = (Character::playing(clip), level_at(0.0));
        for frame in 0..300 {
            character.travel(character.velocity(), DT, &ground);
            let input = character.animate(DT).with_velocity(character.velocity());
            assert!(character.actor.step(&character.rig, &input, &ground).feet().follows_clip());
            for joint in ["hips", "leftFoot", "rightFoot"].iter().filter(|_| frame > 90) {
                let off = character.at(joint).distance(character.animated(joint));
                assert!(
                    off < if *joint == "hips" { 0.02 } else { foot_limit },
                    "{clip} {joint} {off} at {}",
                    character.time
                );
            }
        }
    }
}

#[test]
fn seeded_stairs_are_cleared_at_any_angle_and_speed() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..12 {
        let (rise, going) = (0.1 + 0.09 * random.f32(), 0.28 + 0.15 * random.f32());
        let up = Terrain::new().floor(30.0).stairs(-9.0..9.0, 2.0..2.0 + 4.0 * going, 4, rise, rise);
        let world = world_of(up.stairs(-9.0..9.0, 2.0 + 4.0 * going..2.0 + 8.0 * going, 4, 4.0 * rise, -rise));
        let mut character = Character::playing("walk");
        character.root.rotation = turned(1.2 * (random.f32() - 0.5));
        character.time = random.f32();
        let velocity = character.velocity() * (0.55 + 0.3 * random.f32());
        let quality = character.measure(600, DT, &world, |character| {
            character.travel(velocity, DT, &world);
            character.step(DT, &world);
        });
        assert_sound(&quality, case);
        assert!(quality.sink < 0.01 && character.actor.rays().mean() < 6.0, "{case}: {quality}");
    }
}

#[test]
fn walking_backwards_and_sideways_stays_planted() {
    let world = world_of(Terrain::new().floor(30.0).ramp(-9.0..9.0, -9.0..-2.0, [1.5, 0.0]));
    for (drift, is_told) in [(PI, true), (PI, false), (FRAC_PI_2, true)] {
        let mut character = Character { is_told, ..Character::playing("walk") };
        let velocity = turned(drift) * character.velocity() * if drift == PI { 1.0 } else { 0.3 };
        let quality = character.measure(420, DT, &world, |character| {
            character.travel(velocity, DT, &world);
            character.time -= if drift == PI { 2.0 * DT } else { 0.0 };
            character.step(DT, &world);
        });
        assert_sound(&quality, (drift, is_told));
    }
}

#[test]
fn hosts_own_contacts_decide_when_a_foot_is_planted() {
    let world = world_of(stairs());
    let (mut told, mut character) = (Character::playing("walk"), Character::playing("walk"));
    for character in [&mut told, &mut character] {
        character.root.translation.z = -3.0;
    }
    character.is_told = false;
    let quality = character.measure(600, DT, &world, |character| {
        let report = told.walk(DT, &world);
        let contacts = [0, 1].map(|leg| f32::from(report.feet().is_planted(leg)));
        character.root = told.root;
        let input = character.animate(DT).with_contacts(&contacts);
        let report = character.actor.step(&character.rig, &input, &world);
        assert!(
            (0..2).all(|leg| contacts[leg] == 1.0 || !report.feet().is_planted(leg)) && !report.feet().follows_clip()
        );
    });
    assert!(quality.sink < 0.02 && quality.slide < 0.03, "{quality}");
}

#[test]
fn report_warns_of_stairs_and_slopes_and_steadies_a_camera() {
    let (mut character, world) = (Character::playing("walk"), world_of(stairs()));
    let (mut last_height, mut first_warning) = (0.0, None);
    while character.root.translation.z < 8.5 {
        let (report, z) = (*character.walk(DT, &world).feet(), character.root.translation.z);
        first_warning = first_warning.or(report.rise().map(|_| z));
        for (flight, sign) in [(2.0..3.0, 1.0), (5.0..5.7, -1.0)] {
            if flight.contains(&z) {
                assert!(
                    (report.rise().unwrap() - sign * RISE).abs() < 0.01 && report.slope() * sign > 0.2,
                    "{z} {report:?}"
                );
            }
        }
        assert!(
            (report.support_height() - last_height).abs() < 0.03
                && (report.support_height() - character.root.translation.y).abs() < 0.45
        );
        last_height = report.support_height();
    }
    assert!((0.3..1.7).contains(&first_warning.unwrap()), "{first_warning:?}");

    let normal = Vec3::new(0.0, 0.3_f32.cos(), -0.3_f32.sin());
    let (mut character, ramp) = (Character::playing("walk"), |ray: &Ray| ray.hit_plane(Vec3::ZERO, normal));
    let report = (0..200).map(|_| character.walk(DT, &ramp)).last().unwrap();
    assert!((report.feet().slope() - 0.3).abs() < 0.01 && report.feet().rise().is_none());
}

#[test]
fn cheap_mode_casts_one_ray_a_foot_and_fades() {
    let world = world_of(Terrain::new().floor(30.0).ramp(-3.0..3.0, 1.0..21.0, [0.0, 5.0]));
    let mut character = Character::playing("walk");
    let quality = character.measure(900, DT, &world, |character| {
        let is_cheap = (character.time / 1.7) as u32 % 2 == 1;
        character.actor.state.set_feet_mode(if is_cheap { FeetMode::Cheap } else { FeetMode::Planned });
        let rays = character.walk(DT, &world).rays();
        assert!(!is_cheap || rays == 2, "{rays}");
    });
    assert!(quality.sink < 0.035 && quality.hips_jolt < 24.0 && quality.leg_jolt < 140.0, "{quality}");
}

#[test]
fn a_body_that_is_animated_away_from_where_it_rests_comes_down_stairs_in_time() {
    let world = world_of(stairs());
    let hips_along_the_way = |ahead: f32| {
        let mut character = Character { is_told: false, ..Character::playing("walk") };
        let (hips, velocity) = (character.model.find_joint("hips").unwrap(), character.velocity() * 0.7);
        character.root.translation = Vec3::new(0.0, 6.0 * RISE, 3.9 - ahead);
        let heights = (0..220).map(|_| {
            character.travel(velocity, DT, &world);
            let frame = character.animate(DT);
            character.actor.pose[hips].translation.z += ahead;
            character.actor.step(&character.rig, &frame, &world);
            character.at("hips").y
        });
        heights.skip(100).sum::<f32>() / 120.0
    };
    let late = hips_along_the_way(0.3) - hips_along_the_way(0.0);
    assert!(late.abs() < 0.02, "{late}");
}

#[test]
fn a_flight_of_tall_stairs_is_climbed_and_not_taken_for_walls() {
    for rise in [0.3, 0.33, 0.36] {
        let up = Terrain::new().floor(30.0).stairs(-9.0..9.0, 2.0..5.6, 4, rise, rise);
        let world = world_of(up.stairs(-9.0..9.0, 5.6..9.2, 4, 4.0 * rise, -rise));
        let mut character = Character::playing("walk");
        let quality = character.measure(540, DT, &world, |character| drop(character.walk(DT, &world)));
        assert_sound(&quality, rise);
    }
}

#[test]
fn a_folded_leg_does_not_snap_open_once_it_is_past_a_stair() {
    for (rise, going) in [(0.25, 0.5), (0.28, 0.5), (0.3, 0.5), (0.36, 0.6)] {
        let world = world_of(Terrain::new().floor(30.0).stairs(-9.0..9.0, 0.0..5.0 * going, 5, 5.0 * rise, -rise));
        let mut character = Character::playing("walk");
        character.root.translation = Vec3::new(0.0, 5.0 * rise, 0.2);
        let quality = character.measure(240, DT, &world, |character| drop(character.walk(DT, &world)));
        assert!(quality.leg_jolt <= 140.0, "{rise} by {going}: {quality}");
    }
}
