//! Surefoot's side of the solvers' races.

use anyhow::{Result, ensure};
use surefoot::{Chain, Reach, Skeleton, Target, Transform};

use crate::race::Contender;

/// One chain, with a pose and a target for each solve.
pub struct Problems {
    pub skeleton: Skeleton,
    pub chain: Chain,
    /// End to end.
    pub poses: Vec<Transform>,
    pub targets: Vec<Target>,
    /// How near a right answer's tip is, in model units.
    pub tolerance: f32,
}

pub struct Solving<'a> {
    problems: &'a Problems,
    is_batched: bool,
    poses: Vec<Transform>,
    reaches: Vec<Reach>,
}

impl Problems {
    /// One at a time, and in a batch.
    pub fn contenders(&self) -> [Solving<'_>; 2] {
        let reaches = vec![Reach::default(); self.targets.len()];
        [false, true].map(|is_batched| Solving {
            problems: self,
            is_batched,
            poses: self.poses.clone(),
            reaches: reaches.clone(),
        })
    }

    pub fn joints(&self) -> usize {
        self.skeleton.joints().len()
    }

    /// Each pose with its target.
    pub fn each(&self) -> impl Iterator<Item = (&[Transform], &Target)> {
        self.poses.chunks(self.joints()).zip(&self.targets)
    }

    /// Fails unless every one of these poses has its tip on its target.
    pub fn check(&self, solver: &str, poses: &[Transform]) -> Result<()> {
        let tip = self.chain.joints().last().copied().unwrap_or_default();
        for (pose, target) in poses.chunks(self.joints()).zip(&self.targets) {
            self.check_miss(solver, self.skeleton.model_transform(pose, tip).translation.distance(target.position()))?;
        }
        Ok(())
    }

    pub fn check_miss(&self, solver: &str, miss: f32) -> Result<()> {
        // A solver that stops just inside the tolerance is just outside it by another rounding.
        ensure!(miss <= self.tolerance * 1.01, "{solver} missed a target by {miss}");
        Ok(())
    }
}

impl Contender for Solving<'_> {
    fn prepare(&mut self) {
        let joints = self.problems.joints();
        for (pose, (given, _)) in self.poses.chunks_mut(joints).zip(self.problems.each()) {
            self.problems.chain.joints().iter().for_each(|&joint| pose[joint] = given[joint]);
        }
    }

    fn work(&mut self) -> Result<usize> {
        let (Problems { chain, targets, .. }, poses) = (self.problems, self.poses.chunks_mut(self.problems.joints()));
        if self.is_batched {
            chain.solve_batch(poses, targets, &mut self.reaches);
        } else {
            poses
                .zip(targets)
                .zip(&mut self.reaches)
                .for_each(|((pose, target), reach)| *reach = chain.solve(pose, target));
        }
        Ok(targets.len())
    }

    fn check(&self) -> Result<()> {
        ensure!(self.reaches.iter().all(Reach::reached), "Surefoot says that it missed a target");
        self.problems.check("Surefoot", &self.poses)
    }
}
