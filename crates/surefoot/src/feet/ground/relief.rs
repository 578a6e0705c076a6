//! The height of uneven ground between the few places where it was felt.

use super::edge::Edge;
use super::probe::{FAR, Touch};
use crate::math::{Lane, Vec3};

/// A touch that is this far over the tread is of a wall beside it, even where no edge is known to part them.
const TOWERING: f32 = 0.25;

pub(super) const MOST_TOUCHES: usize = 5;

/// How the planes of a patch's touches meet. Each byte has a bit for each touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Relief {
    /// Those that are ground.
    ground: u8,
    /// For each, the others that it meets in a crest, and in a hollow.
    crests: [u8; MOST_TOUCHES],
    hollows: [u8; MOST_TOUCHES],
}

impl Relief {
    pub fn of(touches: &[Touch], tread: &Touch) -> Self {
        let mut relief = Self::default();
        for (own, touch) in touches.iter().enumerate() {
            // A void that no edge leads to is only a gap between boards.
            relief.ground |= u8::from(!touch.is_void() && touch.point.y < tread.point.y + TOWERING) << own;
            for (other, old) in touches[..own].iter().enumerate() {
                let over = |a: &Touch, b: &Touch| a.point.y - b.height_at(a.point);
                let (a, b) = (over(touch, old), over(old, touch));
                for (from, to) in [(own, other), (other, own)] {
                    relief.crests[from] |= u8::from(a.at_least(b) < 0.0) << to;
                    relief.hollows[from] |= u8::from(a.at_most(b) > 0.0) << to;
                }
            }
        }
        relief
    }

    /// At each point, by the nearest touch that no edge parts it from. The loops over points compile to SIMD.
    #[inline(always)]
    pub fn heights<const N: usize>(&self, touches: &[Touch], x: &[f32; N], z: &[f32; N], edges: &[&Edge]) -> [f32; N] {
        let point = |index: usize| Vec3::new(x[index], 0.0, z[index]);
        let facets = || touches.iter().enumerate().filter(|(bit, _)| self.ground >> bit & 1 == 1);
        let (mut nearest, mut heights) = ([f32::MAX; N], [-FAR; N]);
        // A bit for each crest, and a byte higher for each hollow.
        let (mut creases, mut parted) = ([0; N], [0; N]);
        for edge in edges {
            let (mut depths, mut asides, mut over) = ([0.0; N], [0.0; N], 0);
            for index in 0..N {
                (depths[index], asides[index]) = (edge.depth(point(index)), edge.aside(point(index)));
                over += u32::from(depths[index] > 0.0);
            }
            for (bit, touch) in facets() {
                let from = [edge.depth(touch.point), edge.aside(touch.point)];
                if over as usize == if from[0] > 0.0 { N } else { 0 } {
                    continue;
                }
                for index in 0..N {
                    parted[index] |= if edge.parts(from, [depths[index], asides[index]]) { 0x101 << bit } else { 0 };
                }
            }
        }
        for (bit, touch) in facets() {
            let (own, mask) = (u32::from(self.crests[bit]) | u32::from(self.hollows[bit]) << 8, 0x101 << bit);
            for index in 0..N {
                let (across, along) = (touch.point.x - x[index], touch.point.z - z[index]);
                let (distance, height) = (across * across + along * along, touch.height_at(point(index)));
                let is_nearest = (parted[index] & mask == 0) & (distance < nearest[index]);
                nearest[index] = if is_nearest { distance } else { nearest[index] };
                heights[index] = if is_nearest { height } else { heights[index] };
                creases[index] = if is_nearest { own } else { creases[index] };
            }
        }
        // Two planes that meet in a crest have the ground on the lower of them, and in a hollow on the higher.
        for (bit, touch) in facets() {
            for index in 0..N {
                let (own, other, met) =
                    (heights[index], touch.height_at(point(index)), creases[index] & !parted[index]);
                let lowered = if met & 1 << bit != 0 { own.at_most(other) } else { own };
                heights[index] = if met & 0x100 << bit != 0 { own.at_least(other) } else { lowered };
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
            let heights = Relief::of(&touches, &touches[0]).heights(&touches, &[0.0; 4], &z, &[]);
            assert!(heights.iter().zip(z).all(|(height, z)| (height - slope * z.abs()).abs() < 1e-6), "{heights:?}");
        }
    }
}
