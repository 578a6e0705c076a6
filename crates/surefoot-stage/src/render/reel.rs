//! Writes pictures to an animated GIF, storing only what changes.

use super::lzw::compress;
use super::palette::{Palette, UNCHANGED};
use super::{Error, Picture};

pub(super) struct Reel {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Palette,
    /// The index that each pixel shows now.
    shown: Vec<u8>,
    /// Each pixel's nearest index and slack in the last picture.
    last: Vec<(u8, u8)>,
}

impl Reel {
    /// A looping film of pictures like `samples`, of which there is at least one.
    pub fn new(samples: &[Picture]) -> Result<Self, Error> {
        let size = samples[0].size().map(|pixels| pixels as u16);
        let palette = Palette::fit(samples);
        let mut encoder =
            gif::Encoder::new(Vec::new(), size[0], size[1], palette.colors().as_flattened()).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        let count = samples[0].pixels().len();
        Ok(Self { encoder, size, palette, shown: vec![UNCHANGED; count], last: vec![(UNCHANGED, 0); count] })
    }

    /// Adds a picture that stays for `delay` hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: u16) -> Result<(), Error> {
        let pixels = picture.pixels();
        let mut nearest: Vec<u8> = pixels.iter().map(|&color| self.palette.index(color)).collect();
        let (colors, shown) = (self.palette.colors(), &self.shown);
        let mut slack = slack(picture);
        // Whatever is still, such as a label, keeps exactly what it shows, or it would shimmer.
        for (at, last) in self.last.iter_mut().enumerate() {
            if core::mem::replace(last, (nearest[at], slack[at])) == *last {
                (nearest[at], slack[at]) = (shown[at], 0);
            }
        }
        let passes = |at: usize, index: u8| {
            let index = if index == UNCHANGED { shown[at] } else { index };
            let error = || difference(colors[usize::from(index)], colors[usize::from(nearest[at])]);
            index == nearest[at] || (index != UNCHANGED && error() <= slack[at])
        };
        let starts = |at: usize| [nearest[at], if passes(at, UNCHANGED) { UNCHANGED } else { nearest[at] }];
        let (data, indices) = compress(pixels.len(), starts, passes);
        for (shown, index) in self.shown.iter_mut().zip(indices).filter(|pair| pair.1 != UNCHANGED) {
            *shown = index;
        }
        let frame = gif::Frame {
            width: self.size[0],
            height: self.size[1],
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: data.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        self.encoder.into_inner().map_err(failed)
    }
}

/// How far each pixel's colour may be off without showing: a share of the contrast round it. So edges give a little,
/// and flat or gently shaded areas, where any error would flicker, give nothing.
fn slack(picture: &Picture) -> Vec<u8> {
    const SHARE: f32 = 0.35;
    const MOST: u8 = 20;
    let (pixels, [width, _]) = (picture.pixels(), picture.size());
    let mut contrast = vec![0; pixels.len()];
    for gap in [1, width] {
        for (at, (&a, &b)) in pixels.iter().zip(&pixels[gap..]).enumerate().filter(|(_, (a, b))| a != b) {
            let step = difference(a, b);
            (contrast[at], contrast[at + gap]) = (step.max(contrast[at]), step.max(contrast[at + gap]));
        }
    }
    contrast.into_iter().map(|step| ((f32::from(step) * SHARE) as u8).min(MOST)).collect()
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn failed(error: impl core::fmt::Display) -> Error {
    Error::Encoding(error.to_string())
}
