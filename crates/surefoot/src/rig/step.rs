//! One frame: checking it, fading the weights, and running the feet. `upper` runs the rest.

use super::clips::clip_factor;
use super::{Event, EventKind, Frame, Member, Report, Rig, State, Status, Weight};
use crate::feet::Feet;
use crate::math::Width;
use crate::{Transform, World};

impl Rig {
    /// Puts back the joints that the last step wrote. Call it before animating: an engine does not rewrite joints
    /// that its clip leaves alone, and they would otherwise be adjusted again on top of the last frame.
    pub fn restore(&self, state: &State, pose: &mut [Transform]) {
        if self.fits(state) && pose.len() >= self.skeleton.joints().len() {
            state.journal.undo(pose);
        }
    }

    /// Adjusts one character's animated `pose` in place. It never panics and never allocates.
    pub fn step(&self, state: &mut State, pose: &mut [Transform], frame: &Frame, world: &dyn World) -> Report {
        let mut report = Report::default();
        let mut member = Member::new(state, pose, frame.clone(), &mut report);
        if self.admit(&mut member) {
            self.step_group(Width::One, &mut [member], world);
        }
        report
    }

    pub(super) fn fits(&self, state: &State) -> bool {
        state.journal.capacity() == self.journal_size
            && state.controls.fits(&self.start)
            && (state.fades.len(), state.chains.len()) == (self.start.weights.len(), self.chains.len())
            && self.feet().is_none_or(|feet| feet.fits(&state.feet))
    }

    /// Starts the member's report and, if it can be stepped, its step.
    pub(super) fn admit(&self, member: &mut Member<'_>) -> bool {
        let Member { state, pose, frame, report } = member;
        let status = match () {
            () if !self.fits(state) || pose.len() < self.skeleton.joints().len() => Status::Mismatched,
            () if !self.is_usable(state, pose, frame) => Status::BadInput,
            () => Status::Stepped,
        };
        report.start(status);
        if status == Status::Stepped {
            self.fade_weights(state, frame);
            state.motion.follow(frame, &self.survey.bearings);
            state.journal.clear();
            state.journal.keep(self.feet_joints.iter().copied(), pose);
            for playing in &mut frame.clips {
                playing.clip = self.steps_of_clips.get(playing.clip).copied().flatten().unwrap_or(usize::MAX);
            }
        }
        status == Status::Stepped
    }

    fn is_usable(&self, state: &State, pose: &[Transform], frame: &Frame) -> bool {
        let is_finite = |joint: usize| pose[joint].is_finite();
        let mut is_busy = state.upper.is_awake;
        for goal in state.controls.goals() {
            is_busy = true;
            if !goal.is_usable(self.skeleton.joints().len())
                || goal.joint.is_some_and(|joint| !self.skeleton.lineage(joint).all(is_finite))
            {
                return false;
            }
        }
        let read = match () {
            () if is_busy => &self.reads.all,
            () if self.looks_for_walls(state) => &self.reads.looking,
            () => &self.reads.feet,
        };
        frame.is_usable() && read.iter().copied().all(is_finite)
    }

    fn fade_weights(&self, state: &mut State, frame: &Frame) {
        let is_sudden = !state.motion.is_placed;
        for (index, (fade, weight)) in state.fades.iter_mut().zip(&state.controls.weights).enumerate() {
            fade.fade(
                weight * clip_factor(&self.rules, index, frame),
                is_sudden,
                self.settings.fade_half_life,
                frame.dt,
            );
        }
        let [feet, locks] = [Weight::Feet, Weight::Locks].map(|weight| state.faded_weight(weight));
        for leg in 0..self.legs().len() {
            let [foot, lock] = [Weight::Foot(leg), Weight::Lock(leg)].map(|weight| state.faded_weight(weight));
            state.feet.set_weights(leg, feet * foot, locks * lock);
        }
    }

    pub(super) fn step_group(&self, width: Width, group: &mut [Member<'_>], world: &dyn World) {
        if let Some(feet) = self.feet() {
            feet.step(width, group, world);
            group.iter_mut().for_each(|member| tell_footsteps(feet, member));
        }
        for member in group {
            self.step_upper(member, world);
            self.discard_if_not_finite(member);
        }
    }

    /// Finite input can still overflow, or flatten a limb with a scale of 0.
    fn discard_if_not_finite(&self, Member { state, pose, report, .. }: &mut Member<'_>) {
        if !state.journal.is_sound(pose) {
            state.journal.undo(pose);
            self.feet().inspect(|feet| feet.reset(&mut state.feet));
            (state.upper, state.motion) = Default::default();
            state.chains.fill(Default::default());
            report.start(Status::BadInput);
        }
    }
}

fn tell_footsteps(feet: &Feet, member: &mut Member<'_>) {
    for step in feet.footsteps(&member.state.feet) {
        let kind = if step.has_landed { EventKind::FootPlanted(step.leg) } else { EventKind::FootLifted(step.leg) };
        member.report.add_event(Event { kind, position: step.position, normal: step.normal, surface: step.surface });
    }
}
