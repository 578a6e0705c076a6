//! Two-bone solves: the left leg of a walking figure, with a pole, to a point near its ankle.

use anyhow::Result;
use ozz_glam::{Mat4, Quat, Vec3A};
use surefoot::{Chain, ChainSettings, Solver, Target, Vec3};

use crate::figure::Figure;
use crate::ozz;
use crate::race::{self, Contender, Plan};
use crate::results::Results;
use crate::solving::Problems;

pub fn compare(figure: &Figure, plan: Plan, results: &mut Results) -> Result<()> {
    let problems = problems(figure, plan.characters)?;
    let [mut single, mut batched] = problems.contenders();
    let mut theirs = OzzLimbs::new(&problems)?;
    let [single, batched, theirs] = race::run([&mut single, &mut batched, &mut theirs], 4 * plan.turns)?;
    results.ratio("limb", single, ("ozz", theirs), 1.0);
    results.ratio("limb_batch", batched, ("ozz", theirs), if results.has_avx512() { 8.0 } else { 6.0 });
    Ok(())
}

fn problems(figure: &Figure, count: usize) -> Result<Problems> {
    let (mut rng, [hip, _, ankle, _]) = (fastrand::Rng::with_seed(2), figure.legs[0]);
    let (mut poses, mut targets) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let pose = &figure.walk.poses[rng.usize(..figure.walk.poses.len())];
        let [hip, ankle] = [hip, ankle].map(|joint| figure.place(pose, joint));
        let [x, z, turn] = [(); 3].map(|()| 0.3 * (rng.f32() - 0.5));
        let towards = (ankle + Vec3::new(x, 0.0, z) - hip).normalize_or(-Vec3::Y);
        let target = hip + towards * (ankle.distance(hip) * (0.6 + 0.39 * rng.f32()));
        poses.extend(pose);
        targets.push(Target::new(target).with_pole(hip + Vec3::new(turn, 0.0, 1.0)));
    }
    let settings = ChainSettings::new("leftUpperLeg", "leftFoot").with_solver(Solver::Limb);
    let chain = Chain::new(&figure.skeleton, &settings)?;
    Ok(Problems { skeleton: figure.skeleton.clone(), chain, poses, targets, tolerance: 1e-3 })
}

/// The job alone: its three matrices are made beforehand, and its corrections are applied only to check them.
struct OzzLimbs<'a> {
    problems: &'a Problems,
    /// The joints, the target and the pole.
    inputs: Vec<([Mat4; 3], Vec3A, Vec3A)>,
    corrections: Vec<[Quat; 2]>,
}

impl<'a> OzzLimbs<'a> {
    fn new(problems: &'a Problems) -> Result<Self> {
        let (skeleton, mut inputs) = (ozz::Skeleton::new(&problems.skeleton)?, Vec::new());
        for (pose, target) in problems.each() {
            let models = skeleton.models(&skeleton.locals(pose))?;
            let joints = [0, 1, 2].map(|place| models[skeleton.index(problems.chain.joints()[place])]);
            let pole = ozz::vector(target.pole().unwrap_or_default()) - Vec3A::from_vec4(joints[0].w_axis);
            inputs.push((joints, ozz::vector(target.position()), pole));
        }
        Ok(Self { problems, corrections: vec![[Quat::IDENTITY; 2]; inputs.len()], inputs })
    }
}

impl Contender for OzzLimbs<'_> {
    fn prepare(&mut self) {}

    fn work(&mut self) -> Result<usize> {
        for ((joints, target, pole), corrections) in self.inputs.iter().zip(&mut self.corrections) {
            *corrections = ozz::bend_leg(joints, *target, *pole)?;
        }
        Ok(self.inputs.len())
    }

    fn check(&self) -> Result<()> {
        let mut poses = self.problems.poses.clone();
        for (pose, corrections) in poses.chunks_mut(self.problems.joints()).zip(&self.corrections) {
            for (&joint, correction) in self.problems.chain.joints().iter().zip(corrections) {
                pose[joint].rotation = pose[joint].rotation * surefoot::Quat::from(correction.to_array());
            }
        }
        self.problems.check("ozz", &poses)
    }
}
