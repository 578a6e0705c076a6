//! Finds the least effort by which the trunk meets a set of demands, in rounds that each treat it as linear.
//!
//! From the animated pose, the number of rounds is fixed and nothing is searched for, so a target that moves smoothly
//! gives a pose that does. From the last frame's answer, the rounds end once they settle.

use super::BodyReach;
use super::demands::Demands;
use super::lean::{Lean, Leaning};
use super::limits::{CLEAR_OF_LIMIT, Slack};
use super::linear::{Linear, Row};
use super::trunk::{Places, TRAVEL, TRAVEL_MOTOR};
use crate::math::{Lane, Quat, Transform, Vec3, rotation_vector};
use crate::posing::angles::{about, twist};

const ROUNDS: usize = 20;
/// In radians or leg lengths, as the next two are. The linear model is not trusted further in one round.
const LONGEST_STEP: f32 = 0.25;
/// A round that follows a step shorter than this is calm: it cannot go far, so it passes over limits that are not near.
const CALM: f32 = 0.02;
/// A step this short leaves an error of about its square.
const SETTLED: f32 = 0.01;
/// A solve that carries on, and has not settled in this many rounds, is not following the last frame's answer.
const PATIENCE: usize = 8;
/// In leg lengths: by how much a solve that starts afresh must be nearer to the targets, to take over.
const CLEARLY_NEARER: f32 = 0.02;

/// What every round of one solve starts from.
struct Footing<'a> {
    demands: &'a Demands<'a>,
    /// Each hinge's animated transform.
    start: &'a [Transform],
    slack: &'a Slack,
    heading: Quat,
}

struct Outcome {
    lean: Lean,
    has_moved: bool,
    /// Whether carrying on has failed, or for a solve that started afresh, whether it might.
    is_awkward: bool,
}

impl BodyReach {
    /// Whether the trunk had to move. `start` is each hinge's animated transform.
    pub(super) fn relax(
        &self,
        pose: &mut [Transform],
        demands: &Demands,
        start: &[Transform],
        slack: &Slack,
        leaning: &mut Leaning,
    ) -> bool {
        let heading = about(Vec3::Y, twist(self.anatomy.hips_frame(pose).rotation));
        let footing = &Footing { demands, start, slack, heading };
        let mut outcome = self.take_rounds(pose, footing, (leaning.trust > 0.0).then_some(&leaning.start));
        let shortfall = |pose: &[Transform]| demands.shortfall(&self.trunk.places(pose, demands.above));
        let is_handing_over = leaning.trust > 0.0 && leaning.trust < 1.0;
        if is_handing_over || leaning.trust > 0.0 && leaning.unchecked == 0.0 && shortfall(pose) > CLEARLY_NEARER {
            let (carried, miss) = (self.trunk.hinges_in(pose), shortfall(pose));
            let fresh = self.take_rounds(pose, footing, None);
            outcome.is_awkward |= shortfall(pose) < miss - CLEARLY_NEARER;
            if is_handing_over {
                outcome.lean = fresh.lean.mix(&outcome.lean, leaning.trust.eased());
                outcome.has_moved |= fresh.has_moved;
                outcome.is_awkward |= fresh.is_awkward;
                self.take_lean(pose, footing, &outcome.lean);
            } else {
                self.trunk.set_hinges(pose, &carried);
            }
        }
        (leaning.answer, leaning.is_awkward) = (outcome.lean, outcome.is_awkward);
        outcome.has_moved
    }

    fn take_lean(&self, pose: &mut [Transform], footing: &Footing, lean: &Lean) {
        self.trunk.set_hinges(pose, footing.start);
        if *lean != Lean::default() {
            lean.apply(&self.trunk, pose, &footing.demands.above);
            self.enforce_trunk(pose, footing.slack);
        }
    }

    /// Carries on `from` a lean, or with none, starts afresh.
    fn take_rounds(&self, pose: &mut [Transform], footing: &Footing, from: Option<&Lean>) -> Outcome {
        let (demands, mut lean) = (footing.demands, from.copied().unwrap_or_default());
        self.take_lean(pose, footing, &lean);
        let (mut is_calm, mut rounds) = (from.is_some(), 0);
        while rounds < ROUNDS {
            let (places, mut linear) = (self.trunk.places(pose, demands.above), Linear::default());
            self.place_motors(&mut linear, pose, &places, footing, is_calm);
            let rows = demands.rows(&linear, &places, |slot| !is_calm || lean.forces[slot] != 0.0);
            if rounds == 0 && lean == Lean::default() && rows.iter().all(Row::is_met) {
                return Outcome { lean, has_moved: false, is_awkward: false };
            }
            linear.solve(&rows, &mut lean.forces);
            self.take_steps(pose, &linear, &places, &demands.above);
            let step = linear.longest_step();
            (is_calm, rounds) = (step < CALM, rounds + 1);
            if from.is_some() && step < SETTLED {
                break;
            }
        }
        lean.measure(&self.trunk, pose, footing.start, &demands.above);
        let is_awkward = match from {
            Some(_) => rounds > PATIENCE || demands.is_pressed(&lean.forces),
            None => demands.is_near_limit(&self.trunk.places(pose, demands.above)),
        };
        Outcome { lean, has_moved: true, is_awkward }
    }

    pub(super) fn enforce_trunk(&self, pose: &mut [Transform], slack: &Slack) {
        for hinge in &self.trunk.hinges {
            self.limits.enforce(&self.anatomy, pose, hinge.part, slack);
        }
    }

    fn place_motors(&self, linear: &mut Linear, pose: &[Transform], places: &Places, footing: &Footing, is_calm: bool) {
        let longest = if is_calm { CLEAR_OF_LIMIT / 2.0 } else { LONGEST_STEP };
        for (motor, (hinge, start)) in self.trunk.hinges.iter().zip(footing.start).enumerate() {
            let (place, parent, local) = (places.of(hinge.node), places.parent(hinge.node), pose[hinge.joint].rotation);
            let outward = |axis: Vec3| parent.rotation * Quat::from_parts(axis, 0.0).mirrored(parent.scale).vector();
            let strain = outward(rotation_vector(local * start.rotation.inverse()));
            let frame = Transform::new(place.translation, self.anatomy.attitude_of(hinge.part, place));
            linear.place(motor, &frame, strain, &hinge.give, longest);
            let is_clear = is_calm && self.limits.is_clear(hinge.part, local);
            if let Some(limit) = self.limits.of(hinge.part).filter(|_| !is_clear) {
                let freedoms = limit.freedoms(self.anatomy.skeleton.joints()[hinge.joint].rest.rotation, local);
                let near = freedoms.iter().filter(|way| way.max.at_most(-way.min) < 2.0 * longest);
                near.for_each(|way| linear.add_stop(motor, outward(way.axis), [way.min, way.max]));
            }
        }
        let Footing { start, heading, demands: Demands { above, .. }, .. } = footing;
        let travelled = above.transform_vector(pose[self.anatomy.hips].translation - start[0].translation);
        linear.place(TRAVEL_MOTOR, &Transform::new(Vec3::ZERO, *heading), travelled, &TRAVEL, longest);
    }

    fn take_steps(&self, pose: &mut [Transform], linear: &Linear, places: &Places, above: &Transform) {
        for (motor, hinge) in self.trunk.hinges.iter().enumerate() {
            let step = linear.step(motor);
            if step != Vec3::ZERO {
                let turn = places.parent(hinge.node).localize_turn(Quat::from_parts(step * 0.5, 1.0));
                pose[hinge.joint].rotation = (turn * pose[hinge.joint].rotation).normalize();
            }
        }
        pose[self.anatomy.hips].translation += above.inverse().transform_vector(linear.step(TRAVEL_MOTOR));
    }
}
