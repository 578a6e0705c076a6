//! Structs of plain numbers, and their twins that hold one such struct in each lane.
//!
//! A struct moves in and out of lanes four numbers at a time, whatever its fields are.

#![allow(unsafe_code, reason = "reading a struct as a row of numbers halves the cost of a crowd")]

use core::mem::MaybeUninit;

use super::affine::{Affine, Affines};
use super::gather::MAX_LANES;
use super::lane::Lane;
use super::quat::{Quat, Quats};
use super::spring::Spring;
use super::transform::{Transform, Transforms};
use super::vector::{Vec3, Vec3s};

/// # Safety
///
/// `Self` must be laid out as an array of `f32`, and `Lanes<L>` as an array of as many `L`, in the same order.
pub(crate) unsafe trait Twin: Copy {
    type Lanes<L: Lane>: Copy;

    const NUMBERS: usize = size_of::<Self>() / size_of::<f32>();

    /// As lanes of width one, so that a kernel can work on it.
    #[inline(always)]
    fn alone(&self) -> Self::Lanes<f32> {
        // SAFETY: both are arrays of `NUMBERS` `f32`s.
        unsafe { core::mem::transmute_copy(self) }
    }

    #[inline(always)]
    fn from_lane<L: Lane>(lanes: &Self::Lanes<L>, lane: usize) -> Self {
        let mut value = MaybeUninit::<Self>::uninit();
        for (index, column) in columns::<Self, L>(lanes).iter().enumerate() {
            // SAFETY: there are `NUMBERS` columns, and `value` has room for as many numbers.
            unsafe { value.as_mut_ptr().cast::<f32>().add(index).write(column.lane(lane)) };
        }
        // SAFETY: every number has been written.
        unsafe { value.assume_init() }
    }

    /// This value in every lane.
    #[inline(always)]
    fn everywhere<L: Lane>(&self, zero: L) -> Self::Lanes<L> {
        let mut lanes = blank_lanes::<Self, L>();
        for (index, &number) in numbers(self).iter().enumerate() {
            // SAFETY: there are `NUMBERS` numbers, and `lanes` has room for as many columns.
            unsafe { lanes.as_mut_ptr().cast::<L>().add(index).write(zero.splat(number)) };
        }
        // SAFETY: every column has been written.
        unsafe { lanes.assume_init() }
    }
}

#[inline(always)]
fn numbers<T: Twin>(value: &T) -> &[f32] {
    // SAFETY: a `Twin` is an array of `NUMBERS` `f32`s.
    unsafe { core::slice::from_raw_parts(core::ptr::from_ref(value).cast(), T::NUMBERS) }
}

#[inline(always)]
fn columns<T: Twin, L: Lane>(lanes: &T::Lanes<L>) -> &[L] {
    const { assert!(size_of::<T::Lanes<L>>() == T::NUMBERS * size_of::<L>()) };
    // SAFETY: a `Twin`'s lanes are an array of `NUMBERS` `L`s.
    unsafe { core::slice::from_raw_parts(core::ptr::from_ref(lanes).cast(), T::NUMBERS) }
}

/// Room for `NUMBERS` columns. A twin that was declared wrongly fails to compile here.
#[inline(always)]
const fn blank_lanes<T: Twin, L: Lane>() -> MaybeUninit<T::Lanes<L>> {
    const { assert!(size_of::<T::Lanes<L>>() == T::NUMBERS * size_of::<L>()) };
    MaybeUninit::uninit()
}

/// Where row number `row` starts. The last overlaps the one before, rather than run past the end.
#[inline(always)]
const fn start_of<T: Twin>(row: usize) -> usize {
    const { assert!(T::NUMBERS >= 4) };
    if 4 * row + 4 <= T::NUMBERS { 4 * row } else { T::NUMBERS - 4 }
}

/// `source(lane)` in each lane.
#[inline(always)]
pub(crate) fn load_each<'a, T: Twin + 'a, L: Lane>(zero: L, source: impl Fn(usize) -> &'a T) -> T::Lanes<L> {
    let mut sources = [source(0); MAX_LANES];
    if L::WIDTH == 1 {
        return sources[0].everywhere(zero);
    }
    for (lane, place) in sources[..L::WIDTH].iter_mut().enumerate() {
        *place = source(lane);
    }
    let mut lanes = blank_lanes::<T, L>();
    for row in 0..T::NUMBERS.div_ceil(4) {
        let start = start_of::<T>(row);
        let four = zero.load_rows(
            #[inline(always)]
            |lane| numbers(sources[lane])[start..].first_chunk().copied().unwrap_or_default(),
        );
        // SAFETY: `start + 4` is at most `NUMBERS`, and `lanes` has room for as many columns.
        unsafe { lanes.as_mut_ptr().cast::<L>().add(start).cast::<[L; 4]>().write(four) };
    }
    // SAFETY: the rows cover every column.
    unsafe { lanes.assume_init() }
}

/// A part of each of `items`, which must not be empty. The last fills any spare lanes.
#[inline(always)]
pub(crate) fn load<'a, X, T: Twin + 'a, L: Lane>(
    zero: L,
    items: &'a [X],
    part: impl Fn(&'a X) -> &'a T,
) -> T::Lanes<L> {
    let last = items.len() - 1;
    load_each(
        zero,
        #[inline(always)]
        |lane| part(&items[lane.min(last)]),
    )
}

/// As [`load`], of a value that is made for each item. There must be no more items than lanes.
#[inline(always)]
pub(crate) fn load_made<X, T: Twin, L: Lane>(
    zero: L,
    items: impl IntoIterator<Item = X>,
    mut make: impl FnMut(X) -> T,
) -> T::Lanes<L> {
    let (mut values, mut count) = ([const { MaybeUninit::<T>::uninit() }; MAX_LANES], 0);
    for (value, item) in values[..L::WIDTH].iter_mut().zip(items) {
        value.write(make(item));
        count += 1;
    }
    // SAFETY: the first `count` have been written.
    load(zero, &values[..count], |value| unsafe { value.assume_init_ref() })
}

/// Undoes [`load`].
#[inline(always)]
pub(crate) fn store<X, T: Twin, L: Lane>(lanes: &T::Lanes<L>, items: &mut [X], part: impl Fn(&mut X) -> &mut T) {
    if L::WIDTH == 1 {
        return items.iter_mut().for_each(|item| *part(item) = T::from_lane::<L>(lanes, 0));
    }
    let columns = columns::<T, L>(lanes);
    let (mut places, mut spare) = ([core::ptr::null_mut::<f32>(); MAX_LANES], MaybeUninit::<T>::uninit());
    if items.len() < L::WIDTH {
        places.fill(spare.as_mut_ptr().cast());
    }
    for (place, item) in places[..L::WIDTH].iter_mut().zip(items) {
        *place = core::ptr::from_mut(part(item)).cast();
    }
    for row in 0..T::NUMBERS.div_ceil(4) {
        let start = start_of::<T>(row);
        let rows = L::rows([columns[start], columns[start + 1], columns[start + 2], columns[start + 3]]);
        for lane in 0..L::WIDTH {
            // SAFETY: each place is `spare`, or a `T` that is still borrowed from `items`, and `start + 4` is at most
            // `NUMBERS`.
            unsafe { places[lane].add(start).cast::<[f32; 4]>().write(rows[lane]) };
        }
    }
}

/// Whether no number in any of these is infinite or NaN.
#[inline(always)]
pub(crate) fn all_finite<'a, T: Twin + 'a>(values: impl IntoIterator<Item = &'a T>) -> bool {
    // Only an exponent of all ones carries into the sign.
    const EXPONENT: u32 = 0x7f80_0000;
    let mut signs = [0_u32; 4];
    for value in values {
        for row in 0..T::NUMBERS.div_ceil(4) {
            let row = &numbers(value)[start_of::<T>(row)..][..4];
            signs = core::array::from_fn(|index| signs[index] | ((row[index].to_bits() & EXPONENT) + (1 << 23)));
        }
    }
    (signs[0] | signs[1] | signs[2] | signs[3]) >> 31 == 0
}

macro_rules! plain_twins {
    ($([$($generics:tt)*] $one:ty => $lanes:ty;)*) => {$(
        // SAFETY: each is a number, an array, or a `repr(C)` struct whose twin has the same fields in the same order.
        unsafe impl<$($generics)*> Twin for $one {
            type Lanes<L: Lane> = $lanes;
        }
    )*};
}
plain_twins! {
    [] f32 => L;
    [] Vec3 => Vec3s<L>;
    [] Quat => Quats<L>;
    [] Transform => Transforms<L>;
    [] Affine => Affines<L>;
    [T: Twin] Spring<T> => Spring<T::Lanes<L>>;
    [T: Twin, const N: usize] [T; N] => [T::Lanes<L>; N];
}

/// Declares `struct One, Many { .. }`: a struct of [`Twin`]s, and its own twin.
macro_rules! twins {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $one:ident, $lanes:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    )*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
        $(#[$attribute])*
        #[repr(C)]
        $visibility struct $one {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        #[derive(Clone, Copy)]
        #[repr(C)]
        $visibility struct $lanes<L: $crate::math::Lane> {
            $($field_visibility $field: <$type as $crate::math::Twin>::Lanes<L>,)*
        }

        // SAFETY: both are `repr(C)` with the same fields, each a `Twin`. Fields of one alignment need no padding.
        #[allow(unsafe_code)]
        unsafe impl $crate::math::Twin for $one {
            type Lanes<L: $crate::math::Lane> = $lanes<L>;
        }
    )*};
}
pub(crate) use twins;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Batch, Width};
    use crate::testing::{random_direction, random_rotation};

    twins! {
        struct Sample, Samples {
            share: f32,
            spring: Spring<Vec3>,
            turns: [Quat; 2],
        }
    }

    struct RoundTrip<'a>(&'a [Sample]);

    impl Batch for RoundTrip<'_> {
        #[inline(always)]
        fn run<L: Lane>(self, zero: L) {
            for given in self.0.chunks(L::WIDTH) {
                let lanes = load(zero, given, |sample| sample);
                for lane in 0..L::WIDTH {
                    let expected = given[lane.min(given.len() - 1)];
                    assert_eq!(Sample::from_lane(&lanes, lane), expected);
                    assert_eq!(lanes.spring.velocity.lane(lane), expected.spring.velocity);
                    assert_eq!(lanes.turns[1].lane(lane), expected.turns[1]);
                }
                let mut stored = vec![Sample::default(); given.len()];
                store(&lanes, &mut stored, |sample| sample);
                assert_eq!(stored, given);
            }
        }
    }

    #[test]
    fn every_field_goes_to_its_own_lane_and_back_at_every_width() {
        let rng = &mut fastrand::Rng::with_seed(5);
        let sample = |_| Sample {
            share: rng.f32(),
            spring: Spring { offset: random_direction(rng), velocity: random_direction(rng) },
            turns: [random_rotation(rng), random_rotation(rng)],
        };
        let samples: Vec<Sample> = (0..21).map(sample).collect();
        Width::all().into_iter().for_each(|width| width.run(RoundTrip(&samples)));
    }
}
