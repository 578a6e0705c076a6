//! What goes wrong in other solvers, for every solver here.

use crate::rigs::*;

/// Each joint's turn from rest in model space, which is what moves a skin.
fn skin_turns(rod: &Rod, pose: &[Transform]) -> Vec<Quat> {
    let model = |pose, joint| rod.skeleton.model_transform(pose, joint).rotation;
    (1..pose.len()).map(|joint| model(pose, joint) * model(&[], joint).inverse()).collect()
}

#[test]
fn bone_axes_change_neither_the_joints_nor_the_skin() {
    let mut rng = Rng::with_seed(1);
    for trial in 0..200 {
        let points = if trial % 2 == 0 { LEG.to_vec() } else { crooked(&mut rng, 3 + trial % 5, 60.0) };
        let target = Target::new(points[0] + direction(&mut rng) * length(&points) * 0.8);
        let target = if rng.bool() { target.with_pole(direction(&mut rng) * 3.0) } else { target };
        let rods = [Rod::new(&points), Rod::scrambled(&points, Vec3::ONE, &mut rng)];
        for &solver in Solver::ALL {
            let [plain, scrambled] = [0, 1].map(|index| rods[index].solve(&rods[index].settings(solver), target));
            assert!(furthest(&plain.points, &scrambled.points) < 1e-3, "{solver:?} {trial}");
            let turns = skin_turns(&rods[0], &plain.pose).into_iter().zip(skin_turns(&rods[1], &scrambled.pose));
            assert!(turns.into_iter().all(|(a, b)| a.angle_to(b) < 5e-3), "{solver:?} {trial}");
        }
    }
}

#[test]
fn leg_that_bends_to_its_pole_does_not_roll() {
    let rod = Rod::scrambled(&LEG, Vec3::ONE, &mut Rng::with_seed(2));
    for &solver in Solver::ALL {
        for side in [Vec3::Z, Vec3::X, -Vec3::Z] {
            let solved = rod.solve(&rod.settings(solver), LEG_TARGET.with_pole(LEG[1] + side));
            let hinge = side.cross(Vec3::Y);
            skin_turns(&rod, &solved.pose).iter().for_each(|&turn| assert_near(turn * hinge, hinge, 1e-3, solver));
        }
    }
}

#[test]
fn scaled_or_mirrored_armature_puts_the_tip_on_the_target_by_rotation_alone() {
    let mut rng = Rng::with_seed(3);
    for scale in
        [Vec3::ONE * 0.01, Vec3::ONE * 100.0, v(-1.0, 1.0, 1.0), -Vec3::ONE, v(2.0, 1.0, 0.5), v(1.0, -3.0, 1.5)]
    {
        let rod = Rod::scrambled(&LEG, scale, &mut rng);
        for &solver in Solver::ALL {
            let target = LEG_TARGET.position() + v(0.1, 0.1, 0.1);
            let solved = rod.solve(&rod.settings(solver), Target::new(target).with_pole(Vec3::Z));
            assert_near(solved.tip, target, 1e-4, (solver, scale));
            assert!(solved.reach.reached());
            for (now, joint) in solved.pose.iter().zip(rod.skeleton.joints()) {
                assert_eq!((now.translation, now.scale), (joint.rest.translation, joint.rest.scale));
            }
            if scale.x.abs() == scale.y.abs() {
                assert_near(rod.solve(&rod.settings(solver), LEG_TARGET).points[1], KNEE, 1e-4, (solver, scale));
            }
        }
    }
}

#[test]
fn scales_on_the_chain_itself_do_not_throw_the_tip_off() {
    let mut rng = Rng::with_seed(4);
    for scale in [Vec3::ONE * 1.2, v(-1.0, 1.0, 1.0), v(1.2, 0.9, 1.0)] {
        for trial in 0..40 {
            let rod = Rod::scrambled(&LEG, Vec3::ONE, &mut rng);
            let target = LEG[0] + direction(&mut rng) * 0.6;
            for &solver in Solver::ALL {
                let mut pose = rod.skeleton.rest_pose();
                pose[1 + trial % 2].scale = scale;
                assert!(rod.chain(&rod.settings(solver)).solve(&mut pose, &Target::new(target)).reached());
                assert_near(rod.points(&pose)[2], target, 1.2e-3, (solver, scale));
            }
        }
    }
}

#[test]
fn straight_chain_bends_to_its_pole_or_else_to_its_natural_side() {
    let rod = Rod::new(&LEG);
    let no_pole = Target::new(LEG_TARGET.position());
    for &solver in Solver::ALL {
        let settings = rod.settings(solver);
        let hinged = settings.clone().with_limit("j1", JointLimit::hinge(Vec3::Z, 0.0, 2.5));
        assert_near(rod.solve(&settings, LEG_TARGET).points[1], KNEE, 1e-4, solver);
        assert_near(rod.solve(&settings, no_pole).points[1], KNEE, 1e-4, solver);
        assert_near(rod.solve(&hinged, no_pole).points[1], v(-0.3, 0.6, 0.0), 1e-4, solver);
        assert_near(rod.solve(&hinged, LEG_TARGET).points[1], KNEE, 1e-4, solver);
        assert_near(rod.solve(&settings.with_natural_side(Vec3::X), no_pole).points[1], v(0.3, 0.6, 0.0), 1e-4, solver);
    }
}

#[test]
fn soft_reach_passes_through_full_extension_without_a_pop() {
    let bent = [LEG[0], v(0.0, 0.6, 0.3), v(0.0, 0.2, 0.0)];
    let uneven = [LEG[0], v(0.0, 0.35, 0.02), Vec3::ZERO];
    for (points, &solver) in [LEG, bent, uneven].iter().flat_map(|points| Solver::ALL.iter().map(move |s| (points, s)))
    {
        let rod = Rod::scrambled(points, Vec3::ONE, &mut Rng::with_seed(5));
        let chain = rod.chain(&rod.settings(solver).with_soft_reach(0.05));
        for pole in [None, LEG_TARGET.pole()] {
            let frame = |mm: i32| {
                let target = Target::new(Vec3::Y * (1.0 - mm as f32 * 1e-3));
                rod.solve_with(&chain, pole.map_or(target, |pole| target.with_pole(pole))).points
            };
            let frames: Vec<_> = (800..1300).chain((800..1300).rev()).map(frame).collect();
            let ratio =
                frames.windows(2).map(|pair| furthest(&pair[0], &pair[1]) * 1e3).max_by(f32::total_cmp).unwrap();
            println!("{solver:?}: a joint moves at most {ratio} times as far as the target");
            assert!(ratio <= 5.0, "{solver:?} {points:?} {pole:?}");
            assert!(furthest(&rod.solve_with(&chain, Target::new(points[2])).points, points) < 1e-3, "{solver:?}");
        }
    }
}

#[test]
fn knee_stays_on_its_side_as_the_target_crosses_the_line_to_the_pole() {
    let rod = Rod::scrambled(&LEG, Vec3::ONE, &mut Rng::with_seed(6));
    let to_pole = unit(v(0.0, -0.5, 1.0));
    for &solver in Solver::ALL {
        let chain = rod.chain(&rod.settings(solver));
        let mut last = None;
        for step in -600..600 {
            let (degrees, pole) = (step as f32 * 0.05, LEG[0] + to_pole);
            let aim = turn(-Vec3::X, degrees) * to_pole;
            let knee = rod.solve_with(&chain, Target::new(LEG[0] + aim * 0.8).with_pole(pole)).points[1];
            assert!(degrees > 4.0 || (knee - LEG[0]).dot(aim.cross(Vec3::X)) > 0.29, "{solver:?} at {degrees}°");
            assert!(last.replace(knee).is_none_or(|last: Vec3| last.distance(knee) < 0.03), "{solver:?} at {degrees}°");
        }
    }
}

#[test]
fn twist_joints_ride_along_unchanged() {
    let points: Vec<Vec3> = straight(5).into_iter().rev().collect();
    let rod = Rod::scrambled(&points, Vec3::ONE, &mut Rng::with_seed(7));
    let rigid = rod.settings(Solver::Ccd).with_damping("j1", 1.0).with_damping("j3", 1.0);
    for settings in [rod.settings(Solver::Limb), rod.settings(Solver::Limb).with_mid("j2"), rigid] {
        let (solved, rest) = (rod.solve(&settings, LEG_TARGET), rod.skeleton.rest_pose());
        assert!(furthest(&solved.points[1..], &[v(0.0, 0.8, 0.15), KNEE, v(0.0, 0.4, 0.15)]) < 1e-4, "{solved:?}");
        assert_eq!([solved.pose[2], solved.pose[4]], [rest[2], rest[4]]);
    }
}

#[test]
fn bones_have_the_lengths_that_the_pose_gives_them() {
    let rod = Rod::scrambled(&LEG, Vec3::ONE, &mut Rng::with_seed(8));
    for &solver in Solver::ALL {
        let mut pose = rod.skeleton.rest_pose();
        pose[2..].iter_mut().for_each(|joint| joint.translation = joint.translation * 1.2);
        rod.chain(&rod.settings(solver)).solve(&mut pose, &Target::new(Vec3::ZERO).with_pole(v(0.0, 0.5, 1.0)));
        assert_near(rod.points(&pose)[1], v(0.0, 0.5, 0.3317), 1e-4, solver);
    }
}

#[test]
fn report_is_measured_on_the_final_pose() {
    let mut rng = Rng::with_seed(9);
    let mut statuses = Vec::new();
    for trial in 0..2000 {
        let points = crooked(&mut rng, 4, 60.0);
        let rod = Rod::scrambled(&points, Vec3::ONE * 0.1, &mut rng);
        let settings = rod.settings(Solver::ALL[trial % 4]);
        let settings = match rng.u8(..5) {
            0 => settings.with_soft_reach(0.2),
            1 => settings.with_limit("j0", JointLimit::hinge(Vec3::X, -0.2, 0.2)),
            2 => settings.with_textbook(true).with_max_iterations(2),
            3 => settings.with_root_slide(0.2),
            _ => settings,
        };
        let target = direction(&mut rng) * length(&points) * between(&mut rng, 0.0, 1.3);
        let solved = rod.solve(&settings, Target::new(target).with_weight([1.0, 1.0, 0.7, 0.0][rng.usize(..4)]));
        let miss = solved.tip.distance(target);
        assert!((miss - solved.reach.distance).abs() < 1e-5, "{settings:?}");
        assert!(!solved.reach.reached() || miss <= length(&points) * 1.001e-3);
        assert!(solved.reach.reached() || miss >= length(&points) * 0.5e-3);
        statuses.push(solved.reach.status);
    }
    assert!(
        [ReachStatus::Reached, ReachStatus::OutOfReach, ReachStatus::HeldBack].iter().all(|s| statuses.contains(s))
    );
}
