//! Moves values between memory and lanes by vector loads and shuffles, which is several times quicker than moving
//! them number by number. A row is four numbers that lie together and belong to one lane.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::{Lane, MAX_LANES, Quats, Transforms, Vec3s};
use crate::{Quat, Transform};

/// A row for each lane. Those past the lane type's width mean nothing.
pub(crate) type Rows = [[f32; 4]; MAX_LANES];

impl<L: Lane> Transforms<L> {
    /// `source(lane)` in each lane. `like` only proves that the instruction set exists.
    #[inline(always)]
    pub fn load<'a>(like: L, source: impl Fn(usize) -> &'a Transform) -> Self {
        let mut all = [numbers(&Transform::IDENTITY); MAX_LANES];
        for (lane, one) in all.iter_mut().enumerate().take(L::WIDTH) {
            *one = numbers(source(lane));
        }
        let [x, y, z, turn_x] = like.load_rows(|lane| row_at::<0>(all[lane]));
        let [turn_y, turn_z, turn_w, scale_x] = like.load_rows(|lane| row_at::<4>(all[lane]));
        let [_, _, scale_y, scale_z] = like.load_rows(|lane| row_at::<6>(all[lane]));
        Self {
            translation: Vec3s::new(x, y, z),
            rotation: Quats::new(turn_x, turn_y, turn_z, turn_w),
            scale: Vec3s::new(scale_x, scale_y, scale_z),
        }
    }

    /// Writes the lanes in order, until they or the `places` run out.
    #[inline(always)]
    #[cfg_attr(not(test), allow(dead_code))]
    pub fn store<'a>(&self, places: impl IntoIterator<Item = &'a mut Transform>) {
        let (Self { translation, rotation, scale }, spare) = (self, self.scale.z);
        let translations = L::rows([translation.x, translation.y, translation.z, spare]);
        let (rotations, scales) = (rotation.rows(), L::rows([scale.x, scale.y, scale.z, spare]));
        for (lane, place) in (0..L::WIDTH).zip(places) {
            let ([x, y, z, _], [wide, high, deep, _]) = (translations[lane], scales[lane]);
            *place = Transform::new([x, y, z].into(), rotations[lane].into()).with_scale([wide, high, deep].into());
        }
    }
}

impl<L: Lane> Quats<L> {
    /// `source(lane)` in each lane. `like` only proves that the instruction set exists.
    #[inline(always)]
    pub fn load<'a>(like: L, source: impl Fn(usize) -> &'a Quat) -> Self {
        let [x, y, z, w] = like.load_rows(|lane| source(lane).to_array());
        Self::new(x, y, z, w)
    }

    /// Each lane's rotation, for `Quat::from`.
    #[inline(always)]
    pub fn rows(&self) -> Rows {
        L::rows([self.x, self.y, self.z, self.w])
    }
}

/// Rows that span two fields are one load only if they are read from one array.
#[inline(always)]
#[allow(unsafe_code)]
fn numbers(transform: &Transform) -> &[f32; 10] {
    const { assert!(size_of::<Transform>() == size_of::<[f32; 10]>()) };
    // SAFETY: `Transform` and its fields are `repr(C)` and hold ten `f32`s, with no padding.
    unsafe { &*core::ptr::from_ref(transform).cast() }
}

#[inline(always)]
fn row_at<const START: usize>(numbers: &[f32; 10]) -> [f32; 4] {
    numbers[START..].first_chunk().copied().unwrap_or_default()
}

/// The rows' first numbers, their second, their third and their fourth.
#[inline(always)]
pub(super) fn columns_of<S: Simd>(simd: S, row: impl Fn(usize) -> [f32; 4]) -> [S::f32s; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let (8, Some(avx2)) = (S::f32s::LEN, simd.level().as_avx2()) {
        let [a, b, c, d] = avx2::transpose_halves(
            avx2,
            [
                f32x4::load_array(avx2, row(0)).combine(f32x4::load_array(avx2, row(4))),
                f32x4::load_array(avx2, row(1)).combine(f32x4::load_array(avx2, row(5))),
                f32x4::load_array(avx2, row(2)).combine(f32x4::load_array(avx2, row(6))),
                f32x4::load_array(avx2, row(3)).combine(f32x4::load_array(avx2, row(7))),
            ],
        );
        return [
            S::f32s::from_slice(simd, a.as_slice()),
            S::f32s::from_slice(simd, b.as_slice()),
            S::f32s::from_slice(simd, c.as_slice()),
            S::f32s::from_slice(simd, d.as_slice()),
        ];
    }
    let (xz_low, yw_low) = quarter(simd, &row, 0).deinterleave(quarter(simd, &row, 1));
    let (xz_high, yw_high) = quarter(simd, &row, 2).deinterleave(quarter(simd, &row, 3));
    let ((x, z), (y, w)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
    [x, y, z, w]
}

/// One quarter of the rows, end to end.
#[inline(always)]
fn quarter<S: Simd>(simd: S, row: &impl Fn(usize) -> [f32; 4], which: usize) -> S::f32s {
    let start = which * S::f32s::LEN / 4;
    let first = f32x4::load_array(simd, row(start));
    if S::f32s::LEN == 4 {
        return S::f32s::from_slice(simd, first.as_slice());
    }
    let low = first.combine(f32x4::load_array(simd, row(start + 1)));
    if S::f32s::LEN == 8 {
        return S::f32s::from_slice(simd, low.as_slice());
    }
    let high = f32x4::load_array(simd, row(start + 2)).combine(f32x4::load_array(simd, row(start + 3)));
    S::f32s::from_slice(simd, low.combine(high).as_slice())
}

/// Undoes [`columns_of`].
#[inline(always)]
pub(super) fn rows_of<S: Simd>([x, y, z, w]: [S::f32s; 4]) -> Rows {
    let ((xz_low, xz_high), (yw_low, yw_high)) = (x.interleave(z), y.interleave(w));
    let ((first, second), (third, fourth)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
    let (mut rows, width) = ([[0.0; 4]; MAX_LANES], S::f32s::LEN);
    let flat = rows.as_flattened_mut();
    first.store_slice(&mut flat[..width]);
    second.store_slice(&mut flat[width..2 * width]);
    third.store_slice(&mut flat[2 * width..3 * width]);
    fourth.store_slice(&mut flat[3 * width..4 * width]);
    rows
}

/// AVX2 shuffles quickly only within each half of a register, which the portable operations cannot ask for.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::{_mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::{_mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use fearless_simd::{Avx2, SimdInto, f32x8};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn transpose_halves(avx2: Avx2, rows: [f32x8<Avx2>; 4]) -> [f32x8<Avx2>; 4] {
            let (a, b, c, d) = (rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into());
            let (xy_low, xy_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (zw_low, zw_high) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(xy_low, xy_high).simd_into(avx2),
                _mm256_shuffle_ps::<0xee>(xy_low, xy_high).simd_into(avx2),
                _mm256_shuffle_ps::<0x44>(zw_low, zw_high).simd_into(avx2),
                _mm256_shuffle_ps::<0xee>(zw_low, zw_high).simd_into(avx2),
            ]
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Batch, Width};
    use crate::testing::{random_direction, random_rotation};

    struct RoundTrip([Transform; MAX_LANES]);

    impl Batch for RoundTrip {
        #[inline(always)]
        fn run<L: Lane>(self, zero: L) {
            let (lanes, turns) = (Transforms::load(zero, |i| &self.0[i]), Quats::load(zero, |i| &self.0[i].rotation));
            for (lane, given) in self.0.iter().enumerate().take(L::WIDTH) {
                let loaded = Transform::new(lanes.translation.lane(lane), lanes.rotation.lane(lane));
                assert_eq!(loaded.with_scale(lanes.scale.lane(lane)), *given);
                assert_eq!(turns.lane(lane), given.rotation);
            }
            let mut stored = [Transform::IDENTITY; MAX_LANES + 1];
            lanes.store(&mut stored);
            assert_eq!(stored[..L::WIDTH], self.0[..L::WIDTH]);
            assert_eq!(stored[L::WIDTH], Transform::IDENTITY);
        }
    }

    #[test]
    fn every_number_goes_to_its_own_lane_and_back() {
        let rng = &mut fastrand::Rng::with_seed(5);
        let mut any = || Transform::new(random_direction(rng), random_rotation(rng)).with_scale(random_direction(rng));
        for width in Width::all() {
            width.run(RoundTrip(core::array::from_fn(|_| any())));
        }
    }
}
