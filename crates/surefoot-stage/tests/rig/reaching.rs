//! Full-body reach, which carries on from one frame to the next.

use fastrand::Rng;
use surefoot::posing::{BodyReach, Pins};
use surefoot::{Effector, Part, Target, Vec3, Weight};

use crate::cast::{CAST, Game, IDLE, WALK};

const HAND: Effector = Effector::Reach(Part::RightHand);
const LOW: Vec3 = Vec3::new(-0.3, 0.6, 0.6);

fn reaching(clip: usize, point: Vec3) -> Game<'static> {
    let mut game = CAST[0].play(clip);
    game.actor.state.set_target(HAND, game.root.transform_point(point));
    game
}

#[test]
fn hand_reaches_whatever_one_solve_would_wherever_it_was_before() {
    let (mut rng, mut game) = (Rng::with_seed(1), reaching(IDLE, LOW));
    let reach = BodyReach::new(game.rig.skeleton(), game.rig.humanoid().unwrap()).unwrap();
    game.actor.state.set_weight(Weight::Feet, 0.0);
    for _ in 0..40 {
        let point = Vec3::new(1.4 * rng.f32() - 0.7, 0.3 + 1.4 * rng.f32(), 1.2 * rng.f32() - 0.4);
        game.actor.state.set_target(HAND, game.root.transform_point(point));
        game.wait(2.0);
        let alone = reach.solve(&mut game.animated.clone(), &[(Part::RightHand, Target::new(point))], Pins::FEET);
        let (miss, least) = (game.report.reach(HAND).unwrap().distance, alone.misses().next().unwrap().1);
        assert!(miss < least + 0.005, "{point:?}: {miss} beside {least}");
    }
}

#[test]
fn walking_hand_stays_on_its_target_and_a_rollback_repeats_it() {
    let step = |game: &mut Game| {
        let root = game.root.translation + game.velocity * game.dt;
        game.actor.state.set_target(HAND, root + LOW);
        game.step();
        assert!(game.at(Part::RightHand).distance(root + LOW) < 1e-3);
    };
    let [mut game, mut other] = [(); 2].map(|()| reaching(WALK, LOW));
    (0..40).for_each(|_| [&mut game, &mut other].into_iter().for_each(step));
    other.actor.state = other.rig.load_state(&game.rig.save_state(&game.actor.state)).unwrap();
    for _ in 0..40 {
        [&mut game, &mut other].into_iter().for_each(step);
        assert!(game.actor.pose == other.actor.pose);
    }
}

#[test]
fn paused_reach_holds_still() {
    for seconds in [0.05, 1.0] {
        let mut game = reaching(IDLE, LOW);
        game.actor.state.set_weight(Weight::Feet, 0.0);
        game.wait(seconds);
        let playing = game.actor.pose.clone();
        game.dt = 0.0;
        (0..5).for_each(|_| game.step());
        assert!(game.actor.pose == playing, "after {seconds} s");
    }
}
