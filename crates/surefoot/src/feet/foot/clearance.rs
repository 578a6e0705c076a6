//! Keeping a sole out of the ground and of walls, and clear of the ground while it is moved.

use super::context::FootContext;
use super::{CLEAR, Foot, NEARBY};
use crate::feet::body::PerPoint;
use crate::feet::ground::{Edge, Ground};
use crate::feet::planar::level;
use crate::math::{Lane, Spring, Vec3};

/// How hard a foot brakes before a wall, in leg lengths a second squared, and the gap that it leaves.
const BRAKING: f32 = 24.0;
const WALL_GAP: f32 = 0.032;
/// How fast a foot leaves a wall that it is in, in leg lengths a second.
const ESCAPE: f32 = 1.8;
/// The most speed that a foot keeps from being lifted by the ground.
const MOST_REBOUND: f32 = 0.92;
/// A foot that has skidded this far is lifted clear, so that it is stepping and not sliding.
const MOST_SKID: f32 = 0.012;
/// Slower than this, in leg lengths a second, it holds.
const SLOWEST_SKID: f32 = 0.056;
/// One that the animation has sunk deeper than this stays there.
const BURIED: f32 = 0.12;
/// The most that it is lifted in one frame.
const MOST_HOP: f32 = 0.083;
/// With no clip to say otherwise, a foot that is this near its floor may bear weight.
const LOW: f32 = 0.041;

impl Foot {
    /// Pushes it out of whatever it is in, by the shortest way.
    pub(super) fn stay_out_of_the_ground(
        &mut self,
        before: Vec3,
        edges: &[&Edge],
        seat: Option<f32>,
        now: &FootContext<'_>,
    ) {
        for wall in edges.iter().filter(|edge| edge.is_wall() && !self.is_locked) {
            let room = -wall.depth(self.shape.print.middle + self.base()) - self.shape.print.radius(wall.outward);
            let approach = -(self.fitted.velocity + self.offset.velocity).dot(wall.outward);
            let excess = (approach - (2.0 * BRAKING * room.at_least(0.0)).sqrt()).at_least(0.0);
            self.offset.velocity += wall.outward * excess;
        }
        // An edge that is found late is left in a few frames.
        let push = self.way_out(before, self.base(), ESCAPE * now.dt + self.skid.length(), edges, seat, now);
        self.offset.offset += level(push);
        self.floor.offset += push.y;
        if now.dt > 0.0 && push != Vec3::ZERO {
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

    /// The move that leaves a foot at `base` no deeper in the ground than the animation has it in its floor. It
    /// may go back to where it was `before`, and `escape` further. Its `seat` at `base` may be known.
    pub(super) fn way_out(
        &self,
        before: Vec3,
        base: Vec3,
        escape: f32,
        edges: &[&Edge],
        seat: Option<f32>,
        now: &FootContext<'_>,
    ) -> Vec3 {
        let (own_sink, mut push) = (now.gap.at_most(0.0), Vec3::ZERO);
        let mut still_to_go = Vec3::ZERO;
        // Only a foot that is still may touch a face, which any other would scrape along.
        let is_still = self.is_locked && !self.is_skimming && self.skid.length() < MOST_SKID;
        for edge in edges {
            let inset = edge.outward * if is_still { 0.0 } else { -WALL_GAP };
            // A sole whose middle is over a step goes up onto it, even where the way off is shorter.
            if (edge.is_wall() || edge.depth(self.shape.print.middle + base) < 0.0)
                && let Some(view) = edge.side_view(&self.shape.sole, base + push + inset - Vec3::Y * own_sink)
                && let (out, up) = (view.way_out(), view.way_up())
                && up > 0.0
                && (out < up || edge.is_wall())
            {
                let approach = (before - base).dot(edge.outward);
                let moved = out.within(0.0, approach.at_least(0.0) + escape);
                (push, still_to_go) = (push + edge.outward * moved, still_to_go + edge.outward * (out - moved));
            }
        }
        let lowest = base.y + PerPoint(self.shape.sole.y).least() - own_sink;
        if !self.under.has_ground() || edges.is_empty() && self.under.is_under(&self.shape.print.moved(base), lowest) {
            return push;
        }
        let seat = seat.filter(|_| push + still_to_go == Vec3::ZERO);
        let seat = seat.unwrap_or_else(|| self.under.seat(&self.shape.sole, level(base + push + still_to_go), edges));
        push + Vec3::Y * (seat + own_sink - base.y).at_least(0.0)
    }

    /// Finds whether a foot that ends up at `base` would be seen to skate.
    pub(super) fn watch_for_skid(&mut self, base: Vec3, now: &FootContext<'_>) {
        let overruled = level(base - self.base());
        let skid =
            (core::mem::take(&mut self.skid) + overruled - core::mem::replace(&mut self.overruled, overruled)).length();
        let may_bear =
            now.phase.bears || now.phase.is_released || !now.follows_clip && now.gap < LOW && !now.is_airborne;
        // A take may plant a foot where the legs barely reach, and a step there would be one too many.
        self.skidded = if may_bear && !(now.is_take && self.is_locked) { self.skidded + skid } else { 0.0 };
        if now.dt > 0.0 {
            let is_skidding = self.skidded > MOST_SKID && skid > SLOWEST_SKID * now.dt;
            self.is_skimming = is_skidding && now.lock >= 1.0 && now.gap > -BURIED;
        }
    }

    /// How far a foot at `base` must be lifted for that.
    pub(super) fn skim_lift(&self, base: Vec3, ground: &Ground, now: &FootContext<'_>) -> f32 {
        if !self.is_skimming {
            return 0.0;
        }
        let seat = self.under.seat(&self.shape.sole, level(base), &ground.edges.near(base, NEARBY));
        (seat + now.gap.at_least(0.0) + CLEAR - base.y).within(0.0, MOST_HOP)
    }
}
