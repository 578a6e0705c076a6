//! Where a foot is going, and how high it must be on the way.

use arrayvec::ArrayVec;

use super::context::FootContext;
use super::landing::{Landing, UNFORESEEN};
use super::{CLEAR, Foot};
use crate::feet::glide::{at_rest, glide, no_harder_than};
use crate::feet::ground::{Edge, Footprint, Ground, Need, Probe};
use crate::feet::planar::{left_of, level};
use crate::math::{Lane, Spring, Vec3};

/// How exactly a foothold must be known, in leg lengths for each second until the landing.
const PLANNING_SLACK: f32 = 0.33;
/// Nothing is planned to take fewer seconds than this.
const SOONEST: f32 = 0.091;
/// Within this many seconds of landing, a foot's own motion says more than the stride does.
const ARRIVING: f32 = 0.11;
/// How far a foot that is moved from the animation's is lifted, and how far it clears an edge, in leg lengths.
const LIFT: f32 = 0.018;
/// With nothing in its way it is back at the animation's height within this many seconds.
const LONGEST_LIFT: f32 = 0.14;
/// The offset at which it gets all of that lift.
const FULL_LIFT_AT: f32 = 0.062;
/// The hardest that a floor accelerates, in leg lengths a second squared: standing, and more for each unit of speed.
const HARDEST: [f32; 2] = [45.0, 26.0];
/// The fastest that it rises or falls as it passes over an edge.
const FASTEST_PASS: f32 = 1.9;
/// How many steps a floor may be planned over the body's.
const HIGHEST_FLOOR: f32 = 0.67;
/// How fast it rises past that before it lands, and how far.
const LATE_RISE: [f32; 2] = [2.2, 0.081];
/// The fastest that it falls: standing, and more for each unit of speed.
const FASTEST_FALL: [f32; 2] = [4.1, 0.18];
/// The fastest that it goes on rising once it is over its foothold.
const COASTING: f32 = 0.45;
/// An edge that the foot's middle keeps this far from is not in its way.
const BRUSHED: f32 = 0.038;
/// How far past a foothold a kerb is looked for.
const TOE_ROOM: f32 = 0.077;
const WAYPOINTS: usize = 7;

impl Foot {
    /// Predicts where the animation will put the foot down, and sets the offset's goal to a foothold near there.
    pub(super) fn plan_landing(&mut self, now: &FootContext<'_>, ground: &mut Ground, probe: &mut Probe<'_>) {
        let is_foreseen = now.phase.has_rhythm && !now.phase.bears && !now.is_airborne;
        let Spring { offset: here, velocity } = self.fitted;
        let (seconds, base, print) = if is_foreseen {
            let (seconds, due) = (now.phase.to_landing.at_least(SOONEST), now.phase.to_landing.at_least(0.0));
            let root = now.root.predict(seconds);
            let planned = root.point * ground.edges.open_share(root.point, Edge::is_wall)
                + root.heading.yawed(now.fitted(now.phase.stride.landing_base));
            let base = (here + velocity * (0.5 * due)).lerp(planned, (due / ARRIVING).eased());
            let (facing, own) = (root.heading.yawed(now.pose.facing), now.print.middle);
            (
                seconds,
                at_rest(base),
                Footprint { middle: facing * own.z + left_of(facing) * own.x, facing, ..*now.print },
            )
        } else {
            let seconds = if self.own_step > 0.0 { self.own_step.at_least(SOONEST) } else { UNFORESEEN };
            let ahead = if self.own_step > 0.0 { seconds.at_most(SOONEST) } else { seconds };
            (seconds, Spring { offset: here + velocity * ahead, velocity }, self.shape.print)
        };
        let is_on_stairs;
        (self.goal, is_on_stairs) = self.choose_foothold(&print.moved(base.offset), now, ground);
        let (base, print) = (Spring { offset: base.offset + self.goal, ..base }, print.moved(base.offset + self.goal));
        let Ground { edges, profile } = ground;
        let may_look = probe.has_rays_to_spare() || !self.foothold.has_ground();
        if may_look
            && self.foothold.cover(
                &print,
                Need::Within(PLANNING_SLACK * seconds),
                || profile.height_near(print.middle),
                edges,
                probe,
                now.dt,
            )
            && self.foothold.has_ground()
        {
            // A foothold that is not on the root's own ground has an edge before it.
            profile.station_near(print.middle).inspect(|station| edges.join(station, &self.foothold.tread, probe));
            // The profile misses what lies beside the root's way, where the outside of the foot passes.
            let outside = left_of(print.facing) * (print.half_width * now.rest_aside.signum());
            let toes = print.middle + print.facing * (print.half_length + TOE_ROOM);
            edges.look_for_kerb(
                self.under.tread.at(self.base() + outside),
                self.foothold.tread.at(toes + outside),
                probe,
            );
        }
        let is_going_down = is_on_stairs && profile.grade(print.middle - profile.direction * 0.2, 0.5).slope < -0.1;
        self.landing = Landing { seconds, base, print, is_foreseen, is_on_stairs, is_going_down };
    }

    /// Moves the floor towards the foothold's, over every edge on the way.
    pub(super) fn swing(&mut self, before: Vec3, now: &FootContext<'_>, ground: &Ground) {
        let (Landing { seconds, base, .. }, tread) = (self.landing, &self.foothold.tread);
        // Over one plane it rides the slope, and only the rest is planned.
        let (here, under) = (self.base(), &self.under.tread);
        let is_one_plane = !now.is_airborne
            && (tread.height_at(here) - under.height_at(here)).abs() + tread.gradient.distance(under.gradient) < CLEAR;
        let slope = if is_one_plane { under.gradient } else { Vec3::ZERO };
        self.floor.offset += slope.dot(here - before);
        let climb = if now.is_airborne { now.root.climb } else { 0.0 };
        let end = match now.is_airborne {
            true => at_rest((tread.height_at(base.offset) - now.gap.at_least(0.0) - climb * seconds).at_least(0.0)),
            false => Spring {
                offset: tread.height_at(base.offset) - slope.dot(base.offset - here),
                velocity: (tread.gradient - slope).dot(base.velocity),
            },
        };
        // What has risen to clear something does not sail on upwards.
        let mut coasting = self.floor;
        if coasting.offset > end.offset {
            coasting.velocity = coasting.velocity.at_most(end.velocity.at_least(0.0) + COASTING);
        }
        let is_plain_going = is_one_plane && self.under.is_plain && !self.landing.is_on_stairs;
        let mut next =
            glide(coasting, end, if is_plain_going { seconds.at_most(LONGEST_LIFT) } else { seconds }, now.dt);
        for (time, height) in self.hurdles(slope, now, ground) {
            let fastest = FASTEST_PASS * (time / SOONEST - 1.0).within(0.0, 1.0);
            let (time, height) = (time.at_least(SOONEST), height - climb * time);
            let velocity = ((end.offset - height) / (seconds - time).at_least(SOONEST)).within(-fastest, FASTEST_PASS);
            let over = glide(self.floor, Spring { offset: height, velocity }, time.at_least(now.dt), now.dt);
            next = if over.offset > next.offset { over } else { next };
        }
        let highest = now.hips + HIGHEST_FLOOR * now.settings.max_step;
        // As it nears a foothold that is higher still, it has to go there.
        let arriving = end.offset + LIFT - LATE_RISE[0] * (seconds - UNFORESEEN).at_least(0.0);
        let highest = arriving.within(highest, highest + LATE_RISE[1]);
        self.move_floor(if next.offset > highest { at_rest(highest) } else { next }, now);
    }

    /// Brings the sole to rest on the ground as the animation's does on its floor.
    pub(super) fn settle(&mut self, seat: f32, now: &FootContext<'_>) {
        // A heel that strikes beyond an edge is not let down into the drop.
        let hover = if self.is_skimming { now.gap.at_least(0.0) + CLEAR } else { now.gap };
        let seat = (seat + hover).at_least(self.under.tread.height_at(self.base()) - 2.0 * LIFT);
        self.move_floor(glide(self.floor, at_rest(seat), SOONEST.at_least(now.dt), now.dt), now);
    }

    /// Follows the plane under it.
    pub(super) fn skim(&mut self, now: &FootContext<'_>) {
        let tread = &self.under.tread;
        let velocity = tread.gradient.dot(self.fitted.velocity);
        let goal = Spring { offset: tread.height_at(self.base()) + velocity * 2.0 * SOONEST, velocity };
        let goal = if now.is_airborne { at_rest(0.0) } else { goal };
        self.move_floor(glide(self.floor, goal, (2.0 * SOONEST).at_least(now.dt), now.dt), now);
    }

    fn move_floor(&mut self, next: Spring<f32>, now: &FootContext<'_>) {
        let most = (HARDEST[0] + HARDEST[1] * now.root.steady_velocity.length()) * now.dt;
        // What falls fast stops with a jolt.
        let fastest = -FASTEST_FALL[0] - FASTEST_FALL[1] * now.root.steady_velocity.length();
        let falling = Spring { offset: self.floor.offset + fastest * now.dt, velocity: fastest };
        let next = if next.offset < falling.offset { falling } else { next };
        self.floor = no_harder_than(self.floor, next, most, now.dt, f32::abs);
    }

    /// The least that the floor may be at some times before the landing.
    fn hurdles(&self, slope: Vec3, now: &FootContext<'_>, ground: &Ground) -> ArrayVec<(f32, f32), 16> {
        let (seconds, gap) = (self.landing.seconds, now.gap);
        let start = Spring { offset: level(self.base()), velocity: self.fitted.velocity + self.offset.velocity };
        let own_height = |time: f32| if gap > 0.0 { gap * (1.0 - time / seconds) } else { gap };
        let lift = |time: f32| LIFT * ((seconds - time) / (2.0 * SOONEST)).within(0.0, 1.0);

        let mut hurdles = ArrayVec::new();
        let moved = self.offset.offset.distance(self.goal) / FULL_LIFT_AT;
        let share = if self.own_step > 0.0 || self.is_skimming {
            1.0
        } else {
            moved + if self.landing.is_foreseen { 1.0 - now.stepping_share } else { 0.0 }
        };
        let soon = SOONEST;
        if seconds > 1.5 * SOONEST {
            let ground =
                self.under.tread.height_at(start.offset + start.velocity * soon) - slope.dot(start.velocity * soon);
            hurdles.push((
                soon,
                ground + (lift(soon) - own_height(soon).at_most(0.0)) * share.at_most(1.0)
                    - if now.phase.bears { 0.0 } else { own_height(soon).at_least(0.0) },
            ));
        }
        let highest = self.under.tread.point.y.at_least(self.foothold.tread.point.y) + 0.6 * now.settings.max_step;
        let mut way = None;
        // An edge that the foot only brushes pushes it aside.
        let is_in_the_way = |edge: &&Edge| {
            !edge.is_wall() && edge.depth(start.offset).at_least(edge.depth(self.landing.base.offset)) > -BRUSHED
        };
        for edge in ground.edges.iter().filter(is_in_the_way) {
            let way = way.get_or_insert_with(|| {
                core::array::from_fn(|index| {
                    glide(start, self.landing.base, seconds, seconds * index as f32 / (WAYPOINTS - 1) as f32).offset
                })
            });
            let Some([first, last]) = self.passage(edge, way) else { continue };
            if ground.edges.open_share(first.1, Edge::is_wall) < 1.0 || edge.top.height_at(first.1) > highest {
                continue;
            }
            // What is already over the edge is the last stage's to keep out.
            let first =
                if first.0 > 0.0 || edge.depth(self.landing.base.offset) > 0.0 { first } else { (1.0, first.1) };
            let is_heel_last = self.landing.is_going_down && self.landing.print.facing.dot(edge.outward) > 0.5;
            let heel = if is_heel_last { now.ball_first() * self.landing.print.half_length * 1.4 } else { 0.0 };
            for ((share, point), raised) in
                [(first, 0.0), (last, heel)].into_iter().filter(|((share, _), _)| *share < 1.0)
            {
                let time = share * seconds;
                let _ = hurdles.try_push((
                    time,
                    edge.top.height_at(point) - slope.dot(point - start.offset) + lift(time)
                        - own_height(time)
                        - raised,
                ));
            }
        }
        hurdles
    }

    /// The shares of the `way` at which the sole first and last lies over an edge, and where it is then.
    fn passage(&self, edge: &Edge, way: &[Vec3; WAYPOINTS]) -> Option<[(f32, Vec3); 2]> {
        let reach =
            |print: &Footprint, base: Vec3| (edge.depth(print.middle) - edge.depth(base), print.radius(edge.outward));
        let (first, last) =
            (reach(&self.shape.print, Vec3::ZERO), reach(&self.landing.print, self.landing.base.offset));
        // From -1 to 1 while the sole is over the edge.
        let place = |index: usize| {
            let share = index as f32 / (WAYPOINTS - 1) as f32;
            (edge.depth(way[index]) + first.0.mix(last.0, share)) / (first.1.mix(last.1, share) + 1e-3)
        };
        let mut passage: Option<[(f32, Vec3); 2]> = None;
        for index in 1..WAYPOINTS {
            let (from, to) = (place(index - 1), place(index));
            if from.at_least(to) > -1.0
                && from.at_most(to) < 1.0
                && edge.spans(way[index], self.landing.print.half_length)
            {
                let [enters, leaves] =
                    [from, to].map(|end| if from == to { 0.0 } else { (end.within(-1.0, 1.0) - from) / (to - from) });
                let at = |share: f32| {
                    (((index - 1) as f32 + share) / (WAYPOINTS - 1) as f32, way[index - 1].lerp(way[index], share))
                };
                passage = Some([passage.map_or(at(enters), |earlier| earlier[0]), at(leaves)]);
            }
        }
        passage
    }
}
