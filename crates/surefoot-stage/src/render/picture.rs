//! Finished pixels: their colour space, labels, tiling and PNG files.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Point, ScaleFont, point};
use glam::Vec3;

use super::error::Error;

/// Pixels between the tiles of a sheet.
pub(super) const GUTTER: usize = 2;

/// An sRGB picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![[255; 3]; size[0] * size[1]] }
    }

    /// Lays pictures of one size out in rows of `columns`, with a white line between them.
    pub fn tiled(tiles: &[Picture], columns: usize) -> Self {
        let columns = columns.clamp(1, tiles.len().max(1));
        let pitch = [0, 1].map(|axis| tiles.iter().map(|tile| tile.size[axis]).max().unwrap_or(0) + GUTTER);
        let mut sheet =
            Self::new([columns * pitch[0] - GUTTER, tiles.len().div_ceil(columns).max(1) * pitch[1] - GUTTER]);
        for (index, tile) in tiles.iter().enumerate() {
            for (y, row) in tile.pixels.chunks(tile.size[0].max(1)).enumerate() {
                sheet.row(index / columns * pitch[1] + y)[index % columns * pitch[0]..][..row.len()]
                    .copy_from_slice(row);
            }
        }
        sheet
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Row by row, from the top left.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let [width, height] = self.size.map(|pixels| pixels as u32);
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        (encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened())))
            .map_err(|error| Error::Encoding(error.to_string()))?;
        Ok(bytes)
    }

    /// Writes `text` at the top left, small enough to fit. Lines after the first are smaller.
    pub fn label(&mut self, text: &str) {
        const INK: [u8; 3] = [24, 36, 54];
        const HALO: [u8; 3] = [215, 228, 241];
        let Ok(font) = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT) else { return };
        let largest = (self.size[1] as f32 / 19.0).clamp(17.0, 40.0);
        let margin = (0.6 * largest).round();
        let mut baseline = 0.5 * margin;
        for (index, line) in text.lines().enumerate() {
            let length: f32 = line.chars().map(|letter| font.as_scaled(1.0).h_advance(font.glyph_id(letter))).sum();
            let height = (largest * if index == 0 { 1.0 } else { 0.72 })
                .min((self.size[0] as f32 - 2.0 * margin) / length)
                .max(1.0);
            baseline += 1.1 * height;
            // A pale halo keeps it legible over anything. The face is light, so the ink is struck twice.
            let halo = [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)].map(|nudge| (nudge, HALO));
            for ((right, down), color) in halo.into_iter().chain([((0.0, 0.0), INK), ((0.03 * height, 0.0), INK)]) {
                self.write(&font, line, height, point(margin + right, baseline.round() + down), color);
            }
        }
    }

    fn write(&mut self, font: &FontRef, line: &str, height: f32, mut pen: Point, color: [u8; 3]) {
        for glyph in line.chars().map(|letter| font.glyph_id(letter)) {
            if let Some(outline) = font.outline_glyph(glyph.with_scale_and_position(height, pen)) {
                let [left, top] = [outline.px_bounds().min.x, outline.px_bounds().min.y].map(|edge| edge as usize);
                outline.draw(|x, y, cover| self.blend(left + x as usize, top + y as usize, color, cover));
            }
            pen.x += font.as_scaled(height).h_advance(glyph);
        }
    }

    pub(super) fn row(&mut self, y: usize) -> &mut [[u8; 3]] {
        &mut self.pixels[y * self.size[0]..][..self.size[0]]
    }

    /// Covers part of one pixel, if it is in the picture.
    pub(super) fn blend(&mut self, x: usize, y: usize, color: [u8; 3], cover: f32) {
        if x < self.size[0] && y < self.size[1] {
            for (old, new) in self.row(y)[x].iter_mut().zip(color) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * cover.min(1.0) + 0.5) as u8;
            }
        }
    }
}

#[inline]
pub(super) fn to_srgb(linear: Vec3) -> [u8; 3] {
    const STEPS: usize = 4095;
    static TABLE: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
        core::array::from_fn(|step| {
            let linear = step as f32 / STEPS as f32;
            (255.0 * if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
                .round() as u8
        })
    });
    let table = &*TABLE;
    linear.to_array().map(|channel| table[((channel * STEPS as f32 + 0.5) as u32 as usize).min(STEPS)])
}

#[inline]
pub(super) fn to_linear(srgb: [u8; 3]) -> Vec3 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        core::array::from_fn(|step| {
            let encoded = step as f32 / 255.0;
            if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
        })
    });
    srgb.map(|channel| TABLE[usize::from(channel)]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_srgb_value_survives_the_trip_to_linear() {
        for value in 0..=255 {
            assert_eq!(to_srgb(to_linear([value; 3])), [value; 3]);
        }
    }
}
