//! The chest and the head undo what the feet do to the hips.

use surefoot::{Effector, Part, Quat, Ray, Side, Vec3};

use crate::cast::{CAST, Character, Game, IDLE, WALK};

const STEADIED: [Part; 3] = [Part::Spine, Part::Neck, Part::Head];
/// The normals of a slope that climbs ahead, and of one that raises the left foot.
const CLIMB: Vec3 = Vec3::new(0.0, 0.9165, -0.4);
const BANK: Vec3 = Vec3::new(-0.4, 0.9165, 0.0);

fn game<'a>(character: &'a Character, clip: usize, parameters: &[(&str, f32)]) -> Game<'a> {
    let mut rig = character.rig.clone();
    parameters.iter().for_each(|&(name, value)| rig.set(name, value).unwrap());
    character.play_with(rig, clip)
}

fn spend_two_seconds_on(normal: Vec3, game: &mut Game) {
    for _ in 0..120 {
        let next = game.root.translation + game.velocity * game.dt;
        game.root.translation.y = -(normal.x * next.x + normal.z * next.z) / normal.y;
        game.step_in(&|ray: &Ray| ray.hit_plane(Vec3::ZERO, normal));
    }
}

/// From the orientation that the clip gives the part.
fn degrees_turned(game: &Game, part: Part) -> f32 {
    let [animated, shown]: [Quat; 2] = [&game.animated, &game.actor.pose]
        .map(|pose| game.rig.skeleton().model_transform(pose, game.character.joint(part)).rotation);
    animated.angle_to(shown).to_degrees()
}

#[test]
fn the_chest_stays_level_over_hips_that_roll() {
    for character in CAST.iter() {
        let mut game = game(character, IDLE, &[("feet.hips_roll", 2.0), ("feet.slope_lean", 0.0)]);
        spend_two_seconds_on(BANK, &mut game);
        let [hips, spine] = [Part::Hips, Part::Spine].map(|part| degrees_turned(&game, part));
        assert!(hips > 1.0 && spine < 0.1 * hips, "{}: {hips} {spine}", character.name);
        game.rig.restore(&game.actor.state, &mut game.actor.pose);
        assert!(game.actor.pose == game.animated);
    }
}

#[test]
fn the_head_undoes_its_share_of_a_lean() {
    for (character, share) in CAST.iter().flat_map(|character| [0.0, 0.5, 1.0].map(|share| (character, share))) {
        let mut game = game(character, WALK, &[("feet.hips_roll", 0.0), ("feet.steady_head", share)]);
        spend_two_seconds_on(CLIMB, &mut game);
        let [spine, head] = [Part::Spine, Part::Head].map(|part| degrees_turned(&game, part));
        assert!(spine > 2.0 && (head / spine - (1.0 - share)).abs() < 0.05, "{}: {spine} {head}", character.name);
        game.rig.restore(&game.actor.state, &mut game.actor.pose);
        assert!(game.actor.pose == game.animated);
    }
}

#[test]
fn a_level_floor_and_feet_with_no_weight_leave_the_spine_bit_for_bit() {
    for (normal, weight) in [(Vec3::Y, 1.0), (CLIMB, 0.0)] {
        let mut game = game(&CAST[0], WALK, &[("feet.weight", weight)]);
        spend_two_seconds_on(normal, &mut game);
        for joint in STEADIED.map(|part| game.character.joint(part)) {
            assert_eq!(game.actor.pose[joint], game.animated[joint]);
        }
    }
}

#[test]
fn the_gaze_and_a_hand_stay_on_their_targets() {
    for character in CAST.iter() {
        let mut game = game(character, IDLE, &[("feet.hips_roll", 2.0)]);
        game.step();
        let (sight, hold) = (Vec3::new(1.0, 2.0, 4.0), game.shoulders() + Vec3::new(-0.15, -0.2, 0.3));
        game.actor.state.set_target(Effector::Gaze, sight);
        game.actor.state.set_target(Effector::Hand(Side::Right), hold);
        spend_two_seconds_on(BANK, &mut game);
        assert!(degrees_turned(&game, Part::Hips) > 1.0);
        assert!(game.report.gaze_error().unwrap() < 2e-3, "{}", character.name);
        assert!(game.palm(Side::Right).translation.distance(hold) < 2e-3, "{}", character.name);
    }
}
