//! What targets, pins, joint limits and balance ask of the trunk.

use arrayvec::ArrayVec;

use super::relax::{Linear, Row};
use super::trunk::Places;
use super::{BodyReach, GOALS, Goal, Task};
use crate::math::Lane;
use crate::posing::anatomy::LimbJoints;
use crate::posing::angles::angle_between;
use crate::posing::grip::Grip;
use crate::{Quat, Transform, Vec3};

/// Three for each limb and for the trunk's target, and two for balance.
pub(super) const MOST_ROWS: usize = 3 * GOALS + 2;

/// A target pulls no harder than this, so that one out of all reach does not wreck the pose. Pins and limits outpull it.
const TARGET_STRENGTH: f32 = 7.0;
const PIN_STRENGTH: f32 = 400.0;
/// Keeps targets that disagree from fighting at full strength.
const TARGET_SOFTNESS: f32 = 1e-4;
const BALANCE_STRENGTH: f32 = 4.0;
const BALANCE_SOFTNESS: f32 = 0.04;
/// The share of the body's weight that goes with the shoulders rather than the hips.
const UPPER_BODY: f32 = 0.4;
/// How far inside their limits hips, shoulders and ankles are kept, in radians.
const LIMIT_MARGIN: f32 = 0.1;
/// A knee or elbow moves without bound as its limb straightens. Within about this of the line, in leg lengths, the
/// limits take it to move evenly.
const SOFT_KNEE: f32 = 0.15;
/// The step by which slopes are measured, in leg lengths.
const NUDGE: f32 = 2e-3;

/// A limb with a target or a pin.
struct Tether<'a> {
    joints: &'a LimbJoints,
    grip: &'a Grip,
    goal: &'a Goal,
    node: usize,
    /// The shortest and longest distance from the root to the goal.
    spans: [f32; 2],
    /// From the axes of the root's parent joint to the attitude that swivels are measured in.
    to_carrier: Quat,
    /// The middle of the root's cone, in its parent joint's space.
    cone: Vec3,
    /// The widest angles of the root and of a pinned ankle.
    widest: [f32; 2],
}

pub(super) struct Demands<'a> {
    reach: &'a BodyReach,
    /// The place of the hips' parent.
    pub above: Transform,
    tethers: ArrayVec<Tether<'a>, 4>,
    pulled: Option<(usize, &'a Goal)>,
    /// Where the body's weight was, if it stands on a pinned foot.
    weight_at: Option<Vec3>,
}

impl<'a> Demands<'a> {
    pub fn new(reach: &'a BodyReach, pose: &[Transform], task: &'a Task) -> Self {
        let anatomy = &*reach.anatomy;
        let above = anatomy.place_above(pose, anatomy.hips);
        let places = reach.trunk.places(pose, above);
        let tethers: ArrayVec<_, 4> =
            anatomy.limbs().filter_map(|joints| Tether::new(reach, joints, pose, &places, task)).collect();
        let pulled =
            task.goals[GOALS - 1].as_ref().and_then(|goal| Some((reach.trunk.node(anatomy.joint(goal.part)?), goal)));
        let stands = tethers.iter().any(|tether| tether.joints.limb.is_leg() && tether.goal.weight.is_none());
        let mut demands = Self { reach, above, tethers, pulled, weight_at: None };
        demands.weight_at = stands.then(|| demands.centre_of_mass(&places));
        demands
    }

    /// The same demands have the same places in every round.
    pub fn rows(&self, linear: &Linear, places: &Places) -> ArrayVec<Row, MOST_ROWS> {
        let (mut rows, trunk) = (ArrayVec::new(), &self.reach.trunk);
        if let Some(start) = self.weight_at {
            for axis in [Vec3::X, Vec3::Z] {
                let drift = (start - self.centre_of_mass(places)).dot(axis);
                let mut row = Row::new(drift, [0.0; 2], BALANCE_SOFTNESS, BALANCE_STRENGTH);
                for (node, share) in self.masses() {
                    linear.pull(&mut row, trunk.carriers(node), places.of(node).translation, axis * share);
                }
                rows.push(row);
            }
        }
        if let Some((node, goal)) = self.pulled {
            let point = places.of(node).translation;
            for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
                let mut row = goal.row((goal.position - point).dot(axis), [0.0; 2]);
                linear.pull(&mut row, trunk.carriers(node), point, axis);
                rows.push(row);
            }
        }
        // Rows that come later have the last word, and the legs are first among the limbs.
        for tether in self.tethers.iter().rev() {
            tether.add_rows(linear, places, trunk.carriers(tether.node), &mut rows);
        }
        rows
    }

    /// Nodes, with the share of the body's weight at each.
    fn masses(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        let arms = self.reach.anatomy.limbs().filter(|joints| !joints.limb.is_leg());
        arms.map(|arm| (self.reach.trunk.node(arm.upper), UPPER_BODY / 2.0)).chain([(0, 1.0 - UPPER_BODY)])
    }

    fn centre_of_mass(&self, places: &Places) -> Vec3 {
        self.masses().fold(Vec3::ZERO, |sum, (node, share)| sum + places.of(node).translation * share)
    }
}

impl Goal {
    fn row(&self, value: f32, range: [f32; 2]) -> Row {
        match self.weight.map(|weight| (weight * self.say()).at_least(1e-12)) {
            Some(weight) => Row::new(value, range, TARGET_SOFTNESS / weight, TARGET_STRENGTH * weight),
            None => Row::new(value, range, 0.0, PIN_STRENGTH),
        }
    }
}

impl<'a> Tether<'a> {
    fn new(
        reach: &BodyReach,
        joints: &'a LimbJoints,
        pose: &[Transform],
        places: &Places,
        task: &'a Task,
    ) -> Option<Self> {
        let (anatomy, limb) = (&*reach.anatomy, joints.limb);
        let (goal, grip) = (task.goals[limb as usize].as_ref()?, task.grips[limb as usize].as_ref()?);
        let (node, [upper, _, end], bones) = (reach.trunk.node(joints.upper), limb.parts(), &grip.bones);
        let (animated, length) = (bones.root.distance(goal.start), bones.length());
        let longest = match goal.weight {
            Some(_) if !goal.moves_limb => length * BodyReach::EASY_REACH,
            Some(_) => (animated - goal.start.distance(goal.position)).at_least(length * BodyReach::EASY_REACH),
            None => length,
        };
        let cone = reach.limits.cone(anatomy, upper).filter(|_| goal.moves_limb);
        let ankle = reach.limits.cone(anatomy, end).filter(|_| limb.is_leg() && goal.weight.is_none());
        let mut tether = Self {
            joints,
            grip,
            goal,
            node,
            spans: [bones.span(limb.deepest_bend()).at_most(animated), longest.at_most(length)],
            to_carrier: places.parent(node).rotation.inverse() * anatomy.carrier(pose, upper),
            cone: cone.map_or(Vec3::ZERO, |(middle, _)| middle),
            widest: [cone, ankle].map(|cone| cone.map_or(f32::MAX, |(_, swing)| swing - LIMIT_MARGIN)),
        };
        // What the animation already does is allowed.
        let animated = tether.leans(places, goal.start).map(|(middle, bone)| angle_between(middle, bone) + 1e-4);
        tether.widest = [0, 1].map(|index| tether.widest[index].at_least(animated[index]));
        Some(tether)
    }

    /// For the root and for the ankle: the middle of its cone, and the bone that leans from it, with the tip on `tip`.
    fn leans(&self, places: &Places, tip: Vec3) -> [(Vec3, Vec3); 2] {
        let (parent, root) = (places.parent(self.node), places.of(self.node).translation);
        let (axis, end) = ((tip - root).normalize_or(-Vec3::Y), self.goal.attitude.unwrap_or(self.grip.end));
        let side = self.grip.straight(self.joints, parent.rotation * self.to_carrier, axis, end) * Vec3::Z;
        let [upper, lower] = self.grip.bones.lengths();
        let span = root.distance(tip).within(self.spans[0].at_least(1e-3), upper + lower);
        let along = (span + (upper * upper - lower * lower) / span) * 0.5;
        let out = (upper * upper - along * along).at_least(0.0);
        let middle = axis * along + side * (out / (out + SOFT_KNEE * SOFT_KNEE).root() * self.joints.limb.bend_sign());
        let [_, knee, ankle] = self.joints.rest;
        [(parent.transform_vector(self.cone), middle), (end * (knee - ankle), middle - axis * span)]
    }

    fn add_rows(&self, linear: &Linear, places: &Places, carriers: u8, rows: &mut ArrayVec<Row, MOST_ROWS>) {
        let root = places.of(self.node).translation;
        let (to_goal, distance) = (self.goal.position - root, root.distance(self.goal.position));
        let (axis, curvature) = (to_goal.normalize_or(Vec3::Y), 1.0 / distance.at_least(0.2));
        let leans = self.leans(places, self.goal.position);
        let angles = leans.map(|(middle, bone)| angle_between(middle, bone));
        let mut limits = [0, 1].map(|index| self.goal.row(angles[index], [0.0, self.widest[index]]));
        let (cone, upper) = leans[0];
        linear.turn(&mut limits[0], carriers, cone.cross(upper).normalize_or(Vec3::ZERO));
        // Moving the root is moving the tip the other way, which both swings and bends the limb.
        let nudged = [Vec3::X, Vec3::Y, Vec3::Z].map(|way| self.leans(places, self.goal.position + way * NUDGE));
        for (index, mut row) in limits.into_iter().enumerate().filter(|&(index, _)| self.widest[index] < f32::MAX) {
            let slopes = nudged.map(|leans| (angle_between(leans[index].0, leans[index].1) - angles[index]) / NUDGE);
            linear.pull(&mut row, carriers, root, slopes.into());
            rows.push(Row { curvature: curvature * curvature, ..row });
        }

        let mut span = self.goal.row(distance, self.spans);
        linear.pull(&mut span, carriers, root, axis);
        rows.push(Row { curvature, ..span });
    }
}
