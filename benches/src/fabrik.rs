//! Crooked chains of 10 joints, each solved to 0.1% of its length. Every side takes a local pose, and gives one.

use anyhow::{Result, anyhow};
use bevy_skeleton_modifiers::{BonePose, IkSolver, IterateSettings, IterateState, SkeletonView, process_chain_ik};
use surefoot::{Chain, ChainSettings, Joint, Quat, Skeleton, Target, Transform, Vec3};

use crate::race::{self, Contender, Plan};
use crate::results::Results;
use crate::solving::Problems;

const JOINTS: usize = 10;
/// The chains are 1 long.
const BONE: f32 = 1.0 / (JOINTS - 1) as f32;
const TOLERANCE: f32 = 1e-3;
/// The most that a joint is bent before the solve, in radians.
const CROOKED: f32 = 0.5;
/// The targets' distances.
const DISTANCES: [f32; 2] = [0.1, 0.95];
/// Near full reach the peers need many more iterations, so those targets have a race of their own.
const FAR_DISTANCES: [f32; 2] = [0.95, 0.99];
/// Enough for the peers to reach every target. They stop as soon as they have.
const ITERATIONS: u32 = 1000;

pub fn compare(plan: Plan, results: &mut Results) -> Result<()> {
    let (problems, far) =
        (problems(plan.characters, DISTANCES)?, problems(plan.characters.div_ceil(10), FAR_DISTANCES)?);
    let [mut single, mut batched] = problems.contenders();
    let (mut rebirth, mut modifiers) = (Rebirth::new(&problems), Modifiers::new(&problems));
    let [single, batched, rebirth, modifiers, points] =
        race::run([&mut single, &mut batched, &mut rebirth, &mut modifiers, &mut Points::new(&problems)], plan.turns)?;
    let faster = if rebirth < modifiers { ("rebirth-ik", rebirth) } else { ("bevy_skeleton_modifiers", modifiers) };
    results.ratio("fabrik", single, faster, 2.0);
    results.ratio("fabrik_batch", batched, faster, 10.0);
    results.aside("fabrik_bevy", single, ("bevy_skeleton_modifiers", modifiers));
    results.aside("fabrik_points", single, ("rebirth-ik, when it only moves points", points));

    let [mut single, _] = far.contenders();
    let [single, rebirth] = race::run([&mut single, &mut Rebirth::new(&far)], plan.turns)?;
    results.aside("fabrik_far", single, ("rebirth-ik, near full reach", rebirth));
    Ok(())
}

fn problems(count: usize, [near, far]: [f32; 2]) -> Result<Problems> {
    let rng = &mut fastrand::Rng::with_seed(3);
    let joint = |index: usize| {
        let offset = if index == 0 { Vec3::ZERO } else { Vec3::Y * BONE };
        Joint::new(index.to_string(), index.checked_sub(1), Transform::from_translation(offset))
    };
    let skeleton = Skeleton::new((0..JOINTS).map(joint))?;
    let chain = Chain::new(&skeleton, &ChainSettings::new("0", (JOINTS - 1).to_string()).with_tolerance(TOLERANCE))?;
    let mut poses = skeleton.rest_pose().repeat(count);
    poses.iter_mut().for_each(|joint| joint.rotation = Quat::from_axis_angle(direction(rng), CROOKED * rng.f32()));
    let targets = (0..count).map(|_| Target::new(direction(rng) * (near + (far - near) * rng.f32()))).collect();
    Ok(Problems { skeleton, chain, poses, targets, tolerance: TOLERANCE })
}

fn direction(rng: &mut fastrand::Rng) -> Vec3 {
    let (height, (sin, cos)) = (2.0 * rng.f32() - 1.0, (std::f32::consts::TAU * rng.f32()).sin_cos());
    Vec3::new(sin, 0.0, cos) * (1.0 - height * height).sqrt() + Vec3::Y * height
}

/// `rebirth-ik`'s quickest call, which neither reads a pose nor finds rotations.
struct Points<'a> {
    problems: &'a Problems,
    given: Vec<[rebirth_ik::Vec3; JOINTS]>,
    points: Vec<[rebirth_ik::Vec3; JOINTS]>,
}

fn rebirth_point(Vec3 { x, y, z }: Vec3) -> rebirth_ik::Vec3 {
    rebirth_ik::Vec3::new(x, y, z)
}

impl<'a> Points<'a> {
    fn new(problems: &'a Problems) -> Self {
        let point = |pose, joint| rebirth_point(problems.skeleton.model_transform(pose, joint).translation);
        let given = problems.each().map(|(pose, _)| std::array::from_fn(|joint| point(pose, joint))).collect();
        Self { problems, given, points: Vec::new() }
    }
}

impl Contender for Points<'_> {
    fn prepare(&mut self) {
        self.points.clone_from(&self.given);
    }

    fn work(&mut self) -> Result<usize> {
        for (points, target) in self.points.iter_mut().zip(&self.problems.targets) {
            let target = rebirth_point(target.position());
            rebirth_ik::solve_chain(points, &[BONE; JOINTS - 1], target, ITERATIONS, TOLERANCE);
        }
        Ok(self.points.len())
    }

    fn check(&self) -> Result<()> {
        self.points.iter().zip(&self.problems.targets).try_for_each(|(points, target)| {
            self.problems.check_miss("rebirth-ik", points[JOINTS - 1].distance(rebirth_point(target.position())))
        })
    }
}

/// `rebirth-ik`, with rotations. Its skeleton holds the pose, so each chain has one.
struct Rebirth<'a> {
    problems: &'a Problems,
    solver: rebirth_ik::Fabrik,
    skeletons: Vec<rebirth_ik::Skeleton>,
}

impl<'a> Rebirth<'a> {
    fn new(problems: &'a Problems) -> Self {
        let skeleton = |target: &Target| {
            let mut skeleton = rebirth_ik::Skeleton::new();
            let root = skeleton.add_root(rebirth_ik::Vec3::ZERO);
            let tip = (1..JOINTS).fold(root, |parent, _| skeleton.add_child(parent, rebirth_point(Vec3::Y * BONE)));
            skeleton.set_effector(tip, rebirth_ik::Effector::new(rebirth_point(target.position())));
            skeleton
        };
        let skeletons: Vec<_> = problems.targets.iter().map(skeleton).collect();
        let config = rebirth_ik::Config {
            max_iterations: ITERATIONS,
            tolerance: TOLERANCE,
            joint_rotations: true,
            ..Default::default()
        };
        Self { problems, solver: rebirth_ik::Fabrik::new(&skeletons[0], config), skeletons }
    }
}

impl Contender for Rebirth<'_> {
    fn prepare(&mut self) {
        for (skeleton, (pose, _)) in self.skeletons.iter_mut().zip(self.problems.each()) {
            for (joint, index) in pose.iter().zip(0..) {
                let (node, Quat { x, y, z, w }) = (skeleton.node_mut(rebirth_ik::NodeId(index)), joint.rotation);
                (node.position, node.rotation) = (rebirth_point(joint.translation), rebirth_ik::Quat::new(x, y, z, w));
            }
        }
    }

    fn work(&mut self) -> Result<usize> {
        for skeleton in &mut self.skeletons {
            self.solver.solve(skeleton);
        }
        Ok(self.skeletons.len())
    }

    fn check(&self) -> Result<()> {
        let mut poses = self.problems.poses.clone();
        for (joint, node) in poses.iter_mut().zip(self.skeletons.iter().flat_map(rebirth_ik::Skeleton::nodes)) {
            let rebirth_ik::Quat { x, y, z, w } = node.rotation;
            joint.rotation = [x, y, z, w].into();
        }
        self.problems.check("rebirth-ik", &poses)
    }
}

/// `bevy_skeleton_modifiers`.
struct Modifiers<'a> {
    problems: &'a Problems,
    given: Vec<BonePose>,
    poses: Vec<BonePose>,
}

impl<'a> Modifiers<'a> {
    /// It is so slow that a tenth of the chains make a round as long as the others'.
    fn new(problems: &'a Problems) -> Self {
        let bone = |joint: &Transform| BonePose {
            translation: joint.translation.to_array().into(),
            rotation: bevy_glam::Quat::from_array(joint.rotation.to_array()),
            scale: joint.scale.to_array().into(),
        };
        let given = problems.poses[..problems.targets.len().div_ceil(10) * JOINTS].iter().map(bone).collect();
        Self { problems, given, poses: Vec::new() }
    }
}

impl Contender for Modifiers<'_> {
    fn prepare(&mut self) {
        self.poses.clone_from(&self.given);
    }

    fn work(&mut self) -> Result<usize> {
        let parents: [_; JOINTS] = std::array::from_fn(|joint| (joint as u16).checked_sub(1));
        let settings = IterateSettings {
            max_iterations: ITERATIONS,
            min_distance: TOLERANCE.into(),
            angular_delta_limit: std::f64::consts::PI,
            deterministic: true,
        };
        let (mut state, rest, root_global) = (IterateState::default(), &self.given[..JOINTS], Default::default());
        let view = SkeletonView { parents: &parents, rest, local: &mut self.poses[..JOINTS], root_global };
        let chain = view.chain(0, JOINTS as u16 - 1).map_err(|error| anyhow!("{error:?}"))?;
        for (local, target) in self.poses.chunks_mut(JOINTS).zip(&self.problems.targets) {
            let (view, target) = (&mut SkeletonView { parents: &parents, rest, local, root_global }, target.position());
            process_chain_ik(view, &chain, IkSolver::Fabrik, &settings, &[], target.to_array().into(), &mut state);
        }
        Ok(self.poses.len() / JOINTS)
    }

    fn check(&self) -> Result<()> {
        let joint =
            |bone: &BonePose| Transform::new(bone.translation.to_array().into(), bone.rotation.to_array().into());
        self.problems.check("bevy_skeleton_modifiers", &Vec::from_iter(self.poses.iter().map(joint)))
    }
}
