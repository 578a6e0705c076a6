//! How far a swing must be lifted for the whole foot to pass over the ground. Its knots are in SIMD lanes.

use super::hull::INNER;
use super::swing::{INTERVALS, Route, Swing};
use crate::Vec3;
use crate::feet::gait::Outline;
use crate::feet::ground::{Probe, Profile};
use crate::feet::place::Places;
use crate::math::{Batch, Bounded, Lane, Twin, Width, load, load_made, twins};

/// A plan that is made beside a riser gives up its margin rather than leap at more leg lengths a second squared.
const HARDEST: f32 = 110.0;
/// The cosine of the angle within which a stride's outlines hold for the way that the foot really goes.
const SAME_WAY: f32 = 0.85;

twins! {
    /// The foot at one inner knot.
    struct Moment, Moments {
        outline: Outline,
        /// How far it has turned towards its foothold.
        turned: f32,
        /// The room that it keeps from edges.
        margin: f32,
        most_lift: f32,
    }
}

/// What holds for every way of timing one swing.
pub(super) struct Clearance<'a> {
    pub profile: &'a Profile,
    moments: [Moment; INNER],
    width: Width,
}

impl<'a> Clearance<'a> {
    pub fn new(swing: &Swing, route: &Route<'_>, profile: &'a Profile) -> Self {
        let direction = route.to.heading().inverse().yawed(profile.direction);
        let is_same_way = route.stride.direction.dot(direction) > SAME_WAY;
        let mut moments = [Moment::default(); INNER];
        for (inner, moment) in moments.iter_mut().enumerate() {
            let time = (inner + 1) as f32 / INTERVALS;
            let phase = route.first_phase.mix(1.0, time);
            let mut outline = route.stride.at(phase).outline;
            if !is_same_way {
                outline = Outline::flat(route.stride.footprint.room.along(direction), outline.gap());
            }
            let lower = route.shortfall.at_most(outline.gap().at_least(0.0)) * (1.0 - time * time);
            // Beyond the trace the ground is taken to be level, which would hold a descending foot up to the very end.
            let from_rest = if swing.is_blind { time.at_most(1.0 - time) } else { time };
            *moment = Moment {
                outline: Outline { height: outline.height.map(|height| height - lower), ..outline },
                turned: swing.turned_at(time),
                // The margins close near both ends, where the foot is meant to touch.
                margin: route.edge_margin * (5.0 * phase.at_most(1.0 - time)).eased(),
                most_lift: 0.5 * HARDEST * from_rest * from_rest * route.seconds * route.seconds,
            };
        }
        Self { profile, moments, width: route.width }
    }

    /// How much higher each inner knot must be for the foot to sink no more than the clip's does.
    pub fn lift_needed(&self, swing: &Swing) -> [f32; INNER] {
        let mut lifts = [0.0; INNER];
        self.width.run(Lifts { clearance: self, swing, lifts: &mut lifts });
        lifts
    }
}

struct Lifts<'a> {
    clearance: &'a Clearance<'a>,
    swing: &'a Swing,
    lifts: &'a mut [f32; INNER],
}

impl Batch for Lifts<'_> {
    #[inline(always)]
    fn run<L: Lane>(self, zero: L) {
        let Self { clearance: Clearance { profile, moments, .. }, swing, lifts } = self;
        let (line, [from, to]) = (profile.line().everywhere(zero), swing.turns.everywhere(zero));
        for (chunk, (moments, lifts)) in moments.chunks(L::WIDTH).zip(lifts.chunks_mut(L::WIDTH)).enumerate() {
            let moment = load(zero, moments, |moment| moment);
            let knots = swing.path[chunk * L::WIDTH..].windows(3).take(moments.len());
            let [before, knot, after] = load_made(zero, knots, |knots| -> [Vec3; 3] { [knots[0], knots[1], knots[2]] });
            let (before, after) = ((before - knot).dot(line.direction) * 0.5, (after - knot).dot(line.direction) * 0.5);
            let probe = Probe {
                place: Places { point: swing.origin.splat(zero) + knot, turn: from.nlerp(to, moment.turned) },
                outline: moment.outline,
                behind: moment.margin * 0.5 - before.at_most(after).no_more_than(0.0),
                ahead: moment.margin * 0.5 + before.at_least(after).no_less_than(0.0),
                under: moment.margin * 0.6,
                highest: zero.splat(f32::MAX),
            };
            let needed = line.intrusion(&[profile], &probe).0 + moment.outline.gap().no_more_than(0.0);
            let needed = needed.at_most(moment.most_lift);
            for (lane, lift) in lifts.iter_mut().enumerate() {
                *lift = needed.lane(lane);
            }
        }
    }
}
