//! Checks what C hands over. Each function takes the name that the header gives the thing, for its error.

use std::any::type_name;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::error::{Error, Result, SfResult};

pub(crate) fn null(name: &str) -> Error {
    SfResult::SfErrorNull.because(format!("{name} is null"))
}

pub(crate) fn need<T>(thing: Option<T>, name: &str) -> Result<T> {
    thing.ok_or_else(|| null(name))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    need(text.as_ref(), name)?;
    CStr::from_ptr(text).to_str().map_err(|_| SfResult::SfErrorArgument.because(format!("{name} is not UTF-8")))
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_span(first.cast(), count, size_of::<T>(), name)?;
    Ok(std::slice::from_raw_parts(first, count))
}

/// Catches a count that was negative before it became a `size_t`.
pub(crate) fn check_span(first: *const u8, count: usize, stride: usize, name: &str) -> Result {
    match count.checked_mul(stride) {
        _ if first.is_null() && count > 0 => Err(null(name)),
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(()),
        _ => Err(SfResult::SfErrorLength.because(format!("{name} cannot hold {count} items, {stride} bytes apart"))),
    }
}

pub(crate) fn nth<T>(items: impl IntoIterator<Item = T>, index: usize, name: &str) -> Result<T> {
    items.into_iter().nth(index).ok_or_else(|| SfResult::SfErrorArgument.because(format!("there is no {name} {index}")))
}

pub(crate) unsafe fn output<'a, T>(place: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    need(place.cast::<MaybeUninit<T>>().as_mut(), name)
}

pub(crate) unsafe fn put<T>(place: *mut T, name: &str, value: T) -> Result {
    output(place, name)?.write(value);
    Ok(())
}

/// For an output that the host need not want.
pub(crate) unsafe fn offer<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write(value);
    }
}

/// Hands over a new handle, or null if it cannot be made.
pub(crate) unsafe fn create<T>(place: *mut *mut T, name: &str, make: impl FnOnce() -> Result<T>) -> Result {
    let handle = output(place, name)?.write(std::ptr::null_mut());
    *handle = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// Writes as many of `items` as fit, and how many there are. A null array of capacity 0 only asks how many.
pub(crate) unsafe fn fill<T>(
    items: impl IntoIterator<Item = T>,
    first: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result {
    let count = output(count, "the place for the count")?.write(0);
    check_span(first.cast(), capacity, size_of::<T>(), "the array to fill")?;
    for item in items {
        if *count < capacity {
            first.add(*count).write(item);
        }
        *count += 1;
    }
    if *count > capacity && !first.is_null() {
        return Err(SfResult::SfErrorLength.because(format!("the capacity is {capacity}, but {count} is needed")));
    }
    Ok(())
}

pub(crate) unsafe fn fill_text(text: &str, buffer: *mut c_char, capacity: usize, length: *mut usize) -> Result {
    fill(text.bytes().chain([0]), buffer.cast(), capacity, length)
}

/// A struct that starts with its size. A new field starts past the old size, never in its padding, and zero is its
/// default. The host gives no size for `SfRay` and `SfHit`, so `SfWorld` grows whenever they do, to tell it.
pub(crate) trait Growable: Copy {
    const SIZE: usize = size_of::<Self>();
    /// What it had before it grew.
    const FIRST_SIZE: usize = Self::SIZE;
}

/// Returns how many bytes the host's has.
unsafe fn check_size<T: Growable>(given: *const T, name: &str) -> Result<usize> {
    let size = *need(given.cast::<usize>().as_ref(), name)?;
    if size == T::SIZE || size == T::FIRST_SIZE {
        return Ok(size);
    }
    let kind = type_name::<T>().rsplit("::").next().unwrap_or_default();
    Err(SfResult::SfErrorSize.because(format!(
        "the size in {name} is {size}, but an {kind} has {} bytes\n  \
         start from its sf_default_ function, and use a header that is no newer than the library",
        T::SIZE
    )))
}

pub(crate) unsafe fn sized<T: Growable>(given: *const T, name: &str) -> Result<T> {
    let (size, mut whole) = (check_size(given, name)?, MaybeUninit::<T>::zeroed());
    whole.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(given.cast(), size);
    Ok(whole.assume_init())
}

pub(crate) unsafe fn put_sized<T: Growable>(place: *mut T, name: &str, value: T) -> Result {
    const { assert!(T::FIRST_SIZE == T::SIZE, "a struct that has grown must be written only as far as its size") };
    check_size(place, name)?;
    put(place, name, value)
}

/// The items of an array of structs that carry their size.
pub(crate) unsafe fn sized_array<T: Growable>(
    first: *const T,
    count: usize,
    name: &str,
) -> Result<impl Iterator<Item = Result<T>>> {
    check_span(first.cast(), count, T::SIZE, name)?;
    Ok((0..count).map(move |index| sized(first.byte_add(index * check_size(first, name)?), name)))
}

/// The meaning of a C enum, which can hold any number. `meanings` are in the order of its values, from 0.
pub(crate) unsafe fn choice<E, T: Copy>(given: MaybeUninit<E>, meanings: &[T], name: &str) -> Result<T> {
    const { assert!(size_of::<E>() == size_of::<u32>()) };
    let value = given.as_ptr().cast::<u32>().read();
    let meaning = meanings.get(value as usize).copied();
    meaning.ok_or_else(|| SfResult::SfErrorArgument.because(format!("{name} cannot be {value}")))
}
