//! Writes pictures to an animated GIF, storing only what changes.

use super::error::Error;
use super::palette::{Palette, UNCHANGED};
use super::picture::Picture;

pub(super) struct Reel {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Palette,
    /// The index that each pixel shows now.
    shown: Vec<u8>,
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
        Ok(Self { encoder, size, palette, shown: vec![UNCHANGED; count] })
    }

    /// Adds a picture that stays for `delay` hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: u16) -> Result<(), Error> {
        let colors = self.palette.colors();
        let mut last = UNCHANGED;
        let index = |((&color, slack), shown): ((&[u8; 3], u8), &mut u8)| {
            let nearest = self.palette.index(color);
            let showing = |index: u8| if index == UNCHANGED { *shown } else { index };
            let will_do = |&index: &u8| {
                showing(index) != UNCHANGED
                    && difference(colors[usize::from(showing(index))], colors[usize::from(nearest)]) <= slack
            };
            // A run of one index packs best.
            last = [last, UNCHANGED].into_iter().find(will_do).unwrap_or(nearest);
            *shown = showing(last);
            last
        };
        let indices: Vec<u8> = picture.pixels().iter().zip(slack(picture)).zip(&mut self.shown).map(index).collect();
        let frame = gif::Frame {
            width: self.size[0],
            height: self.size[1],
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(failed)
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        self.encoder.into_inner().map_err(failed)
    }
}

/// How far each pixel's colour may be off without showing, and so be left as it was: a share of the contrast round it.
fn slack(picture: &Picture) -> Vec<u8> {
    const SHARE: f32 = 0.35;
    const LEAST: u8 = 4;
    const MOST: u8 = 20;
    let (pixels, [width, _]) = (picture.pixels(), picture.size());
    let mut contrast = vec![0; pixels.len()];
    for gap in [1, width] {
        for (at, (&a, &b)) in pixels.iter().zip(&pixels[gap..]).enumerate().filter(|(_, (a, b))| a != b) {
            let step = difference(a, b);
            (contrast[at], contrast[at + gap]) = (step.max(contrast[at]), step.max(contrast[at + gap]));
        }
    }
    contrast.into_iter().map(|step| ((f32::from(step) * SHARE) as u8).clamp(LEAST, MOST)).collect()
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn failed(error: impl core::fmt::Display) -> Error {
    Error::Encoding(error.to_string())
}
