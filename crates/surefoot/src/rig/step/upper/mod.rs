//! The behaviours that run after the feet, for one character.
//!
//! They run from the hips outwards. A joint that carries what is already placed is left alone by those that follow,
//! and the report is measured last.

mod aim;
mod body;
mod chains;
mod hands;
mod holds;
mod measure;

use super::crowd::Member;
use super::report::Report;
use crate::feet::FeetMode;
use crate::hands::{Hand, Kick};
use crate::math::{Quat, Transform, Vec3, reoriented};
use crate::near::{Follower, SmoothedGoal, Space};
use crate::offsets::Offset;
use crate::posing::Pins;
use crate::rig::Rig;
use crate::rig::state::{REACHERS, State};
use crate::solvers::Target;
use crate::world::World;

/// One character in one frame.
struct UpperStep<'a> {
    rig: &'a Rig,
    space: Space<'a>,
    state: &'a mut State,
    pose: &'a mut [Transform],
    report: &'a mut Report,
    world: &'a dyn World,
    pins: Pins,
    /// Whether the journal has the body's joints yet.
    has_kept_body: bool,
    pulls: [Pull; REACHERS.len()],
    /// For each hand, what a hit does to it, which a target overrules.
    hits: [Offset; 2],
    kicks: [Kick; 2],
    /// The way that a weapon in a hand will point, once it has been aimed.
    barrel: Option<Vec3>,
}

/// How much a part in full-body reach is pulled, and by how far the body fell short.
#[derive(Clone, Copy, Default)]
struct Pull {
    weight: f32,
    miss: f32,
}

impl Rig {
    pub(super) fn looks_for_walls(&self, state: &State) -> bool {
        let looks = |side: usize| state.upper.wants_walls[side] && self.arms[side].is_some();
        state.feet.mode != FeetMode::Cheap && (looks(0) || looks(1))
    }

    #[inline]
    pub(super) fn step_upper(&self, member: &mut Member<'_>, world: &dyn World) {
        let state = &mut *member.state;
        let is_busy = state.has_upper_work();
        let runs = is_busy || self.looks_for_walls(state);
        let has_run = core::mem::replace(&mut state.upper.has_run, runs);
        if runs {
            self.run_upper(member, is_busy, world);
        } else if has_run {
            state.upper.hands.iter_mut().for_each(Hand::look_away);
        }
    }

    fn run_upper(&self, Member { state, pose, frame, report }: &mut Member<'_>, is_busy: bool, world: &dyn World) {
        let mut step = UpperStep {
            rig: self,
            space: Space::new(&self.skeleton, &self.measured.rest_axes, frame, state.motion),
            state,
            pose,
            report,
            world,
            pins: if frame.airborne { Pins::NONE } else { Pins::FEET },
            has_kept_body: false,
            barrel: None,
            pulls: Default::default(),
            hits: Default::default(),
            kicks: Default::default(),
        };
        let upper = &mut step.state.upper;
        upper.activity.watch(&self.arms, upper.hands.iter().any(Hand::is_near_wall), &step.space, step.pose);
        if is_busy {
            step.run()
        } else {
            step.hands()
        }

        let upper = &mut state.upper;
        upper.is_awake = upper.hands.iter().any(Hand::is_awake)
            || is_busy
                && (upper.gaze.is_awake()
                    || upper.aim.is_awake()
                    || upper.posture.is_awake()
                    || upper.impulses.is_awake()
                    || upper.reach_followers.iter().chain(&state.chains).any(Follower::is_awake));
    }
}

impl UpperStep<'_> {
    fn run(&mut self) {
        self.apply_offsets();
        self.stoop();
        self.solve_full_body();
        self.chains(ChainOrder::BeforeAim);
        self.aim();
        self.gaze();
        // An impulse is gone on time, so it must leave no trace in how the arms make room for the trunk.
        let unshaken = self.state.upper.impulses.is_awake().then(|| self.previewed_hands());
        self.apply_impulses();
        self.chains(ChainOrder::BeforeHands);
        self.hands();
        self.state
            .upper
            .hands
            .iter_mut()
            .zip(unshaken.iter().flatten())
            .for_each(|(hand, copy)| hand.adopt_avoidance(copy));
        self.chains(ChainOrder::AfterHands);
        self.measure();
    }

    fn keep_body(&mut self) {
        if !core::mem::replace(&mut self.has_kept_body, true) {
            self.state.journal.keep(self.rig.body_joints.iter().copied(), self.pose);
        }
    }

    /// A target for a line of joints. An orientation or a pole that is fading is blended with what the pose has.
    fn in_model(&self, smoothed: &SmoothedGoal, [root, middle, tip]: [usize; 3]) -> Target {
        let to_model = self.space.from_model.inverse();
        let animated = |joint| self.space.skeleton.model_transform(self.pose, joint);
        let mut target = Target::new(to_model.transform_point(smoothed.position));
        if let Some((orientation, weight)) = smoothed.orientation {
            target = target.with_orientation(animated(tip).rotation.slerp(reoriented(&to_model, orientation), weight));
        }
        if let Some((pole, weight)) = smoothed.pole {
            let [root, middle, tip] = [root, middle, tip].map(|joint| animated(joint).translation);
            let line = |end: Vec3| (end - root).normalize_or(Vec3::Y);
            let own = root + Quat::from_arc(line(tip), line(target.position())) * (middle - root);
            target = target.with_pole(own.lerp(to_model.transform_point(pole), weight));
        }
        target
    }
}

/// When in the step a chain is solved.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ChainOrder {
    /// It carries the head or the weapon.
    BeforeAim,
    BeforeHands,
    /// It, or its goal, hangs from a hand.
    AfterHands,
}
