//! A tree of boxes, four to a node, that answers rays in any direction.

use core::ops::Range;

use super::triangle::{Bounds, Nearest, RaySpace, Triangle};
use super::wedge::Wedge;
use crate::math::{Lane, Vec3};

const WIDTH: usize = 4;
const LEAF_SIZE: usize = 4;
/// The bits for each axis in a position along the Morton curve.
const CURVE_BITS: u32 = 21;
/// Covers the rounding of a ray's distances to a box, so that no box is missed whose triangle would be hit.
const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;
/// A node gets a wedge if its triangles' boxes cover its own this many times over.
const OVERLAP: f64 = 8.0;

pub(super) struct Tree {
    /// The root is first.
    nodes: Vec<Node>,
    /// Each with the node that it guards.
    wedges: Vec<(Wedge, usize)>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    /// The children's boxes, by low or high, then axis, then child.
    planes: [[[f32; WIDTH]; 3]; 2],
    children: [Child; WIDTH],
}

/// `count` triangles from `first`, unless `count` says that `first` is a [`NODE`] or a [`WEDGE`].
#[derive(Clone, Copy)]
struct Child {
    first: u32,
    count: u32,
}

const NODE: u32 = 0;
const WEDGE: u32 = u32::MAX;

impl Node {
    const EMPTY: Self = Self {
        planes: [[[f32::INFINITY; WIDTH]; 3], [[f32::NEG_INFINITY; WIDTH]; 3]],
        children: [Child { first: 0, count: 0 }; WIDTH],
    };
}

impl Tree {
    /// Sorts `triangles` so that neighbours lie together, and builds the tree over them.
    pub fn new(triangles: &mut Vec<Triangle>) -> Self {
        let order = curve_order(triangles);
        *triangles = order.iter().map(|&(_, index)| triangles[index as usize]).collect();
        let codes: Vec<u64> = order.into_iter().map(|(code, _)| code).collect();
        let mut tree = Self { nodes: Vec::new(), wedges: Vec::new() };
        tree.add_node(triangles, &codes, 0..triangles.len());
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Gives the node's box, and the sum of the areas of its triangles' boxes. Each level uses up a bit of the codes or
    /// halves the range, so the depth stays under a hundred.
    fn add_node(&mut self, triangles: &[Triangle], codes: &[u64], range: Range<usize>) -> (Bounds, f64) {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let (mut whole, mut covered) = (Bounds::EMPTY, 0.0);
        let quarters = split(codes, range).into_iter().flat_map(|half| split(codes, half));
        for (slot, quarter) in quarters.filter(|quarter| !quarter.is_empty()).enumerate() {
            let (child, bounds, area) = self.add_child(triangles, codes, quarter);
            let node = &mut self.nodes[index];
            node.children[slot] = child;
            for axis in 0..3 {
                node.planes[0][axis][slot] = bounds.low[axis];
                node.planes[1][axis][slot] = bounds.high[axis];
            }
            (whole, covered) = (whole.union(bounds), covered + area);
        }
        (whole, covered)
    }

    fn add_child(&mut self, triangles: &[Triangle], codes: &[u64], range: Range<usize>) -> (Child, Bounds, f64) {
        let own = &triangles[range.clone()];
        if own.len() <= LEAF_SIZE {
            let area = own.iter().map(|triangle| triangle.bounds().area()).sum();
            return (Child { first: range.start as u32, count: own.len() as u32 }, Bounds::around(own), area);
        }
        let node = self.nodes.len();
        let (bounds, area) = self.add_node(triangles, codes, range);
        if area <= OVERLAP * bounds.area() {
            return (Child { first: node as u32, count: NODE }, bounds, area);
        }
        self.wedges.push((Wedge::around(own), node));
        (Child { first: self.wedges.len() as u32 - 1, count: WEDGE }, bounds, area)
    }

    /// The origin and the direction must be finite, and the direction not zero.
    pub fn cast(&self, triangles: &[Triangle], origin: Vec3, direction: Vec3, nearest: &mut Nearest) {
        let inverse = direction.to_array().map(|part| 1.0 / part);
        let search = Search {
            tree: self,
            triangles,
            space: RaySpace::new(origin, direction),
            origin: origin.to_array(),
            direction,
            inverse,
            // Read from the inverse, so that a negative zero agrees with its infinity.
            backwards: inverse.map(|part| part < 0.0),
        };
        search.visit(0, nearest);
    }
}

/// One ray on its way through a tree.
struct Search<'a> {
    tree: &'a Tree,
    triangles: &'a [Triangle],
    space: RaySpace,
    origin: [f32; 3],
    direction: Vec3,
    inverse: [f32; 3],
    backwards: [bool; 3],
}

impl Search<'_> {
    fn visit(&self, node: usize, nearest: &mut Nearest) {
        let node = &self.tree.nodes[node];
        let (entries, mut pending) = self.enter(node, nearest.distance);
        while pending != 0 {
            let mut slot = pending.trailing_zeros() as usize % WIDTH;
            if !pending.is_power_of_two() {
                for other in slot + 1..WIDTH {
                    if pending & (1 << other) != 0 && entries[other] < entries[slot] {
                        slot = other;
                    }
                }
            }
            pending &= !(1 << slot);
            if entries[slot] > nearest.distance * SLACK {
                return;
            }
            let first = node.children[slot].first as usize;
            match node.children[slot].count {
                NODE => self.visit(first, nearest),
                WEDGE => self.visit_wedge(first, entries[slot], nearest),
                count => {
                    for index in first..first + count as usize {
                        #[cfg(test)]
                        tests::TRIED.set(tests::TRIED.get() + 1);
                        nearest.offer(index, self.space.distance_to(&self.triangles[index]));
                    }
                }
            }
        }
    }

    #[cold]
    fn visit_wedge(&self, wedge: usize, entry: f32, nearest: &mut Nearest) {
        let (wedge, node) = &self.tree.wedges[wedge];
        if wedge.is_met(self.origin, self.direction, entry / SLACK, nearest.distance * SLACK) {
            self.visit(*node, nearest);
        }
    }

    /// Where the ray enters each child's box, and a bit for each that it meets within `length`.
    #[inline(always)]
    fn enter(&self, node: &Node, length: f32) -> ([f32; WIDTH], u32) {
        let (mut entries, mut exits) = ([0.0; WIDTH], [length; WIDTH]);
        for axis in 0..3 {
            let near = &node.planes[usize::from(self.backwards[axis])][axis];
            let far = &node.planes[usize::from(!self.backwards[axis])][axis];
            // A ray that lies in a box's face gives NaN here, which changes neither limit.
            for slot in 0..WIDTH {
                entries[slot] = ((near[slot] - self.origin[axis]) * self.inverse[axis]).at_least(entries[slot]);
                exits[slot] = ((far[slot] - self.origin[axis]) * self.inverse[axis]).at_most(exits[slot]);
            }
        }
        (entries, (0..WIDTH).map(|slot| u32::from(entries[slot] <= exits[slot] * SLACK) << slot).sum())
    }
}

/// Each triangle's position along a Morton curve, with its index, in order.
fn curve_order(triangles: &[Triangle]) -> Vec<(u64, u32)> {
    let centres = || triangles.iter().map(|triangle| triangle.bounds().centre());
    let Bounds { low, high } = centres().map(Bounds::of_point).fold(Bounds::EMPTY, Bounds::union);
    let size = (0..3).fold(f32::MIN_POSITIVE, |size, axis| (high[axis] - low[axis]).at_least(size));
    let last_step = ((1 << CURVE_BITS) - 1) as f32;
    let code = |centre: [f32; 3]| -> u64 {
        (0..3).map(|axis| spread(((centre[axis] - low[axis]) / size * last_step) as u64) << axis).sum()
    };
    let mut order: Vec<(u64, u32)> = centres().map(code).zip(0..).collect();
    order.sort_unstable();
    order
}

/// Puts two zeros after each of a number's low 21 bits.
fn spread(bits: u64) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.iter().fold(bits, |bits, &(shift, mask)| (bits | bits << shift) & mask)
}

/// Cuts a range at the highest bit in which its codes differ. A leaf stays whole.
fn split(codes: &[u64], range: Range<usize>) -> [Range<usize>; 2] {
    let codes = &codes[range.clone()];
    let count = match codes {
        [first, .., last] if codes.len() > LEAF_SIZE => match (first ^ last).checked_ilog2() {
            Some(bit) => codes.partition_point(|code| code >> bit & 1 == 0),
            None => codes.len() / 2,
        },
        _ => codes.len(),
    };
    [range.start..range.start + count, range.start + count..range.end]
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        pub static TRIED: Cell<usize> = const { Cell::new(0) };
    }

    #[test]
    fn ray_at_a_fan_tries_few_triangles_and_misses_none() {
        const BLADES: usize = 8000;
        let rim = |blade: usize| {
            let turn = crate::Quat::from_axis_angle(Vec3::Y, blade as f32 / BLADES as f32 * core::f32::consts::TAU);
            (turn * Vec3::X * 20.0).to_array()
        };
        let mut rng = fastrand::Rng::with_seed(1);
        for hub in [[0.0; 3], [3.0, 2.0, -1.0], rim(0)] {
            let blades = (0..BLADES).filter_map(|blade| Triangle::new([hub, rim(blade), rim(blade + 1)]));
            let mut triangles: Vec<Triangle> = blades.collect();
            let tree = Tree::new(&mut triangles);
            TRIED.set(0);
            for ray in 0..200 {
                let on_edge = Vec3::from(hub).lerp(rim(rng.usize(..BLADES)).into(), 0.01 + 0.9 * rng.f32());
                let direction = if ray % 4 == 0 { Vec3::new(0.01, -1.0, -0.02) } else { -Vec3::Y };
                let [mut found, mut right] = [(); 2].map(|()| Nearest { distance: 2.0, triangle: None });
                tree.cast(&triangles, on_edge - direction, direction, &mut found);
                let space = RaySpace::new(on_edge - direction, direction);
                (0..triangles.len()).for_each(|index| right.offer(index, space.distance_to(&triangles[index])));
                assert_eq!((found.triangle, found.distance), (right.triangle, right.distance));
            }
            assert!(TRIED.get() < 200 * 60, "{} triangles for each ray", TRIED.get() / 200);
        }
    }
}
