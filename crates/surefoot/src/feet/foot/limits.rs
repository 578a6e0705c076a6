//! The heights that a foot asks the hips to stay under and over, now and in the near future.

use super::reach::{LOWEST_HIPS, Stand, Stands, flexing, headroom, heel_raise};
use super::support::SUPPORT_SECONDS;
use super::{Action, Footing};
use crate::feet::FeetSettings;
use crate::feet::body::BodyGoals;
use crate::feet::gait::{ClipSteps, Stretch};
use crate::feet::hips::{Course, HORIZON};
use crate::feet::root::Roots;
use crate::feet::state::{FeetState, LegState};
use crate::math::{Bounded, Flag, Flags, Lane, Mask, Vec3s, closed_share, twins};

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

    /// A leg at a moment to come.
    struct Foreseen, Foreseens {
        stand: Stand,
        is_due: Flag,
        seconds: f32,
    }

    /// What one foot's limits are worked out from.
    pub(in crate::feet) struct Demand, Demands {
        now: Stand,
        before: Limit,
        leaving: Foreseen,
        landing: Foreseen,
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

impl Demand {
    #[inline(always)]
    pub fn of(state: &FeetState, index: usize, clips: &[ClipSteps]) -> Self {
        let leg = &state.legs[index];
        let (LegState { foot, pose, beat, .. }, stride) = (leg, leg.stride(index, clips));
        let (is_planted, is_striding) = (foot.action == Action::Planted, foot.action == Action::Striding);
        let (now, hold, next) = (foot.stand_now(pose), &foot.hold.foothold.place, foot.next.as_ref());
        let place = next.map_or(*hold, |next| next.foothold.place);
        let (stretch, seconds, drop) = match foot.action {
            Action::Shuffling | Action::Braking => (&now.stretch, foot.swing.seconds_left, 0.0),
            _ => (&stride.landing, beat.to_landing, hold.point.y - place.point.y),
        };
        let foreseen = |stretch: &Stretch, place, is_due: bool, seconds: f32| Foreseen {
            stand: Stand { stretch: *stretch, place },
            is_due: (is_due & (seconds <= HORIZON)).into(),
            seconds,
        };
        let is_walking = is_planted & beat.has_step;
        let freed = (beat.phase - HEEL_FREED[0]) * (1.0 / (HEEL_FREED[1] - HEEL_FREED[0]));
        let lowered = 1.0 - foot.swing.phase() * (1.0 / HEEL_LOWERED);
        let is_low = state.footing == Footing::Distant || state.footing == Footing::Firm && pose.gap < NEAR_FLOOR;
        let passing = foot.headroom_to_pass(&state.root, pose, stride);
        let (passing_height, to_passing) = passing.unwrap_or_default();
        Self {
            now,
            before: foot.limits,
            leaving: foreseen(leg.leaving(index, clips), *hold, is_walking & beat.planted, beat.to_lift_off),
            landing: foreseen(stretch, place, next.is_some() & !(is_striding & beat.planted), seconds),
            drop,
            freedom: freed.only_if(is_walking & !state.is_first) + lowered.only_if(is_striding),
            weight: leg.weights.foot,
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
    pub root: &'a Roots<L>,
    pub lean: &'a BodyGoals<L>,
    pub dt: L,
}

impl<L: Lane> Demands<L> {
    /// Tells `course` each limit, and returns what to remember.
    #[inline(always)]
    pub fn limit_hips(&self, body: &Hanger<'_, L>, course: &mut Course<L>) -> Limits<L> {
        let heel = self.before.heel.mix(self.freedom.eased(), closed_share(HEEL_HALF_LIFE, body.dt)).settled();
        let (is_near_floor, spared) = (self.is_near_floor.is_set(), self.weight.rest() * LOWEST_HIPS);
        let hip = body.root.heading.yawed(body.lean.moved(self.now.stretch.hip));
        let rigid = headroom(self.now.flat_ankle() - hip, self.now.stretch.span);
        let ceilings = [ceiling(&self.now, hip, heel, body.settings), rigid];
        let rates = self.rates(ceilings, body.dt);

        // A swinging foot rises to the hips rather than pull them down, and one that is about to leave soon will.
        let holds = is_near_floor & self.bears_weight.is_set();
        // A ceiling falls quickly as the leg's slack is used up, but that stops at the ceiling with no slack.
        let slack = (ceilings[1] - ceilings[0]) * (1.0 / SUPPORT_SECONDS);
        let rate = rates[0].at_least(rates[1].at_most(rates[1] + slack));
        let rate = L::select(self.is_leaving.is_set(), course.line_rate(), rate);
        course.stay_under(holds, ceilings[0] + spared, heel.splat(0.0), rate);

        for (is_leaving, moment) in [(true, &self.leaving), (false, &self.landing)] {
            let is_due = is_near_floor & moment.is_due.is_set();
            if is_due.any() {
                let height = self.foreseen_ceiling(moment, is_leaving, body) + spared;
                course.stay_under(is_due, height, moment.seconds, course.line_rate());
            }
        }
        course.stay_over(self.must_pass.is_set(), self.passing_height, self.to_passing);
        Limits { heel, has_ceilings: Flags::new(heel, is_near_floor), ceilings, rates }
    }

    #[inline(always)]
    fn rates(&self, ceilings: [L; 2], dt: L) -> [L; 2] {
        let (share, mut rates) = (closed_share(RATE_HALF_LIFE, dt), self.before.rates);
        for (index, rate) in rates.iter_mut().enumerate() {
            let seen = (ceilings[index] - self.before.ceilings[index]) / dt.no_less_than(1e-6);
            *rate = rate.mix(seen, share).settled().only_if(self.before.has_ceilings.is_set());
        }
        rates
    }

    #[inline(always)]
    fn foreseen_ceiling(&self, moment: &Foreseens<L>, is_leaving: bool, body: &Hanger<'_, L>) -> L {
        let (root, mut stand) = (body.root.predict(moment.seconds), moment.stand);
        let hip = root.point + root.turn.yawed(body.lean.moved(stand.stretch.hip));
        if is_leaving {
            stand.stretch = flexing(&stand.stretch, body.settings);
            return ceiling(&stand, hip, hip.y.splat(1.0), body.settings);
        }
        let stretch = &mut stand.stretch;
        stretch.length = stretch.length * ((self.drop * (1.0 / DEEP_DROP)).within(0.0, 1.0) * LANDING_SLACK).rest();
        stretch.span = stretch.span.at_most(stretch.length);
        headroom(stand.flat_ankle() - hip, stand.stretch.reach(body.settings.soft_reach))
    }
}

/// The highest that the body's floor can be for the leg to reach its foot, if its `heel` is this free to rise.
#[inline(always)]
fn ceiling<L: Lane>(stand: &Stands<L>, hip: Vec3s<L>, heel: L, settings: &FeetSettings) -> L {
    let raise = heel_raise(stand.heel_room(hip, settings) * heel * HEEL_COUNTED_ON);
    headroom(stand.ankle(raise) - hip, stand.stretch.reach(settings.soft_reach))
}
