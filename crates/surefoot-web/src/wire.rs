//! One buffer of numbers that both sides read and write. `package/src/wire.ts` is the other side.
//!
//! A JavaScript engine may put each fractional argument of a call on its heap, so calls carry only whole numbers.
//! A `Result` crosses as a new array, so calls that are made on every frame answer with [`succeeded`] instead.

use std::cell::RefCell;

use surefoot::posing::OrientedBox;
use surefoot::{Quat, Transform, Vec3};
use wasm_bindgen::prelude::*;

thread_local! {
    static BUFFER: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
    static FAILURE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Where the buffer starts, counted in numbers from the start of the module's memory.
pub type Address = i32;

fn address(buffer: &mut [f32]) -> Address {
    (buffer.as_mut_ptr().expose_provenance() / size_of::<f32>()) as Address
}

/// Makes room for JavaScript to write `length` numbers, which the next call reads.
#[wasm_bindgen]
pub fn request(length: usize) -> Address {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0.0);
        address(buffer)
    })
}

/// Reads what JavaScript wrote.
pub fn receive<T>(read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
    BUFFER.with_borrow(|buffer| read(&mut Reader(buffer)))
}

/// Writes numbers for JavaScript to read before its next call.
pub fn send(write: impl FnOnce(&mut Writer<'_>)) -> Address {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        write(&mut Writer(buffer));
        address(buffer)
    })
}

/// Keeps any error for [`last_failure`].
pub fn succeeded(result: Result<(), surefoot::Error>) -> bool {
    result.map_err(|error| FAILURE.set(error.to_string())).is_ok()
}

#[wasm_bindgen]
pub fn last_failure() -> String {
    FAILURE.take()
}

/// Takes values off the front of a run of numbers. Past its end they are NaN, which the runtime refuses.
pub struct Reader<'a>(pub &'a [f32]);

impl<'a> Reader<'a> {
    pub fn number(&mut self) -> f32 {
        self.0.split_off_first().copied().unwrap_or(f32::NAN)
    }

    pub fn numbers(&mut self, count: usize) -> &'a [f32] {
        self.0.split_off(..count).unwrap_or_default()
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// A flag, and then a value that counts only if the flag is set.
    pub fn optional<T>(&mut self, read: fn(&mut Self) -> T) -> Option<T> {
        let is_given = self.flag();
        Some(read(self)).filter(|_| is_given)
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::new(self.number(), self.number(), self.number(), self.number())
    }

    pub fn transform(&mut self) -> Transform {
        Transform::new(self.vector(), self.rotation()).with_scale(self.vector())
    }

    pub fn oriented_box(&mut self) -> OrientedBox {
        OrientedBox::new(self.vector(), self.rotation(), self.vector())
    }
}

pub struct Writer<'a>(pub &'a mut Vec<f32>);

impl Writer<'_> {
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) -> &mut Self {
        self.0.extend(numbers);
        self
    }

    pub fn flags(&mut self, flags: impl IntoIterator<Item = bool>) -> &mut Self {
        self.numbers(flags.into_iter().map(f32::from))
    }

    pub fn index(&mut self, index: usize) -> &mut Self {
        self.numbers([index as f32])
    }

    /// In two halves, since one number holds only 24 bits exactly.
    pub fn id(&mut self, id: u64) -> &mut Self {
        self.numbers([(id >> 16) as f32, (id & 0xffff) as f32])
    }

    pub fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.numbers(vector.to_array())
    }

    pub fn transform(&mut self, transform: &Transform) -> &mut Self {
        self.vector(transform.translation).numbers(transform.rotation.to_array()).vector(transform.scale)
    }

    pub fn oriented_box(&mut self, shape: &OrientedBox) -> &mut Self {
        self.vector(shape.center).numbers(shape.rotation.to_array()).vector(shape.half_size)
    }

    /// How many items there are, and then each one.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let count = self.0.len();
        self.index(0);
        for item in items {
            write(self, item);
            self.0[count] += 1.0;
        }
    }
}

/// The points of a flat array, three numbers to each.
pub fn points(numbers: &[f32]) -> Vec<Vec3> {
    numbers.as_chunks().0.iter().map(|&point: &[f32; 3]| point.into()).collect()
}
