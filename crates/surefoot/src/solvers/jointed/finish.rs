//! Moves every joint at once by damped least squares, inside the limits.

use super::{Jointed, PRECISION};
use crate::math::{Affine, Lane, Vec3};
use crate::solvers::link::turn_by;
use crate::solvers::symmetric::Symmetric;

/// The most steps in one finish. Three or four are usual.
const STEPS: usize = 12;
/// The most times that a step is planned again, to share out what joints at their limits cannot do.
const PLANS: usize = 4;
/// How much the first step is held back. This keeps it under about a radian.
const FIRST_CAUTION: f32 = 0.05;

impl Jointed<'_> {
    /// Returns the distance that is left, in chain lengths. It never grows.
    pub(super) fn finish(&mut self, near_enough: f32) -> f32 {
        let (mut miss, mut caution) = (self.miss(), FIRST_CAUTION);
        let mut error = None;
        for _ in 0..STEPS {
            if miss <= near_enough.at_most(PRECISION) {
                break;
            }
            let wanted = *error.get_or_insert_with(|| self.survey());
            self.plan(wanted, caution * miss + 1e-7);
            self.step();
            let gain = miss - self.miss();
            if gain > 0.0 {
                (miss, caution, error) = (miss - gain, caution * 0.4, None);
            } else {
                self.nodes.iter_mut().for_each(|node| node.local.rotation = node.before);
                caution *= 6.0;
            }
            if gain.abs() < PRECISION * 0.1 {
                break;
            }
        }
        miss
    }

    /// Finds how each joint can move the tip, and returns the move that is wanted, in chain lengths.
    fn survey(&mut self) -> Vec3 {
        let mut parent = Affine::IDENTITY;
        for (node, rule) in self.nodes.iter_mut().zip(self.task.rules) {
            let lever = node.lever / self.task.length;
            node.before = node.local.rotation;
            node.freedoms = rule.freedoms(node.before);
            node.effects = node.freedoms.map(|freedom| parent.transform_vector(freedom.axis.cross(lever)));
            parent = parent * Affine::from_transform(&node.local);
        }
        (self.task.target - self.nodes[0].lever) / self.task.length
    }

    /// The smallest angles that make the `wanted` move. One that would pass its limit is held there.
    fn plan(&mut self, mut wanted: Vec3, damping: f32) {
        for node in self.nodes.iter_mut() {
            (node.step, node.held) = ([0.0; 3], node.freedoms.map(|freedom| freedom.min >= freedom.max));
        }
        for _ in 0..PLANS {
            let mut give = Symmetric::identity_times(damping);
            for (node, rule) in self.nodes.iter().zip(self.task.rules) {
                for free in (0..3).filter(|&index| !node.held[index]) {
                    give.add(node.effects[free].splat(0.0), rule.mobility);
                }
            }
            let (pull, mut is_allowed) = (give.solve(wanted.splat(0.0)).lane(0), true);
            let pull = if pull.is_finite() { pull } else { Vec3::ZERO };
            for (node, rule) in self.nodes.iter_mut().zip(self.task.rules) {
                for index in 0..3 {
                    if node.held[index] {
                        continue;
                    }
                    let angle = node.effects[index].dot(pull) * rule.mobility;
                    node.step[index] = angle.within(node.freedoms[index].min, node.freedoms[index].max);
                    if node.step[index] != angle {
                        (node.held[index], is_allowed) = (true, false);
                        wanted -= node.effects[index] * node.step[index];
                    }
                }
            }
            if is_allowed {
                break;
            }
        }
    }

    fn step(&mut self) {
        for (node, rule) in self.nodes.iter_mut().zip(self.task.rules).filter(|(_, rule)| rule.turns()) {
            let turn = (0..3).fold(Vec3::ZERO, |sum, index| sum + node.freedoms[index].axis * node.step[index]);
            node.local.rotation = rule.clamp((turn_by(turn) * node.before).normalize());
        }
    }
}
