//! Moves values between memory and lanes by vector loads and shuffles, which is several times quicker than moving
//! them number by number. A row is four numbers that lie together and belong to one lane.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

/// The most lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 16;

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

/// A row for each lane. Those past the lane type's width mean nothing.
pub(crate) type Rows = [[f32; 4]; MAX_LANES];
