//! Full-body reach: when a limb is too short, the shoulder, spine and hips make up the rest.

mod assist;
mod demands;
mod follow;
mod lean;
mod limits;
mod linear;
mod relax;
mod task;
mod trunk;

pub(crate) use lean::Leaning;

use std::sync::Arc;

use arrayvec::ArrayVec;

use self::limits::{Limits, Slack};
use self::task::{GOALS, PartTarget, Task};
use self::trunk::Trunk;
use super::anatomy::{Anatomy, in_order};
use super::grip::{Anchor, Anchors};
use super::parts::{Limb, Pins};
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Quat, Transform, Vec3, all_finite};
use crate::skeleton::{Humanoid, Part, Side, Skeleton};
use crate::solvers::Target;

/// The most joints that a solve writes: the trunk's, the head, and three of each limb.
const MOST_WRITTEN: usize = trunk::MOST_HINGES + 13;
/// Further targets are taken to be this far away, in leg lengths, so that no number overflows.
const FURTHEST: f32 = 1e3;
/// A target nearer than this, in leg lengths, is reached.
const REACHED: f32 = 1e-3;

/// Pulls hands, feet and the head to targets with the whole body, within a person's joint limits and holding every pin.
/// It keeps no state, so one serves every character with that skeleton.
#[derive(Clone, Debug)]
pub struct BodyReach {
    anatomy: Arc<Anatomy>,
    trunk: Trunk,
    limits: Limits,
    written: Vec<usize>,
}

/// How a [`BodyReach`] went, measured on the final pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyReachReport {
    misses: [Option<(Part, f32)>; GOALS],
    tolerance: f32,
    is_bad_input: bool,
}

impl BodyReachReport {
    /// How far each part that had a say ended from its target, in model units.
    pub fn misses(&self) -> impl Iterator<Item = (Part, f32)> + '_ {
        self.misses.iter().flatten().copied()
    }

    /// Whether every such part is within a thousandth of a leg's length of its target.
    pub fn reached(&self) -> bool {
        !self.is_bad_input && self.misses().all(|(_, miss)| miss <= self.tolerance)
    }

    /// Whether the pose was left alone, because it was too short or a number was not finite.
    pub fn is_bad_input(&self) -> bool {
        self.is_bad_input
    }
}

impl BodyReach {
    /// Checks that the humanoid fits the skeleton, and has hips and two legs.
    pub fn new(skeleton: &Skeleton, humanoid: &Humanoid) -> Result<Self, Error> {
        Self::for_anatomy(Arc::new(Anatomy::new(skeleton, humanoid, &[])?))
    }

    pub(super) fn for_anatomy(anatomy: Arc<Anatomy>) -> Result<Self, Error> {
        let limits = Limits::new(&anatomy);
        let trunk = Trunk::new(&anatomy).ok_or_else(|| {
            let message = format!("the trunk has more than {} joints\n  check the humanoid map", trunk::MOST_NODES);
            Error::new(ErrorKind::Chain, message)
        })?;
        let limbs = anatomy.limbs().flat_map(|joints| [Some(joints.upper), Some(joints.lower), joints.end]);
        let written = in_order(trunk.joints().chain(limbs.chain([anatomy.joint(Part::Head)]).flatten()));
        Ok(Self { anatomy, trunk, limits, written })
    }

    /// Every joint that a solve may change, in rising order.
    pub(crate) fn written_joints(&self) -> impl Iterator<Item = usize> + '_ {
        self.written.iter().copied()
    }

    /// Whether the character has `part`, and it can take a target: a hand, a foot, the head or a part of the trunk.
    pub(super) fn can_pull(&self, part: Part) -> bool {
        self.slot(part).is_some()
    }

    fn slot(&self, part: Part) -> Option<usize> {
        match Limb::ending_in(part) {
            Some(limb) => self.anatomy.limb(limb).map(|_| limb as usize),
            None => self.anatomy.joint(part).filter(|_| part <= Part::Head).map(|_| GOALS - 1),
        }
    }

    /// Changes `pose` so that each part is on its target, or as near as it can get, while the `pins` stay where `pose`
    /// has them. It never allocates and never panics.
    ///
    /// Targets are in model space. A target replaces a pin or an earlier target on the same part, and the trunk and
    /// head take one between them. A part that it cannot pull is passed over. With no weight on any
    /// target, `pose` keeps its bits.
    pub fn solve(&self, pose: &mut [Transform], targets: &[(Part, Target)], pins: Pins) -> BodyReachReport {
        self.solve_and_lean(pose, targets, [None; 2], pins, &mut Leaning::default())
    }

    /// As [`solve`](Self::solve), and the trunk also brings each shoulder within reach of a place for its wrist.
    pub(crate) fn solve_and_lean(
        &self,
        pose: &mut [Transform],
        targets: &[(Part, Target)],
        wrists: [Option<Vec3>; 2],
        pins: Pins,
        leaning: &mut Leaning,
    ) -> BodyReachReport {
        let is_idle = targets.is_empty() && wrists == [None; 2];
        let anchors = if is_idle { [None; 4] } else { self.anatomy.anchors(pose, pins) };
        self.solve_all(pose, targets, wrists, &anchors, leaning)
    }

    /// Where a part that it can pull is, in model space.
    pub(crate) fn locate(&self, pose: &[Transform], part: Part) -> Option<Vec3> {
        Some(self.anatomy.to_model.transform_point(self.anatomy.frame(pose, part)?.translation))
    }

    pub(super) fn solve_anchored(
        &self,
        pose: &mut [Transform],
        targets: &[(Part, Target)],
        anchors: &Anchors,
    ) -> BodyReachReport {
        self.solve_all(pose, targets, [None; 2], anchors, &mut Leaning::default())
    }

    fn solve_all(
        &self,
        pose: &mut [Transform],
        targets: &[(Part, Target)],
        wrists: [Option<Vec3>; 2],
        anchors: &Anchors,
        leaning: &mut Leaning,
    ) -> BodyReachReport {
        let mut report = BodyReachReport { tolerance: REACHED * self.anatomy.leg_length(), ..Default::default() };
        if !self.anatomy.can_read(pose) || !targets.iter().all(|(_, target)| is_finite(target)) {
            return BodyReachReport { is_bad_input: true, ..report };
        }
        let active = targets.iter().filter(|(_, target)| target.weight() > 0.0);
        let active = active.filter_map(|(part, target)| Some((self.slot(*part)?, *part, target)));
        if active.clone().next().is_none() && wrists == [None; 2] {
            return report;
        }
        let mut task = self.task(pose, anchors);
        for (side, wrist) in Side::BOTH.into_iter().zip(wrists).filter_map(|(side, wrist)| Some((side, wrist?))) {
            task.goals[side.arm() as usize] = self.lean_goal(pose, side, wrist);
        }
        active.clone().for_each(|(slot, part, target)| task.goals[slot] = self.goal(pose, part, target));
        if !self.run(pose, &task, leaning) {
            return BodyReachReport { is_bad_input: true, ..report };
        }
        for (slot, part, target) in active {
            report.misses[slot] = self.locate(pose, part).map(|place| (part, place.distance(target.position())));
        }
        report
    }

    /// Puts hands and feet back on their anchors, moving the body only as far as it must.
    pub(super) fn hold(&self, pose: &mut [Transform], anchors: &Anchors) {
        if anchors.iter().any(Option::is_some) {
            self.run(pose, &self.task(pose, anchors), &mut Leaning::default());
        }
    }

    fn task(&self, pose: &[Transform], anchors: &Anchors) -> Task {
        let pin = |slot: usize| {
            let Transform { translation: position, rotation, .. } = (*anchors.get(slot)?)?;
            let (part, attitude) = (Limb::ALL[slot].end(), Some(rotation));
            Some(PartTarget { part, position, attitude, pole: None, weight: None, start: position, moves_limb: true })
        };
        Task { goals: core::array::from_fn(pin), grips: Anchor::all(&self.anatomy, pose) }
    }

    fn goal(&self, pose: &[Transform], part: Part, target: &Target) -> Option<PartTarget> {
        let (anatomy, weight) = (&self.anatomy, target.weight().at_most(1.0));
        let now = anatomy.frame(pose, part)?;
        let point = |point: Vec3| {
            Vec3::from(anatomy.from_model.transform_point(point).to_array().map(|x| x.within(-FURTHEST, FURTHEST)))
        };
        let attitude = anatomy.joint(part).zip(target.orientation()).map(|(joint, wanted)| {
            let turn = wanted.normalize() * anatomy.skeleton.model_transform(pose, joint).rotation.inverse();
            now.rotation.slerp(anatomy.turn_from_model(turn) * now.rotation, weight)
        });
        let (start, pole) = (now.translation, target.pole().map(point));
        Some(PartTarget {
            part,
            position: start.lerp(point(target.position()), weight),
            attitude,
            pole,
            weight: Some(weight),
            start,
            moves_limb: true,
        })
    }

    /// Whether the result was finite. If not, `pose` is as it was.
    fn run(&self, pose: &mut [Transform], task: &Task, leaning: &mut Leaning) -> bool {
        let before: ArrayVec<Transform, MOST_WRITTEN> = self.written_joints().map(|joint| pose[joint]).collect();
        let (slack, head) = (Slack::of(&self.anatomy, pose), self.anatomy.attitude(pose, Part::Head));
        let has_moved = self.lean(pose, task, &slack, leaning);
        self.follow_with_limbs(pose, task, &slack, has_moved);
        self.follow_with_head(pose, task, &slack, has_moved.then_some(head));
        let is_finite = all_finite(self.written_joints().map(|joint| &pose[joint]));
        if !is_finite {
            self.written_joints().zip(before).for_each(|(joint, before)| pose[joint] = before);
        }
        is_finite
    }

    /// Turns `part` to `attitude`, or as near as its limit allows.
    pub(super) fn turn_within_limit(&self, pose: &mut [Transform], part: Part, attitude: Quat) {
        let slack = Slack::of(&self.anatomy, pose);
        self.anatomy.set_attitude(pose, part, attitude);
        self.limits.enforce(&self.anatomy, pose, part, &slack);
    }

    /// Takes a hand or foot to `position` by its own limb alone, with no limit on the shoulder or hip.
    pub(super) fn carry_end(&self, pose: &mut [Transform], limb: Limb, position: Vec3, is_pinned: bool) {
        let Some(joints) = self.anatomy.limb(limb) else { return };
        let (grip, slack) = (Anchor::measure(&self.anatomy, joints, pose), Slack::of(&self.anatomy, pose));
        grip.bend(&self.anatomy, joints, pose, position, (limb.is_leg() || is_pinned).then_some(grip.end));
        if !is_pinned {
            self.limits.enforce(&self.anatomy, pose, limb.end(), &slack);
        }
    }
}

fn is_finite(target: &Target) -> bool {
    target.position().is_finite()
        && target.weight().is_finite()
        && target.pole().is_none_or(Vec3::is_finite)
        && target.orientation().is_none_or(Quat::is_finite)
}
