//! Hands on walls, doors and targets.

use surefoot::{
    Effector, EventKind, Frame, Goal, HandsSettings, Joint, MeshWorld, Part, ReachStatus, Rig, Side, Skeleton,
    SkinPoint, Transform, Vec3, Weapon, Weight,
};
use surefoot_stage::levels::Terrain;

use crate::cast::{CAST, Character, DT, Game, IDLE, Room, WALK, WALL, heading, yaw};
use crate::measure::{ELBOWS, HANDS, Jolts, LIMB_JOLT, degrees_between};

#[test]
fn hands_lie_flat_on_a_wall_whatever_the_gaze_does() {
    for character in CAST.iter() {
        let (mut tilt, mut nearest, mut median, mut slide) = (0.0_f32, [f32::MAX, f32::MIN], 0.0_f32, 0.0_f32);
        for (turn, look) in
            [-20.0, 0.0, 20.0].into_iter().flat_map(|turn| [None, Some(-70.0), Some(70.0)].map(|look| (turn, look)))
        {
            let mut game = character.play(IDLE);
            game.wait(0.2);
            game.raise_wall(0.33, turn);
            let target = look.map(|left| game.at(Part::Head) + heading(left, left / 2.0) * 2.0);
            target.inspect(|&target| game.actor.state.set_target(Effector::Gaze, target));
            game.wait(1.5);
            let spots = Side::BOTH.map(|side| game.palm(side).translation);
            for (side, spot) in Side::BOTH.into_iter().zip(spots).cycle().take(12) {
                game.wait(0.5);
                let lie = game.lie(side, game.room.wall.unwrap());
                assert!(
                    lie.is_flat() && game.report.is_touching(side),
                    "{} {side:?} {turn} {look:?}: {lie:?}",
                    character.name
                );
                assert!(target.is_none_or(|target| game.degrees_off(target) < 1.0));
                (tilt, median) = (tilt.max(lie.tilt), median.max(lie.median));
                nearest = [nearest[0].min(lie.nearest), nearest[1].max(lie.nearest)];
                slide = slide.max(game.palm(side).translation.distance(spot));
            }
        }
        let ([nearest, furthest], median, slide) = (nearest.map(|gap| gap * 1e3), median * 1e3, slide * 1e3);
        println!(
            "{}: palm tilt {tilt:.1}°, nearest vertex {nearest:.1} to {furthest:.1} mm, median {median:.0} mm, slide {slide:.1} mm",
            character.name
        );
        assert!(slide < 5.0);
    }
}

#[test]
fn braced_fingers_point_up_and_elbows_down_and_out() {
    for character in CAST.iter() {
        let mut game = character.play(IDLE);
        game.step();
        game.raise_wall(0.33, 0.0);
        game.wait(1.5);
        for (side, outward) in Side::BOTH.into_iter().zip([Vec3::X, -Vec3::X]) {
            let tip = [Part::LeftMiddleDistal, Part::RightMiddleDistal][side as usize];
            let (wrist, elbow) = (game.at(HANDS[side as usize]), game.at(ELBOWS[side as usize]));
            assert!(degrees_between(game.at(tip) - wrist, Vec3::Y) < 15.0, "{}", character.name);
            assert!(elbow.y < wrist.y - 0.1 && (elbow - wrist).dot(outward) > 0.0, "{}", character.name);
        }
    }
}

#[test]
fn with_no_wall_in_reach_the_arms_are_the_clips_bit_for_bit() {
    for character in CAST.iter() {
        let mut game = character.play(IDLE);
        game.step();
        for distance in [5.0, 0.75] {
            game.raise_wall(distance, 0.0);
            game.watch(1.0, |game| assert!(game.arms_are_the_clips(), "{}", character.name));
        }
        game.raise_wall(0.33, 0.0);
        game.wait(1.0);
        assert!(!game.arms_are_the_clips());
        game.room.wall = None;
        game.wait(1.3);
        assert!(game.arms_are_the_clips());
    }
}

#[test]
fn hands_neither_pop_nor_go_through_the_wall_as_they_start_and_stop() {
    for character in CAST.iter() {
        let (mut game, mut jolts, mut deepest, mut events) =
            (character.play(IDLE), Jolts::default(), 1.0_f32, Vec::new());
        game.step();
        game.raise_wall(0.33, 0.0);
        let (wall, mut frame) = (game.room.wall, 0);
        for (has_wall, weight) in [(true, 1.0), (false, 1.0), (true, 1.0), (true, 0.0), (true, 1.0)] {
            game.room.wall = wall.filter(|_| has_wall);
            game.actor.state.set_weight(Weight::Hands, weight);
            game.watch(1.5, |game| {
                jolts.observe(game);
                events.extend(game.report.events().iter().filter(|event| event.surface == WALL).copied());
                frame += 1;
                if frame % 3 == 0 {
                    deepest = deepest.min(game.lie(Side::BOTH[frame % 2], wall.unwrap()).nearest);
                }
            });
        }
        println!(
            "{}: arms jolt {:.0} m/s² as hands start and stop, and sink {:.1} mm",
            character.name,
            jolts.arms(),
            -deepest * 1e3
        );
        assert!(jolts.arms() < LIMB_JOLT && deepest > -0.005);
        let count = |kind| events.iter().filter(|event| event.kind == kind).count();
        assert_eq!([EventKind::HandTouched(Side::Left), EventKind::HandReleased(Side::Right)].map(count), [3, 2]);
        assert!(
            events
                .iter()
                .all(|event| (event.position.z - wall.unwrap().translation.z).abs() < 1e-3 && event.normal.z < -0.99)
        );
    }
}

#[test]
fn hands_are_out_in_time_at_any_speed_of_approach() {
    for (character, speed) in CAST.iter().flat_map(|character| [0.5, 1.4, 4.0].map(|speed| (character, speed))) {
        let mut game = character.play(WALK);
        game.velocity = Vec3::Z * speed;
        game.step();
        game.raise_wall(5.0, 0.0);
        let wall = game.room.wall.unwrap();
        while wall.translation.z - game.shoulders().z > 0.33 {
            assert!(game.arms_are_the_clips() || wall.translation.z - game.shoulders().z < 0.8 + 0.7 * speed);
            game.step();
        }
        for side in Side::BOTH {
            let lie = game.lie(side, wall);
            assert!((-0.005..0.04).contains(&lie.nearest) && lie.tilt < 15.0, "{} at {speed}: {lie:?}", character.name);
        }
    }
}

#[test]
fn a_hand_glides_along_a_wall_and_is_planted_again_when_the_body_stops() {
    for character in CAST.iter() {
        let (mut game, mut jolts) = (character.play(IDLE), Jolts::default());
        game.step();
        game.raise_wall(0.55, 90.0);
        game.wait(1.5);
        let (start, mut time) = (game.palm(Side::Left).translation, 0.0_f32);
        game.watch(4.0, |game| {
            time += game.dt;
            game.velocity = Vec3::Z * (4.0 * time.min(3.0 - time)).clamp(0.0, 1.2);
            jolts.observe(game);
            let lead = game.palm(Side::Left).translation.z - game.at(Part::LeftUpperArm).z;
            assert!(
                game.report.is_touching(Side::Left) && !game.report.is_touching(Side::Right),
                "{} {time}",
                character.name
            );
            assert!((-0.2..0.3).contains(&lead), "{} {time} {lead}", character.name);
        });
        let end = game.palm(Side::Left).translation;
        game.wait(2.0);
        assert!(end.z > start.z + 3.0 && game.palm(Side::Left).translation.distance(end) < 0.005);
        assert!(
            game.lie(Side::Left, game.room.wall.unwrap()).is_flat() && jolts.arms() < LIMB_JOLT,
            "{}",
            jolts.arms()
        );
    }
}

#[test]
fn in_a_corner_or_at_a_gap_a_palm_is_on_a_real_surface() {
    let floor = || Terrain::new().floor(5.0);
    let corner = floor().wall(-2.0..2.0, 0.35..1.0, 2.5).wall(0.5..1.0, -2.0..2.0, 2.5);
    let gap = floor().wall(-2.0..0.2, 0.33..0.6, 2.5).wall(0.34..2.0, 0.33..0.6, 2.5);
    let step = floor().wall(-2.0..0.25, 0.42..0.6, 2.5).wall(0.25..2.0, 0.3..0.6, 2.5);
    for (index, terrain) in [corner, gap, step].iter().enumerate() {
        let world: MeshWorld = terrain.level().unwrap().world().unwrap();
        for turn in [-15.0, 0.0, 20.0] {
            let mut game = CAST[0].play(IDLE);
            game.root.rotation = yaw(turn);
            (0..120).for_each(|_| game.step_in(&world));
            let palm = game.palm(Side::Left);
            let ray = surefoot::Ray::new(palm.translation, palm.rotation * Vec3::Z, 0.01);
            let hit = surefoot::World::cast_ray(&world, &ray).unwrap_or_else(|| panic!("{index} {turn}: {palm:?}"));
            assert!(hit.distance < 0.004 && hit.normal.dot(ray.direction).abs() > 0.999, "{index} {turn}");
        }
    }
}

/// The right hand on a closed door, whose hinge is this far to the left of the palm.
fn at_door(character: &Character, hinge: f32) -> Game<'_> {
    let mut game = character.play(IDLE);
    game.actor.state.set_weight(Weight::Hand(Side::Left), 0.0);
    // The body will be slid along in its idle, which would make locked feet drag the hips down.
    game.actor.state.set_weight(Weight::Feet, 0.0);
    game.step();
    game.raise_wall(0.3, 0.0);
    let mut rehearsal = game.clone();
    rehearsal.wait(2.0);
    game.room.wall.as_mut().unwrap().translation.x = rehearsal.palm(Side::Right).translation.x + hinge;
    game.wait(2.0);
    game
}

/// The door opens, and the character keeps up with it as far as `follows`. Returns the palm's slide and tilt.
fn swing_door(game: &mut Game, follows: f32, mut before_step: impl FnMut(&mut Game, Transform)) -> [f32; 2] {
    let (palm, closed) = (game.palm(Side::Right).translation, game.room.wall.unwrap());
    let hinge = closed.translation.x - palm.x;
    let (spot, start) = (closed.inverse().transform_point(palm), game.root.translation);
    let mut worst = [0.0_f32; 2];
    for frame in 0..120 {
        let share = (frame as f32 / 90.0).min(1.0);
        let door = Transform { rotation: yaw(hinge.signum() * 60.0 * share * share * (3.0 - 2.0 * share)), ..closed };
        game.root.translation = start + (door.transform_point(spot) - palm) * follows;
        before_step(game, door * Transform::from_translation(spot));
        game.room.wall = Some(door);
        game.step();
        let lie = game.lie(Side::Right, door);
        assert!(lie.is_flat(), "{} frame {frame}: {lie:?}", game.character.name);
        worst = [
            worst[0].max(game.palm(Side::Right).translation.distance(door.transform_point(spot))),
            worst[1].max(lie.tilt),
        ];
    }
    worst
}

#[test]
fn a_palm_stays_flat_on_its_spot_on_a_swinging_door() {
    for character in CAST.iter() {
        let braced = [(-0.1, 0.0), (-0.6, 1.0), (0.6, 1.0)]
            .map(|(hinge, follows)| swing_door(&mut at_door(character, hinge), follows, |_, _| {}));

        let mut game = at_door(character, -0.6);
        let on_spot = |spot: Transform| Goal::palm_on(spot.translation, spot.rotation * -Vec3::Z, Vec3::Y);
        game.actor.state.set_target(Effector::Hand(Side::Right), on_spot(game.palm(Side::Right)));
        game.wait(1.5);
        let sent = swing_door(&mut game, 0.9, |game, spot| {
            game.actor.state.set_target(Effector::Hand(Side::Right), on_spot(spot))
        });

        let [slide, tilt] = braced.into_iter().fold(sent, |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        println!("{}: on a door the palm slides {:.2} mm and tilts {tilt:.1}°", character.name, slide * 1e3);
        assert!(slide < 0.005, "{braced:?} {sent:?}");
    }
}

#[test]
fn targets_are_taken_changed_and_lost_smoothly_and_reported() {
    for character in CAST.iter() {
        let (mut game, mut jolts, hand) = (character.play(IDLE), Jolts::default(), Effector::Hand(Side::Left));
        game.step();
        let shoulder = game.at(Part::LeftUpperArm);
        let goals = [
            (Goal::new(shoulder + heading(0.0, 10.0) * 0.45), ReachStatus::Reached),
            (Goal::palm_on(shoulder + heading(60.0, 0.0) * 0.4, -heading(60.0, 0.0), Vec3::Y), ReachStatus::Reached),
            (Goal::new(shoulder + heading(-20.0, -30.0) * 0.4).with_pole(shoulder + Vec3::X), ReachStatus::Reached),
            (Goal::new(shoulder + heading(0.0, 0.0) * 0.8), ReachStatus::OutOfReach),
        ];
        for (goal, status) in goals {
            game.actor.state.set_target(hand, goal);
            game.watch(1.5, |game| jolts.observe(game));
            let (reach, miss) =
                (game.report.reach(hand).unwrap(), game.palm(Side::Left).translation.distance(goal.position()));
            assert!(
                reach.status == status && (reach.distance - miss).abs() < 1e-4,
                "{} {goal:?} {reach:?}",
                character.name
            );
        }
        game.actor.state.clear_target(hand);
        game.watch(1.5, |game| jolts.observe(game));
        println!("{}: arms jolt {:.0} m/s² between targets", character.name, jolts.arms());
        assert!(jolts.arms() < LIMB_JOLT && game.arms_are_the_clips());
    }
}

#[test]
fn settings_move_the_hand_and_limit_the_wrist() {
    let braced = |settings: HandsSettings| {
        let mut game = CAST[0].play_with(CAST[0].model.rig_builder().with_hands(settings).build().unwrap(), IDLE);
        game.step();
        game.raise_wall(0.42, 0.0);
        game.wait(2.0);
        (
            game.lie(Side::Left, game.room.wall.unwrap()),
            game.report.is_touching(Side::Left),
            game.palm(Side::Left).translation,
        )
    };
    let (usual, _, spot) = braced(HandsSettings::default());
    assert!((braced(HandsSettings::default().with_offset(0.104)).0.nearest - usual.nearest - 0.054).abs() < 2e-3);
    assert!(!braced(HandsSettings::default().with_reach(0.6)).1);
    assert!(braced(HandsSettings::default().with_max_wrist(0.3)).0.tilt > 20.0);
    assert!(braced(HandsSettings::default().with_rays(1)).2.x < spot.x - 0.02);
    assert!(braced(HandsSettings::default().with_height(0.2)).2.y > spot.y + 0.1);
}

#[test]
fn an_arm_that_is_raised_or_armed_leaves_a_wall_alone() {
    for character in CAST.iter() {
        let (mut game, elbow) = (character.play(IDLE), character.joint(ELBOWS[1]));
        game.step();
        game.raise_wall(0.33, 0.0);
        game.wait(1.0);
        let mut guard = game.clone();
        guard.actor.state.set_target(Effector::Hand(Side::Right), guard.shoulders() + Vec3::new(-0.1, 0.1, 0.25));
        guard.wait(1.5);
        for frame in 0..60 {
            let step = game.animate();
            for joint in [character.joint(Part::RightUpperArm), elbow] {
                (game.actor.pose[joint], game.animated[joint]) = (guard.actor.pose[joint], guard.actor.pose[joint]);
            }
            game.report = game.actor.step(&game.rig, &step, &game.room);
            assert!(frame < 20 || game.arms_are_the_clips(), "{} {frame}", character.name);
        }
        game.actor.state.set_weapon(Weapon::new(character.joint(HANDS[1]), Transform::IDENTITY));
        game.wait(2.0);
        assert_eq!(Side::BOTH.map(|side| game.report.is_touching(side)), [true, false], "{}", character.name);
    }
}

#[test]
fn a_hand_whose_mesh_has_a_sword_leaves_a_wall_alone_even_by_its_rig_file() {
    let (hand, mut joints) = (CAST[0].joint(HANDS[1]), CAST[0].rig.skeleton().joints().to_vec());
    let tip = CAST[0].rig.skeleton().model_transform(&[], hand).translation + Vec3::Z * 0.8;
    let mut skin = CAST[0].model.skin_points();
    skin.push(SkinPoint::rigid(tip, joints.len()));
    joints.push(Joint::new("sword", Some(hand), Transform::IDENTITY));
    let skeleton = Skeleton::new(joints).unwrap();
    let measured = Rig::builder(&skeleton).with_skin(&skin).build().unwrap();
    for rig in [Rig::from_json(&skeleton, measured.to_json()).unwrap(), measured] {
        let room = Room { floor: 0.0, wall: Some(Transform::from_translation(Vec3::Z * 0.33)) };
        let report =
            rig.step(&mut rig.new_state(), &mut skeleton.rest_pose(), &Frame::new(Transform::IDENTITY, DT), &room);
        assert_eq!(Side::BOTH.map(|side| report.is_touching(side)), [true, false]);
    }
}

#[test]
fn a_hand_whose_reach_has_no_weight_still_meets_a_wall() {
    let mut game = CAST[0].play(IDLE);
    game.actor.state.set_weight(Weight::ReachOf(Part::LeftHand), 0.0);
    game.actor.state.set_target(Effector::Reach(Part::LeftHand), Vec3::Y);
    game.step();
    game.raise_wall(0.33, 0.0);
    game.wait(1.5);
    assert!(game.report.is_touching(Side::Left));
}

#[test]
fn a_prop_is_no_part_of_the_palm() {
    let (skeleton, hand) = (CAST[0].model.skeleton(), CAST[0].joint(Part::LeftHand));
    let slot = Joint::new("shield", Some(hand), Transform::IDENTITY);
    let armed = Skeleton::new(skeleton.joints().iter().cloned().chain([slot])).unwrap();
    let wrist = skeleton.model_transform(&[], hand).translation;
    let shield = [Vec3::X, -Vec3::Y, Vec3::Z].map(|way| SkinPoint::rigid(wrist + way * 0.5, skeleton.joints().len()));
    let skin: Vec<SkinPoint> = CAST[0].model.meshes().iter().flat_map(|mesh| mesh.points.clone()).collect();
    let palm = |skin: &[SkinPoint]| Rig::builder(&armed).with_skin(skin).build().unwrap().palm(Side::Left);
    assert_eq!(palm(&[&skin[..], &shield].concat()), palm(&skin));
}
