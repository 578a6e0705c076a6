//! Many characters at once.

use arrayvec::ArrayVec;

use super::report::Report;
use crate::feet::Walker;
use crate::frame::Frame;
use crate::math::{MAX_LANES, Transform, Width};
use crate::rig::Rig;
use crate::rig::state::State;
use crate::world::World;

/// One character's part in [`Rig::step_crowd`].
#[derive(Debug)]
pub struct Member<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) pose: &'a mut [Transform],
    pub(crate) frame: Frame,
    pub(crate) report: &'a mut Report,
}

impl<'a> Member<'a> {
    /// What [`Rig::step`] takes, and a place for what it returns.
    #[inline]
    pub fn new(state: &'a mut State, pose: &'a mut [Transform], frame: Frame, report: &'a mut Report) -> Self {
        Self { state, pose, frame, report }
    }

    /// What the feet need of it. With no weight they are not stepped, and will start afresh.
    pub(super) fn walker(&mut self) -> Option<Walker<'_>> {
        let (State { feet: state, id, .. }, Report { rays, feet: report, .. }) = (&mut *self.state, &mut *self.report);
        if !state.has_weight() {
            state.forget_place();
            return None;
        }
        Some(Walker { state, pose: self.pose, frame: &self.frame, id: *id, rays, report })
    }

    #[inline]
    fn prefetch(&self) {
        self.state.prefetch();
        self.report.prefetch();
    }
}

/// As many members as the widest lanes hold.
type Group<'a> = ArrayVec<Member<'a>, MAX_LANES>;

impl Rig {
    /// Steps many characters through the widest SIMD instructions that the processor has, with the same bits as
    /// [`step`](Self::step) gives one at a time. To use several threads, give each its own part of the crowd.
    pub fn step_crowd<'a>(&self, members: impl IntoIterator<Item = Member<'a>>, world: &dyn World) {
        let width = Width::widest();
        // One group waits while another is stepped, so that its memory has time to arrive.
        let (mut members, mut groups) = (members.into_iter().fuse(), (Group::new(), Group::new()));
        let (mut present, mut next) = (&mut groups.0, &mut groups.1);
        loop {
            for member in members.by_ref().take(MAX_LANES) {
                next.push(member);
            }
            if present.is_empty() && next.is_empty() {
                return;
            }
            self.admit_and_step(width, present, next, world);
            core::mem::swap(&mut present, &mut next);
        }
    }

    /// Leaves the `group` empty.
    fn admit_and_step(&self, width: Width, group: &mut Group<'_>, next: &[Member<'_>], world: &dyn World) {
        let (mut upcoming, mut admitted) = (next.iter(), 0);
        for index in 0..group.len() {
            upcoming.next().inspect(|member| member.prefetch());
            if self.admit(&mut group[index]) {
                if admitted < index {
                    group.swap(admitted, index);
                }
                admitted += 1;
            }
        }
        upcoming.for_each(Member::prefetch);
        if admitted > 0 {
            self.step_group(width, &mut group[..admitted], next, world);
        }
        group.clear();
    }
}
