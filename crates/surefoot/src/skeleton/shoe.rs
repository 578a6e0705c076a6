//! Which of the skin that follows a person's foot is the foot, and not the hem of a robe.

use crate::math::{Lane, Vec3};

/// Skin within this of the lowest is the underside.
const UNDERSIDE: f32 = 0.01;
/// Skin within this of the foot's bone is the foot.
const CORE: f32 = 0.09;
/// Under a robe, a shoe is taken to reach no further than this beyond its underside.
const OVERHANG: f32 = 0.015;
/// A foot would meet the other if it were wider than their ankles are apart. It is allowed half as much again, and
/// at least this far to each side.
const WIDEST: f32 = 0.15;
/// A foot may be turned out by this, as a tangent.
const SPLAY: f32 = 0.6;
/// A heel is no further back than this, or than twice the ankle's height.
const LONGEST_HEEL: f32 = 0.19;

/// A foot at rest, in a space where Y is up, it faces +Z and a leg is 1 long.
pub(crate) struct Shoe {
    pub ankle: Vec3,
    pub ball: Option<Vec3>,
    pub other_ankle: Vec3,
}

impl Shoe {
    /// Leaves out what lies where no foot could, and whatever is joined to that more closely than to the foot.
    pub fn undress<T>(&self, skin: &mut Vec<T>, place: impl Fn(&T) -> Vec3) {
        let places: Vec<Vec3> = skin.iter().map(|point| place(point) - self.ankle).collect();
        let sole = places.iter().map(|at| at.y).fold(0.0, f32::at_most);
        let width = (0.75 * (self.ankle.x - self.other_ankle.x).abs()).at_least(WIDEST);
        let is_under = |at: Vec3| at.y < sole + UNDERSIDE;
        let is_wide = |at: Vec3| at.x.abs() - SPLAY * at.z.at_least(0.0) > width;
        let is_behind = |at: Vec3| -at.z > (-2.0 * sole).at_least(LONGEST_HEEL);
        // Alone on the floor, what is far behind is a ski.
        if !places.iter().any(|&at| is_wide(at) || is_behind(at) && !is_under(at)) {
            return;
        }
        let sweeps_floor = places.iter().any(|&at| is_wide(at) && is_under(at));
        let bone = self.ball.map_or(Vec3::ZERO, |ball| ball - self.ankle);
        let known = |&at: &Vec3| {
            let nearest = bone * (at.dot(bone) / bone.dot(bone)).within(0.0, 1.0);
            let is_foot = (at - nearest).across(Vec3::Y).length() < CORE || is_under(at) && !sweeps_floor;
            (is_foot || is_wide(at) || is_behind(at)).then_some(is_foot)
        };
        let is_foot = spread(&places, places.iter().map(known).collect());
        let labelled = || places.iter().copied().zip(&is_foot);
        let print = || labelled().filter(|&(at, &is_foot)| is_foot && is_under(at)).map(|(at, _)| at);
        let edges = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z]
            .map(|way| (way, print().map(|at| at.dot(way)).fold(0.0, f32::at_least)));
        // A hem that brushes the toes is nearer to them than to the rest of itself.
        let is_over_print = |at: Vec3| edges.iter().all(|&(way, edge)| at.dot(way) < edge + OVERHANG);
        if print().next().is_some() {
            let mut kept = labelled().map(|(at, &is_foot)| is_foot && is_over_print(at));
            skin.retain(|_| kept.next() == Some(true));
        }
    }
}

/// Gives each place that has no label that of its nearest labelled neighbour, across the shortest gaps first.
fn spread(places: &[Vec3], known: Vec<Option<bool>>) -> Vec<bool> {
    let mut labels: Vec<bool> = known.iter().map(|label| label.unwrap_or(true)).collect();
    let (mut fresh, open): (Vec<usize>, Vec<usize>) = (0..places.len()).partition(|&index| known[index].is_some());
    let mut open: Vec<(usize, f32)> = open.into_iter().map(|index| (index, f32::MAX)).collect();
    while let Some(from) = fresh.pop() {
        for (index, gap) in &mut open {
            let distance = places[*index].distance(places[from]);
            if distance < *gap {
                (*gap, labels[*index]) = (distance, labels[from]);
            }
        }
        if fresh.is_empty() {
            let nearest = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1));
            fresh.extend(nearest.map(|place| open.swap_remove(place).0));
        }
    }
    labels
}
