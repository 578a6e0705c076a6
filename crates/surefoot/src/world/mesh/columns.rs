//! A grid over X and Z that answers rays along Y, as nearly all are, in a few look-ups.
//!
//! Each cell lists the triangles above and below it, each with a bit for every part of the cell that it touches, so
//! that a ray tests little more than what it hits. Rays outside the grid, or in a crowded cell, are left to the tree.

use core::ops::Range;

use super::triangle::{Bounds, Nearest, Triangle, depth_at_origin};
use super::wedge::extent;
use crate::math::{Lane, Vec3};

/// A cell is cut into this many parts each way.
const PARTS: usize = 4;
const TRIANGLES_PER_CELL: f64 = 2.0;
/// Small meshes can afford a finer grid.
const SPARE_CELLS: usize = 1024;
/// As many triangles as fit in a cache line.
const BLOCK_SIZE: usize = 10;
/// Past this many triangles in a cell, the tree is quicker.
const CROWDED: usize = 8 * BLOCK_SIZE;
/// The grid is made coarser until triangles lie over this many cells on average, which bounds time and memory.
const CELLS_PER_TRIANGLE: usize = 12;

pub(super) struct Columns {
    grid: Grid,
    /// One for each cell, and then those that fuller cells go on into.
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block {
    triangles: [u32; BLOCK_SIZE],
    /// For each triangle, a bit for every part of the cell that it touches.
    parts: [u16; BLOCK_SIZE],
    /// The block that the list goes on in, or one of the two values below.
    next: u32,
}

const LAST: u32 = 0;
const ASK_THE_TREE: u32 = u32::MAX;

/// Arrays are in the order X, Z.
#[derive(Clone, Copy, Default)]
struct Grid {
    corner: [f64; 2],
    parts_per_unit: f64,
    cells: [usize; 2],
}

impl Columns {
    pub fn new(triangles: &[Triangle]) -> Self {
        // A ray along Y sees a wall edge on.
        let floors = || triangles.iter().zip(0..).filter(|(triangle, _)| triangle.normal.y != 0.0);
        let grid = Grid::fitted(&floors().map(|(triangle, _)| triangle.bounds()).collect::<Vec<_>>());
        let mut blocks = vec![Block::default(); grid.cells[0] * grid.cells[1]];
        let mut counts = vec![0_u8; blocks.len()];
        for (triangle, index) in floors() {
            grid.cover(triangle, |cell, parts| {
                let count = usize::from(counts[cell]);
                if count == CROWDED {
                    blocks[cell].next = ASK_THE_TREE;
                    return;
                }
                let slot = count % BLOCK_SIZE;
                if slot == 0 && count > 0 {
                    let fresh = Block { next: blocks.len() as u32, ..Block::default() };
                    let full = core::mem::replace(&mut blocks[cell], fresh);
                    blocks.push(full);
                }
                (blocks[cell].triangles[slot], blocks[cell].parts[slot]) = (index, parts);
                counts[cell] += 1;
            });
        }
        blocks.shrink_to_fit();
        Self { grid, blocks }
    }

    /// Casts along (0, `rise`, 0), with the same bits as the tree would give. False if the tree must do it.
    #[inline]
    pub fn cast(&self, triangles: &[Triangle], origin: Vec3, rise: f32, nearest: &mut Nearest) -> bool {
        let Some((cell, part)) = self.grid.locate(origin) else { return false };
        let mut block = &self.blocks[cell];
        if block.next == ASK_THE_TREE {
            return false;
        }
        let ([x, y, z], along) = (origin.to_array().map(f64::from), 1.0 / f64::from(rise));
        let place =
            |corner: [f32; 3]| [f64::from(corner[2]) - z, f64::from(corner[0]) - x, along * (f64::from(corner[1]) - y)];
        loop {
            // Gathering the candidates first spares a branch for each triangle that would be hard to predict.
            let mut candidates =
                block.parts.iter().rfold(0_u32, |bits, &parts| bits * 2 + (u32::from(parts) >> part & 1));
            while candidates != 0 {
                let index = block.triangles[candidates.trailing_zeros() as usize] as usize;
                candidates &= candidates - 1;
                let [a, b, c] = triangles[index].corners;
                nearest.offer(index, depth_at_origin(place(a), place(b), place(c)));
            }
            if block.next == LAST {
                return true;
            }
            block = &self.blocks[block.next as usize];
        }
    }
}

impl Grid {
    fn fitted(boxes: &[Bounds]) -> Self {
        let budget = CELLS_PER_TRIANGLE * (boxes.len() + SPARE_CELLS);
        if boxes.is_empty() || budget > u32::MAX as usize / 2 {
            return Self::default();
        }
        let ([x, width], [z, depth]) = (busy_span(boxes, 0), busy_span(boxes, 2));
        let wanted = boxes.len() as f64 / TRIANGLES_PER_CELL + SPARE_CELLS.min(16 * boxes.len()) as f64;
        let (square, strip) = ((width * depth / wanted).sqrt(), (width + depth) / wanted);
        let mut cell_size = if square > strip { square } else { strip };
        while cell_size > 0.0 {
            let cells = [width, depth].map(|size| (size / cell_size) as usize + 1);
            let grid = Self { corner: [x, z], parts_per_unit: PARTS as f64 / cell_size, cells };
            let cells_under = |bounds: &Bounds| {
                let (low, high) = (grid.place(bounds.low), grid.place(bounds.high));
                let [across, along] = [0, 1].map(|axis| cells_of(&grid.parts(axis, low[axis], high[axis])).len());
                across * along
            };
            if boxes.iter().try_fold(budget, |left, bounds| left.checked_sub(cells_under(bounds))).is_some() {
                return grid;
            }
            cell_size *= 1.5;
        }
        Self::default()
    }

    /// A point's X and Z, in parts from the grid's corner.
    #[inline(always)]
    fn place(&self, point: [f32; 3]) -> [f64; 2] {
        [
            (f64::from(point[0]) - self.corner[0]) * self.parts_per_unit,
            (f64::from(point[2]) - self.corner[1]) * self.parts_per_unit,
        ]
    }

    /// The cell that a point is in, and the part of that cell.
    #[inline(always)]
    fn locate(&self, point: Vec3) -> Option<(usize, usize)> {
        let [x, z] = self.place(point.to_array());
        let (column, row) = (x as i32 as usize, z as i32 as usize);
        let is_inside = (x >= 0.0) & (z >= 0.0) & (column / PARTS < self.cells[0]) & (row / PARTS < self.cells[1]);
        is_inside.then(|| (row / PARTS * self.cells[0] + column / PARTS, row % PARTS * PARTS + column % PARTS))
    }

    /// The parts along an axis from `low` to `high`, as far as they are in the grid.
    fn parts(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        let end = ((high + 1.0) as usize).min(self.cells[axis] * PARTS);
        (low as usize).min(end)..end
    }

    /// Calls `touch` with each cell that a triangle touches, and the parts of it. It errs towards too many.
    fn cover(&self, triangle: &Triangle, mut touch: impl FnMut(usize, u16)) {
        let corners = triangle.corners.map(|corner| self.place(corner));
        let margin = 1e-9 * (1.0 + corners.as_flattened().iter().map(|number| number.abs()).sum::<f64>());
        let [low, high] = extent(corners.map(|corner| corner[1]));
        let rows = self.parts(1, low, high);
        for band in cells_of(&rows) {
            let spans: [Range<usize>; PARTS] = core::array::from_fn(|offset| {
                let row = band * PARTS + offset;
                if !rows.contains(&row) {
                    return 0..0;
                }
                let [left, right] = width_between(&corners, row as f64 - margin, row as f64 + 1.0 + margin);
                self.parts(0, left - margin, right + margin)
            });
            let touched = spans.iter().filter(|span| !span.is_empty()).cloned();
            let Some(whole) = touched.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else { continue };
            for column in cells_of(&whole) {
                let before = |part: usize| (1_u16 << part.saturating_sub(column * PARTS).min(PARTS)) - 1;
                let parts =
                    spans.iter().rfold(0, |parts, span| parts << PARTS | (before(span.end) ^ before(span.start)));
                touch(band * self.cells[0] + column, parts);
            }
        }
    }
}

fn cells_of(parts: &Range<usize>) -> Range<usize> {
    if parts.is_empty() { 0..0 } else { parts.start / PARTS..parts.end.div_ceil(PARTS) }
}

/// The start and size of the stretch of an axis where the triangles are. A few that reach far out, such as a ground
/// plane to the horizon, would otherwise leave the rest in a handful of cells.
fn busy_span(boxes: &[Bounds], axis: usize) -> [f64; 2] {
    let whole = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    let sample = || boxes.iter().step_by(boxes.len().div_ceil(1000));
    let mut ends: Vec<f32> = sample().flat_map(|bounds| [bounds.low[axis], bounds.high[axis]]).collect();
    ends.sort_unstable_by(f32::total_cmp);
    let (low, high) = (ends[ends.len() / 50], ends[ends.len() - 1 - ends.len() / 50]);
    let margin = 0.25 * (high - low);
    let (low, high) = ((low - margin).at_least(whole.low[axis]), (high + margin).at_most(whole.high[axis]));
    [f64::from(low), f64::from(high) - f64::from(low)]
}

/// The least and the most X of a triangle between two values of Z.
fn width_between(corners: &[[f64; 2]; 3], near: f64, far: f64) -> [f64; 2] {
    let ends = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
        let (a, b) =
            if corners[from][1] < corners[to][1] { (corners[from], corners[to]) } else { (corners[to], corners[from]) };
        let x_at = |z: f64| a[0] + (b[0] - a[0]) * ((z - a[1]) / (b[1] - a[1]));
        if b[1] < near || a[1] > far {
            return [f64::NAN; 2];
        }
        [if a[1] < near { x_at(near) } else { a[0] }, if b[1] > far { x_at(far) } else { b[0] }]
    });
    extent(ends.into_iter().flatten())
}

#[cfg(test)]
mod tests {
    use super::super::tree::Tree;
    use super::*;

    #[test]
    fn grid_gives_the_same_bits_as_the_tree() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut answered = 0;
        for count in [1, 10, 300, 3000] {
            // Corners on a lattice share edges with each other and with the rays.
            let mut step = |most: i32| rng.i32(-most..=most) as f32 * 0.1;
            let triangle = |index: usize| {
                let (centre, size) = ([step(60), step(5), step(30)], if index.is_multiple_of(200) { 900 } else { 4 });
                Triangle::new([(); 3].map(|()| centre.map(|middle| middle + step(size))))
            };
            let mut triangles: Vec<Triangle> = (0..count).filter_map(triangle).collect();
            let (tree, columns) = (Tree::new(&mut triangles), Columns::new(&triangles));
            for _ in 0..3000 {
                let [a, b, _] = triangles[rng.usize(..triangles.len())].corners.map(Vec3::from);
                let origin = a.lerp(b, [0.0, 0.5, rng.f32()][rng.usize(..3)]) + Vec3::Y * (rng.f32() - 0.2);
                let rise = [-1.0, 1.0, -0.3][rng.usize(..3)];
                let [mut by_grid, mut by_tree] = [(); 2].map(|()| Nearest { distance: 2.0, triangle: None });
                if columns.cast(&triangles, origin, rise, &mut by_grid) {
                    tree.cast(&triangles, origin, Vec3::Y * rise, &mut by_tree);
                    assert_eq!(
                        (by_grid.triangle, by_grid.distance.to_bits()),
                        (by_tree.triangle, by_tree.distance.to_bits())
                    );
                    answered += 1;
                }
            }
        }
        assert!(answered > 10_000, "the grid answered only {answered} rays");
    }
}
