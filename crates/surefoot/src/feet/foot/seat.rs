//! Raises or lowers each foot off its way, so that it meets the ground as the clip meets its floor.

use arrayvec::ArrayVec;

use super::Foot;
use crate::Member;
use crate::feet::gait::{Outline, Outlines};
use crate::feet::ground::{Line, Lines, Probe};
use crate::feet::place::Place;
use crate::feet::stage::Stage;
use crate::feet::state::LegState;
use crate::math::{Bounded, Flag, Lane, MAX_LANES, Mask, Twin, closed_share, load, load_made, twins};

/// How far a planted foot is raised or lowered to follow uneven ground as it rolls, and how quickly.
const MOST_SEAT: f32 = 0.04;
const SEAT_HALF_LIFE: f32 = 0.015;
/// A foot further than this to the side of the traced line, in leg lengths, is on ground that is not known.
const ON_THE_LINE: f32 = 0.05;
/// A swing keeps this much of the clearance that its stride had, even if the animation fades to standing.
const LEAST_CLEARANCE: f32 = 0.025;
/// How far a stride's few knots may be from the clip that they were taken from.
const STRIDE_ERROR: f32 = 0.005;
/// The fastest that a foot is pushed out of ground that its plan did not foresee, in leg lengths a second.
const FASTEST_RESCUE: f32 = 3.0;
const RESCUE_HALF_LIFE: f32 = 0.04;

/// How a foot is to be seated in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Seating {
    #[default]
    AsItIs,
    InStance,
    /// With the height over the floor that its stride has at this moment.
    InSwing(f32),
}

twins! {
    struct Sitter, Sitters {
        place: Place,
        line: Line,
        in_stance: Flag,
        in_swing: Flag,
        stride_gap: f32,
        phase: f32,
        seat: f32,
        dt: f32,
    }
}

pub(in crate::feet) struct SeatFeet {
    pub legs: usize,
}

impl Stage for SeatFeet {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, members: &mut [Member<'_>]) {
        for index in 0..self.legs {
            let (mut legs, mut profiles) = (ArrayVec::<&LegState, MAX_LANES>::new(), ArrayVec::<_, MAX_LANES>::new());
            let sitter = load_made(zero, &*members, |member| {
                let leg = &member.state.feet.legs[index];
                legs.push(leg);
                profiles.push(&leg.foot.profile);
                leg.foot.sitter(member.frame.dt)
            });
            let seated = (sitter.in_stance.is_set() | sitter.in_swing.is_set()).bits();
            if seated == 0 {
                continue;
            }
            let pose = load(zero, &legs, |leg| &leg.pose);
            let outline = Outlines::of(&pose, sitter.place.heading().inverse().yawed(sitter.line.direction));
            let probe = Probe::new(sitter.place, outline, sitter.highest());
            let (intrusion, near) = sitter.line.intrusion(&profiles, &probe);
            let seat = sitter.seat(&probe, intrusion);
            drop((legs, profiles));
            // The others are left alone, or a state would depend on who shares its lanes.
            for (lane, member) in members.iter_mut().enumerate().filter(|(lane, _)| seated >> lane & 1 != 0) {
                let foot = &mut member.state.feet.legs[index].foot;
                (foot.seat, foot.profile.near) = (seat.lane(lane), near[lane]);
            }
        }
    }
}

impl Foot {
    #[inline(always)]
    fn sitter(&self, dt: f32) -> Sitter {
        let stride_gap = if let Seating::InSwing(gap) = self.seating { Some(gap) } else { None };
        Sitter {
            place: self.place,
            line: self.profile.line(),
            in_stance: (self.seating == Seating::InStance).into(),
            in_swing: stride_gap.is_some().into(),
            stride_gap: stride_gap.unwrap_or(0.0),
            phase: self.swing.phase(),
            seat: self.seat,
            dt,
        }
    }

    /// How far a foot of this outline must be raised when it lands on `place`; 0 where the ground is not known.
    pub(super) fn seat_on_landing(&self, place: &Place, outline: &Outline) -> f32 {
        let (line, probe) = (self.profile.line().alone(), Probe::new(place.alone(), outline.alone(), MOST_SEAT));
        let (seat, is_known) = stance_seat(&line, &probe, line.intrusion(&[&self.profile], &probe).0);
        seat.only_if(is_known)
    }
}

impl<L: Lane> Sitters<L> {
    #[inline(always)]
    fn highest(&self) -> L {
        L::select(self.in_stance.is_set(), self.dt.splat(MOST_SEAT), self.dt.splat(f32::MAX))
    }

    #[inline(always)]
    fn seat(&self, probe: &Probe<L>, intrusion: L) -> L {
        let (in_stance, mut seat) = (self.in_stance.is_set(), self.seat);
        if in_stance.any() {
            let (needed, is_known) = stance_seat(&self.line, probe, intrusion);
            seat = L::select(in_stance & is_known, seat.mix(needed, closed_share(SEAT_HALF_LIFE, self.dt)), seat);
        }
        if self.in_swing.is_set().any() {
            seat = L::select(self.in_swing.is_set(), self.swing_seat(intrusion, probe.outline.gap()), seat);
        }
        seat.settled()
    }

    /// The pose may not be the one that was expected: it may reach further, or be fading to one that stands.
    #[inline(always)]
    fn swing_seat(&self, intrusion: L, gap: L) -> L {
        let expected =
            (self.stride_gap - STRIDE_ERROR).within(0.0, LEAST_CLEARANCE) * (self.phase.rest() * 6.0).eased();
        let missing = (expected - gap).no_less_than(0.0) * (expected * 2.0).divided_by(LEAST_CLEARANCE).eased();
        let sunk = intrusion + gap.no_more_than(0.0).at_least((gap + missing).at_most(expected));
        let settled = self.seat * closed_share(RESCUE_HALF_LIFE, self.dt).rest();
        sunk.between(settled, self.seat + self.dt * FASTEST_RESCUE)
    }
}

/// How far a planted foot must be raised to be as deep in the ground as it is in the clip's floor, and whether the
/// ground there is known.
#[inline(always)]
fn stance_seat<L: Lane>(line: &Lines<L>, probe: &Probe<L>, intrusion: L) -> (L, L::Mask) {
    let ((along, beside), ahead) = (line.locate(probe.place.point), probe.outline.ahead);
    let is_known = line.covers(along + ahead[1], along + ahead[2]) & beside.magnitude().under(ON_THE_LINE);
    let seat = intrusion + probe.outline.gap();
    (seat.within(-MOST_SEAT, MOST_SEAT).only_if(!seat.under(-4.0 * MOST_SEAT)), is_known)
}
