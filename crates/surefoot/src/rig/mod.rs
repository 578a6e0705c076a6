//! The behaviours of one kind of character, run in order.

mod builder;
mod crowd;
mod frame;
mod report;
mod state;

pub use builder::RigBuilder;
pub use crowd::Member;
pub use frame::Frame;
pub(crate) use frame::{MAX_CLIPS, Playing};
pub use report::{Report, Status};
pub use state::State;

use crate::feet::Feet;
use crate::math::Width;
use crate::{Humanoid, Skeleton, Transform, Vec3, World};

/// Everything measured about one kind of character. It never changes, so all of that kind can share it.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    humanoid: Option<Humanoid>,
    feet: Feet,
    /// The joints that a step writes.
    written: Vec<usize>,
    /// The joints that a step reads: those, and all above them.
    read: Vec<usize>,
}

impl Rig {
    /// Starts a rig for this skeleton.
    pub fn builder(skeleton: &Skeleton) -> RigBuilder<'_> {
        RigBuilder::new(skeleton)
    }

    fn new(skeleton: Skeleton, humanoid: Option<Humanoid>, feet: Feet) -> Self {
        let in_order = |mut joints: Vec<usize>| {
            joints.sort_unstable();
            joints.dedup();
            joints
        };
        let written = in_order(feet.written_joints().collect());
        let read = in_order(written.iter().flat_map(|&joint| skeleton.lineage(joint)).collect());
        Self { skeleton, humanoid, feet, written, read }
    }

    /// The skeleton that it was built for.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Which joint is which part, if the character is a humanoid.
    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.humanoid.as_ref()
    }

    /// Each leg's joints, from hip to foot. A humanoid's left leg is first.
    pub fn legs(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.feet.legs()
    }

    /// The mean length of a leg from hip to ankle, in model units. Default lengths are shares of it.
    pub fn leg_length(&self) -> f32 {
        self.feet.leg_length()
    }

    /// The direction in which the character faces at rest, in model space.
    pub fn facing(&self) -> Vec3 {
        self.feet.facing()
    }

    /// The velocity at which a clip travels without sliding, in model space and model units a second.
    /// It is zero for a clip with no steps, and `None` for an unknown index.
    pub fn clip_velocity(&self, clip: usize) -> Option<Vec3> {
        self.feet.clip_velocity(clip)
    }

    /// What the rig cannot do well for this character, one sentence each.
    pub fn warnings(&self) -> Vec<String> {
        self.feet.warnings(&self.skeleton)
    }

    /// The state of a character that has not been stepped yet.
    pub fn new_state(&self) -> State {
        let animated = vec![Transform::IDENTITY; self.written.len()];
        State { id: 0, animated, has_stepped: false, feet: self.feet.new_state() }
    }

    /// Puts back the joints that the last step wrote. Call it before animating: an engine does not rewrite joints
    /// that its clip leaves alone, and they would otherwise be adjusted again on top of the last frame.
    pub fn restore(&self, state: &State, pose: &mut [Transform]) {
        if state.has_stepped && self.fits(state, pose) {
            for (&joint, animated) in self.written.iter().zip(&state.animated) {
                pose[joint] = *animated;
            }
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

    fn fits(&self, state: &State, pose: &[Transform]) -> bool {
        pose.len() >= self.skeleton.joints().len()
            && state.animated.len() == self.written.len()
            && self.feet.fits(&state.feet)
    }

    /// Starts the member's report, and keeps its animated joints if it can be stepped.
    fn admit(&self, member: &mut Member<'_>) -> bool {
        let Member { state, pose, frame, report } = member;
        let status = if !self.fits(state, pose) {
            Status::Mismatched
        } else if !frame.is_usable() || !self.read.iter().all(|&joint| pose[joint].is_finite()) {
            Status::BadInput
        } else {
            for (&joint, animated) in self.written.iter().zip(&mut state.animated) {
                *animated = pose[joint];
            }
            state.has_stepped = true;
            Status::Stepped
        };
        **report = Report { status, ..Report::default() };
        status == Status::Stepped
    }

    fn step_group(&self, width: Width, group: &mut [Member<'_>], world: &dyn World) {
        self.feet.step(width, group, world);
        for member in group {
            self.discard_if_not_finite(member);
        }
    }

    /// Finite input can still overflow, or flatten a leg with a scale of 0.
    fn discard_if_not_finite(&self, member: &mut Member<'_>) {
        if !self.written.iter().all(|&joint| member.pose[joint].is_finite()) {
            self.restore(member.state, member.pose);
            self.feet.reset(&mut member.state.feet);
            member.report.status = Status::BadInput;
        }
    }
}
