//! Room for a leg that a steep step folds up. Its knee would otherwise whip round as the foot passes under the hip.

use super::support::STEEP;
use super::{Action, Foot, Situation};
use crate::math::{Lane, Spring};

/// The seconds over which a heel becomes free to come down, and stops being so.
const HEEL_SECONDS: f32 = 0.15;
/// The knee turns out, as a climber's does, for a swing that starts or ends this many leg lengths above the other foot:
/// not at all for two stairs, and fully for four.
const TALL_STEP: [f32; 2] = [0.42, 0.72];
/// The tangent of the angle that it turns by.
const WIDEST_SPLAY: f32 = 1.0;
const SPLAY_HALF_LIFE: f32 = 0.08;
/// A splay smaller than this has gone.
const CLOSED: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cramp {
    /// Before easing, how free the heel is to come down, from 0 to 1.
    pub heel: f32,
    /// The tangent of the angle by which the knee is turned out.
    pub splay: Spring<f32>,
}

impl Foot {
    #[inline]
    pub(super) fn follow_cramp(&mut self, now: &Situation<'_, '_>, other_foothold: Option<f32>) {
        let (next, cramp) = (self.next.as_ref().filter(|_| self.action == Action::Striding), &mut self.cramp);
        let has_room = next.is_some_and(|next| !next.has_edges | (next.slope > STEEP));
        let change = now.dt * (1.0 / HEEL_SECONDS);
        cramp.heel = (cramp.heel + if has_room { change } else { -change }).within(0.0, 1.0);

        let highest = next.map(|next| next.foothold.place.point.y.at_least(self.hold.foothold.place.point.y));
        let rise = highest.zip(other_foothold).map_or(0.0, |(highest, other)| highest - other);
        if (rise > TALL_STEP[0]) | (cramp.splay != Spring::default()) {
            let goal = WIDEST_SPLAY * ((rise - TALL_STEP[0]) / (TALL_STEP[1] - TALL_STEP[0])).eased();
            let splay = cramp.splay.towards(goal, SPLAY_HALF_LIFE, now.dt);
            let is_closed = goal + (splay.offset - goal).abs() + splay.velocity.abs() < CLOSED;
            cramp.splay = if is_closed { Spring::default() } else { splay };
        }
    }

    /// The height that it will stand at: after its next landing, or else now. A loose foot has none.
    #[inline]
    pub fn foothold_height(&self, after_landing: bool) -> Option<f32> {
        let plan = if after_landing { self.next_or_last() } else { &self.hold };
        (self.action != Action::Loose).then_some(plan.foothold.place.point.y)
    }
}
