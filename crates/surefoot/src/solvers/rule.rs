//! How one joint of a chain may turn.

use super::limit::{Freedom, JointLimit};
use crate::math::Quat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rule {
    pub rest: Quat,
    pub limit: Option<JointLimit>,
    /// The share of a turn that it takes. It is 0 for a joint that rides along, and for the tip.
    pub mobility: f32,
}

impl Rule {
    /// Whether the solver writes its rotation.
    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.mobility > 0.0
    }

    pub fn clamp(&self, rotation: Quat) -> Quat {
        self.limit.as_ref().map_or(rotation, |limit| limit.clamp(self.rest, rotation))
    }

    pub fn freedoms(&self, rotation: Quat) -> [Freedom; 3] {
        match &self.limit {
            _ if !self.turns() => [Freedom::NONE; 3],
            Some(limit) => limit.freedoms(self.rest, rotation),
            None => Freedom::ALL,
        }
    }
}
