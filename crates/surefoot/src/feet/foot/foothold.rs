//! Choosing where a sole lands among edges.

use super::Foot;
use super::context::FootContext;
use crate::feet::ground::{Edge, Footprint, Ground};
use crate::feet::planar::left_of;
use crate::math::{Lane, Vec3};

/// The share of its length that may hang over an edge: of the toes, which must still push, and of the heel.
const OVERHANG: [f32; 2] = [0.29, 0.18];
/// A heel that has come down past an edge keeps this many margins more from it, so that it can drop in time.
const HEEL_ROOM: f32 = 0.81;
/// A sole this much too near an edge, in leg lengths, is as bad as one that is moved by a leg.
const MISFIT: f32 = 0.077;
/// How far from the root's own level a foot may stand: beside its way, and anywhere while it stands still.
const OFF_LEVEL: [f32; 2] = [0.037, 0.17];
/// How much the last choice counts beside the animation's own place.
const LOYALTY: f32 = 0.44;
/// It counts for ever more from this many seconds before the landing, until this many.
const COMMITTED: f32 = 0.14;
const LAST: f32 = 0.038;
/// How much it counts that steps are of one length.
const EVENNESS: f32 = 0.41;
/// The cost of joining the other foot on its tread.
const STUTTER: f32 = 0.049;
/// A wall may push a foothold this far.
const FURTHEST: f32 = 1.1;
const ROUNDS: usize = 3;

/// What one edge asks of a sole.
struct Demand<'a> {
    edge: &'a Edge,
    /// The depths of the sole's middle at which it is clear below the edge, and is carried on top of it.
    clear: f32,
    carried: f32,
    /// The cost of standing on its lower side and on its upper side, for their heights.
    off_level: [f32; 2],
}

impl Demand<'_> {
    /// The move onto the nearer side that can be stood on, and whether that is the upper.
    fn nearest(&self, middle: Vec3) -> (Vec3, bool) {
        let depth = self.edge.depth(middle);
        let is_on_top = self.edge.is_ledge() || !self.edge.is_wall() && depth > 0.5 * (self.clear + self.carried);
        let wanted = if is_on_top { depth.at_least(self.carried) } else { depth.at_most(self.clear) };
        (self.edge.outward * (depth - wanted), is_on_top)
    }
}

impl Foot {
    /// How far to move `print` for it to be carried, and clear of risers and walls. Also whether any step is near it.
    pub(super) fn choose_foothold(&self, print: &Footprint, now: &FootContext<'_>, ground: &Ground) -> (Vec3, bool) {
        let radius = now.settings.search_radius;
        // A wall stops the foot where its way from the root meets it.
        let stopped = print.middle * (ground.edges.open_share(print.middle, Edge::is_wall) - 1.0);
        let print = &print.moved(stopped);
        let edges = ground.edges.near(print.middle, radius + print.half_length);
        if edges.is_empty() {
            return (stopped.no_longer_than(FURTHEST), false);
        }
        let own_level = ground.profile.height_near(print.middle);
        let demand = |edge| demand_of(edge, print, own_level, now);
        let demands: arrayvec::ArrayVec<_, 6> = edges.iter().copied().map(demand).collect();
        let sides = demands.iter().flat_map(|demand| {
            [demand.clear, demand.carried].map(|depth| demand.edge.outward * (demand.edge.depth(print.middle) - depth))
        });
        let seconds = if self.landing.is_foreseen { now.phase.to_landing } else { self.landing.seconds };
        let loyalty = LOYALTY * if self.is_locked { 1.0 } else { (COMMITTED / seconds.at_least(LAST)).at_least(1.0) };
        let judged = [Vec3::ZERO].into_iter().chain(sides).map(|start| {
            let shift = relaxed(start, print.middle, radius, &demands);
            let change = stopped + shift - self.goal;
            let limp = if now.phase.has_rhythm {
                (shift - now.others_shift).dot(now.root.steady_velocity.normalize_or(Vec3::ZERO))
            } else {
                0.0
            };
            (
                shift,
                shift.dot(shift)
                    + EVENNESS * limp * limp
                    + loyalty * change.dot(change)
                    + misfit(print.middle + shift, &demands),
            )
        });
        let best = judged.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec3::ZERO, |best| best.0);
        // An edge may have put it where the other foot is.
        let best = out_of_walls(best + now.room_beside(print.middle - stopped, stopped + best), print.middle, &demands);
        ((stopped + best).no_longer_than(FURTHEST), edges.iter().any(|edge| edge.is_step()))
    }
}

fn demand_of<'a>(edge: &'a Edge, print: &Footprint, own_level: f32, now: &FootContext<'_>) -> Demand<'a> {
    let (margin, way) =
        (now.settings.edge_margin, now.phase.has_rhythm.then(|| now.root.steady_velocity.normalize_or(Vec3::ZERO)));
    let (radius, toes_out) = (print.radius(edge.outward), print.facing.dot(edge.outward));
    let overhang = 2.0 * radius * OVERHANG[1].mix(OVERHANG[0], toes_out.at_least(0.0));
    // An edge across the way is one that the root will cross too.
    let allowed = way.map_or(OFF_LEVEL[1], |way| OFF_LEVEL[0] + squareness(way, edge));
    let top = edge.top.height_at(print.middle);
    let is_taken =
        |height: f32| way.is_some() && now.taken_tread.is_some_and(|taken| (taken - height).abs() < OFF_LEVEL[0]);
    let cost =
        |height: f32| ((height - own_level).abs() - allowed).within(0.0, 0.5) + STUTTER * f32::from(is_taken(height));
    let off_level = [edge.bottom, top].map(cost);
    Demand {
        edge,
        clear: -radius - margin * (1.0 + HEEL_ROOM * toes_out.at_least(0.0)),
        carried: radius - overhang,
        off_level,
    }
}

fn squareness(way: Vec3, edge: &Edge) -> f32 {
    1.0 - way.dot(left_of(edge.outward)).abs()
}

/// From `shift`, shares out what the edges ask. Only a wall takes it past `radius`.
fn relaxed(mut shift: Vec3, middle: Vec3, radius: f32, demands: &[Demand<'_>]) -> Vec3 {
    for _ in 0..ROUNDS {
        let asked =
            demands.iter().filter(|demand| !demand.edge.is_wall()).map(|demand| demand.nearest(middle + shift).0);
        let (sum, count) = asked
            .filter(|&asked| asked.dot(asked) > 1e-10)
            .fold((Vec3::ZERO, 0.0), |(sum, count), asked| (sum + asked, count + 1.0));
        if count == 0.0 {
            break;
        }
        shift += sum / count;
    }
    out_of_walls(shift.no_longer_than(radius), middle, demands)
}

fn out_of_walls(shift: Vec3, middle: Vec3, demands: &[Demand<'_>]) -> Vec3 {
    let walls = demands.iter().filter(|demand| demand.edge.is_wall());
    walls.fold(shift, |shift, wall| shift + wall.nearest(middle + shift).0)
}

fn misfit(middle: Vec3, demands: &[Demand<'_>]) -> f32 {
    let distance = |demand: &&Demand<'_>| demand.edge.depth(middle).abs();
    let nearest =
        demands.iter().filter(|demand| !demand.edge.is_wall()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let off_level = nearest.map_or(0.0, |demand| demand.off_level[usize::from(demand.nearest(middle).1)]);
    let asked = demands.iter().map(|demand| demand.nearest(middle).0);
    off_level + asked.map(|asked| asked.dot(asked)).sum::<f32>() / (MISFIT * MISFIT)
}
