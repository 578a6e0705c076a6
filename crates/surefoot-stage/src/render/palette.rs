//! One set of colours for a whole film, so that nothing flickers.

use color_quant::NeuQuant;

use super::picture::Picture;

/// The index that leaves a pixel as it was in the frame before.
pub(super) const UNCHANGED: u8 = 0;
const COLORS: usize = 255;
/// The colours are learnt from one pixel in this many.
const SAMPLING: i32 = 3;

pub(super) struct Palette {
    quantiser: NeuQuant,
    /// The index of every 24-bit colour met so far. Untouched pages of it cost no memory.
    known: Vec<u8>,
}

impl Palette {
    /// The colours that suit `samples` best.
    pub fn fit(samples: &[Picture]) -> Self {
        let pixels: Vec<_> = samples.iter().flat_map(Picture::pixels).copied().map(opaque).collect();
        Self { quantiser: NeuQuant::new(SAMPLING, COLORS, pixels.as_flattened()), known: vec![UNCHANGED; 1 << 24] }
    }

    /// Red, green and blue for each index.
    pub fn colors(&self) -> Vec<[u8; 3]> {
        [&[[0; 3]], self.quantiser.color_map_rgb().as_chunks().0].concat()
    }

    /// The index of the nearest colour.
    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        let known = &mut self.known[u32::from_be_bytes([0, color[0], color[1], color[2]]) as usize];
        if *known == UNCHANGED {
            *known = 1 + self.quantiser.index_of(&opaque(color)) as u8;
        }
        *known
    }
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}
