//! Decoded base-colour pictures.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// 512 MB of them. A small file can claim to hold any number.
const MOST_TEXELS: usize = 1 << 27;

/// An sRGB picture that repeats, with its smaller copies.
#[derive(Debug)]
pub struct Texture {
    levels: Vec<Texels>,
}

/// A texture at one size.
#[derive(Debug, PartialEq)]
pub struct Texels {
    /// The width and the height, neither of which is 0.
    pub size: [usize; 2],
    /// RGBA, row by row from the top left.
    pub colors: Vec<[u8; 4]>,
}

impl Texture {
    /// Decodes a PNG or JPEG file's bytes. Anything else gives `None`, and is best drawn in its plain colour.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let full = Texels::from_png(bytes).or_else(|| Texels::from_jpeg(bytes))?;
        Some(Self { levels: core::iter::successors(Some(full), Texels::halved).collect() })
    }

    /// The picture, then copies of half the size each, down to one texel.
    pub fn levels(&self) -> &[Texels] {
        &self.levels
    }
}

impl Texels {
    fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let size = allowed([reader.info().width as usize, reader.info().height as usize])?;
        let mut channels = vec![0; reader.output_buffer_size()?];
        reader.next_frame(&mut channels).ok()?;
        Self::from_channels(size, &channels)
    }

    fn from_jpeg(bytes: &[u8]) -> Option<Self> {
        let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
        decoder.decode_headers().ok()?;
        Self::from_channels(allowed(decoder.dimensions()?.into())?, &decoder.decode().ok()?)
    }

    fn from_channels(size: [usize; 2], channels: &[u8]) -> Option<Self> {
        let color = |texel: &[u8]| match *texel {
            [grey] => Some([grey, grey, grey, u8::MAX]),
            [grey, alpha] => Some([grey, grey, grey, alpha]),
            [red, green, blue] => Some([red, green, blue, u8::MAX]),
            _ => texel.try_into().ok(),
        };
        let (count, each) = (size[0] * size[1], channels.len() / (size[0] * size[1]));
        let colors: Vec<_> = channels.chunks(each.max(1)).map_while(color).collect();
        (colors.len() == count).then_some(Self { size, colors })
    }

    fn halved(&self) -> Option<Self> {
        let ([width, height], size) = (self.size, self.size.map(|texels| (texels / 2).max(1)));
        let mean = |index: usize| {
            let (left, top) = (index % size[0] * 2, index / size[0] * 2);
            let (right, bottom) = ((left + 1).min(width - 1), (top + 1).min(height - 1));
            let four = [(left, top), (right, top), (left, bottom), (right, bottom)];
            let four = four.map(|(x, y)| self.colors[y * width + x]);
            [0, 1, 2, 3].map(|channel| ((four.iter().map(|it| u16::from(it[channel])).sum::<u16>() + 2) / 4) as u8)
        };
        (size != self.size).then(|| Self { size, colors: (0..size[0] * size[1]).map(mean).collect() })
    }
}

fn allowed(size: [usize; 2]) -> Option<[usize; 2]> {
    (1..=MOST_TEXELS).contains(&size[0].saturating_mul(size[1])).then_some(size)
}

#[cfg(test)]
mod tests {
    use png::ColorType;

    use super::*;

    fn png(kind: ColorType, channels: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(kind);
        encoder.set_palette(&[10, 10, 10, 30, 30, 30]);
        encoder.write_header().unwrap().write_image_data(channels).unwrap();
        file
    }

    #[test]
    fn every_kind_of_png_gives_the_same_texels_and_a_cut_one_gives_none() {
        let full = Texels { size: [2, 1], colors: vec![[10, 10, 10, 255], [30, 30, 30, 255]] };
        let levels = [full, Texels { size: [1, 1], colors: vec![[20, 20, 20, 255]] }];
        for file in [
            png(ColorType::Indexed, &[0, 1]),
            png(ColorType::Grayscale, &[10, 30]),
            png(ColorType::GrayscaleAlpha, &[10, 255, 30, 255]),
            png(ColorType::Rgb, &[10, 10, 10, 30, 30, 30]),
            png(ColorType::Rgba, &[10, 10, 10, 255, 30, 30, 30, 255]),
        ] {
            assert_eq!(Texture::decode(&file).unwrap().levels(), levels);
            assert!(Texture::decode(&file[..file.len() / 2]).is_none());
        }
    }
}
