//! What goes wrong in a running game, with every behaviour at work.

use surefoot::{
    ChainSettings, Effector, Frame, Goal, LineKind, Member, Part, Report, Side, Status, Transform, Vec3, Weight,
};

use crate::cast::{CAST, Character, DT, Game, IDLE, WALK, heading};
use crate::measure::degrees_between;

/// Standing on a raised floor with the left hand on a wall, looking aside, with the right arm as a chain.
pub fn busy(character: &Character) -> Game<'_> {
    let name = |part| character.rig.skeleton().path(character.joint(part));
    let arm = ChainSettings::new(name(Part::RightUpperArm), name(Part::RightHand));
    let mut game = character.play_with(character.model.rig_builder().with_chain("arm", arm).build().unwrap(), IDLE);
    game.room.floor = 0.05;
    game.step();
    game.raise_wall(0.33, 0.0);
    let (head, shoulder) = (game.at(Part::Head), game.at(Part::RightUpperArm));
    game.actor.state.set_target(Effector::Gaze, head + heading(50.0, 10.0) * 3.0);
    game.actor.state.set_target(Effector::Chain(0), shoulder + heading(-80.0, -20.0) * 0.4);
    game.actor.state.set_target(Effector::Reach(Part::Head), head - Vec3::Y * 0.03);
    game
}

fn furthest(a: &Game, b: &Game) -> f32 {
    let distance = |joint| a.world_transform(joint).translation.distance(b.world_transform(joint).translation);
    (0..a.actor.pose.len()).map(distance).fold(0.0, f32::max)
}

#[test]
fn joints_that_the_host_never_rewrites_do_not_feed_back() {
    let mut game = busy(&CAST[0]);
    let (frame, weights) =
        (game.animate(), [Weight::Feet, Weight::Reach, Weight::Gaze, Weight::Chain(0), Weight::Hands]);
    game.actor.step(&game.rig, &frame, &game.room);
    let mut hold = |weight: f32, frames: usize| {
        weights.into_iter().for_each(|which| game.actor.state.set_weight(which, weight));
        for _ in 0..frames {
            game.actor.animate(&game.rig, |_| {});
            game.actor.step(&game.rig, &frame, &game.room);
        }
        game.actor.pose.clone()
    };
    let (early, late, off) = (hold(0.5, 500), hold(0.5, 500), hold(0.0, 70));
    assert!(early == late);
    assert!(late != off && off == game.animated);
}

#[test]
fn a_hand_on_the_other_hands_prop_is_never_late() {
    for (character, [holder, follower]) in
        CAST.iter().flat_map(|character| [(character, Side::BOTH), (character, [Side::Right, Side::Left])])
    {
        let mut game = character.play(WALK);
        game.velocity = Vec3::Z * 6.0;
        // A walk that is stretched to this speed would crouch out of reach of the prop.
        game.actor.state.set_weight(Weight::Feet, 0.0);
        game.animate();
        let chest = game.animated_at(Part::Neck) - game.root.translation;
        let (joint, palm) = game.rig.palm(holder).unwrap();
        let grip = palm.transform_point(Vec3::Z * (0.05 / game.world_transform(joint).scale.x));
        game.actor.state.set_target(Effector::Hand(follower), Goal::new(grip).relative_to(joint));
        for frame in 0..60 {
            let root = game.root.translation + game.velocity * DT;
            let held = root + chest + Vec3::new(0.0, -0.2 + 0.1 * (frame as f32 * 0.2).sin(), 0.28);
            game.actor.state.set_target(Effector::Hand(holder), held);
            game.actor.state.set_target(Effector::Gaze, root + Vec3::new(2.0, 1.5, 2.0));
            game.step();
            let misses = [(holder, held), (follower, game.world_transform(joint).transform_point(grip))];
            let misses = misses.map(|(side, point)| game.palm(side).translation.distance(point));
            assert!(misses[0].max(misses[1]) < 1e-3, "{} frame {frame}: {misses:?}", character.name);
            assert!(game.degrees_off(root + Vec3::new(2.0, 1.5, 2.0)) < 0.5, "frame {frame}");
        }
    }
}

#[test]
fn half_is_done_after_a_half_life_at_any_frame_rate() {
    let mut rig = CAST[0].rig.clone();
    for name in ["fade_half_life", "gaze.half_life"] {
        rig.set(name, 0.1).unwrap();
    }
    for rate in [15.0_f32, 30.0, 60.0, 144.0, 240.0] {
        let mut game = CAST[0].play_with(rig.clone(), IDLE);
        let frame = game.animate();
        let step = |game: &mut Game, dt: f32| {
            game.actor.animate(&rig, |_| {});
            game.actor.step(&rig, &Frame::new(game.root, dt), &game.room);
            (game.actor.state.faded_weight(Weight::Feet), game.head_axis(Vec3::Z))
        };
        game.actor.step(&rig, &frame, &game.room);
        let start = game.head_axis(Vec3::Z);
        let goal = crate::cast::yaw(30.0) * start;
        game.actor.state.set_weight(Weight::Feet, 0.0);
        game.actor.state.set_target(Effector::Gaze, goal * 1e4);
        assert_eq!(step(&mut game, 0.0).0, 1.0);
        let mut left = 0.1_f32;
        while left > 1e-6 {
            step(&mut game, left.min(1.0 / rate));
            left -= 1.0 / rate;
        }
        let (weight, facing) = step(&mut game, 0.0);
        assert!((weight - 0.5).abs() < 1e-3 && (degrees_between(start, facing) - 15.0).abs() < 0.1, "{rate}");
        let (weight, facing) = step(&mut game, 1.0);
        assert!(weight == 0.0 && degrees_between(goal, facing) < 0.05, "{rate}");
    }
}

#[test]
fn the_whole_rig_moves_alike_at_any_frame_rate() {
    let after = |rate: f32, seconds: f32| {
        let mut game = busy(&CAST[0]);
        game.dt = 1.0 / rate;
        game.wait(seconds);
        game
    };
    for rate in [15.0, 30.0, 240.0] {
        assert!(furthest(&after(rate, 2.0), &after(60.0, 2.0)) < 0.03, "{rate}");
    }
    assert!(after(1.0, 3.0).lie(Side::Left, after(1.0, 0.0).room.wall.unwrap()).is_flat());
}

#[test]
fn a_frame_of_nan_changes_nothing() {
    let (mut clean, nan) = (busy(&CAST[0]), Vec3::ONE * f32::NAN);
    clean.wait(0.3);
    for case in 0..5 {
        let mut game = clean.clone();
        let (mut frame, finger) = (Frame::new(game.root, DT), game.character.joint(Part::LeftIndexDistal));
        let (mut pose, target) = (game.animated.clone(), game.actor.state.target(Effector::Gaze).unwrap());
        match case {
            0 => frame = Frame::new(Transform::from_translation(nan), DT),
            1 => frame = Frame::new(game.root, f32::NAN),
            2 => pose[finger].translation = nan,
            3 => game.actor.state.set_target(Effector::Gaze, nan),
            _ => game.actor.state.set_target(Effector::Gaze, target.relative_to(usize::MAX)),
        }
        let before = format!("{pose:?}");
        assert_eq!(game.rig.step(&mut game.actor.state, &mut pose, &frame, &game.room).status(), Status::BadInput);
        game.actor.state.set_target(Effector::Gaze, target);
        assert!(format!("{pose:?}") == before && game.actor.state == clean.actor.state, "{case}");
    }
}

#[test]
fn the_frame_after_a_teleport_to_the_end_of_the_world_is_right() {
    let mut clean = busy(&CAST[0]);
    clean.wait(2.0);
    let mut game = clean.clone();
    game.root.translation = Vec3::ONE * 3e30;
    game.step();
    assert!(game.actor.pose.iter().all(Transform::is_finite));
    game.root.translation = Vec3::ZERO;
    game.step();
    clean.step();
    clean.actor.state.teleport();
    clean.step();
    assert!(furthest(&game, &clean) < 1e-3, "{}", furthest(&game, &clean));
    assert!(game.lie(Side::Left, game.room.wall.unwrap()).is_flat() && game.report.gaze_error().unwrap() < 1e-3);
}

#[test]
fn a_hand_is_as_steady_ten_kilometres_out() {
    let mut game = CAST[0].play(IDLE);
    game.root.translation = Vec3::new(1e4, 0.0, -1e4);
    game.step();
    game.raise_wall(0.33, 15.0);
    game.wait(2.0);
    let wrist =
        |game: &Game| game.rig.skeleton().model_transform(&game.actor.pose, game.character.joint(Part::LeftHand));
    let start = wrist(&game).translation;
    game.watch(6.0, |game| assert!(wrist(game).translation.distance(start) < 1e-3));
}

#[test]
fn a_crowd_a_restored_state_and_debug_lines_give_the_same_bits() {
    let mut game = busy(&CAST[0]);
    game.wait(0.3);
    let bytes = game.rig.save_state(&game.actor.state);
    let mut others = vec![(game.rig.load_state(&bytes).unwrap(), game.actor.pose.clone(), Report::default()); 20];
    assert!(others[0].0 == game.actor.state);
    let mut kinds = Vec::new();
    for _ in 0..60 {
        let frame = game.animate();
        let report =
            game.rig.step_with_lines(&mut game.actor.state, &mut game.actor.pose, &frame, &game.room, |line| {
                kinds.push(line.kind)
            });
        others.iter_mut().for_each(|(_, pose, _)| pose.clone_from(&game.animated));
        game.rig.step_crowd(
            others.iter_mut().map(|(state, pose, report)| Member::new(state, pose, frame.clone(), report)),
            &game.room,
        );
        assert!(
            others.iter().all(|other| (&other.0, &other.1, &other.2) == (&game.actor.state, &game.actor.pose, &report))
        );
    }
    assert!(
        [LineKind::Ray, LineKind::Hit, LineKind::Sole, LineKind::Target, LineKind::Sight]
            .iter()
            .all(|kind| kinds.contains(kind))
    );
}

#[test]
fn damaged_or_foreign_state_is_refused() {
    let game = busy(&CAST[0]);
    let bytes = game.rig.save_state(&game.actor.state);
    for place in (0..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(game.rig.load_state(&damaged).is_err() && game.rig.load_state(&bytes[..place]).is_err());
    }
    assert!(CAST[0].rig.load_state(&bytes).unwrap_err().to_string().contains("another kind of character"));
}

#[test]
fn stepping_setting_and_rolling_back_allocate_nothing() {
    let mut game = busy(&CAST[0]);
    let mut saved = game.actor.state.clone();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..90 {
            game.rig.set_for(&mut game.actor.state, "gaze.weight", 0.9).unwrap();
            saved.clone_from(&game.actor.state);
            game.step();
            game.rig.step_with_lines(&mut saved, &mut game.animated, &Frame::new(game.root, DT), &game.room, |_| {});
        }
    });
    assert_eq!(allocations.count_total, 0);
}
