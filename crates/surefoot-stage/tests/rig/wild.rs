//! Input that is well formed, but that no sane game gives.

use fastrand::Rng;
use surefoot::{Effector, Frame, Goal, Hit, Part, Ray, Report, Rig, Side, Status, Transform, Vec3};

use crate::cast::{CAST, DT, Game, Room, WALK};
use crate::running::busy;
use crate::together::eventful;

const FINITE: [f32; 8] = [0.0, 1e-42, 1e-20, -1.0, 1e6, 1e19, -1e30, 3e38];

/// Physics engines may panic on a ray that is not finite.
fn strict(room: Room) -> impl Fn(&Ray) -> Option<Hit> {
    move |ray| {
        assert!(ray.origin.is_finite() && ray.direction.is_finite() && ray.length.is_finite(), "{ray:?}");
        surefoot::World::cast_ray(&room, ray)
    }
}

fn walking(seconds: f32) -> Game<'static> {
    let mut game = busy(&CAST[0]);
    (game.clip, game.velocity) = (WALK, Vec3::X * 0.5);
    game.actor.state.set_target(Effector::Hand(Side::Right), Goal::new(Vec3::X * 0.3).relative_to(1));
    game.wait(seconds);
    game
}

fn is_finite(value: &impl std::fmt::Debug) -> bool {
    let text = format!("{value:?}");
    !text.contains("NaN") && !text.contains("inf")
}

fn step(game: &mut Game, frame: &Frame) -> Report {
    let mut report = Report::default();
    let allocations = allocation_counter::measure(|| report = game.actor.step(&game.rig, frame, &strict(game.room)));
    assert!(allocations.count_total == 0 && game.actor.pose.iter().all(Transform::is_finite));
    report
}

/// The frame, with one number in it or in the pose replaced.
fn spoil(game: &mut Game, frame: Frame, case: usize, wild: f32) -> Frame {
    let parts = [Part::Hips, Part::LeftLowerLeg, Part::RightFoot, Part::Chest, Part::LeftLowerArm];
    let (root, joint) = (game.root, game.character.joint(parts[case % parts.len()]));
    match case {
        0..5 => game.actor.pose[joint].translation.x = wild,
        5..10 => game.actor.pose[joint].rotation.x = wild,
        10..15 => game.actor.pose[joint].scale.y = wild,
        15 => return frame.with_velocity(Vec3::X * wild),
        16 => return frame.with_blended_clip(WALK, wild, 1.0),
        17 => return frame.with_blended_clip(WALK, 0.3, wild),
        18 => return Frame::new(root, wild),
        19 => return Frame::new(root.with_scale(Vec3::new(1.0, wild, 1.0)), DT),
        20 => return Frame::new(Transform { translation: Vec3::Y * wild, ..root }, DT),
        _ => return Frame::new(Transform { rotation: [wild, 0.0, 0.0, 1.0].into(), ..root }, DT),
    }
    frame
}

#[test]
fn a_character_gets_over_one_wild_frame() {
    let mut clean = walking(0.5);
    let start = clean.clone();
    clean.wait(2.0 + DT);
    for (case, wild) in (0..22).flat_map(|case| FINITE.map(|wild| (case, wild))) {
        let mut game = start.clone();
        let frame = game.animate();
        let frame = spoil(&mut game, frame, case, wild);
        step(&mut game, &frame);
        assert!(game.rig.load_state(&game.rig.save_state(&game.actor.state)).is_ok(), "{case} {wild:e}");
        for index in 0..120 {
            // Smoothing would take many seconds to forget a larger number.
            if index == 30 && wild.abs() > 1e6 {
                game.actor.state.teleport();
            }
            let frame = game.animate();
            game.actor.pose.clone_from_slice(game.character.model.pose());
            game.character.model.clips()[WALK].sample_looped(game.time, &mut game.actor.pose);
            game.report = step(&mut game, &frame);
        }
        let off = [Part::Hips, Part::LeftFoot, Part::RightFoot].map(|part| game.at(part).distance(clean.at(part)));
        assert!(game.report.status() == Status::Stepped && is_finite(&game.report), "{case} {wild:e}");
        assert!(off.iter().all(|&off| off < 0.1), "{case} {wild:e}: {off:?}");
    }
}

/// The same bytes with a few replaced, and a checksum that agrees.
fn forged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 8].to_vec();
    let place = rng.usize(..body.len() - 4);
    match rng.u8(..4) {
        0 => body[place] = rng.u8(..),
        // The largest index that there is.
        1 => drop(body.splice(place..=place, [[0xff; 9].as_slice(), &[1]].concat())),
        _ => body[place..place + 4].copy_from_slice(&[f32::NAN, f32::INFINITY, -3e38][rng.usize(..3)].to_le_bytes()),
    }
    let sum = body
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    [body, sum.to_le_bytes().to_vec()].concat()
}

#[test]
fn a_forged_state_is_refused_or_leaves_the_pose_finite() {
    [(walking(0.8), 8000), (eventful(false), 2000), (eventful(true), 2000)].into_iter().for_each(forge);
}

fn forge((mut game, tries): (Game, usize)) {
    let (mut rng, mut loaded) = (Rng::with_seed(1), 0);
    let (bytes, pose) = (game.rig.save_state(&game.actor.state), game.actor.pose.clone());
    let (root, time) = (game.root, game.time);
    for _ in 0..tries {
        let Ok(state) = game.rig.load_state(&forged(&bytes, &mut rng)) else { continue };
        (game.actor.state, game.actor.pose, game.root, game.time, loaded) =
            (state, pose.clone(), root, time, loaded + 1);
        game.rig.restore(&game.actor.state, &mut game.actor.pose);
        assert!(game.actor.pose.iter().all(Transform::is_finite));
        for _ in 0..2 {
            let frame = game.animate();
            step(&mut game, &frame);
        }
    }
    assert!(loaded > tries * 5 / 12);
}

#[test]
fn a_file_whose_body_is_turned_by_no_rotation_is_refused() {
    let (rig, text) = (&CAST[0].rig, CAST[0].rig.to_json());
    let start = text.find(r#""to_model""#).unwrap();
    let start = start + text[start..].find(r#""rotation""#).unwrap();
    let rest = &text[start + text[start..].find(']').unwrap()..];
    let with = |rotation| Rig::from_json(rig.skeleton(), format!(r#"{}"rotation": [{rotation}{rest}"#, &text[..start]));
    assert!(with("0, 0.7071, 0, 0.7071").is_ok());
    for rotation in ["0, 0, 0, 0", "0, 1, 0, 1", "1e30, 0, 0, 1"] {
        assert!(with(rotation).unwrap_err().to_string().contains("at measured.feet: the measured body's rotation"));
    }
}
