//! The height of uneven ground between the few places where it was felt.

use core::array::from_fn;

use arrayvec::ArrayVec;

use super::Edge;
use super::patch::MOST_TOUCHES;
use super::scout::{FAR, Touch};
use crate::Vec3;
use crate::math::Lane;

/// A touch that is this far over the tread is of a wall beside it, even where no edge is known to part them.
const TOWERING: f32 = 0.25;

/// A touch, and a bit for each other whose plane meets its own in a crest, and in a hollow.
struct Facet {
    touch: Touch,
    crests: u32,
    hollows: u32,
}

pub(super) struct Relief(ArrayVec<Facet, MOST_TOUCHES>);

impl Relief {
    pub fn of(touches: &[Touch], tread: &Touch) -> Self {
        let mut facets = ArrayVec::<Facet, MOST_TOUCHES>::new();
        // A void that no edge leads to is only a gap between boards.
        for &touch in touches.iter().filter(|touch| !touch.is_void() && touch.point.y < tread.point.y + TOWERING) {
            let (mut new, own) = (Facet { touch, crests: 0, hollows: 0 }, facets.len());
            for (index, old) in facets.iter_mut().enumerate() {
                let over = |a: &Touch, b: &Touch| a.point.y - b.height_at(a.point);
                let (a, b) = (over(&touch, &old.touch), over(&old.touch, &touch));
                let (is_crest, is_hollow) = (u32::from(a.at_least(b) < 0.0), u32::from(a.at_most(b) > 0.0));
                (new.crests, new.hollows) = (new.crests | is_crest << index, new.hollows | is_hollow << index);
                (old.crests, old.hollows) = (old.crests | is_crest << own, old.hollows | is_hollow << own);
            }
            facets.push(new);
        }
        Self(facets)
    }

    /// At each point, by the nearest touch that no edge parts it from. The loops over points compile to SIMD.
    pub fn heights<const N: usize>(&self, x: &[f32; N], z: &[f32; N], edges: &[Edge]) -> [f32; N] {
        let point = |index: usize| Vec3::new(x[index], 0.0, z[index]);
        let (mut nearest, mut heights) = ([f32::MAX; N], [-FAR; N]);
        let (mut crests, mut hollows, mut joined) = ([0; N], [0; N], [0; N]);
        for (bit, facet @ Facet { touch, .. }) in self.0.iter().enumerate() {
            let mut is_joined = [true; N];
            for edge in edges {
                is_joined = from_fn(|index| is_joined[index] && edge.crossing(touch.point, point(index)).is_none());
            }
            for index in 0..N {
                let (across, along) = (touch.point.x - x[index], touch.point.z - z[index]);
                let distance = across * across + along * along;
                let is_nearest = is_joined[index] & (distance < nearest[index]);
                nearest[index] = if is_nearest { distance } else { nearest[index] };
                heights[index] = if is_nearest { touch.height_at(point(index)) } else { heights[index] };
                crests[index] = if is_nearest { facet.crests } else { crests[index] };
                hollows[index] = if is_nearest { facet.hollows } else { hollows[index] };
                joined[index] |= u32::from(is_joined[index]) << bit;
            }
        }
        // Two planes that meet in a crest have the ground on the lower of them, and in a hollow on the higher.
        for (bit, Facet { touch, .. }) in self.0.iter().enumerate() {
            for index in 0..N {
                let (own, other, mask) = (heights[index], touch.height_at(point(index)), joined[index] & 1 << bit);
                let lowered = if crests[index] & mask != 0 { own.at_most(other) } else { own };
                heights[index] = if hollows[index] & mask != 0 { own.at_least(other) } else { lowered };
            }
        }
        heights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_or_a_valley_between_two_touches_is_found_exactly() {
        for slope in [0.4, -0.4] {
            let side =
                |z: f32| Touch { point: Vec3::new(0.0, slope * z.abs(), z), gradient: Vec3::Z * slope * z.signum() };
            let (touches, z) = ([side(-0.05), side(0.2)], [-0.1, 0.0, 0.03, 0.15]);
            let heights = Relief::of(&touches, &touches[0]).heights(&[0.0; 4], &z, &[]);
            assert!(heights.iter().zip(z).all(|(height, z)| (height - slope * z.abs()).abs() < 1e-6), "{heights:?}");
        }
    }
}
