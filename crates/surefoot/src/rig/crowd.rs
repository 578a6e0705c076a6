//! Many characters at once.

use arrayvec::ArrayVec;

use super::{Frame, Report, Rig, State};
use crate::math::{MAX_LANES, Width};
use crate::{Transform, World};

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
    pub fn new(state: &'a mut State, pose: &'a mut [Transform], frame: Frame, report: &'a mut Report) -> Self {
        Self { state, pose, frame, report }
    }
}

impl Rig {
    /// Steps many characters through the widest SIMD instructions that the processor has, with the same bits as
    /// [`step`](Self::step) gives one at a time. To use several threads, give each its own part of the crowd.
    pub fn step_crowd<'a>(&self, members: impl IntoIterator<Item = Member<'a>>, world: &dyn World) {
        self.step_crowd_at(Width::widest(), &mut members.into_iter(), world);
    }

    pub(crate) fn step_crowd_at(&self, width: Width, members: &mut dyn Iterator<Item = Member<'_>>, world: &dyn World) {
        let mut group = ArrayVec::<Member<'_>, MAX_LANES>::new();
        for mut member in members {
            if self.admit(&mut member) {
                group.push(member);
            }
            if group.is_full() {
                self.step_group(width, &mut group, world);
                group.clear();
            }
        }
        self.step_group(width, &mut group, world);
    }
}
