//! What a leg can do. The hips are told of it beforehand, and the last stage holds the pose to it.
//!
//! When they conflict, a sane pose comes first, then no sink, and then no slide.

use super::{CLEAR, Foot, Moment, NEARBY};
use crate::Vec3;
use crate::feet::body::{BodyGoal, LegGoal, Stretch};
use crate::feet::ground::{Ground, Near};
use crate::feet::place::{left_of, level, no_longer_than, pitch_down};
use crate::math::scalar::atan2;
use crate::math::{Lane, Spring};

/// How far the hips may come down for a foot on their own level, in leg lengths.
const MOST_SAG: f32 = 0.066;
/// A leg's reach is foreseen for this many seconds, and it lands with this much in hand.
const SOON: f32 = 0.084;
const LANDING_BEND: f32 = 0.023;
/// A leg eases into its tightest fold over this distance.
const SOFT_FOLD: f32 = 0.1;
/// The hips stay this far over an ankle that they can, and no further under both feet's floors than this.
const HEADROOM: f32 = 0.55;
const LEAST_ROOM: f32 = 0.28;
const ROOM_BEHIND: f32 = 0.43;
/// Between these shares of its stance, the hips stay within this of a foot's floor.
const ALONE: [f32; 2] = [0.2, 0.55];
const MOST_SQUAT: f32 = 0.16;
/// How far a leg folds of its own accord, and to keep out of the ground: the least span as a share of its length, and
/// the sine of the thigh's angle over the level.
const FOLD: [f32; 2] = [0.61, -0.18];
const TIGHTEST_FOLD: [f32; 2] = [0.39, 0.14];
/// A foot that has skidded this far is lifted this far clear, so that it is stepping and not sliding.
const MOST_SKID: f32 = 0.013;
const SLOWEST_SKID: f32 = 0.045;
/// One that the animation has sunk deeper than this stays there.
const BURIED: f32 = 0.08;
/// The most that it is lifted in one frame.
const MOST_HOP: f32 = 0.052;
const LOW: f32 = 0.035;
/// How fast a free leg's knee may move from the animation's, in leg lengths a second: standing, and more for each unit
/// of speed.
/// A foot that is animated higher than this, with no step to come, is kicking, and may go as high as it likes.
const KICK: f32 = 0.35;
const BENT: f32 = 0.38;
const KNEE_RATE: [f32; 2] = [1.6, 0.4];
/// A heel rises only once its foot is behind the hip, and freely when it is this far behind.
const TRAILING: f32 = 0.27;
/// How fast a heel rises and falls, in radians a second.
const HEEL_RATE: [f32; 2] = [6.0, 3.0];
/// How hard a foot brakes before a wall, in leg lengths a second squared, and the gap that it leaves.
const BRAKING: f32 = 51.0;
const WALL_GAP: f32 = 0.025;
/// How fast a foot leaves a wall that it is in, in leg lengths a second.
const ESCAPE: f32 = 3.4;
/// The most speed that a foot keeps from being lifted by the ground.
const MOST_REBOUND: f32 = 1.3;

/// The heights between which a leg wants the body's floor to be, some seconds from now.
#[derive(Clone, Copy, Debug)]
pub(in crate::feet) struct Limit {
    pub seconds: f32,
    pub lowest: f32,
    pub highest: f32,
}

/// How much higher a hip could be, and still be within `reach` of an end that is `from_hip`.
fn slack(from_hip: Vec3, reach: f32) -> f32 {
    from_hip.y + (reach * reach - level(from_hip).dot(level(from_hip))).at_least(0.0).sqrt()
}

/// How far the knee of a leg with this `span` stands out from the line between hip and ankle.
fn bulge(span: f32, stretch: &Stretch) -> f32 {
    0.5 * (stretch.length * stretch.length - span * span).at_least(0.0).sqrt()
}

/// How far the hips may be under a foot's floor.
fn headroom(stretch: &Stretch) -> f32 {
    (stretch.hip.y - stretch.ankle.y - HEADROOM * stretch.length)
        .at_least(LEAST_ROOM * (stretch.hip.y - stretch.ankle.y))
        .at_least(0.0)
}

impl Foot {
    /// What this leg asks of the hips, now and at the end of its stance or swing. The hips are turned as in `body`.
    pub(in crate::feet) fn limits(&mut self, body: &BodyGoal, now: &Moment<'_>) -> [Option<Limit>; 4] {
        let Moment { root, beat, pose, settings, .. } = *now;
        let leaning = |hip: Vec3| level(root.lag) + root.heading.yawed(body.moved(hip));
        let (hip, base) = (leaning(pose.stretch.hip), level(self.base()));
        let tilt = hip.y - pose.stretch.hip.y;
        let limit = |seconds, floor: f32, slack: f32, stretch| Limit {
            seconds,
            lowest: floor - tilt - headroom(stretch),
            highest: floor + slack.at_least(-tilt),
        };
        // Once a leg carries the body alone, it should be nearly as straight as the animation has it.
        let upright = |floor: f32| {
            let [from, until] = ALONE.map(|share| beat.to_landing + share * beat.stride.stance_time);
            (beat.has_rhythm && until > 0.0).then_some(Limit {
                seconds: from.at_least(0.0),
                lowest: floor - tilt - MOST_SQUAT,
                highest: f32::MAX,
            })
        };
        let last_slack = self.slack.take();
        if !beat.bears {
            let Stretch { ankle, hip, .. } = beat.stride.landing;
            let landing = self.landing.is_foreseen.then(|| {
                let there = root.predict(self.landing.seconds);
                let from_hip = self.landing.base.offset - there.point + there.heading.yawed(ankle - body.moved(hip));
                let slack = slack(from_hip, beat.stride.landing.reach(settings.soft_reach)) - LANDING_BEND;
                limit(
                    self.landing.seconds,
                    self.foothold.tread.height_at(self.landing.base.offset),
                    slack,
                    &beat.stride.landing,
                )
            });
            // One that skims the floor in a clip's own footwork must stay as near to it.
            let skimming = (!beat.has_rhythm).then(|| {
                let slack = slack(base + self.shape.ankle(0.0) - leaning(pose.stretch.hip), pose.stretch.length)
                    + 2.0 * pose.gap.at_least(0.0);
                Limit { lowest: f32::MIN, ..limit(0.0, self.under.tread.height_at(base), slack, &pose.stretch) }
            });
            return [
                landing,
                self.landing.is_foreseen.then(|| upright(self.foothold.tread.point.y)).flatten(),
                skimming,
                None,
            ];
        }
        let (floor, reach) = (self.under.tread.height_at(base), pose.stretch.reach(settings.soft_reach));
        let present = slack(base + self.shape.ankle(self.most_heel(hip, now)) - hip, reach);
        self.slack = Some(present);
        let tightening = last_slack
            .filter(|_| now.dt > 0.0 && beat.to_lift_off > SOON)
            .map(|last| (present - last).at_most(0.0) / now.dt);
        let soon = tightening.map(|rate| Limit {
            seconds: SOON,
            lowest: f32::MIN,
            highest: floor
                + (present + rate * SOON)
                    .at_least(-tilt - (MOST_SAG * self.under.tread.gradient.length() * 5.0).at_most(2.0 * MOST_SAG)),
        });
        let mut present =
            Limit { highest: floor + present.at_least(-tilt - MOST_SAG), ..limit(0.0, floor, 0.0, &pose.stretch) };
        if beat.has_rhythm && beat.to_lift_off < 0.0 {
            // It has done pushing, and lets go.
            present.highest = f32::MAX;
        }
        // A leg that trails has room behind the hips.
        present.lowest -= ROOM_BEHIND * (hip - base).dot(self.shape.print.facing).at_least(0.0);
        let leaving = (beat.has_rhythm && beat.to_lift_off > 0.0).then(|| {
            let on_tiptoe =
                reach + settings.max_heel_raise.at_most(1.0) * self.shape.ankle(0.0).distance(self.shape.ball);
            let slack = slack(base + self.shape.ball - hip - root.cruise * beat.to_lift_off, on_tiptoe);
            Limit { lowest: f32::MIN, ..limit(beat.to_lift_off, floor, slack, &pose.stretch) }
        });
        [Some(present), soon, upright(floor).filter(|_| beat.to_lift_off > 0.0), leaving]
    }

    /// How far its heel may be raised to reach a `hip`.
    fn most_heel(&self, hip: Vec3, now: &Moment<'_>) -> f32 {
        let behind = (hip - self.base()).dot(self.shape.print.facing);
        let is_on_ball = (1.0 - self.shape.pitch * 10.0).within(0.0, 1.0);
        // Past upright, the ankle only comes down again.
        let arm = self.shape.ankle(0.0) - self.shape.ball;
        let to_upright = atan2(-arm.dot(self.shape.print.facing), arm.y).at_least(0.0);
        (now.settings.max_heel_raise * (behind / TRAILING).within(0.0, 1.0) * is_on_ball).at_most(to_upright)
    }

    /// Pushes it out of whatever it is in, by the shortest way.
    pub(super) fn stay_out_of_the_ground(&mut self, before: Vec3, edges: &Near, now: &Moment<'_>) {
        for wall in edges.iter().filter(|edge| edge.is_wall() && !self.is_locked) {
            let room = -wall.depth(self.shape.print.middle + self.base()) - self.shape.print.radius(wall.outward);
            let approach = -(self.fitted.velocity + self.offset.velocity).dot(wall.outward);
            let excess = (approach - (2.0 * BRAKING * room.at_least(0.0)).sqrt()).at_least(0.0);
            self.offset.velocity += wall.outward * excess;
        }
        let push = self.way_out(before, self.base(), edges, now);
        self.offset.offset += level(push);
        self.floor.offset += push.y;
        if now.dt > 0.0 {
            let way = level(push).normalize_or(Vec3::ZERO);
            self.offset.velocity += way * (-(self.fitted.velocity + self.offset.velocity).dot(way)).at_least(0.0);
            let Spring { velocity, .. } = &mut self.floor;
            *velocity = if push.y > 0.0 {
                velocity.at_least((*velocity + push.y / now.dt).at_most(MOST_REBOUND))
            } else {
                *velocity
            };
        }
    }

    /// The move that leaves a foot at `base` no deeper in the ground than the animation has it in its floor.
    fn way_out(&self, before: Vec3, base: Vec3, edges: &Near, now: &Moment<'_>) -> Vec3 {
        let (own_sink, mut push) = (now.gap.at_most(0.0), Vec3::ZERO);
        let mut still_to_go = Vec3::ZERO;
        for edge in edges {
            let inset = edge.outward * if self.is_locked { 0.0 } else { -WALL_GAP };
            if let Some([out, up]) = edge.intrusion(&self.shape.sole, base + push + inset - Vec3::Y * own_sink)
                && up > 0.0
                && (out < up || edge.is_wall())
            {
                // One that is found late is left in a few frames.
                let approach = (before - base).dot(edge.outward);
                let moved = out.within(0.0, approach.at_least(0.0) + ESCAPE * now.dt + self.skid.length());
                (push, still_to_go) = (push + edge.outward * moved, still_to_go + edge.outward * (out - moved));
            }
        }
        let seat = self.under.seat(&self.shape.sole, level(base + push + still_to_go), edges);
        push + Vec3::Y * (seat + own_sink - base.y).at_least(0.0)
    }

    /// The last word: where the ankle goes, in body space, under hips that have been moved by `body`.
    pub(in crate::feet) fn bound(
        &mut self,
        body: &BodyGoal,
        ground: &Ground,
        has_knee: bool,
        now: &Moment<'_>,
    ) -> LegGoal {
        let (heading, stretch) = (now.root.heading, &now.pose.stretch);
        let (hip, base) = (heading.yawed(body.moved(stretch.hip)), self.base());
        self.raise_heel(hip, now);
        let arm = self.shape.ankle(self.shape.heel);
        let wanted = base + arm - hip;

        let kicking = if now.beat.has_rhythm { 0.0 } else { (now.gap / KICK - 1.0).within(0.0, 0.5) * 2.0 };
        let within = |leg: Vec3, fold: [f32; 2], is_forced: bool| match no_longer_than(leg, stretch.length) {
            _ if !has_knee => leg,
            leg if now.hangs => unfolded(leg, fold, is_forced, now).lerp(leg, kicking),
            leg => leg,
        };
        let mut leg = within(wanted, FOLD, false);
        if has_knee && !self.is_locked {
            leg = self.with_steady_knee(leg, now);
        }
        self.crouch = stretch.span.at_most(stretch.length) - wanted.length();
        let strain = wanted.length() - stretch.length;
        self.straightening =
            if now.dt > 0.0 && self.is_locked { (strain - self.strain).at_least(0.0) / now.dt } else { 0.0 };
        self.strain = strain;
        if leg != wanted {
            let moved = hip + leg - arm;
            leg = within(leg + self.way_out(base, moved, &ground.edges.near(moved, NEARBY), now), TIGHTEST_FOLD, true);
        }
        leg.y += self.lift_from_skid(hip + leg - arm, ground, now);
        self.bulge = Some(bulge(leg.length(), stretch) - bulge(stretch.span, stretch));
        let heel_raise = pitch_down(now.pose.facing, self.shape.heel);
        LegGoal {
            ankle: heading.inverse().yawed(hip + leg),
            turn: heading.inverse() * self.shape.turn * heel_raise,
            heel_raise,
            splay: 0.5 * self.shape.twist.offset,
        }
    }

    /// Near straight, a knee moves many times as fast as its foot.
    fn with_steady_knee(&self, leg: Vec3, now: &Moment<'_>) -> Vec3 {
        let (stretch, most) = (&now.pose.stretch, (KNEE_RATE[0] + KNEE_RATE[1] * now.root.speed) * now.dt);
        let Some(last) = self.bulge else { return leg };
        let (wanted, held) = (bulge(leg.length(), stretch), last + bulge(stretch.span, stretch));
        if (wanted - held).abs() <= most || wanted.at_most(held) > BENT {
            return leg;
        }
        let allowed = wanted.within(held - most, held + most).within(0.0, wanted.at_least(BENT));
        leg.normalize_or(-Vec3::Y) * (stretch.length * stretch.length - 4.0 * allowed * allowed).at_least(0.1).sqrt()
    }

    /// How far to lift a foot that ends up at `base`, so that it is not seen to skate.
    fn lift_from_skid(&mut self, base: Vec3, ground: &Ground, now: &Moment<'_>) -> f32 {
        let overruled = level(base - self.base());
        let skid =
            (core::mem::take(&mut self.skid) + overruled - core::mem::replace(&mut self.overruled, overruled)).length();
        let may_bear = now.beat.bears || now.beat.is_released || !now.follows_clip && now.gap < LOW && !now.is_airborne;
        let bears = may_bear && !now.has_footwork;
        self.skidded = if bears { self.skidded + skid } else { 0.0 };
        self.is_skimming =
            self.skidded > MOST_SKID && skid > SLOWEST_SKID * now.dt && now.lock >= 1.0 && now.gap > -BURIED;
        if !self.is_skimming {
            return 0.0;
        }
        let seat = self.under.seat(&self.shape.sole, level(base), &ground.edges.near(base, NEARBY));
        let lift = (seat + now.gap.at_least(0.0) + CLEAR - base.y).within(0.0, MOST_HOP);
        self.floor.offset += lift;
        lift
    }

    /// As far as it takes to reach the hip, or to land on the ball going down stairs.
    fn raise_heel(&mut self, hip: Vec3, now: &Moment<'_>) {
        let (reach, to_hip) = (now.pose.stretch.reach(now.settings.soft_reach), hip - self.base() - self.shape.ball);
        let arm = self.shape.ankle(0.0) - self.shape.ball;
        let mut wanted = 0.0;
        if arm.distance(to_hip) > reach + 1e-4 {
            // The arm's product with the way to the hip is a sinusoid of the angle.
            let axis = left_of(self.shape.print.facing);
            let (cosine, sine) = (arm.across(axis).dot(to_hip), axis.cross(arm).dot(to_hip));
            let needed = 0.5 * (to_hip.dot(to_hip) + arm.dot(arm) - reach * reach) - arm.dot(axis) * to_hip.dot(axis);
            let short = atan2((cosine * cosine + sine * sine - needed * needed).at_least(0.0).sqrt(), needed);
            wanted = (atan2(sine, cosine) - short).within(0.0, self.most_heel(hip, now));
        }
        if self.landing.is_foreseen && self.landing.is_going_down && !now.beat.bears {
            wanted = wanted.at_least(now.ball_first() + self.shape.pitch.at_most(0.0));
        }
        self.shape.heel =
            wanted.within(self.shape.heel - HEEL_RATE[1] * now.dt, self.shape.heel + HEEL_RATE[0] * now.dt);
    }
}

/// A `leg`, from hip to ankle, opened until it is folded no further than `fold` allows or the animation has it.
fn unfolded(mut leg: Vec3, [span, thigh_rise]: [f32; 2], is_forced: bool, now: &Moment<'_>) -> Vec3 {
    let (pose, heading) = (now.pose, now.root.heading);
    let own = heading.yawed(pose.ankle - pose.stretch.hip);
    // A leg that the animation folds past the limit gives way to the ground by as much again.
    let least = |limit: f32, own: f32| limit.at_most(if is_forced { own * own / (limit + SOFT_FOLD) } else { own });
    leg.y =
        leg.y.at_most((own.y + if is_forced { 0.8 * span } else { 0.0 }).at_least(-0.8 * span * pose.stretch.length));
    // The thigh is higher than this knee's when the ankle is nearer to that than a shin's length.
    let knee = heading.yawed(Vec3::new(0.0, thigh_rise, 1.0 - 0.5 * thigh_rise * thigh_rise)) * pose.thigh;
    for (centre, radius) in [(knee, pose.stretch.length - pose.thigh), (Vec3::ZERO, span * pose.stretch.length)] {
        let (radius, distance) = (least(radius, own.distance(centre)), leg.distance(centre));
        let easing = if is_forced { 0.0 } else { (own.distance(centre) - radius).at_most(SOFT_FOLD) };
        if distance < radius + easing - 1e-4 {
            let eased = (distance - radius + easing).at_least(0.0);
            leg = centre + (leg - centre).normalize_or(-Vec3::Y) * (radius + eased * eased / (4.0 * easing + 1e-6));
        }
    }
    leg
}
