//! Poles, weights, tips and the sliding root.

use crate::rigs::*;

#[test]
fn pole_makes_one_arc_from_any_starting_pose() {
    let mut rng = Rng::with_seed(1);
    for trial in 0..1000 {
        let points = crooked(&mut rng, 5 + trial % 9, [0.0, 60.0, 180.0][trial % 3]);
        let (rod, whole) = (Rod::scrambled(&points, Vec3::ONE, &mut rng), length(&points));
        let aim = direction(&mut rng);
        let side = unit(aim.cross(direction(&mut rng)));
        let target = Target::new(aim * whole * between(&mut rng, 0.3, 0.99));
        let target = target.with_pole(side + aim * between(&mut rng, -5.0, 5.0));
        for solver in [Solver::Fabrik, Solver::Ccd] {
            let (solved, normal) = (rod.solve(&rod.settings(solver), target), side.cross(aim));
            assert!(solved.reach.reached());
            for p in solved.points.windows(3) {
                assert!(p[1].dot(side) > 0.0 && p[1].dot(normal).abs() < 1e-3 * whole, "{solver:?} {trial}");
                assert!((p[1] - p[0]).cross(p[2] - p[1]).dot(normal) > 0.0, "{solver:?} {trial}");
            }
        }
    }
}

#[test]
fn pole_only_turns_the_shape_that_bend_finds() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let points = crooked(&mut rng, 6, 50.0);
        let (rod, target) = (Rod::new(&points), Target::new(Vec3::X * length(&points) * 0.7));
        let [free, turned] = [target, target.with_pole(Vec3::Z)].map(|to| rod.solve(&rod.settings(Solver::Bend), to));
        for (a, b) in free.points.iter().zip(&turned.points) {
            assert!((a.x - b.x).abs() < 1e-4 && (a.length() - b.length()).abs() < 1e-4);
        }
        assert!(turned.points.iter().map(|point| point.z).sum::<f32>() > 0.0);
    }
}

#[test]
fn fabrik_twists_no_joint_about_its_bone() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let points = crooked(&mut rng, 8, 60.0);
        let rod = Rod::scrambled(&points, Vec3::ONE, &mut rng);
        let target = Target::new(direction(&mut rng) * length(&points) * 0.7).with_pole(direction(&mut rng));
        let (pose, rest) = (rod.solve(&rod.settings(Solver::Fabrik), target).pose, rod.skeleton.rest_pose());
        for joint in 1..8 {
            let change = rest[joint].rotation.inverse() * pose[joint].rotation;
            assert!(v(change.x, change.y, change.z).dot(unit(rest[joint + 1].translation)).abs() < 1e-3);
        }
    }
}

#[test]
fn weight_runs_from_the_animated_pose_to_the_solved_one() {
    let rod = Rod::scrambled(&LEG, Vec3::ONE, &mut Rng::with_seed(4));
    let (rest, target) = (rod.skeleton.rest_pose(), LEG_TARGET.with_orientation(turn(Vec3::X, 40.0)));
    for &solver in Solver::ALL {
        let settings = rod.settings(solver).with_tip(Tip::Keep).with_root_slide(1.0);
        let [none, half, full] = [0.0, 0.5, 1.0].map(|weight| rod.solve(&settings, target.with_weight(weight)));
        assert_eq!(format!("{:?}", none.pose), format!("{rest:?}"));
        assert_eq!([half.reach.status, full.reach.status], [ReachStatus::HeldBack, ReachStatus::Reached]);
        for joint in [1, 2] {
            assert!(
                half.pose[joint].rotation.angle_to(rest[joint].rotation.slerp(full.pose[joint].rotation, 0.5)) < 1e-4
            );
        }
    }
}

#[test]
fn tip_follows_its_parent_or_keeps_its_orientation_or_takes_the_targets() {
    let mut rng = Rng::with_seed(5);
    for (scale, &solver) in [Vec3::ONE, v(-2.0, 2.0, 2.0)].iter().flat_map(|&s| Solver::ALL.iter().map(move |k| (s, k)))
    {
        let (rod, wanted) = (Rod::scrambled(&LEG, scale, &mut rng), rotation(&mut rng));
        let in_model = |pose: &[Transform]| rod.skeleton.model_transform(pose, 3).rotation;
        let settings = rod.settings(solver);
        assert_eq!(rod.solve(&settings, LEG_TARGET).pose[3], rod.skeleton.rest_pose()[3]);
        assert!(in_model(&rod.solve(&settings, LEG_TARGET.with_orientation(wanted)).pose).angle_to(wanted) < 1e-5);
        for weight in [0.4, 1.0] {
            let kept = rod.solve(&settings.clone().with_tip(Tip::Keep), LEG_TARGET.with_weight(weight));
            assert!(in_model(&kept.pose).angle_to(in_model(&[])) < 1e-5);
        }
    }
}

#[test]
fn root_slides_towards_a_far_target_and_no_further_than_it_may() {
    let rod = Rod::scrambled(&LEG, Vec3::ONE * 0.01, &mut Rng::with_seed(6));
    for &solver in Solver::ALL {
        for (x, slide, status) in
            [(0.8, 0.0, ReachStatus::Reached), (1.2, 0.2, ReachStatus::Reached), (2.0, 0.3, ReachStatus::OutOfReach)]
        {
            let solved = rod.solve(&rod.settings(solver).with_root_slide(0.3), Target::new(v(x, 1.0, 0.0)));
            assert_near(solved.points[0], v(slide, 1.0, 0.0), 1e-4, (solver, x));
            assert_eq!(solved.reach.status, status);
        }
    }
}

#[test]
fn bones_of_no_length_ride_along_anywhere_in_a_chain() {
    for doubled in 0..4 {
        let mut points = vec![Vec3::ZERO, v(0.0, 0.4, 0.0), v(0.0, 0.8, 0.1), v(0.0, 1.1, 0.0)];
        points.insert(doubled, points[doubled]);
        let (rod, target) = (Rod::scrambled(&points, Vec3::ONE, &mut Rng::with_seed(7)), Target::new(v(0.5, 0.5, 0.2)));
        for &solver in Solver::ALL {
            for target in [target, target.with_pole(Vec3::Z)] {
                assert_near(rod.solve(&rod.settings(solver), target).tip, target.position(), 1e-4, (solver, doubled));
            }
        }
    }
}
