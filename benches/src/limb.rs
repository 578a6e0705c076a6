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

/// The job alone: each pose's matrices are made beforehand, and its corrections are applied only to check them.
struct OzzLimbs<'a> {
    problems: &'a Problems,
    leg: [usize; 3],
    /// Each pose's matrices, end to end as Surefoot's poses are.
    models: Vec<Mat4>,
    /// Each target and pole.
    goals: Vec<[Vec3A; 2]>,
    corrections: Vec<[Quat; 2]>,
}

impl<'a> OzzLimbs<'a> {
    fn new(problems: &'a Problems) -> Result<Self> {
        let skeleton = ozz::Skeleton::new(&problems.skeleton)?;
        let leg = [0, 1, 2].map(|place| skeleton.index(problems.chain.joints()[place]));
        let (mut models, mut goals) = (Vec::new(), Vec::new());
        for (pose, target) in problems.each() {
            let own = skeleton.models(&skeleton.locals(pose))?;
            let pole = ozz::vector(target.pole().unwrap_or_default()) - Vec3A::from_vec4(own[leg[0]].w_axis);
            goals.push([ozz::vector(target.position()), pole]);
            models.extend(own);
        }
        Ok(Self { problems, leg, models, corrections: vec![[Quat::IDENTITY; 2]; goals.len()], goals })
    }
}

impl Contender for OzzLimbs<'_> {
    fn prepare(&mut self) {}

    fn work(&mut self) -> Result<usize> {
        let (models, [hip, knee, ankle]) = (self.models.chunks(self.problems.joints()), self.leg);
        for ((models, &[target, pole]), corrections) in models.zip(&self.goals).zip(&mut self.corrections) {
            *corrections = ozz::bend_leg(&[models[hip], models[knee], models[ankle]], target, pole)?;
        }
        Ok(self.goals.len())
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
