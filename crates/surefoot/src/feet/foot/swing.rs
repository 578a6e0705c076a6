//! The way from where a foot is to its foothold.

use super::clearance::Clearance;
use super::hull::{INNER, smooth_hull};
use crate::feet::gait::Stride;
use crate::feet::ground::Profile;
use crate::feet::place::{Carry, Place, left_of, level};
use crate::math::{Lane, Width};
use crate::prefetch::prefetch;
use crate::{Quat, Vec3};

pub(super) const KNOTS: usize = INNER + 2;
pub(super) const INTERVALS: f32 = (KNOTS - 1) as f32;
/// A rise or a drop that needs more acceleration than this, in leg lengths a second squared, is given more time.
const BRISK: f32 = 40.0;
/// A knee moves about this many times as far as its foot rises.
const KNEE_LEVERAGE: f32 = 1.8;
/// A swing that climbs or drops this many leg lengths keeps all but this share of the clip's own lift.
const STEEP_CLIMB: f32 = 0.4;
const LIFT_SPARED: f32 = 0.85;
/// In leg lengths a second.
const EVEN_SPEED: f32 = 4.0;
/// A foot that passes close under the hip accelerates the knee by this times the square of its speed past it.
const WHIP: f32 = 2.5;
/// A swing that drops less than this stays on one level.
const FLAT: f32 = 0.1;

/// What a swing is planned from.
pub(super) struct Route<'a> {
    pub from: Place,
    pub velocity: Vec3,
    pub to: Place,
    pub seconds: f32,
    /// The root's.
    pub speed: f32,
    pub stride: &'a Stride,
    /// How much of the stride's swing has already passed.
    pub first_phase: f32,
    /// How much lower the pose has the foot now than the stride does, as it is when clips are blended.
    pub shortfall: f32,
    /// Height to add at the middle, for a step that the animation does not lift.
    pub arch: f32,
    pub edge_margin: f32,
    pub width: Width,
}

impl Route<'_> {
    /// How much a steep swing eases in and out. The faster the body, the more even the foot's speed must be.
    fn easing(&self) -> f32 {
        (1.0 - self.speed / EVEN_SPEED).within(0.0, 0.6)
    }
}

/// How far the forward motion waits for the foot to rise, and hurries so that it can drop. Each is from 0 to 2.
#[derive(Clone, Copy, Default)]
struct Timing {
    wait: f32,
    hurry: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Swing {
    pub origin: Vec3,
    first_phase: f32,
    /// How much of the path is done, from 0 to 1.
    done: f32,
    pub seconds_left: f32,
    /// It was planned before all of its way had been traced.
    pub is_blind: bool,
    /// The path's rate at its start, for each interval.
    launch: Vec3,
    pub turns: [Quat; 2],
    /// Relative to the origin, evenly spaced in time.
    pub path: [Vec3; KNOTS],
}

impl Swing {
    pub fn plan(route: &Route<'_>, profile: &Profile) -> Self {
        let mut swing = Self {
            origin: route.from.point,
            launch: route.velocity * (route.seconds / INTERVALS),
            turns: [route.from.turn, route.to.turn],
            first_phase: route.first_phase,
            seconds_left: route.seconds,
            is_blind: !profile.is_complete(),
            ..Self::default()
        };
        let (mut timing, clearance) = (Timing::default(), Clearance::new(&swing, route, profile));
        swing.shape(route, timing, &clearance);
        if !profile.has_edges() {
            return swing;
        }
        let mut jolts = swing.jolts(route);
        // Going up, rise before moving forward; going down, move forward before dropping.
        while let Some(relaxed) = timing.relaxed(jolts) {
            let path = swing.path;
            swing.shape(route, relaxed, &clearance);
            let trial = swing.jolts(route);
            if trial[0].at_least(trial[1]) >= jolts[0].at_least(jolts[1]) {
                swing.path = path;
                break;
            }
            (timing, jolts) = (relaxed, trial);
        }
        swing
    }

    /// Lays the path out and lifts it over the ground.
    fn shape(&mut self, route: &Route<'_>, timing: Timing, clearance: &Clearance<'_>) {
        self.lay_out(route, timing, clearance.profile);
        let lifts = smooth_hull(&clearance.lift_needed(self));
        for (knot, lift) in self.path[1..].iter_mut().zip(lifts) {
            knot.y += lift;
        }
    }

    /// The greatest acceleration in each half of the path.
    fn jolts(&self, route: &Route<'_>) -> [f32; 2] {
        let mut jolts = [0.0; 2];
        for knot in 0..KNOTS {
            let before = if knot < 2 { self.launch * (knot as f32 - 2.0) } else { self.path[knot - 2] };
            let change = before - self.path[knot] * 2.0 + self.path[(knot + 2).min(KNOTS - 1)];
            let jolt = Vec3 { y: change.y * KNEE_LEVERAGE, ..change }.length();
            jolts[2 * knot / KNOTS] = jolt.at_least(jolts[2 * knot / KNOTS]);
        }
        let rate = 0.5 * INTERVALS / route.seconds;
        let fastest = self.path.windows(3).map(|knots| level(knots[2] - knots[0]).length()).fold(0.0, f32::at_least);
        let passing = (fastest * rate - route.speed).at_least(0.0);
        jolts.map(|jolt| jolt * rate * rate + WHIP * passing * passing * steepness(route))
    }

    /// The clip's own progress and sway, between the two places, leaving at the present velocity and arriving at rest.
    /// It dips into a hollow, and a climb takes the place of some of the clip's lift, or the knee would fold up.
    fn lay_out(&mut self, route: &Route<'_>, timing: Timing, profile: &Profile) {
        let (hollow, has_edges) =
            (profile.hollow_under(route.from.point.lerp(route.to.point, 0.5)), profile.has_edges());
        let span = route.to.point - route.from.point;
        let left = left_of(level(span).normalize_or(Vec3::ZERO));
        let (first, last) = (route.stride.at(route.first_phase), route.stride.at(1.0));
        let spared = LIFT_SPARED * (span.y.abs() / STEEP_CLIMB).eased();
        let steepness = steepness(route);
        let remaining = last.progress - first.progress;
        for (index, knot) in self.path.iter_mut().enumerate() {
            let time = index as f32 / INTERVALS;
            let animated = route.stride.at(route.first_phase.mix(1.0, timing.warp(time)));
            let progress =
                if remaining > 0.1 { (animated.progress - first.progress) / remaining } else { time.eased() };
            // A runner's foot hangs back and then whips through, which on stairs would be right under the hip.
            let even = timing.warp(time);
            let progress = progress.mix(even.mix(even.eased(), route.easing()), steepness);
            let sway = animated.sway - first.sway.mix(last.sway, progress);
            // Down over edges, the hull gives the drop its shape.
            let climbed = if has_edges && span.y < -FLAT { time.eased() } else { progress };
            let arch = bump(route.first_phase.mix(1.0, time)) - bump(route.first_phase) * (1.0 - climbed);
            let lift = route.stride.at(route.first_phase.mix(1.0, time)).outline.gap().at_least(0.0);
            let height = arch * route.arch - bump(time) * spared * lift - 4.0 * progress * (1.0 - progress) * hollow;
            *knot = level(span) * progress + left * sway + Vec3::Y * (span.y * climbed + height);
        }
        let end_rate =
            |[end, next, third]: [usize; 3]| (self.path[next] * 4.0 - self.path[end] * 3.0 - self.path[third]) * 0.5;
        let (missing, excess) = (self.launch - end_rate([0, 1, 2]), end_rate([KNOTS - 1, KNOTS - 2, KNOTS - 3]));
        for (index, knot) in self.path.iter_mut().enumerate() {
            let time = index as f32 / INTERVALS;
            *knot += (missing * fading(time) - excess * fading(1.0 - time)) * INTERVALS;
        }
    }

    /// Moves on by `dt`, so as to arrive `seconds_left` after that.
    pub fn advance(&mut self, dt: f32, seconds_left: f32) {
        self.done = if seconds_left > 0.0 { self.done.mix(1.0, dt / (dt + seconds_left)) } else { 1.0 };
        self.seconds_left = seconds_left.at_least(0.0);
    }

    #[inline]
    pub fn prefetch_present(&self) {
        let knot = ((self.done * INTERVALS) as u8).saturating_sub(1).min(KNOTS as u8 - 5);
        prefetch(&self.path[knot.into()..][..5]);
    }

    /// How much of the stride's swing has passed.
    pub fn phase(&self) -> f32 {
        self.first_phase.mix(1.0, self.done)
    }

    /// Where the foot is now, and its velocity.
    pub fn present(&self) -> (Place, Vec3) {
        let place = self.done * INTERVALS;
        let index = (place as u8 as usize).min(KNOTS - 2);
        let u = place - index as f32;
        let rate = |knot: usize| match knot {
            0 => self.launch,
            _ if knot == KNOTS - 1 => Vec3::ZERO,
            _ => (self.path[knot + 1] - self.path[knot - 1]) * 0.5,
        };
        let (span, leave, arrive) = (self.path[index + 1] - self.path[index], rate(index), rate(index + 1));
        let (square, cube) = (span * 3.0 - leave * 2.0 - arrive, leave + arrive - span * 2.0);
        let point = self.origin + self.path[index] + (leave + (square + cube * u) * u) * u;
        let intervals_a_second = INTERVALS * (1.0 - self.done) / self.seconds_left.at_least(1e-3);
        (
            Place { point, turn: self.turns[0].nlerp(self.turns[1], self.turned_at(self.done)) },
            (leave + (square * 2.0 + cube * (3.0 * u)) * u) * intervals_a_second,
        )
    }

    /// How much of the way from its first turn to its last the foot is, when the path is this much done.
    pub fn turned_at(&self, time: f32) -> f32 {
        let first = self.first_phase.eased();
        (self.first_phase.mix(1.0, time).eased() - first) / (1.0 - first).at_least(1e-6)
    }

    /// Each knot to come: the seconds until it, the phase of the stride there, and the floor's place.
    pub fn ahead(&self) -> impl Iterator<Item = (f32, f32, Vec3)> {
        let times = (0..KNOTS).map(|knot| (knot, knot as f32 / INTERVALS)).filter(|&(_, time)| time > self.done);
        times.map(|(knot, time)| {
            (
                self.seconds_left * (time - self.done) / (1.0 - self.done),
                self.first_phase.mix(1.0, time),
                self.origin + self.path[knot],
            )
        })
    }

    pub fn segments(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.path.windows(2).map(|pair| (self.origin + pair[0], self.origin + pair[1]))
    }

    pub fn carry(&mut self, by: &Carry) {
        self.origin = by.point(self.origin);
        self.launch = by.turn * self.launch;
        self.path = self.path.map(|knot| by.turn * knot);
        self.turns = self.turns.map(|turn| (by.turn * turn).normalize());
    }
}

/// From 0 for a gentle climb or drop to 1 for one over several stairs.
fn steepness(route: &Route<'_>) -> f32 {
    ((route.to.point.y - route.from.point.y).abs() / STEEP_CLIMB - 1.0).eased()
}

/// Rises from rest at 0 to 1 in the middle, and comes back to rest at 1.
fn bump(time: f32) -> f32 {
    16.0 * time * time * (1.0 - time) * (1.0 - time)
}

/// Starts at 0 with a slope of 1, and has died away long before `time` is 1.
fn fading(time: f32) -> f32 {
    let left = (1.0 - time) * (1.0 - time);
    time * left * left
}

impl Timing {
    fn warp(self, time: f32) -> f32 {
        // Beyond 1, a single cubic would run backwards.
        let once = |time: f32, wait: f32, hurry: f32| time + time * (1.0 - time) * (hurry * time - wait * (1.0 - time));
        let (wait, hurry) = (self.wait.at_most(1.0), self.hurry.at_most(1.0));
        once(once(time, wait, hurry), self.wait - wait, self.hurry - hurry)
    }

    /// More time for the half of the swing that is the brisker, or `None` if there is no need or no more to give.
    fn relaxed(self, [first, second]: [f32; 2]) -> Option<Self> {
        let relaxed = if first > second {
            Self { wait: self.wait + 0.5, ..self }
        } else {
            Self { hurry: self.hurry + 0.5, ..self }
        };
        (first.at_least(second) > BRISK && relaxed.wait.at_least(relaxed.hurry) <= 2.0).then_some(relaxed)
    }
}
