use surefoot::{Hit, Purpose, Quat, Ray, Vec3};
use surefoot_stage::levels::Terrain;

use crate::character::*;

#[test]
fn foot_stays_on_the_ground_under_an_overhang_and_its_own_capsule() {
    const OWN_ID: u64 = 42;
    let world = |ray: &Ray| {
        let heights =
            [0.0, 0.6].into_iter().chain((ray.character != OWN_ID && ray.purpose == Purpose::Foot).then_some(0.9));
        heights.filter_map(|height| level_at(height)(ray)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    };
    for (clip, id) in [("idle", 0), ("walk", 0), ("walk", OWN_ID)] {
        let mut character = Character::playing(clip);
        character.actor.state.set_id(id);
        for _ in 0..180 {
            character.travel(character.velocity(), DT, &level_at(0.0));
            character.step(DT, &world);
            assert!(FEET.iter().all(|foot| character.raised(foot).abs() < 0.04), "{clip} at {}", character.time);
        }
    }
}

#[test]
fn ray_that_starts_inside_a_collider_is_no_ground() {
    let mut character = Character::playing("idle");
    character.wait(0.5, &|_: &Ray| Some(Hit::new(0.0, Vec3::Y)));
    assert!(character.raised("leftFoot").abs() < 1e-3);
}

#[test]
fn foot_beside_a_ledge_keeps_the_clips_height() {
    let world = world_of(Terrain::new().floor(20.0).block(-3.0..0.01, -9.0..9.0, 2.0));
    for clip in ["idle", "walk"] {
        let mut character = Character::playing(clip);
        character.root.translation = Vec3::new(-0.001, 2.0, 0.0);
        for _ in 0..240 {
            character.travel(character.velocity(), DT, &world);
            let frame = character.animate(DT).with_velocity(character.velocity());
            character.actor.step(&character.rig, &frame, &world);
            assert!(
                character.raised("hips").abs() < 0.03 && character.raised("leftFoot").abs() < 0.04,
                "{clip} at {}: {} {}",
                character.time,
                character.raised("hips"),
                character.raised("leftFoot")
            );
        }
    }
}

#[test]
fn hips_return_to_the_clips_height_when_the_ground_vanishes() {
    let mut character = Character::playing("idle");
    character.wait(1.0, &level_at(-0.2));
    assert!((character.raised("hips") + 0.2).abs() < 2e-3);
    let nothing = |_: &Ray| None;
    let quality = character.measure(150, DT, &nothing, |character| drop(character.step(DT, &nothing)));
    assert!(character.raised("hips").abs() < 2e-3 && character.raised("leftFoot").abs() < 2e-3);
    assert!(quality.hips_jolt < 24.0 && quality.leg_jolt < 140.0, "{quality}");
}

#[test]
fn feet_let_go_of_ground_that_is_out_of_reach_and_take_hold_again() {
    let (mut character, ground) = (Character::playing("idle"), level_at(0.0));
    for (height, is_planted) in [(0.0, true), (1.5, false), (0.0, true)] {
        for _ in 0..150 {
            character.root.translation.y += (height - character.root.translation.y).clamp(-0.04, 0.04);
            character.step(DT, &ground);
            assert!(character.at("leftFoot").y > 0.05, "at {}", character.time);
        }
        assert_eq!(character.step(DT, &ground).feet().is_planted(0), is_planted);
        let raised = ["hips", "leftFoot"].map(|joint| character.raised(joint));
        assert!(raised.iter().all(|raised| raised.abs() < 0.01), "{height}: {raised:?}");
    }
}

#[test]
fn feet_let_go_in_a_roll() {
    let (mut character, ground) = (Character::playing("idle"), level_at(0.0));
    let hips = character.model.find_joint("hips").unwrap();
    for frame in 0..150 {
        let share = (frame as f32 / 60.0 - 0.5).clamp(0.0, 1.0);
        let input = character.animate(DT);
        let pose = &mut character.actor.pose[hips];
        pose.rotation = Quat::from_axis_angle(Vec3::X, share * std::f32::consts::TAU) * pose.rotation;
        let report = character.actor.step(&character.rig, &input, &ground);
        if (0.15..0.85).contains(&share) {
            assert!(!report.feet().is_planted(0) && !report.feet().is_planted(1));
            assert!(character.raised("hips").abs() < 0.03);
        } else if frame == 149 {
            assert!(report.feet().is_planted(0));
        }
    }
}
