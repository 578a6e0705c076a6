//! How often the solvers reach, and how smoothly they follow. `--nocapture` shows the figures.

use crate::rigs::*;

/// The share of random chains of 10 joints that reach a target between these shares of their length.
fn share_reached(solver: Solver, textbook: bool, [near, far]: [f32; 2], trials: usize) -> f32 {
    let (mut rng, mut reached, mut iterations) = (Rng::with_seed(1), 0, 0);
    for trial in 0..trials {
        let points = crooked(&mut rng, 10, [0.0, 3.0, 30.0, 90.0, 180.0][trial % 5]);
        let rod = Rod::scrambled(&points, Vec3::ONE, &mut rng);
        let target = direction(&mut rng) * length(&points) * between(&mut rng, near, far);
        let solved = rod.solve(&rod.settings(solver).with_textbook(textbook), Target::new(target));
        assert!(solved.reach.iterations <= 10);
        reached += usize::from(solved.tip.distance(target) <= length(&points) * 1e-3);
        iterations += solved.reach.iterations;
    }
    let (share, mean) = (reached as f32 / trials as f32, iterations as f32 / trials as f32);
    println!("{solver:?}, textbook {textbook}, {near} to {far}: {reached} of {trials}, in {mean} iterations");
    share
}

#[test]
fn every_solver_reaches_random_targets_near_and_far() {
    for solver in LONG_SOLVERS {
        for range in [[0.0, 1.0], [0.95, 0.999]] {
            assert!(share_reached(solver, false, range, 10_000) >= 0.999, "{solver:?} {range:?}");
        }
    }
}

#[test]
fn textbook_iterations_alone_fall_short() {
    for solver in [Solver::Fabrik, Solver::Ccd] {
        for range in [[0.0, 1.0], [0.95, 0.999]] {
            assert!(share_reached(solver, true, range, 1000) < 0.95);
        }
    }
}

#[test]
fn chains_of_any_length_reach_or_come_as_near_as_their_bones_allow() {
    let mut rng = Rng::with_seed(2);
    for (joints, trials) in [(2, 100), (3, 1500), (4, 1500), (5, 600), (20, 100), (150, 10), (1024, 3)] {
        for trial in 0..trials {
            let points = crooked(&mut rng, joints, [0.0, 20.0, 150.0][trial % 3]);
            let (rod, whole) = (Rod::scrambled(&points, Vec3::ONE, &mut rng), length(&points));
            let longest = points.windows(2).map(length).max_by(f32::total_cmp).unwrap();
            let wanted = whole * between(&mut rng, 0.0, 1.2);
            let least =
                [0.0, wanted - whole, 2.0 * longest - whole - wanted].into_iter().max_by(f32::total_cmp).unwrap();
            let target = Target::new(direction(&mut rng) * wanted);
            let target = if rng.bool() { target.with_pole(direction(&mut rng)) } else { target };
            for solver in LONG_SOLVERS.into_iter().chain((joints == 3).then_some(Solver::Limb)) {
                let solved = rod.solve(&rod.settings(solver), target);
                let miss = solved.tip.distance(target.position());
                assert!(
                    miss <= least + whole * 1e-3,
                    "{solver:?}, {joints} joints, trial {trial}: {miss}, not {least}"
                );
                assert!(least < whole * 2e-3 || solved.reach.status == ReachStatus::OutOfReach);
            }
        }
    }
}

#[test]
fn chain_that_is_on_its_target_does_not_move() {
    let mut rng = Rng::with_seed(3);
    for trial in 0..300 {
        let joints = 3 + trial % 8;
        let points = crooked(&mut rng, joints, [0.0, 40.0, 120.0][trial % 3]);
        let rod = Rod::scrambled(&points, Vec3::ONE, &mut rng);
        for &solver in Solver::ALL {
            for soft_reach in [0.0, 0.05] {
                let solved =
                    rod.solve(&rod.settings(solver).with_soft_reach(soft_reach), Target::new(points[joints - 1]));
                assert!(furthest(&solved.points, &points) < 2e-3 * length(&points), "{solver:?} {trial} {soft_reach}");
            }
        }
    }
}

#[test]
fn joints_follow_a_slow_target_without_jumps() {
    let curved: Vec<Vec3> = (0..9).map(|joint| Vec3::X + turn(Vec3::Z, joint as f32 * -7.0) * -Vec3::X).collect();
    for (points, pole) in [(straight(9), None), (curved.clone(), None), (curved, Some(v(0.0, 2.0, -3.0)))] {
        let rod = Rod::new(&points);
        let path = |step: usize| {
            let swung = turn(Vec3::Y, step as f32 * 0.3) * turn(Vec3::Z, 20.0 + step as f32 * 0.03) * Vec3::Y;
            swung * (0.6 + 0.3 * (turn(Vec3::Z, step as f32 * 0.4) * Vec3::X).x)
        };
        for solver in LONG_SOLVERS {
            let chain = rod.chain(&rod.settings(solver));
            let target = |step| pole.map_or(Target::new(path(step)), |pole| Target::new(path(step)).with_pole(pole));
            let frames: Vec<_> = (0..2400).map(|step| rod.solve_with(&chain, target(step)).points).collect();
            for (step, pair) in frames.windows(2).enumerate() {
                let ratio = furthest(&pair[0], &pair[1]) / path(step).distance(path(step + 1));
                assert!(ratio < 6.0, "{solver:?} {pole:?} moves {ratio} times as far as its target at step {step}");
            }
        }
    }
}
