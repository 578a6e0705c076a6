//! Chains to test on, and seeded random values.

use std::f32::consts::TAU;

pub use fastrand::Rng;
pub use surefoot::*;

pub const LONG_SOLVERS: [Solver; 3] = [Solver::Fabrik, Solver::Ccd, Solver::Bend];
pub const LEG: [Vec3; 3] = [v(0.0, 1.0, 0.0), v(0.0, 0.5, 0.0), Vec3::ZERO];
pub const LEG_TARGET: Target = Target::new(v(0.0, 0.2, 0.0)).with_pole(v(0.0, 0.5, 1.0));
pub const KNEE: Vec3 = v(0.0, 0.6, 0.3);

pub const fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn direction(rng: &mut Rng) -> Vec3 {
    loop {
        let point = Vec3::from([(); 3].map(|()| between(rng, -1.0, 1.0)));
        if (0.1..1.0).contains(&point.length()) {
            return unit(point);
        }
    }
}

pub fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_axis_angle(direction(rng), rng.f32() * TAU)
}

pub fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

pub fn unit(vector: Vec3) -> Vec3 {
    vector.normalize_or(Vec3::ZERO)
}

pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    f64::from(a.cross(b).length()).atan2(f64::from(a.dot(b))).to_degrees() as f32
}

/// The angle at each joint between the ends, in degrees.
pub fn bends(points: &[Vec3]) -> Vec<f32> {
    points.windows(3).map(|p| degrees_between(p[1] - p[0], p[2] - p[1])).collect()
}

pub fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|bone| bone[0].distance(bone[1])).sum()
}

/// How far the joint that moves most moves.
pub fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, within: f32, case: impl std::fmt::Debug) {
    assert!(found.distance(expected) <= within, "{case:?}: {found:?} is not {expected:?}");
}

/// `joints` points up the Y axis, over a length of 1.
pub fn straight(joints: usize) -> Vec<Vec3> {
    (0..joints).map(|joint| Vec3::Y * (joint as f32 / (joints - 1) as f32)).collect()
}

/// Bones of uneven length, each turned from the last by up to `degrees`.
pub fn crooked(rng: &mut Rng, joints: usize, degrees: f32) -> Vec<Vec3> {
    let (mut points, mut heading) = (vec![Vec3::ZERO], direction(rng));
    for joint in 1..joints {
        points.push(points[joint - 1] + heading * between(rng, 0.2, 1.0));
        heading = unit(turn(unit(heading.cross(direction(rng))), degrees * rng.f32()) * heading);
    }
    points
}

/// Joints `j0`, `j1` and so on, under an armature.
pub struct Rod {
    pub skeleton: Skeleton,
}

impl Rod {
    /// The joints are at these points in model space, with the model's axes.
    pub fn new(points: &[Vec3]) -> Self {
        Self::build(points, Vec3::ONE, || Quat::IDENTITY)
    }

    /// Each joint has random axes, and the armature has this scale.
    pub fn scrambled(points: &[Vec3], scale: Vec3, rng: &mut Rng) -> Self {
        Self::build(points, scale, || rotation(rng))
    }

    fn build(points: &[Vec3], scale: Vec3, mut axes: impl FnMut() -> Quat) -> Self {
        let mut joints = vec![Joint::new("armature", None, Transform::IDENTITY.with_scale(scale))];
        let (mut parent_turn, mut parent_at) = (Quat::IDENTITY, Vec3::ZERO);
        for (index, point) in points.iter().enumerate() {
            let at = v(point.x / scale.x, point.y / scale.y, point.z / scale.z);
            let local = Transform::new(parent_turn.inverse() * (at - parent_at), axes());
            joints.push(Joint::new(format!("j{index}"), Some(index), local));
            (parent_turn, parent_at) = ((parent_turn * local.rotation).normalize(), at);
        }
        Self { skeleton: Skeleton::new(joints).unwrap() }
    }

    pub fn settings(&self, solver: Solver) -> ChainSettings {
        ChainSettings::new("j0", format!("j{}", self.skeleton.joints().len() - 2)).with_solver(solver)
    }

    pub fn chain(&self, settings: &ChainSettings) -> Chain {
        Chain::for_humanoid(&self.skeleton, &Humanoid::from_parts([]), settings).unwrap()
    }

    /// Where `j0`, `j1` and so on are. In a pose they are at 1, 2 and so on.
    pub fn points(&self, pose: &[Transform]) -> Vec<Vec3> {
        self.skeleton.model_matrices(pose)[1..].iter().map(|m| v(m[3][0], m[3][1], m[3][2])).collect()
    }

    /// Solves from rest.
    pub fn solve(&self, settings: &ChainSettings, target: Target) -> Solved {
        self.solve_with(&self.chain(settings), target)
    }

    pub fn solve_with(&self, chain: &Chain, target: Target) -> Solved {
        let mut pose = self.skeleton.rest_pose();
        let reach = chain.solve(&mut pose, &target);
        let points = self.points(&pose);
        Solved { tip: points[points.len() - 1], points, pose, reach }
    }
}

#[derive(Debug)]
pub struct Solved {
    pub pose: Vec<Transform>,
    pub points: Vec<Vec3>,
    pub tip: Vec3,
    pub reach: Reach,
}
