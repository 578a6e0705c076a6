//! The number type that kernels are written for: one `f32`, or a SIMD register of them.
//!
//! A kernel must be `#[inline(always)]` all the way down, or it is compiled without the wider instructions.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use fearless_simd::prelude::*;

use super::gather::{MAX_LANES, Rows, columns_of, rows_of};

/// One truth value in each lane.
pub(crate) trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    fn any(self) -> bool;
    /// Bit `n` is lane `n`.
    fn bits(self) -> u32;
}

/// One number in each lane.
pub(crate) trait Lane:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    type Mask: Mask;
    const WIDTH: usize;

    /// `value` in every lane. `self` only proves that the instruction set exists.
    fn splat(self, value: f32) -> Self;
    /// The first number of `row(lane)` in each lane, its second and so on, by vector loads.
    fn load_rows(self, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    /// Undoes `load_rows`.
    fn rows(columns: [Self; 4]) -> Rows;
    fn lane(&self, index: usize) -> f32;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    /// The minimum, by compare and select: instruction sets disagree on signed zeros. NaN in `self` gives `limit`.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self::select(self.below(limit), self, limit)
    }

    /// The maximum. NaN in `self` gives `limit`.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self::select(self.above(limit), self, limit)
    }

    #[inline(always)]
    fn within(self, low: f32, high: f32) -> Self {
        self.at_least(self.splat(low)).at_most(self.splat(high))
    }

    #[inline(always)]
    fn mix(self, other: Self, amount: Self) -> Self {
        self + (other - self) * amount
    }

    /// Smoothstep: 0 at or below 0, 1 at or above 1, and level at both ends.
    #[inline(always)]
    fn eased(self) -> Self {
        let t = self.within(0.0, 1.0);
        t * t * (t * -2.0 + 3.0)
    }
}

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

impl Lane for f32 {
    type Mask = bool;
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn load_rows(self, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        row(0)
    }
    #[inline(always)]
    fn rows(columns: [Self; 4]) -> Rows {
        let mut rows = [[0.0; 4]; MAX_LANES];
        rows[0] = columns;
        rows
    }
    #[inline(always)]
    fn lane(&self, _: usize) -> f32 {
        *self
    }
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }
}

/// The widest register of the instruction set `S`.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>(S::f32s);

#[derive(Clone, Copy)]
pub(crate) struct WideMask<S: Simd>(S::mask32s);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self(<S::f32s as SimdBase<S>>::splat(simd, 0.0))
    }
}

macro_rules! forward_operators {
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
    ($type:ident with f32: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait<f32> for $type<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$method(other))
            }
        }
    )*};
}
forward_operators!(Wide: Add add, Sub sub, Mul mul, Div div);
forward_operators!(Wide with f32: Add add, Sub sub, Mul mul);
forward_operators!(WideMask: BitAnd bitand, BitOr bitor);

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Not for WideMask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Mask for WideMask<S> {
    #[inline(always)]
    fn any(self) -> bool {
        self.0.any_true()
    }
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }
}

impl<S: Simd> Lane for Wide<S> {
    type Mask = WideMask<S>;
    const WIDTH: usize = <S::f32s as SimdBase<S>>::LEN;

    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        Self(<S::f32s as SimdBase<S>>::splat(self.0.token(), value))
    }
    #[inline(always)]
    fn load_rows(self, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let [x, y, z, w] = columns_of(self.0.token(), row);
        [Self(x), Self(y), Self(z), Self(w)]
    }
    #[inline(always)]
    fn rows([x, y, z, w]: [Self; 4]) -> Rows {
        rows_of::<S>([x.0, y.0, z.0, w.0])
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> f32 {
        self.0.as_slice()[index]
    }
    #[inline(always)]
    fn root(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(self.0.abs())
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        WideMask(self.0.simd_lt(other.0))
    }
    #[inline(always)]
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        Self(mask.0.select(if_true.0, if_false.0))
    }
}

/// Work that can be done at any width.
pub(crate) trait Batch {
    /// Must be `#[inline(always)]`. `zero` stands for the lane type.
    fn run<L: Lane>(self, zero: L);
}

/// How many values a [`Batch`] works on at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Width {
    One,
    Simd(fearless_simd::Level),
}

impl Width {
    /// The widest instruction set that this processor has.
    pub fn widest() -> Self {
        Self::Simd(fearless_simd::Level::new())
    }

    /// One at a time, and every instruction set that this processor has.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        use fearless_simd::Level;
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels.push(Level::new());
        levels.into_iter().map(Self::Simd).chain([Self::One]).collect()
    }

    pub fn run(self, batch: impl Batch) {
        match self {
            Self::One => batch.run(0.0),
            // Unoptimised, an inlined kernel has a stack frame of up to 4 MB, which overflows a spawned thread.
            Self::Simd(_) if cfg!(unoptimised) => Self::One.run(batch),
            // SSE4.2 is no wider than SSE2, and every kernel would be compiled once more for it.
            #[cfg(target_arch = "x86_64")]
            Self::Simd(level) => match (level.as_avx512().filter(|_| USES_AVX512), level.as_avx2(), level.as_sse2()) {
                (Some(simd), ..) => run_with(simd, batch),
                (_, Some(simd), _) => run_with(simd, batch),
                (.., Some(simd)) => run_with(simd, batch),
                _ => Self::One.run(batch),
            },
            #[cfg(not(target_arch = "x86_64"))]
            Self::Simd(level) => fearless_simd::dispatch!(level, simd => batch.run(Wide::zero(simd))),
        }
    }
}

/// Does the work of one value with the newest instructions, whose extra registers make it up to a quarter quicker.
/// `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_newest_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(target_arch = "x86_64", not(unoptimised)))]
    {
        let level = fearless_simd::Level::new();
        if let Some(simd) = level.as_avx512().filter(|_| USES_AVX512) {
            return simd.vectorize(work);
        } else if let Some(simd) = level.as_avx2() {
            return simd.vectorize(work);
        }
    }
    work()
}

/// The benchmark turns it off, to measure AVX2.
#[cfg(target_arch = "x86_64")]
const USES_AVX512: bool = !cfg!(disable_dispatch_avx512);

#[cfg(target_arch = "x86_64")]
fn run_with<S: Simd>(simd: S, batch: impl Batch) {
    simd.vectorize(
        #[inline(always)]
        || batch.run(Wide::zero(simd)),
    );
}
