//! One frame: checking it, fading the weights, and running the feet. `upper` runs the rest.

mod crowd;
mod lines;
#[cfg(feature = "rayon")]
mod parallel;
mod report;
mod upper;

pub use crowd::Member;
pub use report::{Event, EventKind, Report, Status};

use arrayvec::ArrayVec;

use super::Rig;
use super::clip_weights::clip_factor;
use super::state::State;
use crate::frame::{ClipIndex, Frame};
use crate::gaze::Weapon;
use crate::hands::Hand;
use crate::math::{MAX_LANES, Transform, Width, all_finite};
use crate::prefetch::prefetch;
use crate::world::World;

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
        let mut group = [Member::new(state, pose, frame.clone(), &mut report)];
        if self.admit(&mut group[0]) {
            self.step_group(Width::widest(), &mut group, &[], world);
        }
        report
    }

    /// Starts the member's report and, if it can be stepped, its step.
    fn admit(&self, member: &mut Member<'_>) -> bool {
        let Member { state, pose, frame, report } = member;
        let status = match () {
            () if !self.fits(state) || pose.len() < self.skeleton.joints().len() => Status::Mismatched,
            () if !self.is_usable(state, pose, frame) => Status::BadInput,
            () => Status::Stepped,
        };
        report.start(status);
        if status == Status::Stepped {
            if !(state.controls.are_faded_in && self.rules.is_empty()) {
                self.fade_weights(state, frame);
            }
            state.controls.notice_cleared_goals();
            state.motion.follow(frame, &self.measured.rest_axes);
            if state.upper.is_awake {
                self.count_down(state, frame);
            }
            state.journal.clear();
            state.journal.keep(self.feet_joints.iter().copied(), pose);
            self.follow_travel(&mut state.travel, pose, frame);
            report.warp = state.travel.status;
            self.renumber_clips_for_feet(frame);
        }
        status == Status::Stepped
    }

    /// A rig file may hold the clips' steps in another order than the host's.
    fn renumber_clips_for_feet(&self, frame: &mut Frame) {
        for playing in frame.clips_mut() {
            playing.clip = ClipIndex::new(playing.clip.pick(&self.measured.clips).map(|clip| clip.steps_index));
        }
    }

    /// Brings each interaction a frame nearer to its time.
    fn count_down(&self, state: &mut State, frame: &Frame) {
        for hand in &mut state.upper.hands {
            let clip = hand.progress.clip().and_then(|clip| self.measured.clips.get(clip));
            hand.progress.tick(frame, clip.map_or(0.0, |clip| clip.label.duration));
        }
    }

    fn is_usable(&self, state: &State, pose: &[Transform], frame: &Frame) -> bool {
        let is_finite = |joint: usize| pose[joint].is_finite();
        let is_busy = state.has_upper_work();
        for goal in state.controls.goals() {
            if !goal.is_usable(self.skeleton.joints().len())
                || goal.joint().is_some_and(|joint| !self.skeleton.lineage(joint).all(is_finite))
            {
                return false;
            }
        }
        let is_sound = |weapon: Weapon| {
            weapon.is_usable(self.skeleton.joints().len()) && self.skeleton.lineage(weapon.joint).all(is_finite)
        };
        let knows_clip = |hand: &Hand| hand.progress.clip().is_none_or(|clip| clip < self.measured.clips.len());
        if is_busy && !(state.controls.weapon.is_none_or(is_sound) && state.upper.hands.iter().all(knows_clip)) {
            return false;
        }
        let read = match () {
            () if is_busy => &self.reads.all,
            () if self.looks_for_walls(state) => &self.reads.looking,
            () => &self.reads.feet,
        };
        frame.is_usable() && all_finite(read.iter().map(|&joint| &pose[joint]))
    }

    fn fade_weights(&self, state: &mut State, frame: &Frame) {
        let is_sudden = !state.motion.is_placed;
        for (index, (fade, weight)) in state.fades.iter_mut().zip(&state.controls.weights).enumerate() {
            fade.fade(
                weight * clip_factor(&self.rules, index, frame),
                is_sudden,
                self.resolved.fade_half_life,
                frame.dt,
            );
        }
        state.controls.are_faded_in = state.fades.iter().zip(&state.controls.weights).all(|(fade, &to)| fade.is_at(to));
        state.notice_faded_weights();
    }

    /// The members must have been admitted. The memory of the `next` group is fetched meanwhile.
    fn step_group(&self, width: Width, group: &mut [Member<'_>], next: &[Member<'_>], world: &dyn World) {
        if let Some(feet) = self.feet() {
            next.iter().for_each(|member| member.state.feet.prefetch());
            let mut walkers: ArrayVec<_, MAX_LANES> = group.iter_mut().filter_map(Member::walker).collect();
            feet.step(&self.skeleton, width, &mut walkers, world);
        }
        for (index, member) in group.iter_mut().enumerate() {
            next.get(index).inspect(|member| self.prefetch_pose(member));
            if let Some(feet) = self.feet() {
                member.report.add_footsteps(feet.footsteps(&member.state.feet));
                self.stabilizer.turn(feet.counter_turns(&member.state.feet), &mut member.state.journal, member.pose);
            }
            self.step_upper(member, world);
            self.discard_if_not_finite(member);
        }
    }

    #[inline]
    fn prefetch_pose(&self, Member { state, pose, .. }: &Member<'_>) {
        self.reads.feet.iter().filter_map(|&joint| pose.get(joint)).for_each(prefetch);
        state.journal.prefetch();
    }

    /// Finite input can still overflow, or flatten a limb with a scale of 0.
    fn discard_if_not_finite(&self, Member { state, pose, report, .. }: &mut Member<'_>) {
        if !state.journal.is_sound(pose) {
            state.journal.undo(pose);
            state.journal.clear();
            self.feet().inspect(|feet| feet.reset(&mut state.feet));
            let offsets =
                state.upper.posture.wanted.map(|offset| if offset.is_finite() { offset } else { Default::default() });
            (state.upper, state.motion) = Default::default();
            state.upper.posture.wanted = offsets;
            state.upper.is_awake = state.upper.posture.is_awake();
            state.chains.fill(Default::default());
            state.notice_faded_weights();
            report.start(Status::BadInput);
        }
    }
}
