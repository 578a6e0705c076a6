//! Joint limits, alone and under each solver.

use std::f32::consts::PI;

use crate::rigs::*;

/// A limit in degrees, with its own way to pose a joint and to measure one, so that the solver's is not trusted.
#[derive(Clone, Copy)]
enum Range {
    Hinge(Vec3, f32, f32),
    /// A swing and a twist either way, about Y.
    Cone(f32, f32),
    PerAxis(Vec3, Vec3),
}

impl Range {
    fn limit(self) -> JointLimit {
        let radians = PI / 180.0;
        match self {
            Self::Hinge(axis, min, max) => JointLimit::hinge(axis, min * radians, max * radians),
            Self::Cone(swing, twist) => JointLimit::cone(Vec3::Y, swing * radians, -twist * radians, twist * radians),
            Self::PerAxis(min, max) => JointLimit::per_axis(min * radians, max * radians),
        }
    }

    fn random(self, rng: &mut Rng) -> Quat {
        match self {
            Self::Hinge(axis, min, max) => turn(axis, between(rng, min, max)),
            Self::Cone(swing, twist) => {
                turn(unit(direction(rng).cross(Vec3::Y)), swing * rng.f32().sqrt())
                    * turn(Vec3::Y, between(rng, -twist, twist))
            }
            Self::PerAxis(min, max) => {
                let [x, y, z] = [(min.x, max.x), (min.y, max.y), (min.z, max.z)].map(|(a, b)| between(rng, a, b));
                turn(Vec3::Z, z) * turn(Vec3::Y, y) * turn(Vec3::X, x)
            }
        }
    }

    /// How far outside this range a rotation is, in degrees.
    fn excess(self, q: Quat) -> f32 {
        let angle = |sin: f32, cos: f32| f64::from(sin).atan2(f64::from(cos)).to_degrees() as f32;
        let about = |axis: Vec3| 2.0 * angle(v(q.x, q.y, q.z).dot(axis) * q.w.signum(), q.w.abs());
        let outside = |value: f32, min: f32, max: f32| (value - value.clamp(min, max)).abs();
        match self {
            Self::Hinge(axis, min, max) => degrees_between(q * axis, axis) + outside(about(axis), min, max),
            Self::Cone(swing, twist) => {
                outside(degrees_between(q * Vec3::Y, Vec3::Y), 0.0, swing) + outside(about(Vec3::Y), -twist, twist)
            }
            Self::PerAxis(min, max) => {
                let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| q * axis);
                outside(angle(y.z, z.z), min.x, max.x)
                    + outside(angle(-x.z, v(x.x, x.y, 0.0).length()), min.y, max.y)
                    + outside(angle(x.y, x.x), min.z, max.z)
            }
        }
    }
}

/// Arms with seven degrees of freedom: each joint's range, and the length of its bone.
fn arms() -> [(&'static str, Vec<(Range, f32)>); 3] {
    let elbow = Range::Hinge(Vec3::X, 0.0, 145.0);
    let shoulder = Range::PerAxis(v(-60.0, -80.0, -30.0), v(170.0, 80.0, 130.0));
    let wrist = Range::PerAxis(v(-70.0, -80.0, -20.0), v(70.0, 80.0, 30.0));
    let robot = [(170.0, 0.15), (120.0, 0.2), (170.0, 0.2), (120.0, 0.2), (170.0, 0.2), (120.0, 0.1), (170.0, 0.05)];
    let hinge = |(index, (range, bone))| {
        (Range::Hinge(if index % 2 == 0 { Vec3::Y } else { Vec3::X }, 0.0 - range, range), bone)
    };
    [
        ("cones", vec![(Range::Cone(90.0, 60.0), 0.3), (elbow, 0.27), (Range::Cone(60.0, 80.0), 0.1)]),
        ("per axis", vec![(shoulder, 0.3), (elbow, 0.27), (wrist, 0.1)]),
        ("seven hinges", robot.into_iter().enumerate().map(hinge).collect()),
    ]
}

fn limited(arm: &[(Range, f32)], solver: Solver) -> (Rod, Chain) {
    let points: Vec<Vec3> =
        (0..=arm.len()).map(|joint| Vec3::Y * arm[..joint].iter().map(|bone| bone.1).sum()).collect();
    let rod = Rod::new(&points);
    let limit = |settings: ChainSettings, joint: usize| settings.with_limit(format!("j{joint}"), arm[joint].0.limit());
    let chain = rod.chain(&(0..arm.len()).fold(rod.settings(solver), limit));
    (rod, chain)
}

fn excess(arm: &[(Range, f32)], pose: &[Transform]) -> f32 {
    arm.iter().zip(&pose[1..]).map(|(joint, local)| joint.0.excess(local.rotation)).max_by(f32::total_cmp).unwrap()
}

#[test]
fn limited_arm_reaches_in_one_jump_whatever_it_can_be_posed_to() {
    const TRIALS: usize = 1000;
    for ((name, arm), solver) in arms().iter().flat_map(|arm| LONG_SOLVERS.map(|solver| (arm, solver))) {
        let ((rod, chain), mut rng) = (limited(arm, solver), Rng::with_seed(1));
        let (whole, mut reached, mut excesses) = (length(&rod.points(&[])), 0, Vec::new());
        for _ in 0..TRIALS {
            let mut posed = rod.skeleton.rest_pose();
            posed[1..].iter_mut().zip(arm).for_each(|(local, joint)| local.rotation = joint.0.random(&mut rng));
            let target = rod.points(&posed)[arm.len()];
            let solved = rod.solve_with(&chain, Target::new(target));
            reached += usize::from(solved.tip.distance(target) <= whole * 0.01);
            excesses.push(excess(arm, &solved.pose));
        }
        let worst = excesses.into_iter().max_by(f32::total_cmp).unwrap();
        println!("{name}, {solver:?}: {reached} of {TRIALS}, at most {worst}° outside a limit");
        assert!(reached * 100 >= TRIALS * 98 && worst <= 0.01, "{name} {solver:?}");
    }
}

#[test]
fn no_target_pole_or_weight_takes_a_joint_past_its_limit() {
    let mut rng = Rng::with_seed(2);
    for ((name, arm), &solver) in arms().iter().flat_map(|arm| Solver::ALL.iter().map(move |solver| (arm, solver))) {
        let (rod, chain) = limited(arm, solver);
        for _ in 0..200 {
            let target = Target::new(direction(&mut rng) * rng.f32() * 1.5).with_weight(rng.f32() * 2.0);
            let target = if rng.bool() { target.with_pole(direction(&mut rng)) } else { target };
            assert!(excess(arm, &rod.solve_with(&chain, target).pose) <= 0.01, "{name} {solver:?} {target:?}");
        }
    }
}

#[test]
fn limited_limb_reaches_whatever_it_can_be_posed_to() {
    let mut rng = Rng::with_seed(3);
    for (name, arm) in &arms()[..2] {
        let (rod, chain) = limited(&arm[..2], Solver::Limb);
        let mut reaches = |_: &i32| {
            let mut posed = rod.skeleton.rest_pose();
            posed[1..3].iter_mut().zip(arm).for_each(|(local, joint)| local.rotation = joint.0.random(&mut rng));
            rod.solve_with(&chain, Target::new(rod.points(&posed)[2])).reach.reached()
        };
        let reached = (0..500).filter(&mut reaches).count();
        assert!(reached >= 495, "{name}: {reached}");
    }
}

#[test]
fn clamp_allows_what_is_inside_bit_for_bit_and_brings_in_the_rest() {
    let mut rng = Rng::with_seed(4);
    for (range, _) in arms().into_iter().flat_map(|arm| arm.1) {
        for _ in 0..500 {
            let [rest, neutral, axes, any] = [(); 4].map(|()| rotation(&mut rng));
            let limit = range.limit().with_neutral(neutral).with_axes(axes);
            let inside = rest * neutral * axes * range.random(&mut rng) * axes.inverse();
            assert_eq!(limit.clamp(rest, inside), inside);
            assert!(range.excess((rest * neutral * axes).inverse() * limit.clamp(rest, any) * axes) < 0.01);
        }
    }
}

#[test]
fn per_axis_limit_holds_at_and_beyond_a_quarter_turn_about_y() {
    let (range, mut rng) = (Range::PerAxis(v(-20.0, 80.0, 5.0), v(10.0, 140.0, 30.0)), Rng::with_seed(5));
    let at_the_pole = Range::PerAxis(v(-20.0, 90.0, 5.0), v(10.0, 90.0, 30.0));
    for _ in 0..500 {
        for inside in [range.random(&mut rng), at_the_pole.random(&mut rng)] {
            assert_eq!(range.limit().clamp(Quat::IDENTITY, inside), inside);
        }
    }
}

/// One bone along X that is hinged about Z, with the angle that it is solved to. A limb's second bone is locked.
fn hinged_bone(solver: Solver, rest_degrees: f32, range_degrees: f32, wanted_degrees: f32) -> f32 {
    let along = Transform::from_translation(Vec3::X * 0.5);
    let root = Joint::new("root", None, Transform::new(Vec3::ZERO, turn(Vec3::Z, rest_degrees)));
    let skeleton =
        Skeleton::new([root, Joint::new("half", Some(0), along), Joint::new("tip", Some(1), along)]).unwrap();
    let settings = ChainSettings::new("root", "tip")
        .with_solver(solver)
        .with_limit("root", Range::Hinge(Vec3::Z, -range_degrees, range_degrees).limit())
        .with_limit("half", JointLimit::hinge(Vec3::Z, 0.0, 0.0));
    let mut pose = skeleton.rest_pose();
    Chain::new(&skeleton, &settings).unwrap().solve(&mut pose, &Target::new(turn(Vec3::Z, wanted_degrees) * Vec3::X));
    let bone = pose[0].rotation * Vec3::X;
    degrees_between(bone, Vec3::X) * bone.y.signum()
}

#[test]
fn limits_keep_their_sign_and_wrap_round() {
    for &solver in Solver::ALL {
        for (rest, range, wanted, expected) in [
            (0.0, 90.0, -45.0, -45.0),
            (0.0, 90.0, -120.0, -90.0),
            (180.0, 45.0, -170.0, -170.0),
            (180.0, 45.0, 100.0, 135.0),
        ] {
            let found = hinged_bone(solver, rest, range, wanted);
            assert!((found - expected).abs() < 0.01, "{solver:?}: {found}°, not {expected}°");
        }
    }
    let behind = Range::Hinge(Vec3::Z, 135.0, 225.0).limit();
    assert_eq!(behind.clamp(Quat::IDENTITY, turn(Vec3::Z, -170.0)), turn(Vec3::Z, -170.0));
}

#[test]
fn limit_on_the_tip_bounds_the_orientation_that_it_takes() {
    let (rod, wrist) = (Rod::new(&LEG), Range::Cone(20.0, 10.0));
    for &solver in Solver::ALL {
        let target = LEG_TARGET.with_orientation(turn(Vec3::Z, 90.0));
        let solved = rod.solve(&rod.settings(solver).with_limit("j2", wrist.limit()), target);
        assert!(solved.reach.reached() && wrist.excess(solved.pose[3].rotation) < 0.01);
        assert!(solved.pose[3].rotation.angle_to(Quat::IDENTITY) > 0.3);
    }
}
