//! Bad settings get errors, bad frames change nothing, and no solve allocates.

use crate::rigs::*;

#[test]
fn errors_name_the_cause() {
    let at = Transform::from_translation(Vec3::Y);
    let joints = [("hips", None, at), ("thigh", Some(0), at), ("shin", Some(1), at), ("foot", Some(2), at)];
    let others = [("tail", Some(0), at), ("marker", Some(4), Transform::IDENTITY), ("prop", None, at)];
    let joints = joints.into_iter().chain(others).map(|(name, parent, rest)| Joint::new(name, parent, rest));
    let (skeleton, leg) = (Skeleton::new(joints).unwrap(), || ChainSettings::new("thigh", "foot"));
    let cases = [
        (ChainSettings::new("thihg", "foot"), "closest names are: \"thigh\""),
        (ChainSettings::new("tail", "foot"), "branch at \"hips\""),
        (ChainSettings::new("foot", "thigh"), "swap them"),
        (ChainSettings::new("prop", "foot"), "not on one chain"),
        (ChainSettings::new("foot", "foot"), "starts and ends"),
        (ChainSettings::new("tail", "marker"), "has no length"),
        (ChainSettings::new("shin", "foot").with_solver(Solver::Limb), "three joints"),
        (leg().with_mid("foot"), "an end of the chain"),
        (leg().with_mid("tail"), "not on the chain"),
        (leg().with_damping("shin", 2.0), "damping of \"shin\""),
        (leg().with_soft_reach(f32::NAN), "soft_reach"),
        (leg().with_max_iterations(0), "max_iterations"),
        (leg().with_natural_side(Vec3::ZERO), "natural_side"),
        (leg().with_limit("shin", JointLimit::hinge(Vec3::X, 0.0, 90.0)), "radians"),
        (leg().with_limit("shin", JointLimit::hinge(Vec3::ZERO, 0.0, 1.0)), "axis"),
        (leg().with_humanoid_limits(true), "not a humanoid"),
    ];
    for (settings, expected) in cases {
        let message = Chain::new(&skeleton, &settings).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

/// A plain and a limited chain for each solver.
fn chains(rod: &Rod) -> Vec<Chain> {
    let plain = Solver::ALL.iter().map(|&solver| rod.settings(solver).with_tip(Tip::Keep).with_root_slide(0.1));
    let limited = plain.clone().map(|settings| settings.with_limit("j1", JointLimit::hinge(Vec3::X, 0.0, 2.8)));
    plain.chain(limited).map(|settings| rod.chain(&settings)).collect()
}

#[test]
fn extreme_numbers_give_a_finite_pose_or_leave_it_as_it_was() {
    let mut rng = Rng::with_seed(1);
    let rod = Rod::scrambled(&straight(5), Vec3::ONE, &mut rng);
    let chains = chains(&rod);
    for trial in 0..20_000 {
        let bad = [f32::NAN, f32::INFINITY, 3e30, -1e18, 1e9, 1e-12, 1e-30, 0.0][rng.usize(..8)];
        let (mut pose, joint) = (rod.skeleton.rest_pose(), rng.usize(..6));
        let mut target = Target::new(direction(&mut rng) * rng.f32());
        match rng.u8(..8) {
            0 => target = Target::new(direction(&mut rng) * bad),
            1 => target = target.with_pole(direction(&mut rng) * bad),
            2 => target = target.with_weight(bad),
            3 => target = target.with_orientation(Quat::new(bad, 0.0, 0.0, bad)),
            4 => pose[joint].translation = Vec3::ONE * bad,
            5 => pose[joint].rotation.y = bad,
            6 => pose[joint].scale.x = bad,
            _ => pose[joint].scale = Vec3::ONE * bad,
        }
        let before = pose.clone();
        let reach = chains[trial % chains.len()].solve(&mut pose, &target);
        if reach.status == ReachStatus::BadInput {
            assert_eq!(format!("{pose:?}"), format!("{before:?}"));
        } else {
            assert!(bad.is_finite() && reach.distance.is_finite(), "{target:?} {before:?}");
            assert!(pose.iter().all(Transform::is_finite), "{before:?} {target:?}");
        }
    }
    assert_eq!(chains[0].solve(&mut [Transform::IDENTITY; 5], &LEG_TARGET).status, ReachStatus::BadInput);
}

#[test]
fn solving_alone_or_in_a_batch_allocates_nothing() {
    for joints in [3, 10, 200, 300] {
        let rod = Rod::new(&straight(joints));
        let (chains, mut poses) = (chains(&rod), rod.skeleton.rest_pose().repeat(9));
        let (targets, mut reaches) = ([Target::new(v(0.3, 0.4, 0.2)); 9], [Reach::default(); 9]);
        let allocations = allocation_counter::measure(|| {
            for chain in &chains {
                assert!(chain.solve(&mut poses, &targets[0]).reached(), "{:?}", chain.settings());
                chain.solve_batch(poses.chunks_mut(joints + 1), &targets, &mut reaches);
                assert!(reaches.iter().all(Reach::reached));
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn chain_of_any_length_fits_a_small_stack() {
    let solve = |joints: usize| {
        let rod = Rod::new(&straight(joints));
        let (targets, mut reaches) = ([Target::new(v(0.3, 0.4, 0.2)); 2], [Reach::default(); 2]);
        for chain in chains(&rod) {
            let mut poses = rod.skeleton.rest_pose().repeat(2);
            // An uneven scale takes the deepest path.
            poses[2].scale.x = 1.01;
            chain.solve_batch(poses.chunks_mut(joints + 1), &targets, &mut reaches);
            assert!(reaches.iter().all(|reach| reach.distance < 0.01), "{joints} {:?}", chain.settings());
        }
        let mut points: Vec<_> = (0..joints).map(|index| [index as f32, 0.0]).collect();
        assert!(surefoot::Fabrik2d::default().solve(&mut points, [10.0, 10.0]).reached());
    };
    let work = move || [32, 129, 256, 257, 1024].into_iter().for_each(solve);
    std::thread::Builder::new().stack_size(256 * 1024).spawn(work).unwrap().join().unwrap();
}
