//! Solving on the joints' rotations, where limits, damping and uneven scale can be honoured:
//! CCD, FABRIK with limits, and the finish of every solver that meets one of those.

mod finish;
mod passes;

use super::limit::Freedom;
use super::link::Link;
use super::rule::Rule;
use super::scratch::Scratch;
use super::settings::Solver;
use super::shape::Effort;
use crate::math::{Lane, Quat, Transform, Vec3};

/// An iteration that leaves more than this share of the distance is stuck against the limits.
const STUCK: f32 = 0.7;
/// A fresh start that does not reach replaces the first only if it gets this much nearer, in chain lengths.
/// Otherwise a target that cannot be reached would flick the chain between poses that are about as good.
const CLEARLY_NEARER: f32 = 0.1;

/// The finish works to this share of the chain's length however loose the tolerance.
const PRECISION: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Node {
    local: Transform,
    /// From this joint to the tip, in its parent's space.
    lever: Vec3,
    /// From this joint to the target, in its parent's space.
    to_target: Vec3,
    /// Its rotation in the best pose so far, and before the step that is being tried.
    best: Quat,
    before: Quat,
    freedoms: [Freedom; 3],
    /// How fast each freedom moves the tip, in chain lengths a radian.
    effects: [Vec3; 3],
    /// The angles of the step that is being planned, and which of them have met their limit.
    step: [f32; 3],
    held: [bool; 3],
}

/// What to solve for. Points are relative to the root, in its parent's space.
pub(super) struct Task<'a> {
    pub rules: &'a [Rule],
    pub nodes: &'a Scratch<Node>,
    pub solver: Solver,
    pub effort: Effort,
    pub target: Vec3,
    pub length: f32,
}

/// A chain on its way to a target.
struct Jointed<'a> {
    task: &'a Task<'a>,
    /// One for each joint, the tip included.
    nodes: &'a mut [Node],
}

impl Task<'_> {
    /// Carries on from the links' rotations, and returns how many iterations that took.
    pub fn solve(&self, links: &mut [Link<f32>]) -> u32 {
        self.nodes.lend(Node::BLANK, |nodes| {
            for ((node, link), rule) in nodes.iter_mut().zip(&*links).zip(self.rules) {
                let rotation =
                    if rule.turns() { rule.clamp(link.rotation.lane(0)) } else { link.local.rotation.lane(0) };
                let local = Transform::new(link.local.translation.lane(0), rotation);
                (node.local, node.best) = (local.with_scale(link.local.scale.lane(0)), rotation);
            }
            nodes[0].local.translation = Vec3::ZERO;
            let mut chain = Jointed { task: self, nodes };
            let is_plain = self.effort.textbook && matches!(self.solver, Solver::Fabrik | Solver::Ccd);
            let iterations = if is_plain { chain.iterate_plainly(links) } else { chain.iterate(links) };
            for ((link, node), rule) in links.iter_mut().zip(&*chain.nodes).zip(self.rules) {
                link.rotation = if rule.turns() { node.best.normalize() } else { node.best }.splat(0.0);
            }
            iterations
        })
    }
}

impl Node {
    const BLANK: Self = Self {
        local: Transform::IDENTITY,
        lever: Vec3::ZERO,
        to_target: Vec3::ZERO,
        best: Quat::IDENTITY,
        before: Quat::IDENTITY,
        freedoms: [Freedom::NONE; 3],
        effects: [Vec3::ZERO; 3],
        step: [0.0; 3],
        held: [false; 3],
    };
}

impl Jointed<'_> {
    fn iterate_plainly(&mut self, links: &mut [Link<f32>]) -> u32 {
        let Effort { tolerance, max_iterations, .. } = self.task.effort;
        let mut reaches = |_: &u32| {
            self.pass(links);
            self.miss() <= tolerance
        };
        let iterations = (1..=max_iterations).find(&mut reaches).unwrap_or(max_iterations);
        self.keep();
        iterations
    }

    /// Limits make dead ends. From one, the chain starts afresh elsewhere in its range, so that a target which it
    /// could be dragged to is also reached in one jump.
    fn iterate(&mut self, links: &mut [Link<f32>]) -> u32 {
        let Effort { tolerance, max_iterations, .. } = self.task.effort;
        let near_enough = (tolerance * 0.5).at_least(PRECISION * 0.1);
        let beyond_reach = (self.task.target.length() / self.task.length - 1.0).at_least(0.0);
        let (mut miss, mut fresh_starts) = (self.miss(), 0);
        let (mut best, mut is_best) = (miss, true);
        for iteration in 1..=max_iterations {
            let before = miss;
            if miss > near_enough.at_most(PRECISION) {
                self.pass(links);
                miss = self.finish(near_enough);
            }
            if miss < best && (is_best || miss <= tolerance || miss < best - CLEARLY_NEARER) {
                (best, is_best) = (miss, true);
                self.keep();
            }
            let is_stuck = miss - beyond_reach >= (before - beyond_reach) * STUCK;
            let can_gain = self.task.rules.iter().any(|rule| rule.turns() && rule.limit.is_some())
                && best > if beyond_reach > tolerance { beyond_reach + CLEARLY_NEARER } else { tolerance };
            if best <= near_enough || (is_stuck && !can_gain) {
                return iteration;
            } else if is_stuck {
                self.start_afresh(fresh_starts);
                (miss, is_best, fresh_starts) = (self.miss(), false, fresh_starts + 1);
            }
        }
        max_iterations
    }

    fn pass(&mut self, links: &mut [Link<f32>]) {
        match self.task.solver {
            Solver::Ccd => self.ccd_pass(),
            Solver::Fabrik => self.fabrik_pass(links),
            Solver::Limb | Solver::Bend => {}
        }
    }

    fn keep(&mut self) {
        for node in self.nodes.iter_mut() {
            node.best = node.local.rotation;
        }
    }

    /// The first attempt is the middle of every range. Later ones spread evenly over the ranges.
    fn start_afresh(&mut self, attempt: u32) {
        let mut stride = 0.0;
        for (node, rule) in self.nodes.iter_mut().zip(self.task.rules).filter(|(_, rule)| rule.turns()) {
            let shares = [(); 3].map(|()| {
                stride += 1.0;
                let share = 0.5 + attempt as f32 * (stride * 1.324_718 + 1.0_f32).root();
                share - share.floor()
            });
            node.local.rotation = rule.limit.map_or(node.best, |limit| limit.sample(rule.rest, shares));
        }
    }

    /// Updates the levers, and returns the distance from the tip to the target in chain lengths.
    fn miss(&mut self) -> f32 {
        let mut tip = Vec3::ZERO;
        for node in self.nodes.iter_mut().rev() {
            node.lever = node.local.transform_vector(tip);
            tip = node.lever + node.local.translation;
        }
        tip.distance(self.task.target) / self.task.length
    }
}
