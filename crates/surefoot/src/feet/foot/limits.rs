//! The heights that a foot asks the hips to stay under and over, now and in the near future.

use super::reach::{LOWEST_HIPS, Stand, flexing, headroom, heel_raise};
use super::support::SUPPORT_SECONDS;
use super::{Action, Footing};
use crate::Member;
use crate::feet::FeetSettings;
use crate::feet::body::{BodyGoals, Stretch};
use crate::feet::gait::ClipSteps;
use crate::feet::hips::{Course, HORIZON};
use crate::feet::root::Roots;
use crate::feet::stage::legs_at;
use crate::feet::state::{FeetState, LegState};
use crate::math::{Bounded, Flag, Lane, Mask, Vec3s, closed_share, load, load_made, twins};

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
/// A loose foot that is lower than this may land at any moment.
const NEAR_FLOOR: f32 = 0.08;
const RATE_HALF_LIFE: f32 = 0.02;

twins! {
    /// What is remembered of a foot's limits.
    pub(in crate::feet) struct Limit, Limits {
        /// How free the heel is to rise, from 0 to 1.
        pub(super) heel: f32,
        /// The last frame's ceiling, and that for a leg with no slack, with their rates.
        has_ceilings: Flag,
        ceilings: [f32; 2],
        rates: [f32; 2],
    }

    /// What one foot is about to do.
    struct Intent, Intents {
        will_leave: Flag,
        to_lift_off: f32,
        will_land: Flag,
        to_landing: f32,
        /// How far below the last foothold it lands.
        drop: f32,
        /// Before easing, how free the heel should become.
        freedom: f32,
        weight: f32,
        is_near_floor: Flag,
        bears_weight: Flag,
        is_leaving: Flag,
        must_pass: Flag,
        passing_height: f32,
        to_passing: f32,
    }
}

impl Limit {
    pub(super) fn shift(&mut self, rise: f32) {
        self.ceilings = self.ceilings.map(|height| height + rise);
    }
}

impl Intent {
    #[inline(always)]
    fn of(state: &FeetState, index: usize, clips: &[ClipSteps]) -> Self {
        let LegState { foot, pose, beat, weights, .. } = &state.legs[index];
        let (is_walking, is_striding) =
            ((foot.action == Action::Planted) & beat.has_step, foot.action == Action::Striding);
        let drop = foot.hold.foothold.place.point.y - foot.next_or_last().foothold.place.point.y;
        let (to_landing, drop) =
            if foot.action.is_improvised() { (foot.swing.seconds_left, 0.0) } else { (beat.to_landing, drop) };
        let freed = (beat.phase - HEEL_FREED[0]) * (1.0 / (HEEL_FREED[1] - HEEL_FREED[0]));
        let lowered = 1.0 - foot.swing.phase() * (1.0 / HEEL_LOWERED);
        let is_low = (state.footing == Footing::Distant) | (state.footing == Footing::Firm) & (pose.gap < NEAR_FLOOR);
        let is_on_flight = is_striding & foot.next_or_last().is_steep();
        let passing =
            is_on_flight.then(|| foot.headroom_to_pass(&state.root, pose, state.stride(index, clips))).flatten();
        let (passing_height, to_passing) = passing.unwrap_or_default();
        Self {
            will_leave: (is_walking & beat.planted & (beat.to_lift_off <= HORIZON)).into(),
            to_lift_off: beat.to_lift_off,
            will_land: (foot.next.is_some() & !(is_striding & beat.planted) & (to_landing <= HORIZON)).into(),
            to_landing,
            drop,
            freedom: freed.only_if(is_walking & !state.is_first) + lowered.only_if(is_striding),
            weight: weights.foot,
            is_near_floor: ((foot.action != Action::Loose) | is_low).into(),
            bears_weight: (!foot.action.is_swinging()).into(),
            is_leaving: (beat.has_step & (beat.to_lift_off < SUPPORT_SECONDS)).into(),
            must_pass: passing.is_some().into(),
            passing_height,
            to_passing,
        }
    }
}

/// The body that the legs hang from, but for its height.
pub(in crate::feet) struct Hanger<'a, L: Lane> {
    pub settings: &'a FeetSettings,
    pub clips: &'a [ClipSteps],
    pub root: &'a Roots<L>,
    pub lean: &'a BodyGoals<L>,
    pub dt: L,
}

impl<L: Lane> Hanger<'_, L> {
    /// Tells `course` each limit that the members' leg at `index` sets, and returns what to remember.
    #[inline(always)]
    pub fn limit_hips(&self, members: &[Member<'_>], index: usize, course: &mut Course<L>) -> Limits<L> {
        let (zero, legs, clips) = (self.dt.splat(0.0), legs_at(members, index), self.clips);
        let intent = load_made(zero, members, |member| Intent::of(&member.state.feet, index, clips));
        let (is_near_floor, spared) = (intent.is_near_floor.is_set(), intent.weight.rest() * LOWEST_HIPS);
        let limits = self.present(&Stand::now(zero, &legs), &intent, &load(zero, &legs, |leg| &leg.foot.limits));

        // A ceiling falls quickly as the leg's slack is used up, but that stops at the ceiling with no slack.
        let Limits { ceilings, rates, .. } = limits;
        let rate =
            rates[0].at_least(rates[1].at_most(rates[1] + (ceilings[1] - ceilings[0]) * (1.0 / SUPPORT_SECONDS)));
        // A swinging foot rises to the hips rather than pull them down, and one that is about to leave soon will.
        let rate = L::select(intent.is_leaving.is_set(), course.line_rate(), rate);
        course.stay_under(is_near_floor & intent.bears_weight.is_set(), ceilings[0] + spared, zero, rate);

        let will_leave = is_near_floor & intent.will_leave.is_set();
        if will_leave.any() {
            let stretch =
                flexing(&load(zero, members, |member| member.state.feet.leaving(index, clips)), self.settings);
            let stand = Stand { stretch, place: load(zero, &legs, |leg| &leg.foot.hold.foothold.place) };
            let height = ceiling(&stand, self.hip_in(intent.to_lift_off, &stand), zero + 1.0, self.settings);
            course.stay_under(will_leave, height + spared, intent.to_lift_off, course.line_rate());
        }
        let will_land = is_near_floor & intent.will_land.is_set();
        if will_land.any() {
            let stretch = load(zero, members, |member| landing(&member.state.feet, index, clips));
            let stand = Stand { stretch, place: load(zero, &legs, |leg| &leg.foot.next_or_last().foothold.place) };
            course.stay_under(
                will_land,
                self.on_landing(stand, &intent) + spared,
                intent.to_landing,
                course.line_rate(),
            );
        }
        course.stay_over(intent.must_pass.is_set(), intent.passing_height, intent.to_passing);
        limits
    }

    #[inline(always)]
    fn present(&self, stand: &Stand<L>, intent: &Intents<L>, before: &Limits<L>) -> Limits<L> {
        let heel = before.heel.mix(intent.freedom.eased(), closed_share(HEEL_HALF_LIFE, self.dt)).settled();
        let hip = self.root.heading.yawed(self.lean.moved(stand.stretch.hip));
        let ceilings =
            [ceiling(stand, hip, heel, self.settings), headroom(stand.flat_ankle() - hip, stand.stretch.span)];
        let (share, mut rates) = (closed_share(RATE_HALF_LIFE, self.dt), before.rates);
        for (index, rate) in rates.iter_mut().enumerate() {
            let seen = (ceilings[index] - before.ceilings[index]) / self.dt.no_less_than(1e-6);
            *rate = rate.mix(seen, share).settled().only_if(before.has_ceilings.is_set());
        }
        Limits { heel, has_ceilings: intent.is_near_floor, ceilings, rates }
    }

    #[inline(always)]
    fn on_landing(&self, mut stand: Stand<L>, intent: &Intents<L>) -> L {
        let stretch = &mut stand.stretch;
        stretch.length = stretch.length * ((intent.drop * (1.0 / DEEP_DROP)).within(0.0, 1.0) * LANDING_SLACK).rest();
        stretch.span = stretch.span.at_most(stretch.length);
        let to_ankle = stand.flat_ankle() - self.hip_in(intent.to_landing, &stand);
        headroom(to_ankle, stand.stretch.reach(self.settings.soft_reach))
    }

    /// Where the hip of a leg will be in `seconds`, in ground space.
    #[inline(always)]
    fn hip_in(&self, seconds: L, stand: &Stand<L>) -> Vec3s<L> {
        let root = self.root.predict(seconds);
        root.point + root.turn.yawed(self.lean.moved(stand.stretch.hip))
    }
}

/// A leg as it will land. A step that the animation does not make lands as the leg is now.
#[inline(always)]
fn landing<'a>(state: &'a FeetState, index: usize, clips: &'a [ClipSteps]) -> &'a Stretch {
    let leg = &state.legs[index];
    if leg.foot.action.is_improvised() { &leg.pose.stretch } else { &state.stride(index, clips).landing }
}

/// The highest that the body's floor can be for the leg to reach its foot, if its `heel` is this free to rise.
#[inline(always)]
fn ceiling<L: Lane>(stand: &Stand<L>, hip: Vec3s<L>, heel: L, settings: &FeetSettings) -> L {
    let raise = heel_raise(stand.heel_room(hip, settings) * heel * HEEL_COUNTED_ON);
    headroom(stand.ankle(raise) - hip, stand.stretch.reach(settings.soft_reach))
}
