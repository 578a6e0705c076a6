//! One frame's input as bytes: 32-bit words, little-endian, with a count before each list.

use std::collections::BTreeMap;

use surefoot::{Hit, Quat, Ray, Transform, Vec3};

/// The bits of a ray.
pub type Key = [u32; 8];

/// What the host gives a crowd in one frame.
pub struct Shot {
    /// Each character's root and then its animated pose, end to end.
    pub transforms: Vec<Transform>,
    pub answers: BTreeMap<Key, Option<Hit>>,
}

pub fn key(&Ray { origin, direction, length, character, .. }: &Ray) -> Key {
    [origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, length, character as f32].map(f32::to_bits)
}

pub fn words(Transform { translation: at, rotation: turn, scale }: &Transform) -> [u32; 10] {
    [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z].map(f32::to_bits)
}

impl Shot {
    pub fn write(&self, file: &mut Vec<u8>) {
        let mut put = |words: &[u32]| file.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        put(&[self.transforms.len() as u32, self.answers.len() as u32]);
        self.transforms.iter().for_each(|transform| put(&words(transform)));
        for (key, hit) in &self.answers {
            let Hit { distance, normal, surface, .. } = hit.unwrap_or(Hit::new(f32::INFINITY, Vec3::ZERO));
            put(key);
            put(&[distance, normal.x, normal.y, normal.z, surface as f32].map(f32::to_bits));
        }
    }

    /// Takes a frame from the front of `file`.
    pub fn read(file: &mut &[u8]) -> Option<Self> {
        let [transforms, answers] = take(file)?;
        let transforms = (0..transforms).map(|_| take_transform(file)).collect::<Option<_>>()?;
        Some(Self { transforms, answers: (0..answers).map(|_| take_answer(file)).collect::<Option<_>>()? })
    }
}

fn take<const N: usize>(file: &mut &[u8]) -> Option<[u32; N]> {
    let (words, _) = file.split_off(..4 * N)?.as_chunks();
    Some(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
}

fn take_vector(file: &mut &[u8]) -> Option<Vec3> {
    Some(take(file)?.map(f32::from_bits).into())
}

fn take_transform(file: &mut &[u8]) -> Option<Transform> {
    let unscaled = Transform::new(take_vector(file)?, Quat::from(take(file)?.map(f32::from_bits)));
    Some(unscaled.with_scale(take_vector(file)?))
}

fn take_answer(file: &mut &[u8]) -> Option<(Key, Option<Hit>)> {
    let (key, [distance, x, y, z, surface]) = (take(file)?, take(file)?.map(f32::from_bits));
    Some((key, distance.is_finite().then(|| Hit::new(distance, Vec3::new(x, y, z)).with_surface(surface as u64))))
}
