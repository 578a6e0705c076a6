//! Doors, pickups and grips.

use surefoot::{Effector, EventKind, Goal, Grip, Interaction, Part, Side, Skeleton, Status, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::props::{Door, palm_on_ball};

use crate::cast::{CAST, Character, DT, Game, IDLE, WALK, heading, standing_and_walking};
use crate::measure::{BODY_JOLT, Jolts, degrees_between};

const RIGHT: Side = Side::Right;

#[test]
fn a_palm_arrives_on_time_and_stays_on_a_handle_while_its_door_swings() {
    for mut game in standing_and_walking() {
        let (seconds, swing, ahead) =
            if game.clip == WALK { (0.8, 1.1 / game.velocity.z, 0.6) } else { (0.8, 1.6, 0.42) };
        let hinge = game.root.translation + game.velocity * seconds + Vec3::new(-0.62, 0.0, ahead);
        let (mut door, mut jolts) = (Door::new(Transform::from_translation(hinge), swing), Jolts::default());
        game.actor.state.interact(Interaction::new(RIGHT, door.handle()).with_time(seconds)).unwrap();
        let (start, mut touched, mut arrived, mut slip) = (game.time, None, None, 0.0_f32);
        while arrived.is_none() || door.is_swinging() {
            door.advance(DT);
            game.actor.state.move_object(RIGHT, door.handle());
            game.step();
            jolts.observe(&game);
            let miss = game.palm(RIGHT).translation.distance(door.handle().position());
            touched = touched.or((miss < 0.005).then_some(game.time - start));
            if game.has(EventKind::HandArrived(RIGHT)) {
                arrived = Some(game.time - start);
                door.swing();
            }
            slip = if arrived.is_some() { slip.max(miss) } else { 0.0 };
            assert!(game.actor.state.is_interacting(RIGHT), "{} lost it at {}", game.name(), game.time - start);
        }
        game.actor.state.clear_target(Effector::Hand(RIGHT));
        game.step();
        assert!(game.has(EventKind::HandLetGo(RIGHT)));
        jolts.observe(&game);
        game.watch(3.0, |game| jolts.observe(game));
        let late = [touched, arrived].map(|time| (time.unwrap_or(f32::MAX) - seconds) / DT);
        println!("{}: door: frames late {late:.1?}, slip {:.2} mm, {jolts}", game.name(), slip * 1e3);
        assert!(late.iter().all(|late| late.abs() < 1.01) && slip < 0.005 && jolts.are_smooth());
        assert!(game.arms_are_the_clips());
    }
}

#[test]
fn a_pickup_from_the_floor_moves_no_foot_and_puts_no_finger_through_anything() {
    for (mut game, side) in standing_and_walking().flat_map(|game| Side::BOTH.map(|side| (game.clone(), side))) {
        let (mut plain, mut jolts, seconds) = (game.clone(), Jolts::default(), 1.2);
        // The fingers must stop at the floor, round the smaller ball.
        let radius = [0.045, 0.02][side as usize];
        let place = Vec3::new([0.22, -0.25][side as usize], radius, 0.4);
        let mut ball = game.root.translation + game.velocity * seconds + place;
        let pickup = Interaction::new(side, palm_on_ball(ball, radius, Vec3::Z)).with_time(seconds).with_carry(true);
        game.actor.state.interact(pickup).unwrap();
        let (start, [mut feet, mut toes], [mut miss, mut floor, mut inside]) = (game.time, [0.0_f32; 2], [1.0_f32; 3]);
        game.watch(3.5, |game| {
            plain.step();
            jolts.observe(game);
            let moved = |parts: [Part; 2]| parts.map(|part| game.at(part).distance(plain.at(part)));
            feet = moved([Part::LeftFoot, Part::RightFoot]).into_iter().fold(feet, f32::max);
            toes = moved([Part::LeftToes, Part::RightToes]).into_iter().fold(toes, f32::max);
            let held = game.palm(side).translation + game.palm(side).rotation * Vec3::Z * radius;
            if game.has(EventKind::HandArrived(side)) {
                miss = game.palm(side).translation.distance(palm_on_ball(ball, radius, Vec3::Z).position());
                assert!((game.time - start - seconds).abs() < DT);
            }
            ball = if game.actor.state.is_holding(side) { held } else { ball };
            if (0.7..2.0).contains(&(game.time - start)) {
                for vertex in game.hand_vertices(side) {
                    (floor, inside) = (floor.min(vertex.y), inside.min(vertex.distance(ball) - radius));
                }
            }
        });
        let figures = [miss, feet, toes, -floor, -inside].map(|length| length * 1e3);
        println!("{}: pickup: miss, ankles, toes, in the floor and in the ball {figures:.1?} mm, {jolts}", game.name());
        // A clip that scales a thigh unevenly shears the foot as the knee bends.
        assert!(miss < 0.005 && feet < 1e-3 && toes < 0.005 && floor > -0.005 && inside > -0.005 && jolts.are_smooth());
        assert!(game.actor.state.is_holding(side) && game.at(Part::Head).distance(plain.at(Part::Head)) < 0.01);
    }
}

#[test]
fn a_pickup_at_a_walk_bends_the_back_and_does_not_walk_on_its_knees() {
    for (character, start) in CAST.iter().flat_map(|character| [1.0, 1.3, 1.6].map(|start| (character, start))) {
        let mut game = character.play(WALK);
        game.wait(start);
        let ball = game.root.translation + game.velocity * 1.2 + Vec3::new(-0.25, 0.045, 0.4);
        let pickup = Interaction::new(RIGHT, palm_on_ball(ball, 0.045, Vec3::Z)).with_time(1.2).with_carry(true);
        game.actor.state.interact(pickup).unwrap();
        let (mut knee, mut crouched) = (f32::MAX, 0.0);
        game.watch(2.5, |game| {
            knee = knee.min(game.at(Part::LeftLowerLeg).y).min(game.at(Part::RightLowerLeg).y);
            crouched += DT * f32::from(game.animated_at(Part::Hips).y - game.at(Part::Hips).y > 0.28);
        });
        println!("{}: pickup: lowest knee {:.0} mm, crouched for {crouched:.2} s", game.name(), knee * 1e3);
        assert!(game.actor.state.is_holding(RIGHT) && knee > 0.24 && crouched < 0.5);
    }
}

#[test]
fn a_trunk_that_is_long_for_its_legs_stoops_as_smoothly() {
    let (model, mut jolts) = (&CAST[0].model, Jolts::default());
    let mut joints = model.skeleton().joints().to_vec();
    for joint in [Part::Spine, Part::Chest].map(|part| CAST[0].joint(part)) {
        joints[joint].rest.translation.y += 0.45;
    }
    let tall = Model::new(Skeleton::new(joints).unwrap(), Vec::new(), model.clips().to_vec()).unwrap();
    let character = Character::new("tall", &tall, ["idle", "walk"]);
    let mut game = character.play(WALK);
    game.wait(1.0);
    let ball = game.root.translation + game.velocity * 2.0 + Vec3::new(-0.25, 0.6, 1.1);
    let pickup = Interaction::new(RIGHT, palm_on_ball(ball, 0.045, Vec3::Z)).with_time(2.0).with_carry(true);
    game.actor.state.interact(pickup).unwrap();
    game.watch(3.5, |game| jolts.observe(game));
    println!("a long trunk: {jolts}");
    assert!(jolts.head() < BODY_JOLT && jolts.are_smooth());
}

#[test]
fn each_finger_closes_until_it_touches_a_bar_or_a_ball() {
    let grips =
        [Grip::Bar(0.012), Grip::Bar(0.02), Grip::Bar(0.035), Grip::Ball(0.04), Grip::Ball(0.06), Grip::Ball(0.12)];
    for (character, side) in CAST.iter().flat_map(|character| Side::BOTH.map(|side| (character, side))) {
        let mut range = [f32::MAX, f32::MIN];
        for grip in grips {
            let mut game = character.play(IDLE);
            game.step();
            let goal = Goal::palm_on(game.shoulders() + Vec3::new(0.0, -0.2, 0.4), Vec3::Y, Vec3::Z).with_grip(grip);
            game.actor.state.set_target(Effector::Hand(side), goal);
            game.wait(1.5);
            let (radius, length) = match grip {
                Grip::Bar(radius) => (radius, 0.0),
                Grip::Ball(radius) => (radius, 1.0),
                _ => unreachable!(),
            };
            let gap = |vertex: Vec3| {
                let line = vertex - (goal.position() - Vec3::Y * radius);
                Vec3 { x: line.x * length, ..line }.length() - radius
            };
            let first = [Part::LeftThumbMetacarpal, Part::RightThumbMetacarpal][side as usize] as usize;
            let knuckles = Part::ALL[first..][..15].iter().step_by(3);
            let gaps: Vec<f32> = knuckles
                .filter_map(|&part| game.rig.humanoid().unwrap().joint(part))
                .map(|knuckle| game.vertices_under(knuckle).into_iter().map(gap).fold(f32::MAX, f32::min))
                .collect();
            range = gaps.iter().fold(range, |[low, high], &gap| [low.min(gap), high.max(gap)]);
        }
        println!("{} {side:?}: each finger ends {:.1?} mm from its grip", character.name, range.map(|gap| gap * 1e3));
        assert!(range[0] > -0.005 && range[1] < 0.005);
    }
}

fn before(game: &Game, left: f32, up: f32, distance: f32) -> Goal {
    let way = heading(left, up);
    Goal::palm_on(game.shoulders() + way * distance, -way, Vec3::Y).with_grip(Grip::Ball(0.05))
}

fn seconds_until(game: &mut Game, kind: EventKind) -> f32 {
    let start = game.time;
    while game.time < start + 10.0 && !game.has(kind) {
        game.step();
    }
    game.time - start
}

#[test]
fn a_hand_arrives_on_time_at_any_frame_rate_or_at_a_moment_of_a_clip() {
    for (rate, seconds) in [(15.0, 0.5), (30.0, 3.0), (144.0, 0.3), (60.0, 0.0)] {
        let mut game = CAST[0].play(IDLE);
        game.dt = 1.0 / rate;
        game.step();
        let goal = before(&game, -20.0, 0.0, 0.7);
        game.actor.state.interact(Interaction::new(RIGHT, goal).with_time(seconds)).unwrap();
        assert!((seconds_until(&mut game, EventKind::HandArrived(RIGHT)) - seconds).abs() < 1.01 * game.dt, "{rate}");
        assert!(game.palm(RIGHT).translation.distance(goal.position()) < 0.005, "{rate}");
    }
    let cycle = CAST[0].model.clips()[IDLE].duration();
    for (speed, now, moment) in [(1.0, 0.2, 1.0), (2.0, 0.2, 1.5), (0.5, cycle - 0.2, 0.3)] {
        let mut game = CAST[0].play(IDLE);
        game.time = now;
        game.step();
        game.actor
            .state
            .interact(Interaction::new(RIGHT, before(&game, 0.0, 0.0, 0.5)).with_clip_time(IDLE, moment))
            .unwrap();
        while !game.has(EventKind::HandArrived(RIGHT)) && game.time < now + cycle {
            game.time += (speed - 1.0) * DT;
            game.step();
        }
        assert!((game.time % cycle - moment).abs() < speed * DT, "{speed}: {}", game.time);
    }
}

#[test]
fn the_head_looks_before_the_hand_goes() {
    let mut game = CAST[0].play(IDLE);
    game.step();
    let (goal, start) = (before(&game, -60.0, -10.0, 0.6), game.palm(RIGHT).translation);
    game.actor.state.interact(Interaction::new(RIGHT, goal)).unwrap();
    game.wait(0.35);
    assert!(degrees_between(game.head_axis(Vec3::Z), goal.position() - game.at(Part::Head)) < 12.0);
    assert!(game.palm(RIGHT).translation.distance(start) < 0.4 * goal.position().distance(start));
}

#[test]
fn it_can_be_stopped_or_sent_elsewhere_at_any_moment() {
    let mut rng = fastrand::Rng::with_seed(20);
    for (case, mut game) in (0..8).flat_map(|case| CAST.iter().map(move |character| (case, character.play(IDLE)))) {
        let mut jolts = Jolts::default();
        game.step();
        let mut anywhere =
            |game: &Game| before(game, -70.0 * rng.f32(), 70.0 * rng.f32() - 50.0, 0.45 + 0.3 * rng.f32());
        let (first, second) = (anywhere(&game), anywhere(&game));
        game.actor.state.interact(Interaction::new(RIGHT, first)).unwrap();
        game.watch(0.15 * (case + 1) as f32, |game| jolts.observe(game));
        match case % 3 {
            0 => game.actor.state.interact(Interaction::new(RIGHT, second)).unwrap(),
            1 => game.actor.state.clear_target(Effector::Hand(RIGHT)),
            _ => game.actor.state.set_target(Effector::Hand(RIGHT), second),
        }
        game.watch(1.2, |game| jolts.observe(game));
        assert_eq!(game.actor.state.is_holding(RIGHT), case % 3 == 0);
        assert!(jolts.are_smooth(), "{} {case}: {jolts}", game.name());
    }
}

#[test]
fn what_is_out_of_reach_is_given_up_and_reported() {
    let mut game = CAST[0].play(IDLE);
    game.step();
    game.actor.state.interact(Interaction::new(RIGHT, before(&game, 0.0, 0.0, 3.0))).unwrap();
    assert!((seconds_until(&mut game, EventKind::HandLostReach(RIGHT)) - 1.0).abs() < DT);
    game.wait(3.0);
    assert!(game.arms_are_the_clips() && game.actor.state.target(Effector::Hand(RIGHT)).is_none());

    game.actor.state.interact(Interaction::new(RIGHT, before(&game, -30.0, 0.0, 0.5))).unwrap();
    game.wait(1.2);
    (game.clip, game.velocity) = (WALK, Vec3::Z * -1.0);
    assert!((0.2..1.5).contains(&seconds_until(&mut game, EventKind::HandLostReach(RIGHT))));
    game.actor.state.move_object(RIGHT, Vec3::Y);
    assert!(!game.actor.state.is_interacting(RIGHT) && game.actor.state.target(Effector::Hand(RIGHT)).is_none());
}

#[test]
fn two_hands_carry_a_box_between_them_and_put_it_down() {
    for mut game in CAST.iter().map(|character| character.play(IDLE)) {
        game.step();
        let both = |centre: Vec3| {
            let [left, right] =
                [Vec3::X, -Vec3::X].map(|out| Goal::palm_on(centre + out * 0.17, out, Vec3::Z - Vec3::Y * 0.5));
            Interaction::new(Side::Left, left.with_grip(Grip::Ball(0.17)))
                .with_hand(RIGHT, right.with_grip(Grip::Ball(0.17)))
        };
        let middle = |game: &Game| game.palm(Side::Left).translation.lerp(game.palm(RIGHT).translation, 0.5);
        game.actor.state.interact(both(Vec3::new(0.0, 0.5, 0.5)).with_carry(true)).unwrap();
        game.wait(1.0);
        assert!(Side::BOTH.into_iter().all(|side| game.has(EventKind::HandArrived(side))));
        game.watch(2.5, |game| {
            game.root.rotation = crate::cast::yaw(20.0 * (game.time - 1.0));
            let width = game.palm(Side::Left).translation.distance(game.palm(RIGHT).translation);
            assert!((width - 0.34).abs() < 0.005, "{}: {width} at {}", game.name(), game.time);
        });
        assert!(middle(&game).y > 1.0);
        game.actor.state.interact(both(Vec3::new(0.2, 0.8, 0.4))).unwrap();
        game.watch(1.1, |game| assert!(game.actor.state.is_holding(RIGHT) && !game.has(EventKind::HandLetGo(RIGHT))));
        assert!(middle(&game).distance(Vec3::new(0.2, 0.8, 0.4)) < 0.005);
    }
}

#[test]
fn a_bad_interaction_is_refused() {
    let mut game = CAST[0].play(IDLE);
    let (good, state) = (Interaction::new(RIGHT, Vec3::Y), game.actor.state.clone());
    let thin = Interaction::new(RIGHT, Goal::new(Vec3::Y).with_grip(Grip::Bar(-1.0)));
    for bad in
        [good.with_time(-1.0), good.with_clip_time(0, f32::NAN), good.with_hand(Side::Left, Vec3::Y * f32::NAN), thin]
    {
        assert!(game.actor.state.interact(bad).is_err() && game.actor.state == state);
    }
    game.actor.state.interact(good.with_clip_time(9, 0.0)).unwrap();
    game.step();
    assert_eq!(game.report.status(), Status::BadInput);
}

#[test]
fn a_hand_that_goes_to_the_body_after_a_pickup_does_not_stoop_again() {
    let (mut game, ball) = (CAST[0].play(IDLE), palm_on_ball(Vec3::new(-0.2, 0.04, 0.4), 0.04, Vec3::Z));
    game.actor.state.interact(Interaction::new(RIGHT, ball).with_carry(true)).unwrap();
    game.wait(2.5);
    let (height, pocket) = (game.at(Part::Hips).y, Goal::new(Vec3::new(-0.2, 0.0, 0.2)));
    game.actor.state.interact(Interaction::new(RIGHT, pocket.relative_to(game.character.joint(Part::Hips)))).unwrap();
    game.watch(1.2, |game| assert!(game.at(Part::Hips).y > height - 0.01));
    assert!(game.actor.state.is_holding(RIGHT));
}
