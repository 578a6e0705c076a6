//! The behaviours together, on any rig, under weights.

use surefoot::{
    ClipWeights, Effector, EventKind, Frame, Goal, Grip, Impulse, Interaction, Joint, Part, Quat, Rig, RigSettings,
    Side, Skeleton, Transform, Vec3, Weight,
};

use crate::cast::{CAST, DT, IDLE, Room, WALK, heading};
use crate::measure::HANDS;
use crate::running::busy;

#[test]
fn hands_and_gaze_leave_the_legs_bit_for_bit() {
    for (character, clip) in CAST.iter().flat_map(|character| [IDLE, WALK].map(|clip| (character, clip))) {
        let (mut plain, mut game) = (character.play(clip), character.play(clip));
        plain.step();
        game.step();
        game.raise_wall(0.5, 90.0);
        game.actor.state.set_target(Effector::Gaze, Vec3::new(5.0, 4.0, 4.0));
        game.watch(2.0, |game| {
            plain.step();
            assert!(
                game.rig.legs().flatten().all(|&joint| game.world_transform(joint) == plain.world_transform(joint))
            );
        });
        assert!(game.report.is_touching(Side::Left), "{} {clip}", character.name);
    }
}

#[test]
fn each_behaviour_holds_after_those_that_follow_it() {
    for character in CAST.iter() {
        let mut game = busy(character);
        let mut idle = busy(character);
        let effectors = [Effector::Gaze, Effector::Chain(0), Effector::Reach(Part::Head)];
        effectors.into_iter().for_each(|effector| idle.actor.state.clear_target(effector));
        game.wait(2.0);
        idle.wait(2.0);
        assert!([Part::LeftFoot, Part::RightFoot].iter().all(|&foot| game.at(foot).distance(idle.at(foot)) < 3e-3));
        assert!(game.report.reach(Effector::Reach(Part::Head)).unwrap().distance < 0.01);
        assert!(game.report.gaze_error().unwrap() < 1e-3);
        let chain = game.actor.state.target(Effector::Chain(0)).unwrap().position();
        assert!(
            game.report.reach(Effector::Chain(0)).unwrap().reached() && game.at(Part::RightHand).distance(chain) < 1e-3
        );
        assert!(game.lie(Side::Left, game.room.wall.unwrap()).is_flat());
    }
}

#[test]
fn the_whole_body_reaches_the_floor_on_planted_feet() {
    let mut game = CAST[0].play(IDLE);
    game.step();
    let (foot, point) = (game.at(Part::LeftFoot), Vec3::new(-0.2, 0.3, 0.4));
    game.actor.state.set_target(Effector::Reach(Part::RightHand), point);
    game.watch(2.0, |game| assert!(game.at(Part::LeftFoot).distance(foot) < 3e-3));
    assert!(game.at(Part::RightHand).distance(point) < 0.02);
}

#[test]
fn footsteps_alternate_and_lie_on_the_ground() {
    let (mut game, mut landings) = (CAST[0].play(WALK), Vec::new());
    game.room.floor = 0.1;
    game.wait(0.5);
    game.watch(4.0, |game| {
        for event in game.report.events() {
            if let EventKind::FootPlanted(leg) = event.kind {
                assert!((event.position.y - 0.1).abs() < 1e-3 && event.normal.y > 0.999);
                assert!(event.position.distance(game.at([Part::LeftFoot, Part::RightFoot][leg])) < 0.3);
                landings.push(leg);
            }
        }
    });
    assert!(landings.len() >= 6 && landings.windows(2).all(|pair| pair[0] != pair[1]), "{landings:?}");
}

#[test]
fn a_clip_or_a_part_of_one_sets_weights() {
    let sword_arm = ClipWeights::new("idle").with_span(2.0, 4.0).with_weight("hands.right.walls", 0.0);
    let slide = ClipWeights::new("walk").with_weight("feet.lock", 0.0);
    let settings = RigSettings::default().with_clip_weights(sword_arm).with_clip_weights(slide);
    let mut game = CAST[0].play_with(CAST[0].model.rig_builder().with_settings(settings).build().unwrap(), IDLE);
    game.step();
    game.raise_wall(0.33, 0.0);
    for expected in [true, false, true, true, false] {
        game.wait(1.95);
        assert_eq!(Side::BOTH.map(|side| game.report.is_touching(side)), [true, expected], "{}", game.time);
    }
    let blend = Frame::new(game.root, 2.0).with_blended_clip(IDLE, 0.0, 3.0).with_blended_clip(WALK, 0.0, 1.0);
    game.actor.step(&game.rig, &blend, &game.room);
    assert_eq!(game.actor.state.faded_weight(Weight::Locks), 0.75);
    game.actor.step(&game.rig, &blend.with_layer(WALK, 0.0, 0.5), &game.room);
    assert_eq!(game.actor.state.faded_weight(Weight::Locks), 0.375);
}

/// Where the hands, elbows and fingers end up, and a point ahead of the head, for a mannequin with other joint axes.
fn braced_with(change: impl Fn(usize) -> Quat, armature: Vec3, picks_up: bool) -> Vec<Vec3> {
    let mannequin = &CAST[0];
    let turned = |(index, joint): (usize, &Joint)| {
        let undo = joint.parent.map_or(Quat::IDENTITY, |parent| change(parent).inverse());
        let rest = Transform::new(undo * joint.rest.translation / armature.y, undo * change(index));
        Joint::new(&joint.name, joint.parent, if index == 0 { rest.with_scale(armature) } else { rest })
    };
    let skeleton = Skeleton::new(mannequin.rig.skeleton().joints().iter().enumerate().map(turned)).unwrap();
    let rig = Rig::builder(&skeleton).with_humanoid(mannequin.rig.humanoid().unwrap().clone()).build().unwrap();
    let (mut state, mut pose) = (rig.new_state(), skeleton.rest_pose());
    let mirror = |point: Vec3| Vec3::new(point.x * armature.x.signum(), point.y, point.z);
    state.set_target(Effector::Gaze, mirror(Vec3::Y * 1.6 + heading(40.0, 20.0)));
    let room = Room { floor: 0.0, wall: Some(Transform::from_translation(Vec3::Z * 0.33)) };
    if picks_up {
        let bar = Goal::palm_on(mirror(Vec3::new(0.3, 0.4, 0.2)), Vec3::Y, Vec3::Z).with_grip(Grip::Bar(0.02));
        state.interact(Interaction::new(Side::Left, bar).with_time(0.2)).unwrap();
        state.add_impulse(Impulse::new(Part::RightUpperArm, Vec3::Z * -0.1).with_duration(2.0)).unwrap();
    }
    for _ in 0..if picks_up { 40 } else { 1 } {
        rig.restore(&state, &mut pose);
        rig.step(&mut state, &mut pose, &Frame::new(Transform::IDENTITY, DT), &room);
    }
    assert_eq!(state.is_holding(Side::Left), picks_up);
    assert!(pose.iter().zip(skeleton.joints()).all(|(local, joint)| local.scale == joint.rest.scale));

    let head = mannequin.joint(Part::Head);
    let nose = skeleton.model_transform(&pose, head).transform_point(change(head).inverse() * Vec3::Z / armature.y);
    let parts = HANDS.into_iter().chain([
        Part::LeftLowerArm,
        Part::LeftIndexDistal,
        Part::LeftThumbDistal,
        Part::RightThumbDistal,
    ]);
    parts
        .map(|part| skeleton.model_transform(&pose, mannequin.joint(part)).translation)
        .chain([nose])
        .map(mirror)
        .collect()
}

#[test]
fn bone_axes_units_and_mirrors_change_nothing() {
    [false, true].into_iter().for_each(compare_armatures);
}

fn compare_armatures(picks_up: bool) {
    let usual = braced_with(|_| Quat::IDENTITY, Vec3::ONE, picks_up);
    for (seed, armature) in
        [Vec3::ONE, Vec3::ONE * 0.01, Vec3::ONE * 100.0, Vec3::new(-1.0, 1.0, 1.0)].into_iter().enumerate()
    {
        let random = |joint: usize| {
            let mut rng = fastrand::Rng::with_seed((100 * seed + joint) as u64);
            if joint == 0 { Quat::IDENTITY } else { Quat::from([(); 4].map(|()| rng.f32() - 0.5)).normalize() }
        };
        for (point, usual) in braced_with(random, armature, picks_up).into_iter().zip(&usual) {
            assert!(point.distance(*usual) < 1e-3, "{armature:?}: {point:?} is not {usual:?}");
        }
    }
}
