//! What targets, pins, joint limits and balance ask of the trunk.

use arrayvec::ArrayVec;

use super::BodyReach;
use super::linear::{Linear, MOST_ROWS, Row};
use super::task::{GOALS, PartTarget, Task};
use super::trunk::{Numbers, Places};
use crate::math::{Lane, Quat, Transform, Vec3, angle_between};
use crate::posing::anatomy::LimbJoints;
use crate::posing::grip::Anchor;

const PULLED_SLOT: usize = 3 * (GOALS - 1);
const BALANCE_SLOT: usize = 3 * GOALS;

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
/// A limit that is further away than this, in radians, is not met by a step that is short enough to be the last.
const FAR_FROM_LIMIT: f32 = 0.2;
/// A knee or elbow moves without bound as its limb straightens. Within about this of the line, in leg lengths, the
/// limits take it to move evenly.
const SOFT_KNEE: f32 = 0.15;
/// The step by which slopes are measured, in leg lengths.
const NUDGE: f32 = 2e-3;

/// A limb with a target or a pin.
struct Tether<'a> {
    joints: &'a LimbJoints,
    grip: &'a Anchor,
    goal: &'a PartTarget,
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
    pulled: Option<(usize, &'a PartTarget)>,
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

    /// A limit that is far away has no row, unless its slot `is_needed`.
    pub fn rows(
        &self,
        linear: &Linear,
        places: &Places,
        is_needed: impl Fn(usize) -> bool,
    ) -> ArrayVec<Row, MOST_ROWS> {
        let (mut rows, trunk) = (ArrayVec::new(), &self.reach.trunk);
        if let Some(start) = self.weight_at {
            let drift = start - self.centre_of_mass(places);
            for (slot, axis) in (BALANCE_SLOT..).zip([Vec3::X, Vec3::Z]) {
                let mut row = Row::new(slot, drift.dot(axis), [0.0; 2], BALANCE_SOFTNESS, BALANCE_STRENGTH);
                for (node, share) in self.masses() {
                    linear.pull(&mut row, trunk.carriers(node), places.of(node).translation, axis * share);
                }
                rows.push(row);
            }
        }
        if let Some((node, goal)) = self.pulled {
            let point = places.of(node).translation;
            for (slot, axis) in (PULLED_SLOT..).zip([Vec3::X, Vec3::Y, Vec3::Z]) {
                let mut row = goal.row(slot, (goal.position - point).dot(axis), [0.0; 2]);
                linear.pull(&mut row, trunk.carriers(node), point, axis);
                rows.push(row);
            }
        }
        // Rows that come later have the last word, and the legs are first among the limbs.
        for tether in self.tethers.iter().rev() {
            tether.add_rows(linear, places, trunk.carriers(tether.node), &is_needed, &mut rows);
        }
        rows
    }

    /// Whether the root of a limb that has a target is pressed against its limit.
    pub fn is_pressed(&self, forces: &[f32; MOST_ROWS]) -> bool {
        self.reaching().any(|tether| forces[tether.slot()] != 0.0)
    }

    /// Whether one is near its limit, or past it.
    pub fn is_near_limit(&self, places: &Places) -> bool {
        self.reaching().any(|tether| {
            let [(middle, bone), _] = tether.leans(places, tether.goal.position);
            angle_between(middle, bone) > tether.widest[0] - FAR_FROM_LIMIT
        })
    }

    /// How far the targets are from where the limbs and the trunk can get to, in all.
    pub fn shortfall(&self, places: &Places) -> f32 {
        let distance = |node: usize, goal: &PartTarget| places.of(node).translation.distance(goal.position);
        let limbs = self.reaching().map(|tether| (distance(tether.node, tether.goal) - tether.spans[1]).at_least(0.0));
        limbs.chain(self.pulled.map(|(node, goal)| distance(node, goal))).sum()
    }

    fn reaching(&self) -> impl Iterator<Item = &Tether<'a>> {
        self.tethers.iter().filter(|tether| tether.goal.weight.is_some())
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

impl PartTarget {
    fn row(&self, slot: usize, value: f32, range: [f32; 2]) -> Row {
        match self.weight.map(|weight| (weight * self.say()).at_least(1e-12)) {
            Some(weight) => Row::new(slot, value, range, TARGET_SOFTNESS / weight, TARGET_STRENGTH * weight),
            None => Row::new(slot, value, range, 0.0, PIN_STRENGTH),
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

    /// The first of its three: the root's limit, the ankle's, and the span.
    fn slot(&self) -> usize {
        3 * self.joints.limb as usize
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

    fn add_rows(
        &self,
        linear: &Linear,
        places: &Places,
        carriers: &Numbers,
        is_needed: impl Fn(usize) -> bool,
        rows: &mut ArrayVec<Row, MOST_ROWS>,
    ) {
        let (root, slot) = (places.of(self.node).translation, self.slot());
        let (to_goal, distance) = (self.goal.position - root, root.distance(self.goal.position));
        let (axis, curvature) = (to_goal.normalize_or(Vec3::Y), 1.0 / distance.at_least(0.2));
        let (leans, mut nudged) = (self.leans(places, self.goal.position), None);
        for (index, (middle, bone)) in leans.into_iter().enumerate().filter(|&(index, _)| self.widest[index] < f32::MAX)
        {
            let angle = angle_between(middle, bone);
            if angle < self.widest[index] - FAR_FROM_LIMIT && !is_needed(slot + index) {
                continue;
            }
            let mut row = self.goal.row(slot + index, angle, [0.0, self.widest[index]]);
            if index == 0 {
                linear.turn(&mut row, carriers, middle.cross(bone).normalize_or(Vec3::ZERO));
            }
            // Moving the root is moving the tip the other way, which both swings and bends the limb.
            let nudge = |way: Vec3| self.leans(places, self.goal.position + way * NUDGE);
            let nudged = nudged.get_or_insert_with(|| [Vec3::X, Vec3::Y, Vec3::Z].map(nudge));
            let slopes = nudged.map(|leans| (angle_between(leans[index].0, leans[index].1) - angle) / NUDGE);
            linear.pull(&mut row, carriers, root, slopes.into());
            row.set_curvature(curvature * curvature);
            rows.push(row);
        }

        let mut span = self.goal.row(slot + 2, distance, self.spans);
        linear.pull(&mut span, carriers, root, axis);
        span.set_curvature(curvature);
        rows.push(span);
    }
}
