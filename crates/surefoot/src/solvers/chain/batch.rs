//! Many poses at once, one in each SIMD lane.

use arrayvec::ArrayVec;

use super::Chain;
use super::read::Source;
use super::solve::BARE_JOINTS;
use crate::math::{Batch, Lane, MAX_LANES, Mask, Transform, Width};
use crate::prefetch::prefetch_item;
use crate::solvers::limb;
use crate::solvers::link::Link;
use crate::solvers::reach::Reach;
use crate::solvers::target::Target;

/// The most joints that a chain can have and still be solved in lanes. Their links take 80 kB of stack.
const MAX_JOINTS_IN_LANES: usize = 32;

type Poses<'a> = ArrayVec<&'a mut [Transform], MAX_LANES>;

/// Adds the next poses, up to this many. One call for each group keeps the host's iterator inline.
type Take<'a, 'b> = &'a mut dyn FnMut(&mut Poses<'b>, usize);

/// A batch, with a target and a report for each pose.
struct Jobs<'a, 'b, const IS_BARE: bool> {
    chain: &'a Chain,
    take: Take<'a, 'b>,
    targets: &'a [Target],
    reaches: &'a mut [Reach],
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
        let mut poses = poses.into_iter();
        let mut take = |group: &mut Poses<'a>, count| poses.by_ref().take(count).for_each(|pose| group.push(pose));
        self.solve_at(Width::widest(), &mut take, targets, reaches);
    }

    /// Not generic, so that the kernels are optimised as this crate is, whatever the host's own crate is built with.
    fn solve_at(&self, width: Width, take: Take<'_, '_>, targets: &[Target], reaches: &mut [Reach]) {
        if self.is_bare() {
            width.run(Jobs::<true> { chain: self, take, targets, reaches });
        } else if self.fits_lanes() && self.joints.len() <= MAX_JOINTS_IN_LANES {
            width.run(Jobs::<false> { chain: self, take, targets, reaches });
        } else {
            let mut group = Poses::new();
            let next = || {
                take(&mut group, 1);
                group.pop()
            };
            self.solve_each(core::iter::from_fn(next), targets, reaches);
        }
    }

    fn solve_each<'a>(
        &self,
        poses: impl Iterator<Item = &'a mut [Transform]>,
        targets: &[Target],
        reaches: &mut [Reach],
    ) {
        poses.zip(targets).zip(reaches).for_each(|((pose, target), reach)| *reach = self.solve(pose, target));
    }

    /// Whole poses lie too far apart for the processor to fetch them ahead by itself.
    #[inline(always)]
    fn prefetch<L: Lane>(&self, poses: &[&mut [Transform]]) {
        let Some(poses) = poses.get(..L::WIDTH) else { return };
        for joints in [&self.above[..], &self.joints, &[self.tip() + 1]] {
            for &joint in joints {
                poses.iter().for_each(|pose| prefetch_item(pose, joint));
            }
        }
    }

    /// For a chain that fits lanes. It takes a target for every lane, and a report for each pose, which is long enough.
    /// Returns the lanes that have shear, which it leaves to be solved alone.
    #[inline(always)]
    pub(super) fn solve_lanes<L: Lane, const IS_BARE: bool>(
        &self,
        links: &mut [Link<L>],
        poses: &mut [&mut [Transform]],
        targets: &[Target],
        reaches: &mut [Reach],
        zero: L,
    ) -> L::Mask {
        let source = Source::new::<L>(self, poses, targets);
        let space = self.read::<L, IS_BARE>(links, zero, &source);
        let outcome = if IS_BARE {
            limb::solve(links, 1, &space.goal, self.settings.soft_reach)
        } else {
            self.solve_freely(links, &space.goal)
        };
        self.blend::<L, IS_BARE>(links, &space);
        self.turn_tip(links, &space);
        let settled = self.settle(links, &space, &outcome, &source);
        settled.write::<IS_BARE>(self, links, poses, !space.is_sheared);
        settled.report(reaches);
        space.is_sheared
    }
}

impl<const IS_BARE: bool> Batch for Jobs<'_, '_, IS_BARE> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        let (Self { chain, take, targets, reaches }, mut links) = (self, ArrayVec::<_, MAX_JOINTS_IN_LANES>::new());
        links.extend(core::iter::repeat_n(Link::empty(zero), if IS_BARE { 0 } else { chain.joints.len() }));
        // One group waits while another is solved, so that its memory has time to arrive.
        let (mut groups, mut left) = ((Poses::new(), Poses::new()), targets.len().min(reaches.len()));
        let (mut poses, mut next) = (&mut groups.0, &mut groups.1);
        take(next, left.min(L::WIDTH));
        for (mut targets, reaches) in targets.chunks(L::WIDTH).zip(reaches.chunks_mut(L::WIDTH)) {
            core::mem::swap(&mut poses, &mut next);
            let count = poses.len();
            left = if count < L::WIDTH { 0 } else { left - count };
            next.clear();
            take(next, left.min(L::WIDTH));
            if IS_BARE {
                chain.prefetch::<L>(next);
                (L::WIDTH..2 * L::WIDTH).for_each(|index| prefetch_item(targets, index));
            }
            let padded: [Target; MAX_LANES];
            if count == 0 || poses.iter().fold(false, |any, pose| any | (pose.len() <= chain.tip())) {
                chain.solve_each(poses.drain(..), targets, reaches);
            } else {
                if count < L::WIDTH {
                    padded = core::array::from_fn(|lane| targets[lane % count]);
                    targets = &padded;
                }
                let links = if IS_BARE { &mut [Link::empty(zero); BARE_JOINTS] } else { &mut links[..] };
                let sheared = chain.solve_lanes::<L, IS_BARE>(links, poses, targets, &mut reaches[..count], zero);
                if sheared.any() {
                    for lane in (0..count).filter(|lane| sheared.bits() >> lane & 1 != 0) {
                        reaches[lane] = chain.solve_alone(poses[lane], &targets[lane]);
                    }
                }
            }
            if count < L::WIDTH {
                break;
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
        target = if rng.bool() { target.with_pole(random_direction(rng)) } else { target };
        target = if rng.bool() { target.with_orientation(random_rotation(rng)) } else { target };
        match rng.u8(..16) {
            0 => target.weight = 0.0,
            1 | 2 => target.weight = rng.f32(),
            3 => target.position.x = f32::NAN,
            4 => pose[2].scale = Vec3::new(1.0, 1.3, 0.9),
            5 => pose[0].scale = Vec3::new(-1.0, 2.0, 0.5),
            6 if rng.u8(..4) == 0 => pose.truncate(2),
            7 => pose[1].scale = Vec3::new(-1.0, 1.0, 1.0),
            8 => pose[3].translation = Vec3::ZERO,
            _ => {}
        }
        (pose, target)
    }

    #[test]
    fn every_width_gives_the_bits_of_one_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(9);
        for (&solver, count) in Solver::ALL.iter().flat_map(|solver| [4_usize, 6, 11, 40].map(|count| (solver, count)))
        {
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
                for width in Width::all() {
                    let (mut together, mut ours) = (poses.clone(), vec![Reach::BAD_INPUT; poses.len()]);
                    let mut each = together.iter_mut().map(|pose| &mut pose[..]);
                    chain.solve_at(
                        width,
                        &mut |group, count| group.extend(each.by_ref().take(count)),
                        &targets,
                        &mut ours,
                    );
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
