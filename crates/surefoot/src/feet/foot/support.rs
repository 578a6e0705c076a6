//! What a foot gives the body: a height to be carried at, and a pull when it is left behind.

use super::{Action, Foot, Footing, Plan, Situation};
use crate::feet::body::LegPose;
use crate::feet::gait::Stride;
use crate::feet::place::level;
use crate::feet::root::Root;
use crate::math::{Bounded, Lane, Spring};
use crate::{Quat, Vec3};

/// The shortest time over which the line of support changes course, in seconds.
pub(super) const SUPPORT_SECONDS: f32 = 0.1;
/// A foot is comfortable within the first distance of under its hip, or the clip's, and for the second beyond that.
const COMFORTABLE: [f32; 2] = [0.3, 0.15];
/// Over a slope of more than this, a foot needs this much room under its hip, until it is this far ahead of it.
pub(super) const STEEP: f32 = 0.2;
/// Going down and going up, when the other leg has less to spare.
const PASSING_ROOM: [f32; 2] = [0.52, 0.42];
const PASSED: f32 = 0.15;

impl Plan {
    pub(super) fn is_steep(&self) -> bool {
        !(-0.5 * STEEP..STEEP).contains(&self.slope)
    }
}

impl Foot {
    /// Each foot's support runs in a straight line from the middle of one stance to the middle of the next.
    pub(super) fn follow_support(&mut self, now: &Situation<'_, '_>) {
        let beat = now.beat;
        let to_middle = beat.to_lift_off - 0.5 * beat.stance_time;
        let (goal, seconds) = match (self.action, &self.next) {
            (Action::Loose, _) => (self.floor.offset, 0.0),
            (Action::Shuffling | Action::Braking, Some(next)) => (next.support(), self.swing.seconds_left),
            (Action::Striding, Some(next)) if beat.planted => (next.support(), to_middle),
            (_, Some(next)) if to_middle < SUPPORT_SECONDS => (next.support(), beat.until_next_support()),
            _ if beat.has_step => (self.hold.support(), to_middle),
            _ => (self.hold.foothold.place.point.y, 0.0),
        };
        let gap = (goal - self.support.offset).settled();
        self.support.velocity = gap / (seconds + now.dt).at_least(SUPPORT_SECONDS);
        self.support.offset += self.support.velocity * now.dt;
        if now.footing == Footing::Airborne {
            self.support = Spring::default();
        }
    }

    /// The lowest that the body's floor can be when this foot passes under its hip on a flight of stairs, and the
    /// seconds until it does. Any lower, and the knee would fold up and whip round.
    pub(super) fn headroom_to_pass(&self, root: &Root, pose: &LegPose, stride: &Stride) -> Option<(f32, f32)> {
        let next = self.next.as_ref()?;
        let (hip, way) = (root.heading.yawed(pose.stretch.hip), level(next.foothold.place.point - self.swing.origin));
        let passed = PASSED * way.length();
        let has_passed = |seconds: f32, point: Vec3| (point - hip - root.velocity * seconds).dot(way) > passed;
        if has_passed(0.0, self.place.point) {
            return None;
        }
        let (seconds, phase, point) = self.swing.ahead().find(|&(seconds, _, point)| has_passed(seconds, point))?;
        Some((point.y + stride.at(phase).ankle + PASSING_ROOM[usize::from(next.slope > 0.0)] - hip.y, seconds))
    }

    /// How far the body must trail its root for this foot to be within a comfortable reach.
    pub fn pull(&self, pose: &LegPose, heading: Quat) -> Vec3 {
        let from_hip = level(self.place.point + self.slip - self.hold.chosen() - heading.yawed(pose.stretch.hip));
        let nearest = COMFORTABLE[0] + COMFORTABLE[1];
        if (self.action != Action::Planted) | (from_hip.dot(from_hip) < nearest * nearest) {
            return Vec3::ZERO;
        }
        let (distance, animated) = (from_hip.length(), level(pose.base - pose.stretch.hip).length());
        let excess = distance - animated.at_least(COMFORTABLE[0]) - COMFORTABLE[1];
        if excess > 0.0 { from_hip * (excess / distance) } else { Vec3::ZERO }
    }
}
