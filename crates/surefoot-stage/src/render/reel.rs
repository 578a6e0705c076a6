//! Writes pictures to an animated GIF, storing only what changes.

use super::palette::{Palette, UNCHANGED};
use super::{Error, Picture};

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
        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &palette.to_bytes()).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, size, palette, shown: vec![UNCHANGED; samples[0].pixels().len()] })
    }

    /// Adds a picture that stays for `delay` hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: u16) -> Result<(), Error> {
        let mut last = UNCHANGED;
        let indices = picture.pixels().iter().zip(&mut self.shown).map(|(&color, shown)| {
            let index = self.palette.index(color);
            // A pixel that has not changed can be written either way; carrying on a run compresses best.
            last = if index == *shown && index != last { UNCHANGED } else { index };
            *shown = index;
            last
        });
        let frame = gif::Frame {
            width: self.size[0],
            height: self.size[1],
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: indices.collect(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(failed)
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        self.encoder.into_inner().map_err(failed)
    }
}

fn failed(error: impl core::fmt::Display) -> Error {
    Error::Encoding(error.to_string())
}
