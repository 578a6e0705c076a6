//! What a foot asks of the hips, and where its ankle then goes.
//!
//! Reach is spent in this order: the leg's slack, a raised heel, lower hips, and last a slide.

use super::{Action, Foot, Footing, Situation};
use crate::feet::FeetSettings;
use crate::feet::body::{BodyGoal, LegGoal, LegPose};
use crate::feet::gait::Stretch;
use crate::feet::place::{Place, level};
use crate::math::{Lane, Spring, closed_share};
use crate::{Quat, Vec3};

/// The hips count on this share of the heel's rise, which leaves the rest for what they did not foresee.
const HEEL_COUNTED_ON: f32 = 0.7;
/// The shares of a stance between which the heel becomes free to rise, and of a swing by which it has stopped.
const HEEL_FREED: [f32; 2] = [0.4, 0.75];
const HEEL_LOWERED: f32 = 0.45;
const HEEL_HALF_LIFE: f32 = 0.025;
/// A foot that comes down this many leg lengths lands with this much more slack, or its knee would snap straight and
/// bend again.
const DEEP_DROP: f32 = 0.2;
const LANDING_SLACK: f32 = 0.045;
/// A leg that the clip folds to these shares of its length, and whose floor is this much nearer to the hip than the
/// clip's, would whip its knee round as the foot passes. Its heel comes down instead.
const FOLDED: [f32; 2] = [0.9, 0.55];
const CRAMPED: f32 = 0.25;
/// A foot is comfortable within the first distance of under its hip, or the clip's, and for the second beyond that.
const COMFORTABLE: [f32; 2] = [0.3, 0.15];
/// A loose foot that is lower than this may land at any moment.
const NEAR_FLOOR: f32 = 0.08;
/// Over a slope of more than this, a foot needs this much room under its hip, until it is this far ahead of it.
const STEEP: f32 = 0.2;
/// Going down and going up, when the other leg has less to spare.
const PASSING_ROOM: [f32; 2] = [0.52, 0.42];
const PASSED: f32 = 0.15;
/// A leg that is leaving the ground straightens by this much beyond the clip's, and at least to this share.
const FLEXING_SLACK: f32 = 0.015;
const LEAST_FLEXING: f32 = 0.95;
/// However far away the foot is, the hips come no lower than this share of the leg's reach above it.
const LOWEST_HIPS: f32 = 0.5;
/// The shortest time over which the line of support changes course, in seconds.
const SUPPORT_SECONDS: f32 = 0.1;
const RATE_HALF_LIFE: f32 = 0.02;

/// The highest that the body's floor can be, `seconds` from now, for a leg to reach its foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::feet) struct Ceiling {
    pub height: f32,
    pub seconds: f32,
    /// How fast it is moving then, if that is known.
    pub rate: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Reach {
    /// How free the heel is to rise, from 0 to 1.
    heel: f32,
    /// The last frame's ceiling, and that for a leg with no slack, with their rates.
    ceilings: Option<[(f32, f32); 2]>,
}

impl Reach {
    pub fn shift(&mut self, rise: f32) {
        self.ceilings.iter_mut().flatten().for_each(|(height, _)| *height += rise);
    }
}

impl Foot {
    /// Each foot's support runs in a straight line from the middle of one stance to the middle of the next.
    pub(super) fn follow_support(&mut self, now: &Situation<'_, '_>) {
        let beat = &now.beat;
        let to_middle = beat.to_lift_off - 0.5 * beat.stance_time;
        let (goal, seconds) = match (self.action, &self.next) {
            (Action::Loose, _) => (self.floor.offset, 0.0),
            (Action::Shuffling | Action::Braking, Some(next)) => (next.support(), self.swing.seconds_left),
            (Action::Striding, Some(next)) if beat.planted => (next.support(), to_middle),
            (_, Some(next)) if to_middle < SUPPORT_SECONDS => (next.support(), beat.until_next_support()),
            _ if beat.has_step => (self.hold.support(), to_middle),
            _ => (self.hold.foothold.place.point.y, 0.0),
        };
        self.support.velocity = (goal - self.support.offset) / (seconds + now.dt).at_least(SUPPORT_SECONDS);
        self.support.offset += self.support.velocity * now.dt;
        if now.footing == Footing::Airborne {
            self.support = Spring::default();
        }

        let freedom = match self.action {
            Action::Planted if beat.has_step => {
                ((beat.phase - HEEL_FREED[0]) / (HEEL_FREED[1] - HEEL_FREED[0])).eased()
            }
            Action::Striding => 1.0 - (self.swing.phase() / HEEL_LOWERED).eased(),
            _ => 0.0,
        };
        self.reach.heel = self.reach.heel.mix(freedom, closed_share(HEEL_HALF_LIFE, now.dt));
    }

    /// Tells `limit` each ceiling that this foot sets, now and in the near future. `body` is its lean.
    pub fn limit_hips(&mut self, now: &Situation<'_, '_>, body: &BodyGoal, mut limit: impl FnMut(Ceiling)) {
        let is_near_floor =
            now.footing == Footing::Distant || now.footing == Footing::Firm && now.pose.gap < NEAR_FLOOR;
        if self.action == Action::Loose && !is_near_floor {
            self.reach.ceilings = None;
            return;
        }
        let (settings, beat) = (now.settings, &now.beat);
        let mut limit = |ceiling: Ceiling| {
            limit(Ceiling { height: ceiling.height + LOWEST_HIPS * (1.0 - now.weights.foot), ..ceiling })
        };
        let ceilings = |stretch: &Stretch, place: &Place, root: Place, heel: f32| {
            let hip = root.point + root.turn * body.moved(stretch.hip);
            let raise = heel_raise(heel_room(stretch, place, hip, settings) * heel * HEEL_COUNTED_ON);
            [(raise, stretch.reach(settings.soft_reach)), (Quat::IDENTITY, stretch.span)]
                .map(|(raise, reach)| headroom(ankle(stretch, place, raise) - hip, reach))
        };

        let root = Place { point: Vec3::ZERO, turn: now.root.heading };
        let heights = ceilings(&Stretch::of(now.pose, now.pose.base), &self.shown(), root, self.reach.heel);
        let before = self.reach.ceilings.unwrap_or(heights.map(|height| (height, 0.0)));
        let share = closed_share(RATE_HALF_LIFE, now.dt);
        let rate =
            |index: usize| before[index].1.mix((heights[index] - before[index].0) / now.dt.at_least(1e-6), share);
        // A ceiling falls quickly as the leg's slack is used up, but that stops at the ceiling with no slack.
        let rate_now = rate(0).at_least(rate(1).at_most(rate(1) + (heights[1] - heights[0]) / SUPPORT_SECONDS));
        self.reach.ceilings = Some([0, 1].map(|index| (heights[index], rate(index))));
        // A swinging foot rises to the hips rather than pull them down, and one that is about to leave soon will.
        if !self.action.is_swinging() {
            let is_leaving = beat.has_step && beat.to_lift_off < SUPPORT_SECONDS;
            limit(Ceiling { height: heights[0], seconds: 0.0, rate: (!is_leaving).then_some(rate_now) });
        }

        let mut foresee = |stretch: &Stretch, place: &Place, seconds: f32, heel: f32| {
            limit(Ceiling {
                height: ceilings(stretch, place, now.root.predict(seconds), heel)[0],
                seconds,
                rate: None,
            });
        };
        if beat.has_step && beat.planted && self.action == Action::Planted {
            foresee(&flexing(beat.leaving, settings), &self.hold.foothold.place, beat.to_lift_off, 1.0);
        }
        if let Some(next) = &self.next {
            match self.action {
                Action::Shuffling | Action::Braking => {
                    foresee(&Stretch::of(now.pose, now.pose.base), &next.foothold.place, self.swing.seconds_left, 0.0)
                }
                Action::Striding if beat.planted => {}
                _ => {
                    let drop = self.hold.foothold.place.point.y - next.foothold.place.point.y;
                    let kept = 1.0 - LANDING_SLACK * (drop / DEEP_DROP).within(0.0, 1.0);
                    let Stretch { length, span, .. } = beat.stride.landing;
                    let landing =
                        Stretch { length: length * kept, span: span.at_most(length * kept), ..beat.stride.landing };
                    foresee(&landing, &next.foothold.place, beat.to_landing, 0.0);
                }
            }
        }
    }

    /// The lowest that the body's floor can be when this foot passes under its hip on a flight of stairs, and the
    /// seconds until it does. Any lower, and the knee would fold up and whip round.
    pub fn headroom_to_pass(&self, now: &Situation<'_, '_>) -> Option<(f32, f32)> {
        let next = self
            .next
            .as_ref()
            .filter(|next| self.action == Action::Striding && !(-0.5 * STEEP..STEEP).contains(&next.slope))?;
        let (hip, way) = (now.root.heading * now.pose.hip, level(next.foothold.place.point - self.swing.origin));
        let has_passed = |&(seconds, _, point): &(f32, f32, Vec3)| {
            (point - hip - now.root.velocity * seconds).dot(way) > PASSED * way.length()
        };
        let (seconds, phase, point) =
            self.swing.ahead().find(has_passed).filter(|_| !has_passed(&(0.0, 0.0, self.place.point)))?;
        Some((point.y + now.beat.stride.at(phase).ankle + PASSING_ROOM[usize::from(next.slope > 0.0)] - hip.y, seconds))
    }

    /// How far the body must trail its root for this foot to be within a comfortable reach.
    pub fn pull(&self, pose: &LegPose, heading: Quat) -> Vec3 {
        if self.action != Action::Planted {
            return Vec3::ZERO;
        }
        let from_hip = level(self.place.point + self.slip - self.hold.chosen() - heading * pose.hip);
        let (distance, animated) = (from_hip.length(), level(pose.base - pose.hip).length());
        let excess = distance - animated.at_least(COMFORTABLE[0]) - COMFORTABLE[1];
        if excess > 0.0 { from_hip * (excess / distance) } else { Vec3::ZERO }
    }

    /// Where the ankle goes, in body space, now that the hip is known to be at `hip` in ground space.
    pub fn goal(&self, pose: &LegPose, hip: Vec3, heading: Quat, settings: &FeetSettings) -> LegGoal {
        let (stretch, place) = (Stretch::of(pose, pose.base), self.shown());
        let comfortable = flexing(&stretch, settings).reach(settings.soft_reach);
        let short = |raise: Quat| ankle(&stretch, &place, raise).distance(hip) - comfortable;
        let (mut raise, short_when_flat) = (Quat::IDENTITY, short(Quat::IDENTITY));
        if short_when_flat > 0.0 && self.reach.heel > 1e-3 {
            let room = heel_room(&stretch, &place, hip, settings) * self.reach.heel;
            let gain = short_when_flat - short(heel_raise(room));
            // The first millimetres are left to the leg, so that the heel does not start with a jerk.
            let needed = short_when_flat * short_when_flat / (short_when_flat + 0.004);
            raise = heel_raise(room * (needed / gain.at_least(0.01)).at_most(1.0));
        }
        if self.action == Action::Striding && self.next.is_some_and(|next| !next.has_edges || next.slope > STEEP) {
            let floor = place.point.y + place.gradient().dot(place.turn * stretch.ankle);
            let cramped = ((pose.hip.y - (hip.y - floor)) / CRAMPED).eased()
                * ((FOLDED[0] - stretch.span / stretch.length) / (FOLDED[0] - FOLDED[1])).eased();
            if cramped > 0.0 {
                raise = heel_raise(-cramped * room_under_heel(pose)) * raise;
            }
        }
        let to_body = heading.inverse();
        let mut ankle = ankle(&stretch, &place, raise);
        if self.action == Action::Striding {
            let lift = -headroom(ankle - hip, stretch.reach(settings.soft_reach)).at_most(0.0);
            ankle.y +=
                lift * lift / (lift + 0.01) * (4.0 * self.swing.phase().at_most(1.0 - self.swing.phase())).eased();
        }
        LegGoal { ankle: to_body * ankle, turn: to_body * place.turn * raise, heel_raise: raise }
    }
}

/// A knee that the clip has begun to bend for lift-off bends too, or it would go from straight to folding in a frame.
fn flexing(stretch: &Stretch, settings: &FeetSettings) -> Stretch {
    let most = (stretch.span + FLEXING_SLACK).at_least(LEAST_FLEXING * stretch.length) / (1.0 - settings.soft_reach);
    Stretch { length: stretch.length.at_most(most), ..*stretch }
}

/// How much higher the hip could be and still reach the ankle.
fn headroom(to_ankle: Vec3, reach: f32) -> f32 {
    let across = level(to_ankle);
    to_ankle.y + (reach * reach - across.dot(across)).at_least(LOWEST_HIPS * LOWEST_HIPS * reach * reach).sqrt()
}

fn ankle(stretch: &Stretch, place: &Place, raise: Quat) -> Vec3 {
    place.point + place.turn * (stretch.ball + raise * (stretch.ankle - stretch.ball))
}

/// How much further the heel can usefully rise, in radians: not at all once the ankle is over the ball, or while the
/// foot is ahead of the hip.
fn heel_room(stretch: &Stretch, place: &Place, hip: Vec3, settings: &FeetSettings) -> f32 {
    let to_ankle = stretch.ankle - stretch.ball;
    let flatness = -to_ankle.z / to_ankle.length().at_least(1e-3);
    let behind = level(hip - place.point - place.turn * stretch.ankle).dot(place.turn * Vec3::Z);
    settings.max_heel_raise * ((flatness - 0.1) / 0.7).within(0.0, 1.0) * (behind / 0.2).eased()
}

/// How far a raised heel can come down, in radians, and stay above the toes.
fn room_under_heel(pose: &LegPose) -> f32 {
    let to_ankle = pose.ankle - pose.ball;
    let heel = pose.points.iter().filter(|&point| (point - pose.ball).dot(to_ankle) > 0.5 * to_ankle.dot(to_ankle));
    0.8 * heel.map(|point| (point.y - pose.gap) / point.distance(pose.ball).at_least(1e-3)).fold(1.0, f32::at_most)
}

/// A turn about the body's left axis of about `angle` radians, which lifts the heel.
fn heel_raise(angle: f32) -> Quat {
    Quat::new(angle * 0.5, 0.0, 0.0, 1.0).normalize()
}
