//! Decoded base-colour pictures.

use image::{RgbaImage, imageops};

/// An sRGB picture that repeats, with its smaller copies.
#[derive(Debug)]
pub struct Texture {
    levels: Vec<RgbaImage>,
}

impl Texture {
    /// Decodes a PNG or JPEG file's bytes. Anything else gives `None`, and is best drawn in its plain colour.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let full = image::load_from_memory(bytes).ok()?.into_rgba8();
        let halve = |level: &RgbaImage| {
            let (width, height) = level.dimensions();
            (width.max(height) > 1).then(|| imageops::thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
        };
        (!full.is_empty()).then(|| Self { levels: core::iter::successors(Some(full), halve).collect() })
    }

    /// The picture, then copies of half the size each, down to one texel.
    pub fn levels(&self) -> &[RgbaImage] {
        &self.levels
    }
}
