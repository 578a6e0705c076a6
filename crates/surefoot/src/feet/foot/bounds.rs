//! The last stage, which holds a leg to what it can do, and tells the stages before it what it had to change.
//!
//! When they conflict, a sane pose comes first, then no sink, and then no slide.

use super::context::FootContext;
use super::{Foot, NEARBY};
use crate::feet::body::{BodyPlacement, LegPlacement, Stretch};
use crate::feet::ground::Ground;
use crate::feet::planar::{level, pitch_down};
use crate::math::{Lane, Vec3, closed_share};

/// A foot that is out of reach is lifted, not dragged, while its leg leans by less than this sine.
const WIDEST: f32 = 0.72;
/// A leg whose span is this share of its length looks straight.
const STRAIGHT: f32 = 0.62;
/// A leg eases into its tightest fold over this distance.
const SOFT_FOLD: f32 = 0.081;
/// How far a leg folds of its own accord, and to keep out of the ground: the least span as a share of its length, and
/// the sine of the thigh's angle over the level.
const FOLD: [f32; 2] = [0.61, -0.16];
const TIGHTEST_FOLD: [f32; 2] = [0.18, 0.17];
/// How fast a leg opens from the one to the other, in leg lengths a second.
const UNFOLDING: f32 = 2.0;
/// A foot that is animated higher than this, with no step to come, is kicking, and may go as high as it likes.
const KICK: f32 = 0.35;
/// How far a foot is held back from a riser that its leg cannot lift it over.
const HELD_BACK: f32 = 0.096;
/// How far out of reach a free foot may be before its offset gives way.
const TOWED: f32 = 0.05;
const TOWING_HALF_LIFE: f32 = 0.023;
/// A knee that stands out further than this moves no faster than its foot.
const BENT: f32 = 0.38;
/// The furthest that a foot is moved to steady its knee.
const MOST_STEADYING: f32 = 0.08;
/// How fast a free leg's knee may move from the animation's, in leg lengths a second: standing, and more for each unit
/// of speed.
const KNEE_RATE: [f32; 2] = [1.4, 0.31];

/// How far the knee of a leg with this `span` stands out from the line between hip and ankle.
fn bulge(span: f32, stretch: &Stretch) -> f32 {
    0.5 * (stretch.length * stretch.length - span * span).at_least(0.0).sqrt()
}

impl Foot {
    /// The last word: where the ankle goes, in body space, under hips that have been moved by `body`.
    pub(in crate::feet) fn bound(
        &mut self,
        body: &BodyPlacement,
        ground: &Ground,
        has_knee: bool,
        now: &FootContext<'_>,
    ) -> LegPlacement {
        let (heading, stretch) = (now.root.heading, &now.pose.stretch);
        let hip = heading.yawed(body.moved(stretch.hip));
        self.raise_heel(hip, now);
        let arm = self.shape.ankle(self.shape.heel);
        let span = hip.distance(self.base() + arm);
        // A leg that the animation bends by much is no worse for a little more.
        let straightest =
            stretch.span.at_most(stretch.length) - (STRAIGHT * stretch.length - stretch.span).at_least(0.0);
        let strain = span - stretch.length;
        self.straightening =
            if now.dt > 0.0 && self.is_locked { (strain - self.strain).at_least(0.0) / now.dt } else { 0.0 };
        (self.strain, self.crouch) = (strain, straightest - span);

        let sane = |foot: &Self| {
            if has_knee { foot.sane_leg(arm - hip, ground, now) } else { [foot.base() + arm - hip; 2] }
        };
        let [mut steadied, mut leg] = sane(self);
        self.watch_for_skid(hip + leg - arm, now);
        // A floor that is already high enough gains nothing by rising, if the leg cannot fold so far.
        let bounded = hip + leg - arm;
        let lift = self.skim_lift(Vec3 { y: bounded.y.at_least(self.floor.offset), ..bounded }, ground, now);
        if lift > 0.0 && now.dt > 0.0 {
            self.floor.offset += lift;
            [steadied, leg] = sane(self);
        }
        self.propped = leg.y - steadied.y;
        leg.y += self.skim_lift(hip + leg - arm, ground, now);
        // A free foot that is left out of reach comes along, so that the ground is felt where it really is.
        if !self.is_locked && strain > TOWED {
            let pull = self.overruled * closed_share(TOWING_HALF_LIFE, now.dt);
            self.offset.offset += pull;
            self.overruled -= pull;
        }
        self.bulge = Some(bulge(steadied.length(), stretch) - bulge(stretch.span, stretch));
        let heel_raise = pitch_down(now.pose.facing, self.shape.heel);
        LegPlacement {
            ankle: heading.inverse().yawed(hip + leg),
            turn: heading.inverse() * self.shape.turn * heel_raise,
            heel_raise,
            splay: 0.5 * self.shape.twist.offset,
        }
    }

    /// From hip to ankle, neither overstretched nor folded flat; then also out of the ground, if it can be.
    /// `to_ankle` is what that would be for a base at the origin.
    fn sane_leg(&self, to_ankle: Vec3, ground: &Ground, now: &FootContext<'_>) -> [Vec3; 2] {
        let kicking = if now.phase.has_rhythm { 0.0 } else { (now.gap / KICK - 1.0).within(0.0, 0.5) * 2.0 };
        let within = |leg: Vec3, fold: [f32; 2], is_forced: bool| {
            let leg = in_reach(leg, now.pose.stretch.length);
            if now.hangs { unfolded(leg, fold, is_forced, now).lerp(leg, kicking) } else { leg }
        };
        let wanted = self.base() + to_ankle;
        let leg = within(wanted, FOLD, false);
        let leg = if self.is_locked { leg } else { self.with_steady_knee(leg, now) };
        if leg == wanted {
            return [leg; 2];
        }
        let moved = leg - to_ankle;
        let way_out = self.way_out(self.base(), moved, HELD_BACK, &ground.edges.near(moved, NEARBY), None, now);
        // A foot that has passed over what propped it up would otherwise drop at once.
        let propped = (self.propped - UNFOLDING * now.dt).at_most(wanted.y - leg.y);
        let way_out = Vec3 { y: way_out.y.at_least(propped), ..way_out };
        [leg, within(leg + way_out, TIGHTEST_FOLD, true)]
    }

    /// Near straight, a knee moves many times as fast as its foot.
    fn with_steady_knee(&self, leg: Vec3, now: &FootContext<'_>) -> Vec3 {
        let (stretch, most) = (&now.pose.stretch, (KNEE_RATE[0] + KNEE_RATE[1] * now.root.speed) * now.dt);
        let Some(last) = self.bulge else { return leg };
        let (wanted, held) = (bulge(leg.length(), stretch), last + bulge(stretch.span, stretch));
        if (wanted - held).abs() <= most || wanted.at_most(held) > BENT {
            return leg;
        }
        let allowed = wanted.within(held - most, held + most).within(0.0, wanted.at_least(BENT));
        let span = (stretch.length * stretch.length - 4.0 * allowed * allowed).at_least(0.0).sqrt();
        leg.normalize_or(-Vec3::Y) * span.within(leg.length() - MOST_STEADYING, leg.length() + MOST_STEADYING)
    }
}

/// A `leg`, from hip to ankle, shortened to `length`. A foot that is far enough under its hip comes straight up, and
/// so does not slide.
fn in_reach(leg: Vec3, length: f32) -> Vec3 {
    let aside = level(leg).dot(level(leg)).at_most(WIDEST * WIDEST * length * length);
    Vec3 { y: leg.y.at_least(-(length * length - aside).sqrt()), ..leg }.no_longer_than(length)
}

/// A `leg`, from hip to ankle, opened until it is folded no further than `fold` allows or the animation has it.
fn unfolded(mut leg: Vec3, [span, thigh_rise]: [f32; 2], is_forced: bool, now: &FootContext<'_>) -> Vec3 {
    let (pose, heading) = (now.pose, now.root.heading);
    let own = heading.yawed(pose.ankle - pose.stretch.hip);
    // A leg that the animation folds past the limit gives way to the ground by as much again.
    let least = |limit: f32, own: f32| limit.at_most(if is_forced { own * own / (limit + SOFT_FOLD) } else { own });
    let (give, drop) = if is_forced { (span, 0.3 * span) } else { (0.0, 0.8 * span) };
    leg.y = leg.y.at_most((own.y + give).at_least(-drop * pose.stretch.length));
    // The thigh is higher than this knee's when the ankle is nearer to that than a shin's length.
    let knee = heading.yawed(Vec3::new(0.0, thigh_rise, 1.0 - 0.5 * thigh_rise * thigh_rise)) * pose.thigh;
    for (centre, radius) in [(knee, pose.stretch.length - pose.thigh), (Vec3::ZERO, span * pose.stretch.length)] {
        let (radius, distance) = (least(radius, own.distance(centre)), leg.distance(centre));
        let easing = if is_forced { 0.0 } else { (own.distance(centre) - radius).at_most(SOFT_FOLD) };
        if distance < radius + easing - 1e-4 {
            let eased = (distance - radius + easing).at_least(0.0);
            let (radius, from_centre) = (radius + eased * eased / (4.0 * easing + 1e-6), leg - centre);
            if is_forced {
                leg = centre + from_centre.normalize_or(-Vec3::Y) * radius;
            } else {
                // Straight down, so that a foot which the ground holds up stays where it is.
                let aside = level(from_centre).dot(level(from_centre));
                leg.y = leg.y.at_most(centre.y - (radius * radius - aside).at_least(0.0).sqrt());
            }
        }
    }
    leg
}
