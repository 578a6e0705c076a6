//! Each solver is the method that it is named for.

use crate::rigs::*;

const TWO_BONES: [Vec3; 3] = [Vec3::ZERO, v(1.0, 0.0, 0.0), v(2.0, 0.0, 0.0)];

fn one_textbook_iteration(settings: impl Fn(&Rod) -> ChainSettings, target: Vec3) -> Solved {
    let rod = Rod::scrambled(&TWO_BONES, Vec3::ONE, &mut Rng::with_seed(1));
    let solved = rod.solve(&settings(&rod).with_textbook(true).with_max_iterations(1), Target::new(target));
    assert_eq!((solved.reach.iterations, solved.reach.status), (1, ReachStatus::HeldBack));
    solved
}

/// Backwards: the tip goes to (1, 1.5), and drags the middle joint up to (1, 0.5). Forwards: that joint goes to
/// (2, 1)/√5, and the tip one unit from there along (0.10557, 1.05279)/1.05807.
#[test]
fn textbook_fabrik_matches_an_iteration_worked_by_hand() {
    let free = |rod: &Rod| rod.settings(Solver::Fabrik);
    let loosely_limited = |rod: &Rod| free(rod).with_limit("j0", JointLimit::cone(Vec3::X, 3.2, -3.2, 3.2));
    let target = v(1.0, 1.5, 0.0);
    for solved in [one_textbook_iteration(free, target), one_textbook_iteration(loosely_limited, target)] {
        assert_near(solved.points[1], v(0.89443, 0.44721, 0.0), 1e-4, "middle");
        assert_near(solved.tip, v(0.99421, 1.44222, 0.0), 1e-4, "tip");
    }
}

/// The middle joint turns a quarter turn, which puts the tip at (1, 1). The root then turns from 45° to the
/// target's 56.31°, which is a turn whose cosine and sine are (5, 1)/√26.
#[test]
fn textbook_ccd_matches_an_iteration_worked_by_hand() {
    let solved = one_textbook_iteration(|rod| rod.settings(Solver::Ccd), v(1.0, 1.5, 0.0));
    assert_near(solved.points[1], v(0.98058, 0.19612, 0.0), 1e-4, "middle");
    assert_near(solved.tip, v(0.78446, 1.17670, 0.0), 1e-4, "tip");
}

#[test]
fn damping_withholds_its_share_of_a_textbook_turn() {
    let damped = |rod: &Rod| rod.settings(Solver::Ccd).with_damping("j1", 0.5).with_damping("j0", 1.0);
    assert_near(one_textbook_iteration(damped, v(1.0, 1.5, 0.0)).tip, Vec3::X + unit(v(1.0, 1.0, 0.0)), 1e-4, "tip");
}

#[test]
fn damped_joint_turns_less_and_the_tip_still_arrives() {
    let rod = Rod::new(&straight(7));
    for target in [Target::new(v(0.5, 0.5, 0.1)), Target::new(v(0.5, 0.5, 0.1)).with_pole(Vec3::Y)] {
        let turns = [0.0, 0.5, 0.9, 1.0].map(|damping| {
            let solved = rod.solve(&rod.settings(Solver::Ccd).with_damping("j2", damping), target);
            assert!(solved.reach.reached(), "{damping} {target:?}");
            solved.pose[3].rotation.angle_to(Quat::IDENTITY)
        });
        assert!(turns.windows(2).all(|pair| pair[1] < pair[0] * 0.8) && turns[3] == 0.0, "{turns:?}");
    }
}

#[test]
fn bend_keeps_the_ratios_of_the_bend_angles() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let points = crooked(&mut rng, 7, 40.0);
        let (rod, span) = (Rod::scrambled(&points, Vec3::ONE, &mut rng), points[6].length());
        let slack = length(&points) - span;
        let target = Target::new(direction(&mut rng) * (span + slack * between(&mut rng, -1.0, 0.9)));
        let solved = rod.solve(&rod.settings(Solver::Bend), target.with_pole(direction(&mut rng)));
        let (before, after) = (bends(&points), bends(&solved.points));
        let factor = after.iter().sum::<f32>() / before.iter().sum::<f32>();
        assert!(solved.reach.reached());
        assert!(before.iter().zip(&after).all(|(a, b)| (a * factor - b).abs() < 0.01), "{before:?} {after:?}");
    }
}

#[test]
fn bend_makes_a_straight_chain_a_uniform_arc() {
    let rod = Rod::scrambled(&straight(8), Vec3::ONE, &mut Rng::with_seed(3));
    let angles = bends(&rod.solve(&rod.settings(Solver::Bend), Target::new(v(0.3, 0.4, 0.0))).points);
    assert!(angles.iter().all(|angle| (angle - angles[0]).abs() < 0.05 && *angle > 10.0), "{angles:?}");
}

#[test]
fn the_three_give_three_poses() {
    let points = crooked(&mut Rng::with_seed(4), 6, 70.0);
    let (rod, target) = (Rod::new(&points), Target::new(turn(Vec3::X, 50.0) * points[5] * 0.7));
    let poses = LONG_SOLVERS.map(|solver| rod.solve(&rod.settings(solver), target).points);
    assert!((0..3).all(|index| furthest(&poses[index], &poses[(index + 1) % 3]) > 0.01 * length(&points)));
}
