//! How far a leg reaches, and so where its ankle goes once the hips are placed.
//!
//! Reach is spent in this order: the leg's slack, a raised heel, lower hips, and last a slide.

use super::Action;
use crate::Quat;
use crate::feet::FeetSettings;
use crate::feet::body::{LegGoals, LegPoses, SOLE_POINTS, Stretches};
use crate::feet::place::Places;
use crate::feet::state::LegState;
use crate::math::{Bounded, Flag, Lane, Mask, Quats, Vec3s, load, load_made, twins};

/// A leg that the clip folds to these shares of its length, and whose floor is this much nearer to the hip than the
/// clip's, would whip its knee round as the foot passes. Its heel comes down instead.
const FOLDED: [f32; 2] = [0.9, 0.55];
const CRAMPED: f32 = 0.25;
/// A leg that is leaving the ground straightens by this much beyond the clip's, and at least to this share.
const FLEXING_SLACK: f32 = 0.015;
const LEAST_FLEXING: f32 = 0.95;
/// However far away the foot is, the hips come no lower than this share of the leg's reach above it.
pub(super) const LOWEST_HIPS: f32 = 0.5;

/// A leg as it is animated, with its foot on a place in ground space.
#[derive(Clone, Copy)]
pub(super) struct Stand<L: Lane> {
    pub stretch: Stretches<L>,
    pub place: Places<L>,
}

twins! {
    struct Gait, Gaits {
        heel: f32,
        is_striding: Flag,
        heel_lowering: f32,
        splay: f32,
        phase: f32,
    }
}

/// What an ankle's goal is worked out from.
pub(in crate::feet) struct Ankle<L: Lane> {
    stand: Stand<L>,
    gait: Gaits<L>,
}

impl<L: Lane> Ankle<L> {
    #[inline(always)]
    pub fn of(zero: L, legs: &[&LegState]) -> Self {
        let gait = load_made(zero, legs, |LegState { foot, .. }| Gait {
            heel: foot.limits.heel,
            is_striding: (foot.action == Action::Striding).into(),
            heel_lowering: foot.cramp.heel,
            splay: foot.cramp.splay.offset,
            phase: foot.swing.phase(),
        });
        Self { stand: Stand::now(zero, legs), gait }
    }

    /// The animated hip, in body space.
    #[inline(always)]
    pub fn hip(&self) -> Vec3s<L> {
        self.stand.stretch.hip
    }

    /// From 0 to 1, how much the heel should come down with the hip at `hip` in ground space.
    #[inline(always)]
    pub fn cramp(&self, hip: Vec3s<L>) -> L {
        let Stand { stretch, place } = &self.stand;
        if !self.gait.heel_lowering.over(0.0).any() {
            return hip.y.splat(0.0);
        }
        let floor = place.point.y + place.gradient().dot(place.turn * stretch.ankle);
        let folded = (-(stretch.span / stretch.length) + FOLDED[0]).divided_by(FOLDED[0] - FOLDED[1]).eased();
        (stretch.hip.y - (hip.y - floor)).divided_by(CRAMPED).eased() * folded * self.gait.heel_lowering.eased()
    }

    /// Where the ankle goes, in body space, with the hip at `hip` in ground space and the heel `lowered` by an angle.
    #[inline(always)]
    pub fn goal(&self, hip: Vec3s<L>, lowered: L, heading: Quats<L>, settings: &FeetSettings) -> LegGoals<L> {
        let stand = &self.stand;
        let mut raise = self.heel_raise_needed(hip, settings);
        if lowered.over(0.0).any() {
            raise = Quats::select(lowered.over(0.0), heel_raise(-lowered) * raise, raise);
        }
        let mut ankle = stand.ankle(raise);
        if self.gait.is_striding.is_set().any() {
            let lift = -headroom(ankle - hip, stand.stretch.reach(settings.soft_reach)).no_more_than(0.0);
            let lift = lift * lift / (lift + 0.01) * (self.gait.phase.at_most(self.gait.phase.rest()) * 4.0).eased();
            ankle.y = L::select(self.gait.is_striding.is_set(), ankle.y + lift, ankle.y);
        }
        let to_body = heading.inverse();
        let splay = L::select(stand.stretch.hip.x.under(0.0), -self.gait.splay, self.gait.splay);
        LegGoals { ankle: to_body.yawed(ankle), turn: to_body * stand.place.turn * raise, heel_raise: raise, splay }
    }

    #[inline(always)]
    fn heel_raise_needed(&self, hip: Vec3s<L>, settings: &FeetSettings) -> Quats<L> {
        let (stand, flat) = (&self.stand, Quat::IDENTITY.splat(self.gait.heel));
        let comfortable = flexing(&stand.stretch, settings).reach(settings.soft_reach);
        let short = stand.flat_ankle().distance(hip) - comfortable;
        let rises = short.over(0.0) & self.gait.heel.over(1e-3);
        if !rises.any() {
            return flat;
        }
        let room = stand.heel_room(hip, settings) * self.gait.heel;
        let gain = short - (stand.ankle(heel_raise(room)).distance(hip) - comfortable);
        // The first millimetres are left to the leg, so that the heel does not start with a jerk.
        let needed = short * short / (short + 0.004);
        Quats::select(rises, heel_raise(room * (needed / gain.no_less_than(0.01)).no_more_than(1.0)), flat)
    }
}

impl<L: Lane> Stand<L> {
    #[inline(always)]
    pub fn now(zero: L, legs: &[&LegState]) -> Self {
        Self { stretch: load(zero, legs, |leg| &leg.pose.stretch), place: load(zero, legs, |leg| &leg.foot.shown) }
    }

    #[inline(always)]
    pub fn ankle(&self, raise: Quats<L>) -> Vec3s<L> {
        let Stretches { ankle, ball, .. } = self.stretch;
        self.place.point + self.place.turn * (ball + raise * (ankle - ball))
    }

    #[inline(always)]
    pub fn flat_ankle(&self) -> Vec3s<L> {
        self.place.point + self.place.turn * self.stretch.ankle
    }

    /// How much further the heel can usefully rise, in radians: not at all once the ankle is over the ball, or while
    /// the foot is ahead of the hip.
    #[inline(always)]
    pub fn heel_room(&self, hip: Vec3s<L>, settings: &FeetSettings) -> L {
        let to_ankle = self.stretch.ankle - self.stretch.ball;
        let flatness = -to_ankle.z / to_ankle.length().no_less_than(1e-3);
        let behind = (hip - self.flat_ankle()).level().dot(self.place.turn.z_axis());
        ((flatness - 0.1) * (1.0 / 0.7)).within(0.0, 1.0) * settings.max_heel_raise * (behind * 5.0).eased()
    }
}

/// A knee that the clip has begun to bend for lift-off bends too, or it would go from straight to folding in a frame.
#[inline(always)]
pub(super) fn flexing<L: Lane>(stretch: &Stretches<L>, settings: &FeetSettings) -> Stretches<L> {
    let most = (stretch.span + FLEXING_SLACK).at_least(stretch.length * LEAST_FLEXING);
    Stretches { length: stretch.length.at_most(most.divided_by(1.0 - settings.soft_reach)), ..*stretch }
}

/// How much higher the hip could be and still reach the ankle.
#[inline(always)]
pub(super) fn headroom<L: Lane>(to_ankle: Vec3s<L>, reach: L) -> L {
    let across = to_ankle.x * to_ankle.x + to_ankle.z * to_ankle.z;
    to_ankle.y + (reach * reach - across).at_least(reach * reach * (LOWEST_HIPS * LOWEST_HIPS)).root()
}

/// How far a raised heel can come down, in radians, and stay above the toes.
#[inline(always)]
pub(in crate::feet) fn room_under_heel<L: Lane>(pose: &LegPoses<L>) -> L {
    let (ball, mut room) = (pose.base + pose.stretch.ball, pose.gap.splat(1.0));
    let to_ankle = pose.ankle - ball;
    for index in 0..SOLE_POINTS {
        let point = pose.points.get(index);
        let is_heel = (point - ball).dot(to_ankle).above(to_ankle.dot(to_ankle) * 0.5);
        if is_heel.any() {
            let angle = (point.y - pose.gap) / point.distance(ball).no_less_than(1e-3);
            room = L::select(is_heel, room.at_most(angle), room);
        }
    }
    room * 0.8
}

/// A turn about the body's left axis of about `angle` radians, which lifts the heel.
#[inline(always)]
pub(super) fn heel_raise<L: Lane>(angle: L) -> Quats<L> {
    let (sine, zero) = (angle * 0.5, angle.splat(0.0));
    let shrink = angle.splat(1.0) / (sine * sine + 1.0).root();
    Quats::new(sine * shrink, zero, zero, shrink)
}
