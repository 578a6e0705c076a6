//! A row of touches, laid out so that a search goes through four at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};

use super::probe::Touch;
use crate::feet::planar::SurfaceMotion;
use crate::math::{Lane, Vec3};

pub(super) const MOST_STATIONS: usize = 24;
const LANES: usize = 4;
/// It fills the spare lanes, and is too far away to count.
const NOWHERE: Touch = Touch { point: Vec3::new(1e9, 0.0, 0.0), gradient: Vec3::ZERO };
/// With stations on only one side, their own gradients say more than their heights do.
const TRUST_IN_GRADIENTS: f32 = 0.02;

/// A straight line through a stretch of ground.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::feet) struct Grade {
    pub height: f32,
    pub slope: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
struct Block {
    point: [[f32; LANES]; 3],
    /// Along X and Z.
    gradient: [[f32; LANES]; 2],
}

impl Default for Block {
    fn default() -> Self {
        Self { point: NOWHERE.point.to_array().map(|coordinate| [coordinate; LANES]), gradient: [[0.0; LANES]; 2] }
    }
}

impl Block {
    #[inline(always)]
    fn get(&self, lane: usize) -> Touch {
        let Self { point: [x, y, z], gradient: [along_x, along_z] } = self;
        Touch { point: Vec3::new(x[lane], y[lane], z[lane]), gradient: Vec3::new(along_x[lane], 0.0, along_z[lane]) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stations {
    blocks: [Block; MOST_STATIONS / LANES],
    count: u8,
}

impl Stations {
    #[inline]
    pub fn len(&self) -> usize {
        usize::from(self.count).min(MOST_STATIONS)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Touch> {
        (index < self.len()).then(|| self.blocks[index / LANES].get(index % LANES))
    }

    #[inline]
    pub fn starting_at(&self, first: usize) -> impl Iterator<Item = Touch> {
        (first..self.len()).map(|index| self.blocks[index / LANES].get(index % LANES))
    }

    #[inline]
    pub fn last(&self) -> Option<Touch> {
        self.get(self.len().wrapping_sub(1))
    }

    #[inline]
    fn set(&mut self, index: usize, Touch { point, gradient }: Touch) {
        let (Block { point: [x, y, z], gradient: [along_x, along_z] }, lane) =
            (&mut self.blocks[index / LANES], index % LANES);
        [x[lane], y[lane], z[lane], along_x[lane], along_z[lane]] = [point.x, point.y, point.z, gradient.x, gradient.z];
    }

    /// Returns whether the first was dropped to make room.
    pub fn push(&mut self, touch: Touch) -> bool {
        let is_full = self.len() == MOST_STATIONS;
        if is_full {
            (1..MOST_STATIONS).for_each(|index| self.set(index - 1, self.blocks[index / LANES].get(index % LANES)));
        } else {
            self.count += 1;
        }
        self.set(self.len() - 1, touch);
        is_full
    }

    #[inline]
    pub fn truncate(&mut self, count: usize) {
        (count..self.len()).for_each(|index| self.set(index, NOWHERE));
        self.count = self.len().min(count) as u8;
    }

    #[inline]
    fn used(&self) -> &[Block] {
        &self.blocks[..self.len().div_ceil(LANES)]
    }

    pub fn carry(&mut self, by: &SurfaceMotion) {
        if by.turn.is_some() {
            for index in 0..self.len() {
                self.set(index, self.blocks[index / LANES].get(index % LANES).carried(by));
            }
            return;
        }
        for block in &mut self.blocks {
            for (coordinates, shift) in block.point.iter_mut().zip(by.shift.to_array()) {
                coordinates.iter_mut().for_each(|coordinate| *coordinate += shift);
            }
        }
    }

    /// The nearest in plan.
    pub fn near(&self, point: Vec3) -> Option<Touch> {
        let (mut least, mut nearest) = ([f32::MAX; LANES], [u32::MAX; LANES]);
        for (first, Block { point: [x, _, z], .. }) in (0..).step_by(LANES).zip(self.used()) {
            for lane in 0..LANES {
                let (across, along) = (x[lane] - point.x, z[lane] - point.z);
                let distance = across * across + along * along;
                nearest[lane] = if distance < least[lane] { first + lane as u32 } else { nearest[lane] };
                least[lane] = distance.at_most(least[lane]);
            }
        }
        // The bits of numbers that are not negative have their order.
        let key = |lane: usize| u64::from(least[lane].to_bits()) << 32 | u64::from(nearest[lane]);
        self.get(key(0).min(key(1)).min(key(2).min(key(3))) as u32 as usize)
    }

    /// The line along `direction` that fits those within `radius` of a point, the nearest best.
    pub fn grade(&self, point: Vec3, direction: Vec3, radius: f32) -> Option<Grade> {
        let [total, along, height, spread, product, gradient] =
            dispatch!(Level::baseline(), simd => self.moments(simd, point, direction, radius));
        let (along, height, gradient) = (along / total, height / total, gradient / total);
        let slope = (product - total * along * height + TRUST_IN_GRADIENTS * gradient)
            / (spread - total * along * along + TRUST_IN_GRADIENTS);
        (total >= 1e-3).then_some(Grade { height: height - slope * along, slope })
    }

    /// The weighted sums of 1, x, y, x², xy and the gradient. The compiler finds no vectors in a sum by itself.
    #[inline(always)]
    fn moments<S: Simd>(&self, simd: S, point: Vec3, direction: Vec3, radius: f32) -> [f32; 6] {
        let (zero, per_area) = (f32x4::splat(simd, 0.0), 1.0 / (radius * radius));
        let mut sums = [zero; 6];
        for &Block { point: [x, y, z], gradient: [along_x, along_z] } in self.used() {
            let (across, along) = (f32x4::load_array(simd, x) - point.x, f32x4::load_array(simd, z) - point.z);
            let (along_x, along_z) = (f32x4::load_array(simd, along_x), f32x4::load_array(simd, along_z));
            let nearness = (zero + 1.0) - (across * across + along * along) * per_area;
            let weight = nearness.simd_gt(zero).select(nearness * nearness, zero);
            let (x, climb) =
                (across * direction.x + along * direction.z, along_x * direction.x + along_z * direction.z);
            let y = f32x4::load_array(simd, y) + climb * x - along_x * across - along_z * along;
            let terms = [weight, weight * x, weight * y, weight * x * x, weight * x * y, weight * climb];
            for index in 0..sums.len() {
                sums[index] += terms[index];
            }
        }
        let mut totals = [0.0; 6];
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total = (sum[0] + sum[2]) + (sum[1] + sum[3]));
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feet::planar::level;

    #[test]
    fn it_behaves_as_a_list_whatever_is_done_to_it() {
        let (mut random, mut stations, mut list) = (fastrand::Rng::with_seed(1), Stations::default(), Vec::new());
        for _ in 0..2000 {
            let point = Vec3::new(random.f32(), random.f32(), random.f32());
            let touch = Touch { point, gradient: Vec3::X * random.f32() };
            if random.usize(..40) == 0 {
                list.truncate(random.usize(..30));
                stations.truncate(list.len());
            }
            let distance = |touch: &&Touch| level(touch.point - point).dot(level(touch.point - point));
            assert_eq!(stations.near(point), list.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).copied());
            list.push(touch);
            if stations.push(touch) {
                list.remove(0);
            }
            assert!(stations.starting_at(0).eq(list.iter().copied()));
        }
    }
}
