//! Goals that share joints.

use fastrand::Rng;
use surefoot::{Effector, EventKind, Goal, Grip, Impulse, Interaction, Part, Quat, Side, Transform, Vec3, Weapon};
use surefoot_stage::props::Rifle;

use crate::cast::{CAST, Game, IDLE, WALK, heading};
use crate::measure::{HANDS, degrees_between};

#[test]
fn a_hand_reaches_the_point_near_the_floor_that_the_head_looks_at() {
    for mut game in CAST.iter().map(|character| character.play(IDLE)) {
        let point = Vec3::new(-0.25, 0.3, 0.6);
        [Effector::Reach(Part::RightHand), Effector::Gaze]
            .into_iter()
            .for_each(|it| game.actor.state.set_target(it, point));
        game.wait(2.0);
        let miss = game.at(Part::RightHand).distance(point);
        assert!(miss < 0.005, "{}: {miss}", game.name());
        assert!((game.report.reach(Effector::Reach(Part::RightHand)).unwrap().distance - miss).abs() < 1e-4);
    }
}

/// How far an effector is from a point in the world: in metres, or for those that aim, in radians.
fn miss(game: &Game, effector: Effector, point: Vec3) -> f32 {
    match effector {
        Effector::Gaze => game.degrees_off(point).to_radians(),
        Effector::Aim => {
            let palm = game.palm(Side::Right);
            degrees_between(palm.rotation * Vec3::Y, point - palm.translation).to_radians()
        }
        Effector::Hand(side) => game.palm(side).translation.distance(point),
        Effector::Reach(part) => game.at(part).distance(point),
        _ => unreachable!(),
    }
}

fn reported(game: &Game, effector: Effector) -> Option<f32> {
    match effector {
        Effector::Gaze => game.report.gaze_error(),
        Effector::Aim => game.report.aim_error(),
        _ => game.report.reach(effector).map(|reach| reach.distance),
    }
}

/// Gives a random set of effectors goals that a person could meet at once.
fn set_random_goals(game: &mut Game, rng: &mut Rng) -> Vec<(Effector, Vec3)> {
    let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
    let (shoulders, head, mut goals) = (game.shoulders(), game.at(Part::Head), Vec::new());
    let (is_armed, is_body_used) = (between(0.0, 1.0) < 0.4, between(0.0, 1.0) < 0.7);
    for side in Side::BOTH {
        let way = heading(between(10.0, 50.0) * [1.0, -1.0][side as usize], between(-40.0, 10.0));
        let (near, far) = (shoulders + way * between(0.4, 0.5), shoulders + way * between(0.5, 0.75));
        let (hand, reach) = (Effector::Hand(side), Effector::Reach(HANDS[side as usize]));
        match between(0.0, 3.0) as u32 {
            _ if !is_body_used => goals.push((hand, near)),
            0 => goals.push((reach, far)),
            1 if !(is_armed && side == Side::Right) => continue,
            _ => {
                game.actor.state.interact(Interaction::new(side, far)).unwrap();
                goals.push((hand, far));
                continue;
            }
        }
        goals.last().inspect(|(effector, point)| game.actor.state.set_target(*effector, *point));
    }
    let mut aimed =
        vec![(Effector::Gaze, head + heading(between(-50.0, 50.0), between(-30.0, 30.0)) * between(2.0, 9.0))];
    if is_armed {
        let (hand, palm) = game.rig.palm(Side::Right).unwrap();
        let along_fingers = Transform::new(Vec3::ZERO, Quat::from_arc(Vec3::Z, Vec3::Y));
        game.actor.state.set_weapon(Weapon::new(hand, palm * along_fingers));
        aimed.push((Effector::Aim, shoulders + heading(between(-35.0, 0.0), between(-15.0, 15.0)) * 10.0));
    }
    aimed.iter().for_each(|&(effector, point)| game.actor.state.set_target(effector, point));
    [goals, aimed].concat()
}

#[test]
fn random_goals_at_once_are_all_met_and_all_reported_truly() {
    for (character, seed) in CAST.iter().flat_map(|character| (0..40).map(move |seed| (character, seed))) {
        let (mut game, mut rng) = (character.play(IDLE), Rng::with_seed(seed));
        game.dt = 1.0 / 20.0;
        game.step();
        let goals = set_random_goals(&mut game, &mut rng);
        let hit = Impulse::new(Part::ALL[rng.usize(..Part::ALL.len())], heading(360.0 * rng.f32(), 0.0) * 0.15);
        game.actor.state.add_impulse(hit).unwrap();
        game.watch(2.0, |game| {
            for &(effector, point) in &goals {
                let (told, real) = (reported(game, effector), miss(game, effector, point));
                assert!(told.is_none_or(|told| (told - real).abs() < 5e-4), "{seed} {effector:?}: {told:?} {real}");
            }
        });
        for &(effector, point) in &goals {
            let off = miss(&game, effector, point);
            assert!(
                off < 0.005 && reported(&game, effector).is_some(),
                "{} {seed} {effector:?}: {off}",
                character.name
            );
        }
    }
}

/// Walking with a rifle, a duck and a hit, or on the way to a pickup.
pub fn eventful(is_armed: bool) -> Game<'static> {
    let mut game = CAST[0].play(WALK);
    game.wait(0.2);
    let state = &mut game.actor.state;
    if is_armed {
        Rifle::new(&game.rig, 1.0).unwrap().shoulder(state).unwrap();
        state.set_target(Effector::Aim, Vec3::new(3.0, 2.0, 20.0));
    } else {
        let ball = Goal::palm_on(Vec3::new(0.2, 0.1, 1.5), Vec3::Y, Vec3::Z).with_grip(Grip::Ball(0.05));
        state.interact(Interaction::new(Side::Left, ball).with_time(0.8).with_carry(true)).unwrap();
    }
    state.set_offset(Part::Hips, Vec3::Y * -0.1, Quat::IDENTITY).unwrap();
    state.add_impulse(Impulse::new(Part::Head, Vec3::X * 0.1).with_duration(1.0)).unwrap();
    game.wait(0.3);
    game
}

#[test]
fn all_of_it_rolls_back_bit_for_bit_and_allocates_nothing() {
    for mut game in [false, true].map(eventful) {
        let mut twin = game.clone();
        twin.actor.state = game.rig.load_state(&game.rig.save_state(&game.actor.state)).unwrap();
        let (mut copy, mut arrivals) = (game.rig.new_state(), 0);
        let allocations = allocation_counter::measure(|| {
            for _ in 0..90 {
                for game in [&mut game, &mut twin] {
                    game.actor.state.add_impulse(Impulse::recoil(0.01)).unwrap();
                    game.step();
                }
                copy.clone_from(&game.actor.state);
                arrivals += usize::from(game.has(EventKind::HandArrived(Side::Left)));
                assert!(copy == twin.actor.state && game.actor.pose == twin.actor.pose && game.report == twin.report);
            }
        });
        assert_eq!(allocations.count_total, 0);
        assert!(arrivals == 1 && game.actor.state.is_holding(Side::Left));
    }
}
