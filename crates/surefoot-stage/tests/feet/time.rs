use surefoot::{Frame, Status, Transform, Vec3};

use crate::character::*;
use crate::known_failures::assert_as_listed;

#[test]
fn stairs_are_climbed_at_any_frame_rate() {
    let world = world_of(stairs());
    let cases = [(15, true), (24, true), (30, false), (144, false), (240, true)].map(|(rate, is_told)| {
        let (mut character, dt) = (Character { is_told, ..Character::playing("walk") }, 1.0 / rate as f32);
        character.root.translation.z = -2.0;
        let velocity = character.velocity() * 0.75;
        let quality = character.measure(11 * rate, dt, &world, |character| {
            character.travel(velocity, dt, &world);
            character.step(dt, &world);
        });
        figures(&quality, &format!("{rate} Hz"))
    });
    assert_as_listed("frame rates", cases.concat());
}

#[test]
fn hips_do_not_overshoot_at_any_frame_rate() {
    for rate in [15, 30, 60, 240] {
        let mut character = Character::playing("idle");
        character.step(0.0, &level_at(0.0));
        let heights = (0..2 * rate).map(|_| character.step(1.0 / rate as f32, &level_at(0.1)).feet().support_height());
        let heights: Vec<f32> = heights.collect();
        assert!(heights.iter().all(|height| (-1e-3..0.103).contains(height)), "{rate} {heights:?}");
        assert!((heights[heights.len() - 1] - 0.1).abs() < 2e-3);
    }
}

#[test]
fn pause_holds_the_pose_and_a_long_frame_starts_afresh() {
    let (mut character, world) = (Character::playing("walk"), world_of(stairs()));
    for frame in 0..300 {
        character.walk(DT, &world);
        if frame % 7 == 0 {
            let before = FEET.map(|foot| character.at(foot));
            (0..3).for_each(|_| drop(character.step(0.0, &world)));
            assert!(
                FEET.iter().zip(before).all(|(foot, before)| character.at(foot).distance(before) < 1e-3),
                "{frame}"
            );
        }
    }
    let mut fresh = Character { root: character.root, time: character.time, ..Character::playing("walk") };
    character.step(1.0, &world);
    fresh.step(1.0, &world);
    assert!(FEET.iter().all(|foot| character.at(foot).distance(fresh.at(foot)) < 1e-4));
}

#[test]
fn input_that_is_not_finite_changes_nothing() {
    let (mut character, world) = (Character::playing("walk"), world_of(stairs()));
    (0..150).for_each(|_| drop(character.walk(DT, &world)));
    let (frame, knee) = (character.animate(DT), character.model.find_joint("leftLowerLeg").unwrap());
    let mut bad_pose = character.actor.pose.clone();
    bad_pose[knee].rotation.x = f32::NAN;
    let cases = [
        (Frame::new(Transform::from_translation(Vec3::X * f32::NAN), DT), &character.actor.pose),
        (Frame::new(character.root, f32::INFINITY), &character.actor.pose),
        (Frame::new(character.root, -DT), &character.actor.pose),
        (Frame::new(character.root.with_scale(Vec3::ZERO), DT), &character.actor.pose),
        (frame.clone().with_clip(0, f32::NAN), &character.actor.pose),
        (frame, &bad_pose),
    ];
    for (frame, given) in cases {
        let (mut state, mut pose) = (character.actor.state.clone(), given.clone());
        assert_eq!(character.rig.step(&mut state, &mut pose, &frame, &world).status(), Status::BadInput);
        assert!(state == character.actor.state && format!("{pose:?}") == format!("{given:?}"));
    }
}

#[test]
fn frame_after_a_teleport_to_nowhere_and_back_is_right() {
    let world = world_of(stairs());
    let mut character = Character::playing("idle");
    let home = Transform::new(Vec3::new(0.0, 0.34, 2.31), turned(1.5));
    character.root = home;
    character.wait(0.5, &world);
    let before = ["hips", "leftFoot", "rightFoot"].map(|joint| (joint, character.raised(joint)));
    character.root.translation = Vec3::ONE * 3e30;
    character.step(DT, &world);
    assert!(character.actor.pose.iter().all(Transform::is_finite));
    character.root = home;
    character.step(DT, &world);
    assert!(before.iter().all(|&(joint, raised)| (character.raised(joint) - raised).abs() < 0.01), "{before:?}");
}

#[test]
fn walk_ten_kilometres_out_jitters_no_more_than_its_root() {
    // Numbers that large are this far apart.
    const GRAIN: f32 = 1.0 / 1024.0;
    let ground = level_at(0.0);
    let mut pair = [Character::playing("walk"), Character::playing("walk")];
    for frame in 0..400 {
        for (character, start) in pair.iter_mut().zip([0.0, 1e4]) {
            character.root.translation = Vec3::new(start, 0.0, start) + character.velocity() * (frame as f32 * DT);
            let input = character.animate(DT).with_velocity(character.velocity());
            character.actor.step(&character.rig, &input, &ground);
        }
        for joint in ["hips", "leftFoot", "rightFoot"] {
            let apart = pair[0].in_model(joint).translation.distance(pair[1].in_model(joint).translation);
            assert!(apart <= 1.5 * GRAIN, "{joint} {apart} in frame {frame}");
        }
    }
}

#[test]
fn replay_from_a_clone_gives_the_same_bits() {
    let world = world_of(stairs());
    for is_told in [true, false] {
        let mut character = Character { is_told, ..Character::playing("walk") };
        (0..200).for_each(|_| drop(character.walk(DT, &world)));
        let mut replay = character.clone();
        let played: Vec<_> = (0..200).map(|_| (character.walk(DT, &world), character.actor.pose.clone())).collect();
        assert!(played.iter().all(|(report, pose)| replay.walk(DT, &world) == *report && replay.actor.pose == *pose));
        assert!(replay.actor.state == character.actor.state);
    }
}

#[test]
fn wild_hosts_never_break_a_pose() {
    let (mut random, world) = (fastrand::Rng::with_seed(2), world_of(stairs()));
    let mut character = Character::playing("walk");
    for _ in 0..20_000 {
        let mut jump = |size: f32| if random.u8(..) < 20 { size * (random.f32() - 0.5) } else { 0.0 };
        let at = character.root.translation + Vec3::new(jump(2.0), jump(1.0), jump(2.0) + 0.02);
        character.root.translation = Vec3::new(at.x % 4.0, at.y % 1.5, at.z % 8.0);
        character.root.rotation = (turned(jump(6.0)) * character.root.rotation).normalize();
        character.time += jump(1.0);
        if random.u8(..) < 4 {
            (character.clip, character.is_told) = (random.usize(..4), random.bool());
        }
        let dt = [0.0, 1e-7, DT, DT, DT, 0.07][random.usize(..6)];
        let frame = character.animate(dt).with_airborne(random.u8(..) < 3);
        assert_eq!(character.actor.step(&character.rig, &frame, &world).status(), Status::Stepped);
        assert!(character.at("hips").distance(character.animated("hips")) < 1.3);
    }
}
