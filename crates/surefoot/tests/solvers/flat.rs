//! FABRIK on points in a plane.

use crate::rigs::*;

fn lifted(points: &[[f32; 2]]) -> Vec<Vec3> {
    points.iter().map(|&[x, y]| v(x, y, 0.0)).collect()
}

#[test]
fn flat_chain_reaches_and_keeps_its_root_and_its_lengths() {
    let mut rng = Rng::with_seed(1);
    for trial in 0..5000 {
        let (mut points, mut heading) = (vec![[3.0, -2.0]], [Vec3::X, Vec3::Y][trial % 2]);
        for joint in 0..9 {
            let step = heading * between(&mut rng, 0.2, 1.0);
            points.push([points[joint][0] + step.x, points[joint][1] + step.y]);
            heading = turn(Vec3::Z, between(&mut rng, -1.0, 1.0) * [0.0, 30.0, 170.0][trial % 3]) * heading;
        }
        let before = lifted(&points);
        let aim = if trial % 5 == 0 { -heading } else { turn(Vec3::Z, rng.f32() * 360.0) * Vec3::X };
        let (target, pole) = (before[0] + aim * length(&before) * rng.f32(), before[0] + Vec3::Z.cross(aim));
        let has_pole = rng.bool();
        let solver = if has_pole { Fabrik2d::default().with_pole([pole.x, pole.y]) } else { Fabrik2d::default() };
        assert!(solver.solve(&mut points, [target.x, target.y]).reached(), "trial {trial}");
        let after = lifted(&points);
        assert_near(after[9], target, length(&before) * 1e-3, trial);
        assert_eq!(after[0], before[0]);
        assert!(before.windows(2).zip(after.windows(2)).all(|(a, b)| (length(a) - length(b)).abs() < 1e-4), "{trial}");
        assert!(!has_pole || after[1..9].iter().all(|&point| (point - after[0]).dot(pole - after[0]) > 0.0));
    }
}

#[test]
fn flat_textbook_iteration_is_the_one_worked_by_hand() {
    let mut points = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]];
    Fabrik2d::default().with_textbook(true).with_max_iterations(1).solve(&mut points, [1.0, 1.5]);
    assert!(furthest(&lifted(&points[1..]), &[v(0.89443, 0.44721, 0.0), v(0.99421, 1.44222, 0.0)]) < 1e-4);
}

#[test]
fn flat_chain_points_at_a_far_target_and_ignores_bad_input() {
    let (solver, mut points) = (Fabrik2d::default(), [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]);
    let reach = solver.solve(&mut points, [0.0, 5.0]);
    assert_eq!(
        (reach.status, reach.distance, points),
        (ReachStatus::OutOfReach, 3.0, [[0.0, 0.0], [0.0, 1.0], [0.0, 2.0]])
    );
    assert_eq!(solver.solve(&mut points, [f32::NAN, 0.0]).status, ReachStatus::BadInput);
    assert_eq!(points[2], [0.0, 2.0]);
    for count in 0..3 {
        assert_eq!(solver.solve(&mut [[1.0, 1.0]; 2][..count], [0.0, 0.0]).status, ReachStatus::BadInput);
    }
}
