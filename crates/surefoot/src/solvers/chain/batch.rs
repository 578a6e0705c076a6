//! Many poses at once, one in each SIMD lane.

use arrayvec::ArrayVec;

use super::Chain;
use crate::math::{Batch, Lane, MAX_LANES, Width};
use crate::solvers::link::Link;
use crate::{Reach, Target, Transform};

/// The most joints that a chain can have and still be solved in lanes. Their links take 80 kB of stack.
const MAX_JOINTS_IN_LANES: usize = 32;

/// One pose, its target, and where its report goes.
type Job<'a> = (&'a mut [Transform], &'a Target, &'a mut Reach);

struct Jobs<'a, 'b> {
    chain: &'a Chain,
    jobs: &'a mut dyn Iterator<Item = Job<'b>>,
}

impl Chain {
    /// Solves each pose for its own target, with the same bits as [`solve`](Self::solve), and stops when the poses,
    /// the targets or the `reaches` run out. A limb or a FABRIK chain of up to 32 joints without limits is solved for
    /// several poses at a time. For poses that lie end to end in one buffer, pass its `chunks_mut`.
    pub fn solve_batch<'a>(
        &self,
        poses: impl IntoIterator<Item = &'a mut [Transform]>,
        targets: &[Target],
        reaches: &mut [Reach],
    ) {
        let jobs = poses.into_iter().zip(targets).zip(reaches);
        self.solve_jobs(Width::widest(), &mut jobs.map(|((pose, target), reach)| (&mut *pose, target, reach)));
    }

    /// Inline, so that only a program that solves batches waits for every instruction set to be compiled.
    #[inline]
    pub(crate) fn solve_jobs<'a>(&self, width: Width, jobs: &mut dyn Iterator<Item = Job<'a>>) {
        if self.fits_lanes() && self.joints.len() <= MAX_JOINTS_IN_LANES {
            width.run(Jobs { chain: self, jobs });
        } else {
            jobs.for_each(|(pose, target, reach)| *reach = self.solve(pose, target));
        }
    }

    #[inline(always)]
    fn solve_lanes<L: Lane>(&self, links: &mut [Link<L>], jobs: &mut [Job<'_>], zero: L) {
        // The last job fills the spare lanes.
        let job = |lane: usize| &jobs[lane.min(jobs.len() - 1)];
        let inputs: [_; MAX_LANES] = core::array::from_fn(|lane| (&*job(lane).0, job(lane).1));
        let space = self.read(links, zero, &|lane, joint| &inputs[lane].0[joint], &|lane| inputs[lane].1);
        let outcome = self.solve_freely(links, &space.goal);
        self.blend(links, &space);
        self.turn_tip(links, &space);
        let settled = self.settle(links, &space, &outcome);
        let is_sheared = L::select(space.is_sheared, zero + 1.0, zero);
        for (lane, (pose, target, reach)) in jobs.iter_mut().enumerate() {
            **reach = if is_sheared.lane(lane) > 0.0 {
                self.solve(pose, target)
            } else {
                settled.write(self, links, lane, pose)
            };
        }
    }
}

impl Batch for Jobs<'_, '_> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        let mut links = ArrayVec::<_, MAX_JOINTS_IN_LANES>::new();
        links.extend(core::iter::repeat_n(Link::empty(zero), self.chain.joints.len()));
        let mut waiting = ArrayVec::<Job<'_>, MAX_LANES>::new();
        let mut has_more = true;
        while has_more {
            match self.jobs.next() {
                Some((pose, _, reach)) if pose.len() <= self.chain.tip() => *reach = Reach::BAD_INPUT,
                Some(job) => waiting.push(job),
                None => has_more = false,
            }
            if waiting.len() == L::WIDTH || !(has_more || waiting.is_empty()) {
                self.chain.solve_lanes(&mut links, &mut waiting, zero);
                waiting.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};
    use crate::{ChainSettings, Joint, Skeleton, Solver, Tip, Vec3};

    /// Every kind of input that takes a path of its own, mixed among the lanes.
    fn random_job(rng: &mut fastrand::Rng, skeleton: &Skeleton) -> (Vec<Transform>, Target) {
        let mut pose = skeleton.rest_pose();
        if rng.u8(..4) > 0 {
            pose.iter_mut().for_each(|joint| joint.rotation = joint.rotation.nlerp(random_rotation(rng), rng.f32()));
        }
        let mut target = Target::new(random_direction(rng) * rng.f32() * pose.len() as f32);
        target.pole = rng.bool().then(|| random_direction(rng));
        target.orientation = rng.bool().then(|| random_rotation(rng));
        match rng.u8(..16) {
            0 => target.weight = 0.0,
            1 | 2 => target.weight = rng.f32(),
            3 => target.position.x = f32::NAN,
            4 => pose[2].scale = Vec3::new(1.0, 1.3, 0.9),
            5 => pose[0].scale = Vec3::new(-1.0, 2.0, 0.5),
            6 => pose.truncate(2),
            _ => {}
        }
        (pose, target)
    }

    #[test]
    fn every_width_gives_the_bits_of_one_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(9);
        let widths = [Width::One, Width::Simd(fearless_simd::Level::baseline()), Width::widest()];
        for (&solver, count) in Solver::ALL.iter().flat_map(|solver| [4_usize, 11, 40].map(|count| (solver, count))) {
            let joint = |index: usize| {
                Joint::new(format!("j{index}"), index.checked_sub(1), Transform::from_translation(Vec3::Y))
            };
            let skeleton = Skeleton::new((0..count).map(joint)).unwrap();
            let plain = ChainSettings::new("j1", format!("j{}", count - 1)).with_solver(solver);
            let soft = plain.clone().with_soft_reach(0.05).with_root_slide(0.3).with_tip(Tip::Keep);
            for settings in [plain.clone(), soft, plain.with_textbook(true)] {
                let chain = Chain::new(&skeleton, &settings).unwrap();
                let (poses, targets): (Vec<_>, Vec<_>) = (0..101).map(|_| random_job(&mut rng, &skeleton)).unzip();
                let mut alone = poses.clone();
                let reaches: Vec<_> = alone.iter_mut().zip(&targets).map(|(pose, to)| chain.solve(pose, to)).collect();
                for width in widths {
                    let (mut together, mut ours) = (poses.clone(), vec![Reach::BAD_INPUT; poses.len()]);
                    let jobs = together.iter_mut().zip(&targets).zip(&mut ours);
                    chain.solve_jobs(width, &mut jobs.map(|((pose, target), reach)| (&mut pose[..], target, reach)));
                    for (index, pose) in together.iter().enumerate() {
                        // Printing tells the zeros apart, which `==` does not.
                        let [ours, theirs] =
                            [(pose, ours[index]), (&alone[index], reaches[index])].map(|r| format!("{r:?}"));
                        assert_eq!(ours, theirs, "{settings:?} {width:?} {:?}", targets[index]);
                    }
                }
            }
        }
    }
}
