//! Heads, eyes and turrets.

use std::f32::consts::PI;

use surefoot::{Effector, Frame, GazeJoint, GazeSettings, Joint, Part, Quat, Rig, Skeleton, Transform, Vec3};

use crate::cast::{CAST, DT, Game, IDLE, Room, WALK, heading};
use crate::measure::{BODY_JOLT, Jolts, LIMB_JOLT, degrees_between};

fn head_yaw(game: &Game) -> f32 {
    let facing = game.head_axis(Vec3::Z);
    facing.x.atan2(facing.z).to_degrees()
}

#[test]
fn the_head_faces_a_target_after_one_second_and_does_not_roll() {
    for (character, clip) in CAST.iter().flat_map(|character| [IDLE, WALK].map(|clip| (character, clip))) {
        let (mut worst, mut roll) = (0.0_f32, 0.0_f32);
        for (left, up) in [-70.0, -30.0, 0.0, 70.0].into_iter().flat_map(|left| [-35.0, 0.0, 35.0].map(|up| (left, up)))
        {
            // One target stays put, and the other keeps pace with the character.
            for (distance, pace) in [(8.0, 0.0), (1.0, 1.0)] {
                let mut game = character.play(clip);
                game.wait(0.3);
                let mut target = game.at(Part::Head) + heading(left, up) * distance;
                for frame in 1..=90 {
                    target += game.velocity * (DT * pace);
                    game.actor.state.set_target(Effector::Gaze, target);
                    game.step();
                    if frame >= 60 {
                        worst = worst.max(game.degrees_off(target));
                        roll = roll.max(game.head_axis(Vec3::X).y.abs().asin().to_degrees());
                        assert!(
                            (game.report.gaze_error().unwrap().to_degrees() - game.degrees_off(target)).abs() < 0.01
                        );
                    }
                }
            }
        }
        println!("{} clip {clip}: the head is within {worst:.2}° after a second, and rolls {roll:.2}°", character.name);
        assert!(worst < 1.0 && roll < 0.5);
    }
}

#[test]
fn taking_changing_and_losing_a_target_is_smooth_and_never_overshoots() {
    for character in CAST.iter() {
        let (mut game, mut jolts) = (character.play(IDLE), Jolts::default());
        game.watch(0.2, |game| jolts.observe(game));
        for left in [70.0_f32, -70.0, 3.0] {
            let (start, head) = (head_yaw(&game), game.at(Part::Head));
            game.actor.state.set_target(Effector::Gaze, head + heading(left, 20.0) * 50.0);
            game.watch(1.5, |game| {
                jolts.observe(game);
                assert!((head_yaw(game) - left) * (left - start).signum() < 0.2, "{}", character.name);
            });
        }
        game.actor.state.clear_target(Effector::Gaze);
        game.watch(2.0, |game| jolts.observe(game));
        println!("{}: the head jolts {:.1} m/s² between targets", character.name, jolts.head());
        assert!(jolts.head() < BODY_JOLT);
        assert!(
            [Part::Spine, Part::Neck, Part::Head]
                .map(|part| character.joint(part))
                .iter()
                .all(|&joint| game.actor.pose[joint] == game.animated[joint])
        );
    }
}

#[test]
fn the_clips_sway_stays_in_the_heads_position() {
    for character in CAST.iter() {
        let sway = |has_target: bool| {
            let (mut game, mut range) = (character.play(WALK), [f32::MAX, f32::MIN]);
            if has_target {
                game.actor.state.set_target(Effector::Gaze, Vec3::new(0.0, 1.6, 1000.0));
            }
            game.wait(1.0);
            game.watch(3.0, |game| range = [range[0].min(game.at(Part::Head).x), range[1].max(game.at(Part::Head).x)]);
            range[1] - range[0]
        };
        assert!((sway(true) / sway(false) - 1.0).abs() < 0.25, "{}: {} {}", character.name, sway(true), sway(false));
    }
}

#[test]
fn a_target_behind_does_not_swing_the_head_across() {
    for (give_up, expected) in [(PI, 70.0), (2.4, 0.0)] {
        let settings = GazeSettings::default().with_max_yaw(70.0_f32.to_radians()).with_give_up(give_up);
        let mut game = CAST[0].play_with(CAST[0].model.rig_builder().with_gaze(settings).build().unwrap(), IDLE);
        for period in [1, 40] {
            for frame in 0..240 {
                let left = if frame / period % 2 == 0 { 179.0 } else { -179.0 };
                game.actor.state.set_target(Effector::Gaze, Vec3::Y * 1.6 + heading(left, 0.0) * 5.0);
                game.step();
                assert!((head_yaw(&game) - expected).abs() < 3.0, "{}", head_yaw(&game));
            }
        }
    }
}

#[test]
fn a_target_that_circles_or_flies_through_never_whips_the_head() {
    let circling = |time: f32| heading(150.0 * time, 0.0) * 2.0;
    let through = |time: f32| Vec3::new(0.01, 0.0, 3.0 - 2.0 * time);
    let overhead = |time: f32| Vec3::new(0.01, 0.5, 3.0 - 2.0 * time);
    let paths: [&dyn Fn(f32) -> Vec3; 3] = [&circling, &through, &overhead];
    for (index, give_up) in (0..paths.len()).flat_map(|index| [(index, PI), (index, 2.4)]) {
        let rig = CAST[0].model.rig_builder().with_gaze(GazeSettings::default().with_give_up(give_up)).build().unwrap();
        let (mut game, mut facing) = (CAST[0].play_with(rig, IDLE), None);
        game.step();
        let head = game.at(Part::Head);
        game.watch(6.0, |game| {
            game.actor.state.set_target(Effector::Gaze, head + paths[index](game.time));
            let now = game.head_axis(Vec3::Z);
            let speed = degrees_between(facing.replace(now).unwrap_or(now), now) / DT;
            assert!(speed < 550.0, "{index} {give_up}: {speed}°/s at {}", game.time);
        });
    }
}

/// A line of joints up the Y axis, with two eyes on the last, and no legs.
fn tower(names: &[&str]) -> Skeleton {
    let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z));
    let line = names.iter().enumerate().map(|(index, &name)| Joint::new(name, index.checked_sub(1), at(0.0, 0.3, 0.0)));
    let eyes =
        [("eye.L", 0.03), ("eye.R", -0.03)].map(|(name, x)| Joint::new(name, Some(names.len() - 1), at(x, 0.05, 0.1)));
    Skeleton::new(line.chain(eyes)).unwrap()
}

/// The pose after looking at nothing for a frame, and then at each of `targets` for a frame.
fn aimed(rig: &Rig, targets: impl IntoIterator<Item = Vec3>, mut watch: impl FnMut(&[Transform])) -> Vec<Transform> {
    let (mut state, mut pose) = (rig.new_state(), rig.skeleton().rest_pose());
    for target in [None].into_iter().chain(targets.into_iter().map(Some)) {
        target.inspect(|&target| state.set_target(Effector::Gaze, target));
        rig.restore(&state, &mut pose);
        rig.step(&mut state, &mut pose, &Frame::new(Transform::IDENTITY, DT), &Room::default());
        watch(&pose);
    }
    pose
}

fn turned(local: &Transform) -> f32 {
    local.rotation.angle_to(Quat::IDENTITY).to_degrees()
}

#[test]
fn each_joint_takes_its_share_of_what_is_left_up_to_its_limit() {
    let joints = [
        GazeJoint::new("a").with_weight(0.25),
        GazeJoint::new("b").with_max_angle(10.0_f32.to_radians()),
        GazeJoint::new("c").with_weight(0.5),
        GazeJoint::new("d"),
    ];
    let rig = Rig::builder(&tower(&["a", "b", "c", "d"]))
        .with_gaze(GazeSettings::default().with_joints(joints))
        .build()
        .unwrap();
    let pose = aimed(&rig, [Vec3::Y * 1.2 + heading(80.0, 0.0) * 3.0; 120], |_| {});
    for (local, expected) in pose.iter().zip([20.0, 10.0, 25.0, 25.0]) {
        assert!((turned(local) - expected).abs() < 0.05, "{}", turned(local));
    }
}

#[test]
fn the_eyes_lead_the_head_and_the_body_follows() {
    let joints = [GazeJoint::new("a").with_weight(0.3), GazeJoint::new("b").with_weight(0.5), GazeJoint::new("c")];
    let settings = GazeSettings::default().with_joints(joints).with_eyes(["eye.L", "eye.R"].map(GazeJoint::new));
    let rig = Rig::builder(&tower(&["a", "b", "c"])).with_gaze(settings).build().unwrap();
    let (target, mut frames_before_half) = (Vec3::Y * 0.9 + heading(30.0, 0.0), [0; 3]);
    let pose = aimed(&rig, [target; 120], |pose| {
        for (count, (joint, half)) in frames_before_half.iter_mut().zip([(3, 15.0), (2, 15.0), (0, 4.5)]) {
            *count += usize::from(turned(&rig.skeleton().model_transform(pose, joint)) < half);
        }
    });
    let [eye, head, body] = frames_before_half;
    assert!(eye + 4 <= head && head + 4 <= body, "{frames_before_half:?}");
    for eye in [3, 4].map(|joint| rig.skeleton().model_transform(&pose, joint)) {
        assert!(degrees_between(eye.rotation * Vec3::Z, target - eye.translation) < 0.05);
    }
}

#[test]
fn a_turret_with_no_legs_tracks_right_round_on_its_hinges() {
    let joints = [GazeJoint::new("mount").with_hinge(Vec3::Y), GazeJoint::new("cradle").with_hinge(Vec3::Z)];
    let muzzle = Vec3::new(0.2, 0.0, 0.0);
    let settings =
        GazeSettings::default().with_joints(joints).with_aimer("gun").with_forward(Vec3::X).with_offset(muzzle);
    let rig = Rig::builder(&tower(&["mount", "cradle", "gun"])).with_gaze(settings.with_max_yaw(PI)).build().unwrap();
    assert!(rig.require_legs().unwrap_err().to_string().contains("no legs") && rig.warnings().is_empty());

    let (target, mut frame) = (|frame: usize| heading(1.5 * frame as f32, 30.0) * 6.0, 0);
    aimed(&rig, (1..600).map(target), |pose| {
        let gun = rig.skeleton().model_transform(pose, 2);
        let off = degrees_between(gun.rotation * Vec3::X, target(frame) - gun.transform_point(muzzle));
        assert!(frame < 70 || off < 0.2, "{off}° in frame {frame}");
        assert!((pose[0].rotation * Vec3::Y).distance(Vec3::Y) + (pose[1].rotation * Vec3::Z).distance(Vec3::Z) < 1e-5);
        frame += 1;
    });
}

#[test]
fn passing_under_or_close_by_a_target_does_not_jerk_the_head() {
    for (speed, above, aside) in
        [1.4, 4.0].into_iter().flat_map(|speed| [(speed, 1.0, 0.02), (speed, 0.4, 0.1), (speed, 0.0, 0.35)])
    {
        let (mut game, mut jolts) = (CAST[0].play(WALK), Jolts::default());
        game.velocity = Vec3::Z * speed;
        game.step();
        game.actor.state.set_target(Effector::Gaze, game.at(Part::Head) + Vec3::new(aside, above, 1.5 * speed));
        game.wait(1.0);
        let (mut facing, mut fastest) = (game.head_axis(Vec3::Z), 0.0_f32);
        game.watch(2.0, |game| {
            jolts.observe(game);
            fastest = fastest.max(degrees_between(std::mem::replace(&mut facing, game.head_axis(Vec3::Z)), facing));
        });
        assert!(
            fastest / DT < 550.0 && jolts.head() < LIMB_JOLT,
            "{speed} {above} {aside}: {fastest}° in a frame, {jolts}"
        );
    }
}
