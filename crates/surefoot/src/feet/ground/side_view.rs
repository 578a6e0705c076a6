//! A sole and an edge, seen along the edge.

use super::probe::FAR;
use crate::feet::body::PerPoint;
use crate::math::Lane;

/// How far each point of a sole is past the edge, and under its top.
pub(in crate::feet) struct SideView {
    pub(super) depths: PerPoint,
    pub(super) sinks: PerPoint,
}

impl SideView {
    /// How far the sole would have to go outward to be clear. It is negative if it has room.
    pub fn way_out(&self) -> f32 {
        furthest(&self.depths, &self.sinks)
    }

    /// The same, upward.
    pub fn way_up(&self) -> f32 {
        furthest(&self.sinks, &self.depths)
    }
}

/// The greatest coordinate `along` in the part of the points' hull in which coordinate `across` is positive.
fn furthest(PerPoint(along): &PerPoint, PerPoint(across): &PerPoint) -> f32 {
    let inside = PerPoint::of(|index| if across[index] > 0.0 { along[index] } else { -FAR });
    let (best, mut most) = (inside.most(), inside);
    // Only a line to a point outside that is further along can do better.
    for outside in (0..along.len()).filter(|&index| across[index] <= 0.0 && along[index] > best && best > -FAR) {
        most = PerPoint::of(|index| {
            let crossing = along[index].mix(along[outside], across[index] / (across[index] - across[outside]));
            if across[index] > 0.0 { crossing.at_least(most.0[index]) } else { most.0[index] }
        });
    }
    most.most()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_under_a_tilted_sole_is_met_between_its_points() {
        let depths = PerPoint::of(|index| if index < 6 { 0.1 } else { -0.3 });
        let view = SideView { depths, sinks: PerPoint::of(|index| if index < 6 { -0.02 } else { 0.14 }) };
        assert!((view.way_up() - 0.02).abs() < 1e-6 && (view.way_out() - 0.05).abs() < 1e-6);
    }
}
