//! Runs the chain's own solver on its links.

use super::Chain;
use super::read::{Source, Space};
use crate::math::{Lane, Quat, Quats, Transform, with_newest_instructions};
use crate::solvers::jointed::Task;
use crate::solvers::link::{ChainTarget, Link, Outcome};
use crate::solvers::reach::Reach;
use crate::solvers::settings::Solver;
use crate::solvers::shape::{Shape, directions_to_rotations};
use crate::solvers::target::Target;
use crate::solvers::{bend, ccd, fabrik, limb};

/// A target further than this, in chain lengths, gives the pose that it would give from here, and less rounding.
const FAR: f32 = 4.0;

/// The joints of a limb that has no twist joints.
pub(super) const BARE_JOINTS: usize = 3;

impl Chain {
    /// Whether [`solve_freely`](Self::solve_freely) is the whole solve, for a pose that has no shear.
    pub(super) fn fits_lanes(&self) -> bool {
        matches!(self.settings.solver, Solver::Limb | Solver::Fabrik) && !self.has_limits
    }

    /// Whether it is a limb of just three joints that fits lanes. Its links then stay in registers.
    pub(super) fn is_bare(&self) -> bool {
        self.settings.solver == Solver::Limb && self.joints.len() == BARE_JOINTS && !self.has_limits
    }

    /// The limb or FABRIK, with no regard to limits.
    #[inline(always)]
    pub(super) fn solve_freely<L: Lane>(&self, links: &mut [Link<L>], goal: &ChainTarget<L>) -> Outcome<L> {
        let (effort, bones) = (self.settings.effort(), links.len() - 1);
        if self.settings.solver == Solver::Limb {
            return limb::solve(links, self.mid, goal, effort.soft_reach);
        }
        let bones = &mut links[..bones];
        let shape = Shape::measure(bones, goal, self.knows_its_side, &effort);
        let (swing, iterations) = fabrik::solve(bones, &shape, goal, &effort);
        directions_to_rotations(bones, swing, self.carried(&shape, goal));
        shape.outcome(iterations)
    }

    /// Any solver, with everything that the chain asks for.
    pub(super) fn solve_fully(&self, links: &mut [Link<f32>], space: &Space<f32>) -> Outcome<f32> {
        let (solver, effort, goal) = (self.settings.solver, self.settings.effort(), &space.goal);
        let is_plain = effort.textbook && !goal.has_pole();
        let is_free = solver == Solver::Limb || (solver == Solver::Fabrik && !(is_plain && self.has_limits));
        let mut outcome = if is_free { self.solve_freely(links, goal) } else { self.lay_out(links, goal, is_plain) };
        if solver == Solver::Ccd || self.has_limits || space.is_sheared {
            let wanted = goal.target.length();
            let falls_short = effort.soft_reach > 0.0 || self.settings.root_slide > 0.0;
            let reach = if falls_short { outcome.reach } else { wanted.at_most(outcome.length * FAR) };
            let target = goal.target.lane(0) * (reach / wanted.at_least(outcome.length * 1e-9));
            let task = Task { rules: &self.rules, nodes: &self.nodes, solver, effort, target, length: outcome.length };
            outcome.iterations = task.solve(links) as f32;
        }
        outcome
    }

    /// The bend solver, or the start of CCD. A plain iteration has no start.
    fn lay_out(&self, links: &mut [Link<f32>], goal: &ChainTarget<f32>, is_plain: bool) -> Outcome<f32> {
        let bones = links.len() - 1;
        let bones = &mut links[..bones];
        let shape = Shape::measure(bones, goal, self.knows_its_side, &self.settings.effort());
        if self.settings.solver == Solver::Bend {
            let carried = bend::solve(bones, &shape, goal);
            directions_to_rotations(bones, Quat::IDENTITY.splat(0.0), carried);
        } else if !is_plain {
            ccd::start(bones, &self.rules, &shape, goal);
            directions_to_rotations(bones, Quat::IDENTITY.splat(0.0), self.carried(&shape, goal));
            if !goal.has_pole() {
                ccd::damp(bones, &self.rules);
            }
        }
        shape.outcome(1.0)
    }

    /// The root twists only where it must bring hinges into the plane that the chain bends in.
    #[inline(always)]
    fn carried<L: Lane>(&self, shape: &Shape<L>, goal: &ChainTarget<L>) -> Quats<L> {
        if self.has_hinges { shape.swing(goal.pole) } else { Quat::IDENTITY.splat(shape.length) }
    }
}

impl Chain {
    /// Turns the chain's joints in `pose` so that its tip is on the target, or as near as it can get.
    /// The bones have the lengths that `pose` gives them. It never allocates and never panics.
    pub fn solve(&self, pose: &mut [Transform], target: &Target) -> Reach {
        if pose.len() <= self.tip() {
            return Reach::BAD_INPUT;
        }
        if !self.is_bare() {
            return if self.fits_lanes() { self.solve_long(pose, target) } else { self.solve_alone(pose, target) };
        }
        with_newest_instructions(
            #[inline(always)]
            || {
                let (links, mut reach) = (&mut [Link::empty(0.0); BARE_JOINTS], [Reach::BAD_INPUT]);
                let targets = core::slice::from_ref(target);
                let is_sheared = self.solve_lanes::<f32, true>(links, &mut [&mut *pose], targets, &mut reach, 0.0);
                if is_sheared { self.solve_alone(pose, target) } else { reach[0] }
            },
        )
    }

    /// A chain that fits lanes, in one lane.
    #[inline(never)]
    fn solve_long(&self, pose: &mut [Transform], target: &Target) -> Reach {
        let (mut poses, mut reach) = ([pose], [Reach::BAD_INPUT]);
        let mut solve = |links: &mut [Link<f32>]| {
            with_newest_instructions(
                #[inline(always)]
                || self.solve_lanes::<f32, false>(links, &mut poses, core::slice::from_ref(target), &mut reach, 0.0),
            )
        };
        let is_sheared = self.links.lend(Link::empty(0.0), &mut solve as &mut dyn FnMut(&mut [Link<f32>]) -> bool);
        if is_sheared { self.solve_alone(poses[0], target) } else { reach[0] }
    }

    /// Any solve, with limits and shear too.
    #[inline(never)]
    pub(super) fn solve_alone(&self, pose: &mut [Transform], target: &Target) -> Reach {
        self.links.lend(Link::empty(0.0), |links| self.solve_in(links, pose, target))
    }

    #[inline(never)]
    fn solve_in(&self, links: &mut [Link<f32>], pose: &mut [Transform], target: &Target) -> Reach {
        let (mut poses, mut reach) = ([pose], [Reach::BAD_INPUT]);
        let source = Source::new::<f32>(self, &poses, core::slice::from_ref(target));
        let space: Space<f32> = self.read::<f32, false>(links, 0.0, &source);
        if !space.is_sound {
            return Reach::BAD_INPUT;
        }
        let outcome = self.solve_fully(links, &space);
        self.blend::<f32, false>(links, &space);
        let limit = |links: &mut [Link<f32>], range| self.hold_limits(links, range, space.weight);
        let tip = links.len() - 1;
        limit(links, 0..tip);
        self.turn_tip(links, &space);
        if space.turns_tip {
            limit(links, tip..tip + 1);
        }
        let settled = self.settle(links, &space, &outcome, &source);
        settled.write::<false>(self, links, &mut poses, true);
        settled.report(&mut reach);
        reach[0]
    }
}
