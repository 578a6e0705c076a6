//! Choosing where a sole will stand.

use super::Profile;
use super::rail::{Piece, Rail, VOID};
use crate::feet::FeetSettings;
use crate::feet::gait::Footprint;
use crate::feet::place::{Place, left_of};
use crate::math::Lane;
use crate::{Quat, Vec3};

/// The distance between the places that are tried, in leg lengths.
const TRIAL_SPACING: f32 = 0.015;
/// Ground within this of the sole carries it.
const CARRYING: f32 = 0.02;
/// Ground that rises this far above the sole's plane is a riser.
const RISER: f32 = 0.025;
const BEYOND_RAILS: f32 = 0.01;
/// No foot tilts further than this gradient: about 42°.
const STEEPEST: f32 = 0.9;
/// The slope of stairs, and how far a stance of a leg's length moves up them.
const STAIRS: f32 = 0.57;
const UPHILL: f32 = 0.18;
const SHORT_STANCE: f32 = 0.7;
/// The ground this far each way from a foothold gives its trend.
const TREND_REACH: f32 = 0.55;
/// A foot that comes down past a riser wants this much more room behind it, so that it can start to drop sooner.
const ROOM_TO_DROP: f32 = 0.06;
/// What each fault costs, where moving by a quarter of a leg costs 1.
const COST_OF_MOVING: f32 = 16.0;
const COST_OF_OVERHANG: f32 = 14.0;
const COST_OF_CROWDING: f32 = 120.0;
const COST_OF_LATE_DROP: f32 = 150.0;
const COST_OF_STEEPNESS: f32 = 4.0;
const COST_OF_NO_GROUND: f32 = 20.0;
/// A place that costs no more than this is not worth improving on.
const GOOD_ENOUGH: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::feet) struct Foothold {
    pub place: Place,
    pub has_ground: bool,
    /// How much higher it is for having been moved along a slope to suit the sole.
    pub above_trend: f32,
    /// How badly it suits the sole: 0 is perfect, and above 1 is worth a step.
    pub fault: f32,
}

/// What a foothold is wanted for.
pub(in crate::feet) struct Search<'a> {
    /// Where the animation would land. Its height is kept if there is no ground.
    pub aim: Place,
    pub footprint: &'a Footprint,
    pub radius: f32,
    /// How far the body will travel over it.
    pub stance_length: f32,
    /// An earlier choice, and how much it costs to leave it.
    pub earlier: Option<(Vec3, f32)>,
    pub settings: &'a FeetSettings,
}

/// A plane under the sole, relative to the profile.
#[derive(Clone, Copy)]
struct Fit {
    along: f32,
    height: f32,
    slope: f32,
    camber: f32,
    fault: f32,
}

/// The footprint along the profile's line, relative to the base.
struct Span {
    sole: [f32; 2],
    room: [f32; 2],
}

impl Search<'_> {
    pub fn in_profile(&self, profile: &Profile) -> Foothold {
        let direction = self.aim.turn.inverse() * profile.direction;
        let [rear, front] = self.footprint.room.along(direction);
        let margin = self.settings.edge_margin;
        let span = Span { sole: self.footprint.sole.along(direction), room: [rear - margin, front + margin] };
        let animated = profile.locate(self.aim.point).0;
        let trend = if self.stance_length > 0.0 {
            profile.trend(animated, TREND_REACH).within(-STEEPEST, STEEPEST)
        } else {
            0.0
        };
        // The step onto a flight is long enough already.
        let on_the_way = profile.trend(0.5 * animated, 0.5 * animated.at_least(TREND_REACH));
        let slope = if trend > 0.0 {
            on_the_way.within(0.0, trend)
        } else {
            // Short steps down have reach to spare, and look as if they fall if the feet hang back.
            trend * ((self.stance_length - SHORT_STANCE) / (1.0 - SHORT_STANCE)).eased()
        };
        let aim = animated + Self::uphill(self.stance_length) * (slope / STAIRS).within(-1.0, 1.0);
        // A long stance has less reach to spare.
        let stiffness = COST_OF_MOVING * (1.0 + 2.0 * self.stance_length * self.stance_length) / 2.0;
        let cost_of_moving = |along: f32| {
            let loyalty = self.earlier.map_or(0.0, |(point, cost)| cost * (along - profile.locate(point).0).abs());
            stiffness * (along - aim) * (along - aim) + loyalty
        };

        let mut best = fit(profile, aim, &span);
        let mut least = best.fault + cost_of_moving(aim);
        if least > GOOD_ENOUGH {
            let trials = (1..=(self.radius / TRIAL_SPACING) as u32).map(|trial| trial as f32 * TRIAL_SPACING);
            for along in trials.flat_map(|distance| [aim - distance, aim + distance]) {
                if cost_of_moving(along) < least {
                    let trial = fit(profile, along, &span);
                    if trial.fault + cost_of_moving(along) < least {
                        (best, least) = (trial, trial.fault + cost_of_moving(along));
                    }
                }
            }
        }
        Foothold { above_trend: trend * (best.along - aim), ..best.foothold(profile, self.aim) }
    }

    /// On a slope the downhill end of a stance runs out of reach first, so a foothold moves uphill: by this much on
    /// stairs.
    pub fn uphill(stance_length: f32) -> f32 {
        (UPHILL * stance_length * stance_length).at_most(2.0 * UPHILL)
    }
}

impl Fit {
    fn foothold(&self, profile: &Profile, aim: Place) -> Foothold {
        let has_ground = self.height > 0.5 * VOID;
        let point = profile.origin + profile.direction * self.along;
        let gradient = profile.direction * self.slope + left_of(profile.direction) * self.camber;
        let place = if has_ground {
            Place::on_slope(point + Vec3::Y * self.height, Quat::normalize(aim.turn), gradient)
        } else {
            Place { point: Vec3 { y: aim.point.y, ..point }, ..aim }
        };
        Foothold { place, has_ground, above_trend: 0.0, fault: if has_ground { self.fault } else { 0.0 } }
    }
}

/// Rests a plane on the ground under a sole whose base is at `along`.
fn fit(profile: &Profile, along: f32, span: &Span) -> Fit {
    let [rear, front] = span.sole.map(|end| along + end);
    let rails = profile.rails();
    let has_edge = rails.iter().any(|(_, rail)| rail.edges().any(|(edge, ..)| edge > rear && edge < front));
    let under = [rails[0].1.between(rear, front), rails[1].1.between(rear, front)];
    let slopes = [0, 1].map(|side| (slope(rails[side].1, rear, front), under[side].top()));
    let steepness =
        if slopes[0].1 > slopes[1].1 + CARRYING || slopes[1].1 < 0.5 * VOID { slopes[0].0 } else { slopes[1].0 };
    let is_whole = !has_edge && slopes[0].1.at_most(slopes[1].1) > 0.5 * VOID;
    let slope = if is_whole { slopes[0].0.mix(slopes[1].0, 0.5) } else { steepness }.within(-STEEPEST, STEEPEST);

    let [right, left] = under.each_ref().map(|piece| {
        piece.fold((VOID, 0.0), |highest, vertex| {
            let top = vertex.height - slope * (vertex.along - along);
            if top > highest.0 { (top, vertex.camber) } else { highest }
        })
    });
    // The rails give the camber if the ground between them is smooth. Otherwise one of them is on a higher tread.
    let across = (left.0 - right.0) / (rails[1].0 - rails[0].0).at_least(1e-3);
    let is_smooth = across > left.1.at_most(right.1) - 0.1 && across < left.1.at_least(right.1) + 0.1;
    let (higher, outwards) = if left.0 > right.0 { (left.1, 1.0) } else { (right.1, -1.0) };
    let camber = if is_smooth { across } else { higher.within(across.at_most(0.0), across.at_least(0.0)) };
    let camber = camber.within(-STEEPEST, STEEPEST);
    // On the flank of a rock, the ground goes on rising under the part of the sole that is outside the rail.
    let flank = ((higher - camber) * outwards).within(0.0, 2.0);
    let height = (right.0 - camber * rails[0].0).at_least(left.0 - camber * rails[1].0) + BEYOND_RAILS * flank;

    let mut fit = Fit { along, height, slope, camber, fault: 0.0 };
    fit.fault = if height > 0.5 * VOID {
        fault(profile, &under, &fit, span) + COST_OF_STEEPNESS * flank * flank
    } else {
        COST_OF_NO_GROUND
    };
    fit
}

/// The slope that a sole takes on one rail. Across an edge, it is that of the higher tread.
fn slope(rail: &Rail, mut rear: f32, mut front: f32) -> f32 {
    for (edge, before, after) in rail.edges() {
        if edge > rear && edge < front {
            if after > before { rear = edge } else { front = edge }
        }
    }
    let [rear, front] = [0.1, 0.9].map(|share| rail.at(rear.mix(front, share)));
    (front.height - rear.height) / (front.along - rear.along).at_least(0.05)
}

fn fault(profile: &Profile, under: &[Piece<'_>; 2], fit: &Fit, span: &Span) -> f32 {
    let [rear, front] = span.sole.map(|end| fit.along + end);
    let room = span.room.map(|end| fit.along + end);
    let (mut carried, mut crowding, mut late_drop) = (0.0, 0.0, 0.0);
    for ((offset, rail), piece) in profile.rails().into_iter().zip(under) {
        let plane = |along: f32| fit.height + fit.camber * offset + fit.slope * (along - fit.along);
        piece.fold((rear, 0.0), |before, vertex| {
            let carries = if vertex.height > plane(vertex.along) - CARRYING { 1.0 } else { 0.0 };
            carried += (vertex.along - before.0) * (carries + before.1) * 0.5;
            (vertex.along, carries)
        });
        for (edge, before, after) in
            rail.edges().filter(|&(edge, before, after)| before.at_least(after) > plane(edge) + RISER)
        {
            let inside = if after > before { room[1] - edge } else { edge - room[0] };
            if (after > before) == (edge > fit.along) {
                crowding = inside.at_least(crowding);
                late_drop =
                    if after > before { late_drop } else { (inside + ROOM_TO_DROP).within(late_drop, ROOM_TO_DROP) };
            }
        }
    }
    let overhang = (1.0 - carried / (2.0 * (front - rear)).at_least(1e-3)).at_least(0.0);
    // An ankle rolls less readily than it flexes.
    let steepness = (fit.slope * fit.slope + 2.5 * fit.camber * fit.camber - 0.4).at_least(0.0);
    COST_OF_OVERHANG * overhang * overhang
        + COST_OF_CROWDING * crowding
        + COST_OF_LATE_DROP * late_drop * late_drop
        + COST_OF_STEEPNESS * steepness
}
